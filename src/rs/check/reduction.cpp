#include "rs/check/reduction.hpp"

#include <utility>

namespace microtome::rs {
namespace {

/// Starts from the claim that what is there at first stays and nothing else comes, and withdraws the claim for one
/// entity after another until the rest of it is inductive.
class Constancy {
 public:
  explicit Constancy(const Model& model)
      : model_(model),
        possible_(model.entity_count()),
        permanent_(model.entity_count()),
        banned_(model.entity_count()),
        held_(model.entity_count()),
        as_reactant_(model.entity_count()),
        as_inhibitor_(model.entity_count()),
        keepers_(model.entity_count()) {
    for (const EntityId entity : model.knocked_out) banned_.insert(entity);
    for (const EntityId entity : model.forced) banned_.erase(entity);
    // Levels make "present" too coarse to say that a reaction must fire, or cannot.
    if (!is_linear(model)) {
      for (const EntityId entity : model.forced) held_.insert(entity);
      for (const Amount amount : initial_state(model).result.amounts()) permanent_.insert(amount.entity);
    }
    index_reactions();
    for (const Amount amount : model.initial) allow(amount.entity);
    for (const EntityId entity : model.uncertain_initial) allow(entity);
    for (const EntityId entity : supplied_by(model, {model.contexts.environment}).members()) allow(entity);
    for (const EntityId entity : model.forced) allow(entity);
    for (const EntityId entity : permanent_.members()) recheck(entity);
    for (ReactionId id = 0; id < model.reactions.size(); ++id) {
      if (blockers_[id] == 0) allow_products(id);
    }
    propagate();
  }

  bool can_be_present(EntityId entity) const { return possible_.contains(entity); }
  bool can_fire(ReactionId id) const { return blockers_[id] == 0; }

 private:
  void index_reactions() {
    for (ReactionId id = 0; id < model_.reactions.size(); ++id) {
      const Reaction& reaction = model_.reactions[id];
      const auto is_permanent = [&](const Term& term) { return permanent_.contains(term.entity); };
      for (const Term& term : reaction.reactants) as_reactant_[term.entity].push_back(id);
      for (const Term& term : reaction.inhibitors) as_inhibitor_[term.entity].push_back(id);
      blockers_.push_back(reaction.reactants.size() + std::ranges::count_if(reaction.inhibitors, is_permanent));
      must_fire_.push_back(!reaction.uncertain && reaction.timing.delay == 0 &&
                           std::ranges::all_of(reaction.reactants, is_permanent));
      for (const Term& term : reaction.products) keepers_[term.entity] += must_fire_.back() ? 1 : 0;
    }
  }

  void allow(EntityId entity) {
    if (possible_.contains(entity) || banned_.contains(entity)) return;
    possible_.insert(entity);
    changes_.emplace_back(entity, true);
  }
  void allow_products(ReactionId id) {
    for (const Term& term : model_.reactions[id].products) allow(term.entity);
  }
  void recheck(EntityId entity) {
    if (!permanent_.contains(entity) || held_.contains(entity) || keepers_[entity] > 0) return;
    permanent_.erase(entity);
    changes_.emplace_back(entity, false);
  }

  void propagate() {
    while (!changes_.empty()) {
      const auto [entity, may_come] = changes_.back();
      changes_.pop_back();
      for (const ReactionId id : (may_come ? as_reactant_ : as_inhibitor_)[entity]) {
        if (--blockers_[id] == 0) allow_products(id);
      }
      for (const ReactionId id : (may_come ? as_inhibitor_ : as_reactant_)[entity]) {
        if (!must_fire_[id]) continue;
        must_fire_[id] = false;
        for (const Term& term : model_.reactions[id].products) {
          --keepers_[term.entity];
          recheck(term.entity);
        }
      }
    }
  }

  const Model& model_;
  BitSet possible_;
  BitSet permanent_;
  BitSet banned_;
  BitSet held_;
  std::vector<std::vector<ReactionId>> as_reactant_;
  std::vector<std::vector<ReactionId>> as_inhibitor_;
  /// By entity: its producers that are claimed to fire at every step.
  std::vector<std::size_t> keepers_;
  /// By reaction: its reactants that are claimed never to come, and its inhibitors that are claimed to stay.
  std::vector<std::size_t> blockers_;
  std::vector<bool> must_fire_;
  /// An entity, and whether it has turned out that it may come, or else that it may go.
  std::vector<std::pair<EntityId, bool>> changes_;
};

/// The entities and reactions that formulas depend on.
struct Relevance {
  const Model& model;
  const Constancy constancy{model};
  BitSet entities{model.entity_count()};
  BitSet reactions{model.reactions.size()};
  std::vector<EntityId> unexplored;

  void keep_entity(EntityId entity) {
    if (!entities.contains(entity)) unexplored.push_back(entity);
    entities.insert(entity);
  }

  /// A reaction that an atom observes keeps all its regulators.
  void keep_reaction(ReactionId id, bool is_observed) {
    reactions.insert(id);
    for (const Term& term : model.reactions[id].reactants) keep_entity(term.entity);
    for (const Term& term : model.reactions[id].inhibitors) {
      if (is_observed || constancy.can_be_present(term.entity)) keep_entity(term.entity);
    }
  }

  void keep_atom(const Atom& atom) {
    if (atom.kind == Atom::Kind::Fired) return keep_reaction(atom.reaction, true);
    const bool sees_all = atom.kind == Atom::Kind::NonEmpty;
    for (EntityId entity = 0; sees_all && entity < model.entity_count(); ++entity) keep_entity(entity);
    for (const Amount amount : atom.amounts) keep_entity(amount.entity);
    if (atom.set != StepSet::R && atom.set != StepSet::I) return;
    const auto is_seen = [&](const Term& term) {
      return sees_all || std::ranges::count(atom.amounts, term.entity, &Amount::entity) > 0;
    };
    for (ReactionId id = 0; id < model.reactions.size(); ++id) {
      const Reaction& reaction = model.reactions[id];
      if (std::ranges::any_of(reaction.reactants, is_seen) || std::ranges::any_of(reaction.inhibitors, is_seen)) {
        keep_reaction(id, true);
      }
    }
  }

