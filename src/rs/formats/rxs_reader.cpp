#include <fmt/core.h>

#include <unordered_map>

#include "rs/formats/process_reader.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/notation.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"

namespace microtome::rs {
namespace {

constexpr std::string_view reaction_form = "a reaction reads: name: a + b -> c + d | inhibitor";

class RxsReader {
 public:
  RxsReader(const Source& source, Model& model, Warnings& warnings)
      : in_(source), model_(model), phrases_(model), warnings_(warnings) {}

  void read() {
    while (in_.next_statement()) statement();
    warn_of_taken_numbers();
    phrases_.finish();
    model_.contexts.validate();
    sort_unique(model_.initial);
    sort_unique(model_.uncertain_initial);
  }

 private:
  enum class Side { Reactants, Products, Inhibitors };

  /// A keyword is an entity's name when a reaction goes on after it.
  bool accept_keyword(std::string_view keyword) {
    const std::size_t start = in_.offset();
    if (in_.accept_word(keyword, reaction_name_joiners) && !in_.looking_at("->") && in_.peek() != '+' &&
        in_.peek() != ':') {
      return true;
    }
    in_.rewind(start);
    return false;
  }

  void statement() {
    const std::size_t start = in_.offset();
    const bool uncertain = accept_keyword("maybe");
    if (accept_keyword("init")) {
      initial_entities(uncertain);
    } else if (uncertain) {
      reaction(true);
    } else if (accept_keyword("entities")) {
      do phrases_.entity(in_, Phrases::Names::Declare, name_joiners);
      while (in_.accept(",") && in_.next_statement());
    } else if (accept_keyword("context")) {
      definition();
    } else if (accept_keyword("environment")) {
      claim("environment", "the environment", start, "run several side by side: environment A | B");
      in_.accept("=");
      model_.contexts.environment = read_process(in_, phrases_);
    } else if (accept_keyword("property")) {
      property();
    } else if (accept_keyword("fair")) {
      model_.fairness.push_back(logic::parse_assertion(in_, phrases_.vocabulary()));
    } else {
      reaction(false);
    }
    in_.expect_line_end();
  }

  /// Reports call the second reaction "r2" if it has no name.
  void warn_of_taken_numbers() {
    for (std::size_t i = 0; i < model_.reactions.size(); ++i) {
      if (!model_.reactions[i].name.empty()) continue;
      const auto taken = lines_.find(fmt::format("reaction r{}", i + 1));
      if (taken == lines_.end()) continue;
      warnings_.push_back(
          model_.place_of_line(model_.reactions[i].line)
              .diagnose(fmt::format("this reaction is shown as r{}, which is also the name of the one on line {}",
                                    i + 1, taken->second),
                        "give it a name of its own"));
    }
  }

  /// Fails if something with the same key was defined before.
  void claim(const std::string& key, const std::string& what, std::size_t start, std::string hint = {}) {
    const auto [earlier, is_new] = lines_.try_emplace(key, in_.source().line_of(start));
    if (is_new) return;
    in_.place_from(start).fail(fmt::format("{} is already defined on line {}", what, earlier->second),
                               std::move(hint));
  }

  std::string defined_name(std::string_view kind, std::string_view joiners) {
    const std::size_t start = in_.offset();
    std::string name = in_.name(fmt::format("the {}'s name", kind), joiners);
    claim(fmt::format("{} {}", kind, name), fmt::format("the {} '{}'", kind, name), start);
    return name;
  }

  void initial_entities(bool uncertain) {
    if (in_.accept(".")) return;
    const bool braced = in_.accept("{");
    if (braced && in_.accept("}")) return;
    do {
      if (uncertain) {
        model_.uncertain_initial.push_back(phrases_.entity(in_, Phrases::Names::Declare, name_joiners));
      } else {
        model_.initial.push_back(phrases_.amount(in_, Phrases::Names::Declare));
      }
    } while (in_.accept(",") && in_.next_statement());
    if (braced) in_.expect("}");
    in_.expect_line_end("separate entities with commas; a level reads a(3)");
  }

  void definition() {
    const std::size_t start = in_.offset();
    const std::string name = defined_name("context", "-");
    const Place place = in_.place_from(start);
    in_.expect("=", "a definition reads: context Feed = {a}.Feed");
    const ProcessId body = read_process(in_, phrases_);
    Definition& defined = model_.contexts.definitions[model_.contexts.declare(name, place)];
    defined.body = body;
    defined.place = place;
  }

