#include "rs/formats/writers.hpp"

#include <fmt/core.h>

#include <set>

#include "rs/model/levels.hpp"
#include "rs/model/positive.hpp"
#include "support/scanner.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr std::array<std::string_view, 5> writable_formats{"rxs", "brsim", "bnet", "sbml-qual", "bioresolve"};

bool is_ascii_word_character(char c) {
  return is_word_character(c) && static_cast<unsigned char>(c) < 0x80;
}

void build_in_holds(Model& model) {
  const auto is_out = [&](EntityId entity) { return model.is_knocked_out(entity); };
  for (Reaction& reaction : model.reactions) {
    std::erase_if(reaction.products, [&](const Term& term) { return is_out(term.entity); });
  }
  std::erase_if(model.initial, [&](Amount amount) { return is_out(amount.entity); });
  std::erase_if(model.uncertain_initial, is_out);
  model.contexts.change_offers([&](Offer& offer) {
    std::erase_if(offer.supplied, [&](Amount amount) { return is_out(amount.entity); });
    std::erase_if(offer.optional, is_out);
  });
  for (const EntityId entity : model.forced) {
    model.initial.push_back({entity});
    model.reactions.push_back({.products = {{entity}}});
  }
  sort_unique(model.initial);
  model.knocked_out.clear();
  model.forced.clear();
}

/// No format that is written knows that two nodes are levels of one species. So each reaction that reads a level
/// is made to need those below it, and a level without them has no effect and does not last.
void build_in_levels(Model& model, Conversion& conversion) {
  const Levels levels(model);
  if (levels.empty()) return;
  for (Reaction& reaction : model.reactions) {
    for (const Term& reactant : std::vector(reaction.reactants)) {
      for (const EntityId lower : levels.up_to(reactant.entity)) reaction.reactants.push_back({lower});
    }
    sort_unique(reaction.reactants);
  }
  std::erase_if(model.reactions, [](const Reaction& reaction) {
    return std::ranges::find_first_of(reaction.reactants, reaction.inhibitors) != reaction.reactants.end();
  });
  conversion.remarks.push_back(fmt::format("species with several levels ({}), of which each level becomes a node",
                                           prose_list(model.network->multi_valued, "and", 3)));
}

/// brsim and BioResolve have no list of entities.
void note_unmentioned_entities(const Model& model, Conversion& conversion) {
  BitSet mentioned = mentioned_by_reactions(model);
  mentioned |= supplied_by(model, {model.contexts.environment});
  for (const Amount amount : model.initial) mentioned.insert(amount.entity);
  std::vector<std::string> others;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (!mentioned.contains(entity)) others.push_back("'" + model.entities[entity] + "'");
  }
  if (others.empty()) return;
  conversion.remarks.push_back(
      fmt::format("entities that no reaction or context mentions ({})", prose_list(others, "and", 3)));
}

/// Building holds in changes the products of reactions, which a formula sees in P.
bool has_property_of_held_products(const Model& model) {
  if (model.knocked_out.empty() && model.forced.empty()) return false;
  const auto sees_hold = [&](const logic::Formula& formula) {
    return std::ranges::any_of(logic::atoms_of(formula), [&](logic::AtomId id) {
      const Atom& atom = model.atoms[id];
      return atom.set == StepSet::P &&
             (atom.kind == Atom::Kind::NonEmpty ||
              std::ranges::any_of(atom.amounts, [&](Amount amount) { return model.is_held(amount.entity); }));
    });
  };
  return std::ranges::any_of(model.properties, sees_hold, &Property::formula) ||
         std::ranges::any_of(model.fairness, sees_hold);
}

/// Notes what only .rxs can hold.
void note_extensions(const Model& model, Conversion& conversion) {
  std::vector<std::string>& losses = conversion.losses;
  if (is_timed(model)) losses.emplace_back("delays and durations");
  if (is_linear(model)) losses.emplace_back("concentration levels");
  if (!model.properties.empty()) losses.push_back(counted(model.properties.size(), "property", "properties"));
  if (!model.fairness.empty()) losses.emplace_back("fairness assumptions");
  if (!model.uncertain_initial.empty() || std::ranges::any_of(model.reactions, &Reaction::uncertain)) {
    losses.emplace_back(model.network ? "which nodes start at random" : "which parts are uncertain");
  }
  if (std::ranges::any_of(model.reactions, [](const Reaction& reaction) { return !reaction.name.empty(); })) {
    conversion.remarks.emplace_back("the names of reactions");
  }
}

}  // namespace

bool is_identifier(std::string_view name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_ascii_word_character);
}

std::vector<std::string> allowed_names(const Model& model,
                                       const std::function<bool(EntityId, std::string_view)>& is_allowed,
                                       std::vector<std::string>& losses) {
  std::vector<std::string> names(model.entities.names().begin(), model.entities.names().end());
  std::set<std::string> taken(names.begin(), names.end());
  std::vector<std::string> changes;
  for (EntityId entity = 0; entity < names.size(); ++entity) {
    if (is_allowed(entity, names[entity])) continue;
    std::string stem = names[entity];
    std::ranges::replace_if(stem, std::not_fn(is_ascii_word_character), '_');
    if (!is_allowed(entity, stem)) stem.insert(0, "x_");
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}_{}", stem, copy);
    changes.push_back(fmt::format("'{}' becomes {}", names[entity], name));
    names[entity] = name;
  }
  if (!changes.empty()) {
    losses.push_back(fmt::format("names that it does not allow ({})", prose_list(changes, "and", 3)));
  }
  return names;
}

bool is_writable(std::string_view format) {
  return std::ranges::count(writable_formats, format) > 0;
}

Conversion convert(Model model, std::string_view format, const Budget& budget, Inhibitors inhibitors) {
  if (!is_writable(format)) {
    throw InputError(fmt::format("this model cannot be written as {}", format),
                     "it can be written as " + prose_list(texts_of(writable_formats, std::identity()), "or"));
  }
  Conversion conversion;
  if (format == "rxs" && has_property_of_held_products(model))
    conversion.losses.emplace_back("what P says of entities that are knocked out or forced");
  if (model.network && model.network->kinetics.has_value()) conversion.remarks.emplace_back("the rates");
  build_in_levels(model, conversion);
  build_in_holds(model);
  if (inhibitors == Inhibitors::Replace) model = without_inhibitors(std::move(model), conversion.losses, budget);
  if (format == "brsim" || format == "bioresolve") note_unmentioned_entities(model, conversion);
  if (format != "rxs") note_extensions(model, conversion);
  if (model.network && !model.network->display_names.empty() && format != "sbml-qual") {
    conversion.remarks.emplace_back("the display names of nodes");
  }
  if ((format == "bnet" || format == "sbml-qual") && model.contexts.environment != Contexts::idle) {
    conversion.losses.emplace_back("the contexts");
  }
  if (format == "rxs") {
    write_rxs(model, conversion);
  } else if (format == "brsim") {
    write_brsim(model, conversion);
  } else if (format == "bnet") {
    write_bnet(model, conversion);
  } else if (format == "sbml-qual") {
    write_sbml_qual(model, conversion);
  } else {
    write_bioresolve(model, conversion, budget);
  }
  return conversion;
}

}  // namespace microtome::rs
