#include "rs/formats/phrases.hpp"

#include <fmt/core.h>

#include "rs/formats/english.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/notation.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

StepSet read_step_set(Scanner& in) {
  const std::string_view letter = in.peek_word();
  const std::size_t index = letter.size() == 1 ? step_set_letters.find(letter) : std::string_view::npos;
  if (index == std::string_view::npos) {
    in.fail_expected(
        "one of D, C, W, R, I and P",
        "they are the result, the context, both together, and the reactants, inhibitors and products");
  }
  in.word();
  return static_cast<StepSet>(index);
}

Level read_bracketed_level(Scanner& in) {
  if (!in.accept("(")) return 1;
  const Level level = read_level(in);
  in.expect(")");
  return level;
}

/// In a network, a level of a species is a node of its own.
Amount as_node(const Model& model, Amount amount, const Place& place) {
  const auto first = amount.level > 1 ? level_of_node(model, amount.entity) : std::nullopt;
  if (!first || first->level != 1) return amount;
  const std::vector<EntityId> nodes = nodes_of_species(model, first->species);
  if (amount.level > nodes.size())
    place.fail(fmt::format("the highest level of '{}' is {}", first->species, nodes.size()));
  return {nodes[amount.level - 1]};
}

template <class Read>
auto read_whole_formula(Model& model, const Source& text, Read read) {
  Phrases phrases(model);
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  auto formula = read(in, phrases);
  in.expect_end("join assertions with & or |, and put a name with odd characters in double quotes");
  phrases.finish();
  return formula;
}

}  // namespace

Phrases::Phrases(Model& model)
    : model_(model), vocabulary_{[this](Scanner& in) { return read_atom(in); }, name_joiners} {
  vocabulary_.read_shorthand = [this](Scanner& in) { return read_comparison(in); };
}

EntityId Phrases::entity(Scanner& in, Names names, std::string_view joiners) {
  const std::size_t start = in.offset();
  const std::string name = in.name("an entity", joiners);
  if (const auto known = model_.entities.find(name)) {
    if (names == Names::Declare) undeclared_.erase(*known);
    return *known;
  }
  const Place place = in.place_from(start);
  // A Boolean network is complete before any phrase is read, and its nodes may go by display names.
  if (model_.network) return entity_named(model_, name, place);
  const EntityId id = model_.entity(name, place);
  if (names == Names::Require) undeclared_.emplace(id, place);
  return id;
}

Amount Phrases::amount(Scanner& in, Names names) {
  const std::size_t start = in.offset();
  const EntityId id = entity(in, names, name_joiners);
  const Amount written{id, read_bracketed_level(in)};
  return as_node(model_, written, in.place_from(start));
}

std::vector<Amount> Phrases::set(Scanner& in, Names names) {
  const std::size_t start = in.offset();
  in.expect("{");
  const bool skipped = in.skip_newlines(true);
  std::vector<Amount> amounts;
  while (!in.accept("}")) {
    amounts.push_back(amount(in, names));
    if (in.accept(",") || in.peek() == '}') continue;
    if (in.line() != in.source().line_of(start) || in.at_end()) {
      in.source().fail({start, 1}, "this '{' is never closed", "separate entities with commas, and end with '}'");
    }
    in.fail_expected("',' or '}'", "put a name with odd characters in double quotes");
  }
  in.skip_newlines(skipped);
  sort_unique(amounts);
  return amounts;
}

logic::AtomId Phrases::shared_atom(Atom atom) {
  const auto [entry, is_new] = atoms_.try_emplace({atom.kind, atom.set, atom.amounts});
  if (is_new) entry->second = model_.add_atom(std::move(atom));
  return entry->second;
}

logic::AtomId Phrases::read_firing(Scanner& in) {
  const std::size_t start = in.offset();
  std::string name = in.name("a reaction's name or number", reaction_name_joiners);
  const Place place = in.place_from(start);
  in.expect(")");
  const auto known = std::ranges::find(firings_, name, &Firing::reaction);
  if (known != firings_.end()) return known->atom;
  return firings_.emplace_back(Firing{model_.add_atom({.kind = Atom::Kind::Fired}), std::move(name), place}).atom;
}

logic::Formula Phrases::at_least(EntityId entity, std::uint64_t level) {
  if (level == 0) return logic::constant(true);
  if (!model_.network) return logic::atom(shared_atom({.amounts = {{entity, static_cast<Level>(level)}}}));
  const std::vector<EntityId> nodes = nodes_with(model_, entity);
  return level > nodes.size() ? logic::constant(false)
                              : logic::atom(shared_atom({.amounts = {{nodes[level - 1]}}}));
}