  void property() {
    const std::size_t start = in_.offset();
    std::string name = defined_name("property", reaction_name_joiners);
    const Place place = in_.place_from(start);
    in_.expect("=", "a property reads: property safe = never d");
    model_.properties.push_back({std::move(name), phrases_.property(in_), place});
  }

  std::string reaction_name() {
    const std::size_t start = in_.offset();
    if (!in_.quoted()) in_.word(reaction_name_joiners);
    const bool is_named = in_.peek() == ':';
    in_.rewind(start);
    if (!is_named) return {};
    std::string name = defined_name("reaction", reaction_name_joiners);
    const std::size_t colon = in_.offset();
    in_.expect(":");
    if (in_.offset() == colon + 1 && !in_.peek_word().empty()) {
      warnings_.push_back(in_.source().diagnose(
          {colon, 1}, fmt::format("'{}' is read as the reaction's name", name),
          "put a blank after the colon if it is; put an entity whose name has a colon in double quotes"));
    }
    return name;
  }

  void reaction(bool uncertain) {
    const std::size_t start = in_.offset();
    Reaction reaction{.line = in_.line(), .uncertain = uncertain};
    reaction.name = reaction_name();
    const std::string_view first_word = in_.peek_word();
    reaction.reactants = terms(Side::Reactants);
    if (!in_.accept("->")) {
      const std::vector<std::string> keywords{"init", "context", "environment", "property", "entities", "fair"};
      const std::string near = first_word.size() > 3 ? did_you_mean(first_word, keywords) : "";
      in_.fail_expected("'+' or '->'", near.empty() ? std::string(reaction_form) : near);
    }
    reaction.products = terms(Side::Products);
    if (in_.accept("|")) reaction.inhibitors = terms(Side::Inhibitors);
    if (in_.accept_word("after")) reaction.timing.delay = steps("a delay");
    if (in_.accept_word("for")) reaction.timing.duration = steps("a duration");
    in_.expect_line_end(std::string(reaction_form) + " after 2 for 3");

    if (reaction.timing.duration == 0) in_.place_from(start).fail("a duration is at least 1");
    const auto uses_x = [](const Term& term) { return term.slope != 0; };
    if (std::ranges::any_of(reaction.products, uses_x) && std::ranges::none_of(reaction.reactants, uses_x)) {
      in_.place_from(start).fail("a product uses x, and no reactant does", "the reactants' levels decide x");
    }
    model_.reactions.push_back(std::move(reaction));
  }

  std::uint32_t steps(std::string_view what) {
    return static_cast<std::uint32_t>(in_.integer(what, longest_delay));
  }

  bool at_timing() {
    const std::size_t start = in_.offset();
    const bool found =
        (in_.accept_word("after") || in_.accept_word("for")) && (in_.at_digit() || in_.peek() == '-');
    in_.rewind(start);
    return found;
  }

  std::vector<Term> terms(Side side) {
    std::vector<Term> found;
    if (in_.accept(".") || (side == Side::Reactants && in_.looking_at("->"))) return found;
    // brsim separates inhibitors by blanks.
    const auto goes_on = [&] {
      return in_.accept("+") || in_.accept(",") ||
             (side == Side::Inhibitors && (in_.peek() == '"' || !in_.peek_word().empty()) && !at_timing());
    };
    do found.push_back(term(side));
    while (goes_on());
    return found;
  }

  Term term(Side side) {
    if (in_.peek_word(reaction_name_joiners) == "0") in_.fail("the empty set is written '.'");
    Term term{phrases_.entity(in_, Phrases::Names::Declare, reaction_name_joiners)};
    if (in_.peek() == ':') in_.fail("a name with a colon needs double quotes in a reaction", "as in \"hsf3:hse\"");
    const std::size_t start = in_.offset();
    if (!in_.accept("(")) return term;
    const Level number = in_.peek() == 'x' ? 1 : read_level(in_);
    if (in_.accept("*x") || in_.accept("x")) {
      term.slope = number;
      in_.expect("+", "a level reads 3, x+1 or 2x+1; the constant is the least level, and is at least 1");
      term.base = read_level(in_);
    } else {
      term.base = number;
    }
    in_.expect(")");
    if (side == Side::Inhibitors && term.slope != 0)
      in_.place_from(start).fail("an inhibitor's level cannot use x");
    return term;
  }

  Scanner in_;
  Model& model_;
  Phrases phrases_;
  Warnings& warnings_;
  std::unordered_map<std::string, std::size_t> lines_;
};

}  // namespace

Model read_rxs(const Source& source, Warnings& warnings) {
  Model model{.source = source};
  RxsReader(source, model, warnings).read();
  return model;
}

}  // namespace microtome::rs
