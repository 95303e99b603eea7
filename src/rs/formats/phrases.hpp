#pragma once

#include <map>
#include <vector>

#include "logic/parser.hpp"
#include "rs/model/model.hpp"

namespace microtome::rs {

/// Reads the sets and formulas that .rxs files and command-line options share.
///
/// A formula may come before the reactions that it speaks of, so its names are checked in finish().
class Phrases {
 public:
  /// Whether a name that the model lacks is added to it, or is an error.
  enum class Names { Declare, Require };

  explicit Phrases(Model& model);
  Phrases(const Phrases&) = delete;
  Phrases& operator=(const Phrases&) = delete;

  Model& model() { return model_; }
  EntityId entity(Scanner& in, Names names, std::string_view joiners);
  /// "a" or "a(3)".
  Amount amount(Scanner& in, Names names);
  /// "{a, b(3)}", which may span lines.
  std::vector<Amount> set(Scanner& in, Names names);
  const logic::Vocabulary& vocabulary() const { return vocabulary_; }
  /// An assertion that reads only the result.
  logic::Formula guard(Scanner& in);
  /// sHML, LTL or CTL.
  logic::Formula property(Scanner& in);

  /// Throws InputError for a name that only formulas mention.
  void finish();

 private:
  struct Firing {
    logic::AtomId atom;
    std::string reaction;
    Place place;
  };

  std::optional<logic::AtomId> read_atom(Scanner& in);
  logic::AtomId read_firing(Scanner& in);
  logic::AtomId shared_atom(Atom atom);
  logic::Formula at_least(EntityId entity, std::uint64_t level);
  /// Reads "a = 2", "a != 2", "a < 2" or "a <= 2", which no single atom can say.
  std::optional<logic::Formula> read_comparison(Scanner& in);

  Model& model_;
  logic::Vocabulary vocabulary_;
  /// Entities that nothing has declared yet, each with its first mention.
  std::map<EntityId, Place> undeclared_;
  std::vector<Firing> firings_;
  std::map<std::tuple<Atom::Kind, StepSet, std::vector<Amount>>, logic::AtomId> atoms_;
};

/// Fails at `place`, about `what`, if an atom reads more than the result.
void require_state_atoms(const Model& model, const logic::Formula& formula, const Place& place,
                         std::string_view what);

/// A level from 1 up.
Level read_level(Scanner& in);

/// The reaction with this name or number. Fails at `place`.
ReactionId reaction_named(const Model& model, std::string_view name, const Place& place);

// Each of these reads the whole of an option's value, in which every name must be known.

logic::Formula read_assertion(Model& model, const Source& text);
/// One or more, with commas between them.
std::vector<logic::Formula> read_assertions(Model& model, const Source& text);
logic::Formula read_monitor(Model& model, const Source& text);
logic::Formula read_property(Model& model, const Source& text);
/// "a, b(3)", with or without braces. "a=1" is a, and "a=0" is left out. A level of a multi-valued
/// species brings those below it.
std::vector<Amount> read_amounts(const Model& model, const Source& text);
/// As read_amounts, without levels.
std::vector<EntityId> read_entities(const Model& model, const Source& text);
/// One name, perhaps with a level, from an option. A name that the model has needs no quotes.
Amount read_known_amount(const Model& model, Scanner& in);

}  // namespace microtome::rs