std::optional<logic::Formula> Phrases::read_comparison(Scanner& in) {
  Scanner ahead = in;
  if (!ahead.quoted() && ahead.word(name_joiners).empty()) return std::nullopt;
  constexpr std::array<std::string_view, 5> signs{"==", "=", "!=", "<=", "<"};
  const auto* const sign = std::ranges::find_if(signs, [&](std::string_view one) { return ahead.accept(one); });
  if (sign == signs.end() || !ahead.at_digit()) return std::nullopt;
  const EntityId id = entity(in, Names::Require, name_joiners);
  in.expect(*sign);
  const bool is_bounded = model_.network && !sign->starts_with('<');
  const std::uint64_t level =
      in.integer("a level", is_bounded ? nodes_with(model_, id).size() : highest_level - 1);
  if (sign->starts_with('<')) return logic::negation(at_least(id, *sign == "<" ? level : level + 1));
  std::vector<logic::Formula> bounds{at_least(id, level), logic::negation(at_least(id, level + 1))};
  std::erase(bounds, logic::constant(true));
  std::erase(bounds, logic::negation(logic::constant(false)));
  logic::Formula equal = logic::junction(logic::Op::And, std::move(bounds));
  return *sign == "!=" ? logic::negation(std::move(equal)) : equal;
}

std::optional<logic::AtomId> Phrases::read_atom(Scanner& in) {
  if (in.accept("?")) {
    in.expect("in", "'? in P' says that the step has a product");
    return shared_atom({.kind = Atom::Kind::NonEmpty, .set = read_step_set(in)});
  }
  if (in.peek() == '{') {
    std::vector<Amount> amounts = set(in, Names::Require);
    in.expect("<=", "'{a, b} <= W' says that a and b are both available");
    return shared_atom({.set = read_step_set(in), .amounts = std::move(amounts)});
  }
  if (in.peek() != '"' && in.peek_word().empty()) return std::nullopt;
  const std::size_t start = in.offset();
  if (in.accept_word("fired", name_joiners) && in.accept("(")) return read_firing(in);
  in.rewind(start);

  if (in.accept_word("not", name_joiners) && !model_.entities.find("not")) {
    // An entity named "not" may still be declared further on, and then an operator follows it.
    const std::string_view next = in.peek_word();
    if ((!next.empty() && next != "U" && next != "R") || (in.peek() == '(' && in.offset() > start + 3))
      in.place_from(start).fail("a formula has no word 'not'", "write ! for not, & for and, and | for or");
  }
  in.rewind(start);

  Amount wanted = amount(in, Names::Require);
  if (in.accept(">=")) {
    wanted.level = read_level(in);
  } else if (in.accept(">")) {
    wanted.level = static_cast<Level>(in.integer("a level", highest_level - 1)) + 1;
  } else if (in.peek() == '<' || (in.peek() == '=' && !in.looking_at("=>")) || in.looking_at("!=")) {
    in.fail("an entity is compared with a number", "for a set write {a} <= W");
  }
  return shared_atom({.amounts = {as_node(model_, wanted, in.place_from(start))}});
}

void require_state_atoms(const Model& model, const logic::Formula& formula, const Place& place,
                         std::string_view what) {
  for (const logic::AtomId id : logic::atoms_of(formula)) {
    if (model.atoms[id].reads_state_only()) continue;
    place.fail(fmt::format("{} reads only the result set", what),
               "C, R, I, P and fired(...) belong to a step; use them in sHML or LTL");
  }
}

logic::Formula Phrases::guard(Scanner& in) {
  const std::size_t start = in.offset();
  logic::Formula formula = logic::parse_assertion(in, vocabulary_);
  require_state_atoms(model_, formula, in.place_from(start), "a guard");
  return formula;
}

logic::Formula Phrases::property(Scanner& in) {
  const std::size_t start = in.offset();
  logic::Formula formula = at_sentence(in) ? read_sentence(in, *this) : logic::parse_property(in, vocabulary_);
  if (logic::logic_of(formula) == logic::Logic::Ctl)
    require_state_atoms(model_, formula, in.place_from(start), "CTL");
  return formula;
}

void Phrases::finish() {
  if (!undeclared_.empty()) {
    Model declared;
    for (EntityId id = 0; id < model_.entity_count(); ++id) {
      if (!undeclared_.contains(id)) declared.entity(model_.entities[id]);
    }
    const auto& [id, place] = *undeclared_.begin();
    entity_named(declared, model_.entities[id], place);
  }
  for (const auto& [atom, name, place] : firings_)
    model_.atoms[atom].reaction = reaction_named(model_, name, place);
}