  void keep_formula(const logic::Formula& formula) {
    if (formula.op == logic::Op::Atom) keep_atom(model.atoms[formula.atom]);
    for (const std::uint32_t index : formula.indices) {
      if (formula.op == logic::Op::Violation) {
        keep_atom(model.atoms[index]);
      } else {
        for (const EntityId entity : model.agents[index].sees) keep_entity(entity);
      }
    }
    for (const logic::Formula& operand : formula.operands) keep_formula(operand);
  }

  void keep_causes() {
    const auto producers = producers_of(model);
    while (!unexplored.empty()) {
      const EntityId entity = unexplored.back();
      unexplored.pop_back();
      if (!constancy.can_be_present(entity)) continue;
      for (const ReactionId id : producers[entity]) {
        if (constancy.can_fire(id) && !reactions.contains(id)) keep_reaction(id, false);
      }
    }
  }
};

/// Gives the kept entities new numbers, and removes the others from lists.
struct Renumbering {
  std::vector<std::optional<EntityId>> numbers;

  static EntityId& entity_of(EntityId& entity) { return entity; }
  template <class Item>
  static EntityId& entity_of(Item& item) {
    return item.entity;
  }

  template <class Item>
  void operator()(std::vector<Item>& items) const {
    std::vector<Item> kept;
    for (Item item : items) {
      if (!numbers[entity_of(item)]) continue;
      entity_of(item) = *numbers[entity_of(item)];
      kept.push_back(item);
    }
    items = std::move(kept);
  }
  void operator()(Reaction& reaction) const {
    for (auto* terms : {&reaction.reactants, &reaction.inhibitors, &reaction.products}) (*this)(*terms);
  }
  void apply_to_lists(Model& model) const {
    (*this)(model.initial);
    for (auto* list : {&model.uncertain_initial, &model.knocked_out, &model.forced}) (*this)(*list);
    for (Agent& agent : model.agents) (*this)(agent.sees);
    for (Reaction& reaction : model.reactions) (*this)(reaction);
  }
};

}  // namespace

std::vector<logic::Formula> formulas_behind(const Model& model, const logic::Formula& property) {
  const logic::Logic logic = logic::logic_of(property);
  std::vector<logic::Formula> formulas{property};
  if (logic == logic::Logic::Ltl || logic == logic::Logic::Assertion) {
    formulas.insert(formulas.end(), model.fairness.begin(), model.fairness.end());
  }
  return formulas;
}

Reduction reduce(const Model& model, std::span<const logic::Formula> formulas) {
  Relevance relevance{model};
  for (const logic::Formula& formula : formulas) relevance.keep_formula(formula);
  for (const ProcessId id : model.contexts.reachable({model.contexts.environment})) {
    const Process& process = model.contexts[id];
    if (process.kind == Process::Kind::Guarded) relevance.keep_formula(model.contexts.guards[process.index]);
  }
  relevance.keep_causes();

  Reduction reduction{model, relevance.entities, relevance.reactions.members()};
  Model& reduced = reduction.model;
  std::vector<Reaction> reactions = std::exchange(reduced.reactions, {});
  for (const ReactionId id : reduction.reactions) reduced.reactions.push_back(std::move(reactions[id]));
  Renumbering keep{std::vector<std::optional<EntityId>>(model.entity_count())};
  for (const EntityId entity : reduction.entities.members()) keep.numbers[entity] = entity;
  keep.apply_to_lists(reduced);
  reduced.knocked_out = model.knocked_out;
  reduced.contexts.change_offers([&](Offer& offer) { keep(offer.optional); });
  for (Atom& atom : reduced.atoms) {
    if (atom.kind != Atom::Kind::Fired) continue;
    atom.reaction = static_cast<ReactionId>(std::ranges::lower_bound(reduction.reactions, atom.reaction) -
                                            reduction.reactions.begin());
  }
  std::erase_if(reduced.fairness,
                [&](const logic::Formula& fair) { return std::ranges::count(formulas, fair) == 0; });
  reduced.properties.clear();
  return reduction;
}

Model compacted(const Reduction& reduction, std::vector<Property> properties) {
  Model model = reduction.model;
  model.entities = {};
  model.entity_places.clear();
  Renumbering renumber{std::vector<std::optional<EntityId>>(reduction.model.entity_count())};
  for (const EntityId entity : reduction.entities.members()) {
    renumber.numbers[entity] =
        model.entity(reduction.model.entities[entity], reduction.model.entity_places[entity]);
  }
  renumber.apply_to_lists(model);
  for (Atom& atom : model.atoms) renumber(atom.amounts);
  model.contexts.change_offers([&](Offer& offer) {
    renumber(offer.supplied);
    renumber(offer.optional);
  });
  // Other contexts may need what was dropped, and a network's rules would no longer match its reactions.
  std::vector<bool> is_called(model.contexts.definitions.size());
  for (const ProcessId id : model.contexts.reachable({model.contexts.environment})) {
    if (model.contexts[id].kind == Process::Kind::Call) is_called[model.contexts[id].index] = true;
  }
  for (std::size_t i = 0; i < is_called.size(); ++i) {
    if (!is_called[i]) model.contexts.definitions[i] = {.body = Contexts::stop, .local = true};
  }
  model.network.reset();
  model.properties = std::move(properties);
  return model;
}

}  // namespace microtome::rs
