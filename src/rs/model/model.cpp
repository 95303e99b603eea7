#include "rs/model/model.hpp"

#include "support/text.hpp"

namespace microtome::rs {

EntityId Model::entity(std::string_view name, const Place& place) {
  const EntityId id = entities.intern(name);
  if (id == entity_places.size()) entity_places.push_back(place);
  return id;
}

logic::AtomId Model::add_atom(Atom atom) {
  atoms.push_back(std::move(atom));
  return static_cast<logic::AtomId>(atoms.size() - 1);
}

logic::Formula Model::presence(EntityId entity, StepSet set) {
  return logic::atom(add_atom({.set = set, .amounts = {{entity}}}));
}

Place Model::place_of_line(std::size_t line) const {
  if (!source || line == 0) return {};
  return {source, source->span_of(trim(source->line(line)))};
}

bool is_timed(const Model& model) {
  return std::ranges::any_of(model.reactions,
                             [](const Reaction& reaction) { return !reaction.timing.is_immediate(); });
}

bool is_linear(const Model& model) {
  const auto terms_have_levels = [](const std::vector<Term>& terms) {
    return std::ranges::any_of(terms, [](const Term& term) { return term.base != 1 || term.slope != 0; });
  };
  const auto amounts_have_levels = [](const std::vector<Amount>& amounts) {
    return std::ranges::any_of(amounts, [](Amount amount) { return amount.level != 1; });
  };
  return amounts_have_levels(model.initial) ||
         std::ranges::any_of(model.contexts.offers(),
                             [&](const Offer& offer) { return amounts_have_levels(offer.supplied); }) ||
         std::ranges::any_of(model.reactions, [&](const Reaction& reaction) {
           return terms_have_levels(reaction.reactants) || terms_have_levels(reaction.inhibitors) ||
                  terms_have_levels(reaction.products);
         });
}

Pool empty_pool(const Model& model) {
  return {model.entity_count(), is_linear(model)};
}

State initial_state(const Model& model) {
  State state{empty_pool(model)};
  for (const Amount amount : model.initial) state.result.add(amount);
  hold(model, state.result);
  return state;
}

void hold(const Model& model, Pool& result) {
  withhold(model, result);
  for (const EntityId entity : model.forced) result.add(Amount{entity});
}

void withhold(const Model& model, Pool& context) {
  for (const EntityId entity : model.knocked_out) context.remove(entity);
}

std::vector<std::vector<ReactionId>> producers_of(const Model& model) {
  std::vector<std::vector<ReactionId>> producers(model.entity_count());
  for (ReactionId id = 0; id < model.reactions.size(); ++id) {
    for (const Term& product : model.reactions[id].products) {
      std::vector<ReactionId>& own = producers[product.entity];
      if (own.empty() || own.back() != id) own.push_back(id);
    }
  }
  return producers;
}

BitSet mentioned_by_reactions(const Model& model) {
  BitSet mentioned(model.entity_count());
  for (const Reaction& reaction : model.reactions) {
    for (const auto* terms : {&reaction.reactants, &reaction.inhibitors, &reaction.products}) {
      for (const Term& term : *terms) mentioned.insert(term.entity);
    }
  }
  return mentioned;
}

BitSet supplied_by(const Model& model, std::vector<ProcessId> roots) {
  BitSet supplied(model.entity_count());
  for (const ProcessId id : model.contexts.reachable(std::move(roots))) {
    if (model.contexts[id].kind != Process::Kind::Prefix) continue;
    const Offer& offer = model.contexts.offer(model.contexts[id].index);
    for (const Amount amount : offer.supplied) supplied.insert(amount.entity);
    for (const EntityId entity : offer.optional) supplied.insert(entity);
  }
  return supplied;
}

BitSet open_entities(const Model& model) {
  BitSet open = supplied_by(model, model.contexts.named_processes());
  const auto producers = producers_of(model);
  for (EntityId entity = 0; entity < producers.size(); ++entity) {
    if (producers[entity].empty()) open.insert(entity);
  }
  return open;
}

}  // namespace microtome::rs