Level read_level(Scanner& in) {
  const std::size_t start = in.offset();
  const auto level = static_cast<Level>(in.integer("a level", highest_level));
  if (level == 0) in.source().fail(in.span_from(start), "levels start at 1", "level 0 is absence");
  return level;
}

ReactionId reaction_named(const Model& model, std::string_view name, const Place& place) {
  const auto named = std::ranges::find(model.reactions, name, &Reaction::name);
  if (named != model.reactions.end()) return static_cast<ReactionId>(named - model.reactions.begin());
  // Reports call a reaction without a name "r7".
  const std::string_view digits = name.substr(name.starts_with('r') ? 1 : 0);
  if (!digits.empty() && digits.size() < 10 && digits.find_first_not_of("0123456789") == std::string_view::npos) {
    const auto number = std::stoul(std::string(digits));
    if (number >= 1 && number <= model.reactions.size()) return static_cast<ReactionId>(number - 1);
  }
  const std::string near = did_you_mean(name, texts_of(model.reactions, [](const auto& one) { return one.name; }));
  place.fail(fmt::format("unknown reaction '{}'", abbreviate(name)),
             near.empty() ? fmt::format("give a name, or a number from 1 to {}", model.reactions.size()) : near);
}

logic::Formula read_assertion(Model& model, const Source& text) {
  return read_whole_formula(
      model, text, [](Scanner& in, Phrases& phrases) { return logic::parse_assertion(in, phrases.vocabulary()); });
}

std::vector<logic::Formula> read_assertions(Model& model, const Source& text) {
  return read_whole_formula(model, text, [](Scanner& in, Phrases& phrases) {
    std::vector<logic::Formula> assertions{logic::parse_assertion(in, phrases.vocabulary())};
    while (in.accept(",")) assertions.push_back(logic::parse_assertion(in, phrases.vocabulary()));
    return assertions;
  });
}

logic::Formula read_monitor(Model& model, const Source& text) {
  return read_whole_formula(
      model, text, [](Scanner& in, Phrases& phrases) { return logic::parse_shml(in, phrases.vocabulary()); });
}

logic::Formula read_property(Model& model, const Source& text) {
  return read_whole_formula(model, text, [](Scanner& in, Phrases& phrases) { return phrases.property(in); });
}

Amount read_known_amount(const Model& model, Scanner& in) {
  const std::size_t start = in.offset();
  const std::string_view bare = trim(in.rest().substr(0, in.rest().find(',')));
  if (const auto known = model.entities.find(bare)) {
    in.take(bare.size());
    return {*known};
  }
  const std::string name = in.peek() == '"' || in.peek_word().empty()
                               ? in.name("an entity")
                               : std::string(in.take(trim(bare.substr(0, bare.find_first_of("(=}<>&"))).size()));
  const EntityId id = entity_named(model, name, in.place_from(start));
  const Amount written{id, in.accept(">=") ? read_level(in) : read_bracketed_level(in)};
  return as_node(model, written, in.place_from(start));
}

std::vector<Amount> read_amounts(const Model& model, const Source& text) {
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  const bool braced = in.accept("{");
  std::vector<Amount> amounts;
  if (!in.accept(".") && !in.at_end() && in.peek() != '}') {
    do {
      const std::size_t start = in.offset();
      Amount amount = read_known_amount(model, in);
      if (in.accept("=")) amount.level = static_cast<Level>(in.integer("a level", highest_level));
      amount = as_node(model, amount, in.place_from(start));
      if (model.network && amount.level > 1) text.fail(in.span_from(start), "a node of a network is 0 or 1");
      if (amount.level > 0) amounts.push_back(amount);
    } while (in.accept(",") && !in.at_end());
  }
  if (braced) in.expect("}");
  in.expect_end("separate entities with commas");
  Levels(model).add_lower(amounts);
  return amounts;
}

std::vector<EntityId> read_entities(const Model& model, const Source& text) {
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  std::vector<EntityId> entities;
  while (!in.at_end()) {
    const std::size_t start = in.offset();
    const Amount amount = read_known_amount(model, in);
    if (amount.level != 1) text.fail(in.span_from(start), "this option takes entities without levels");
    entities.push_back(amount.entity);
    if (!in.accept(",")) in.expect_end("separate entities with commas");
  }
  sort_unique(entities);
  return entities;
}

}  // namespace microtome::rs
