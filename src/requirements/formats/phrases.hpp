// The phrases that requirements, properties and options share.
#pragma once

#include "requirements/model/model.hpp"
#include "support/scanner.hpp"

namespace microtome::requirements {

inline constexpr Syntax prose_syntax{.skips_newlines = true};

/// Names have several words, in any letter case, and may follow "the".
class Phrases {
 public:
  /// While the domains are open, a new name is a new variable, and any value may be named.
  enum class Domains : std::uint8_t { Open, Closed };

  Phrases(Scanner& in, Model& model, Domains domains) : in_(in), model_(model), domains_(domains) {}

  bool accept(std::string_view words);
  void expect(std::string_view words, std::string hint = {});
  /// Whether these words come next, with no comma before them.
  bool is_at(std::string_view words);

  /// A name ends at a sign, or at one of the words of the grammar.
  VariableId variable();
  /// With `ends_at_to`, the word "to" ends a value too.
  Constant constant(bool ends_at_to = false);
  /// The same for a value that the variable is to have, which is noted or checked.
  Constant value_for(VariableId variable, bool ends_at_to = false);
  std::int64_t number();
  /// "the counter is lower than 3", or "the button changes to pressed".
  logic::Formula statement();

  /// Notes or checks a value that was read at `place`.
  void mention(VariableId variable, const Constant& value, const Place& place);

 private:
  std::string words_before(std::span<const std::string_view> stops);
  logic::Formula comparison(VariableId variable, Relation relation, Constant constant, bool of_past = false);
  bool accept_before_number(std::string_view word);
  logic::Formula change(VariableId variable);
  logic::Formula predicate(VariableId variable);

  Scanner& in_;
  Model& model_;
  Domains domains_;
};

/// A sentence about all or some runs. Its comparisons are added to the model.
logic::Formula read_sentence(Scanner& in, Model& model);
/// The same for the whole of an option's value.
logic::Formula read_sentence(const Source& text, Model& model);
/// Statements about one state, joined by "and".
logic::Formula read_facts(const Source& text, Model& model);

}  // namespace microtome::requirements
