#include "rs/model/notation.hpp"

#include <fmt/core.h>

#include <array>

#include "logic/parser.hpp"
#include "rs/model/levels.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::string written_terms(const Model& model, const std::vector<Term>& terms) {
  const auto written = [&](const Term& term) { return written_term(model, term); };
  return terms.empty() ? "." : join(texts_of(terms, written), " + ");
}

std::string written_atom(const Model& model, const Atom& atom) {
  const char set = step_set_letters[static_cast<std::size_t>(atom.set)];
  if (atom.kind == Atom::Kind::NonEmpty) return fmt::format("(? in {})", set);
  if (atom.kind == Atom::Kind::Fired) {
    const std::string& name = model.reactions[atom.reaction].name;
    return fmt::format("fired({})", name.empty() ? std::to_string(atom.reaction + 1) : quote_if_needed(name));
  }
  if (atom.set != StepSet::W || atom.amounts.size() != 1) {
    return fmt::format("({} <= {})", written_set(model, atom.amounts), set);
  }
  const auto [entity, level] = atom.amounts[0];
  const std::string& name = model.entities[entity];
  const std::string text = logic::is_keyword(name) || name == "fired" ? in_quotes(name) : written_name(name);
  return level == 1 ? text : fmt::format("({} >= {})", text, level);
}

}  // namespace

std::string written_name(std::string_view name) {
  constexpr std::array<std::string_view, 10> keywords{"after",       "for",      "init",  "context", "entities",
                                                      "environment", "property", "maybe", "fair",    "0"};
  return std::ranges::count(keywords, name) > 0 ? in_quotes(name) : quote_if_needed(name, reaction_name_joiners);
}

std::string written_amount(const Model& model, Amount amount) {
  const std::string name = written_name(model.entities[amount.entity]);
  return amount.level == 1 ? name : fmt::format("{}({})", name, amount.level);
}

std::string written_term(const Model& model, const Term& term) {
  if (term.slope == 0) return written_amount(model, {term.entity, term.base});
  return fmt::format("{}({}x+{})", written_name(model.entities[term.entity]),
                     term.slope == 1 ? "" : std::to_string(term.slope), term.base);
}

std::string written_set(const Model& model, std::span<const Amount> amounts) {
  return "{" + join(texts_of(amounts, [&](Amount amount) { return written_amount(model, amount); })) + "}";
}

std::string written_reaction(const Model& model, const Reaction& reaction) {
  std::string text = written_terms(model, reaction.reactants) + " -> " + written_terms(model, reaction.products);
  if (!reaction.inhibitors.empty()) text += " | " + written_terms(model, reaction.inhibitors);
  if (reaction.timing.delay != 0) text += fmt::format(" after {}", reaction.timing.delay);
  if (reaction.timing.duration != 1) text += fmt::format(" for {}", reaction.timing.duration);
  return text;
}

std::string written_formula(const Model& model, const logic::Formula& formula) {
  return logic::to_text(
      formula, [&](logic::AtomId id) { return written_atom(model, model.atoms[id]); },
      [&](std::uint32_t agent) { return model.agents[agent].name; });
}

std::string amount_text(const Model& model, Amount amount, Step delay) {
  std::string text = model.entities[amount.entity];
  if (amount.level != 1) text += fmt::format("({})", amount.level);
  if (delay != 0) text += fmt::format("^{}", delay);
  return text;
}

EntityId entity_named(const Model& model, std::string_view name, const Place& place) {
  if (const auto id = model.entities.find(name)) return *id;
  if (const std::vector<EntityId> levels = nodes_of_species(model, name); !levels.empty()) return levels[0];
  std::vector<std::string> shown_so;
  if (model.network) {
    for (const auto& [entity, display_name] : model.network->display_names) {
      if (display_name == name) shown_so.push_back(model.entities[entity]);
    }
  }
  if (shown_so.size() == 1) return *model.entities.find(shown_so[0]);
  if (shown_so.size() > 1) {
    place.fail(fmt::format("several nodes are named '{}'", name), "use an id: " + prose_list(shown_so, "or"));
  }
  const std::string near = did_you_mean(name, model.entities.names());
  place.fail(fmt::format("unknown entity '{}'", abbreviate(name)),
             near.empty() ? "the model has " + prose_list(model.entities.names(), "and", 8) : near);
}

std::string rule_text(std::span<const Reaction* const> reactions, std::span<const std::string> names) {
  const auto terms = texts_of(reactions, [&](const Reaction* reaction) {
    auto literals = texts_of(reaction->reactants, [&](const Term& term) { return names[term.entity]; });
    for (const Term& term : reaction->inhibitors) literals.push_back("!" + names[term.entity]);
    const std::string text = literals.empty() ? "1" : join(literals, " & ");
    return literals.size() > 1 && reactions.size() > 1 ? "(" + text + ")" : text;
  });
  return terms.empty() ? "0" : join(terms, " | ");
}

}  // namespace microtome::rs
