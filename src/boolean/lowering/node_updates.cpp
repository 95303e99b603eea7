#include "boolean/lowering/node_updates.hpp"

#include "rs/model/notation.hpp"
#include "rs/model/step_view.hpp"
#include "support/sorted.hpp"

namespace microtome::boolean {
namespace {

logic::Formula update_rule(const rs::Model& model, const std::vector<rs::ReactionId>& producers) {
  std::vector<logic::Formula> terms;
  for (const rs::ReactionId id : producers) {
    std::vector<logic::Formula> literals;
    for (const rs::Term& term : model.reactions[id].reactants) literals.push_back(logic::atom(term.entity));
    for (const rs::Term& term : model.reactions[id].inhibitors)
      literals.push_back(logic::negation(logic::atom(term.entity)));
    terms.push_back(logic::junction(logic::Op::And, std::move(literals)));
  }
  return logic::junction(logic::Op::Or, std::move(terms));
}

}  // namespace

NodeUpdates::NodeUpdates(const rs::Model& model)
    : model_(model), producers_(rs::producers_of(model)), is_held_(model.entity_count()) {
  if (!rs::is_plain(model))
    throw InputError("asynchronous update takes a Boolean network, which has no delays or levels");
  if (!rs::supplied_by(model, {model.contexts.environment}).empty()) {
    throw InputError("asynchronous update takes a Boolean network, which has no context",
                     "hold an input with " OPTION("force") " or " OPTION("knockout"));
  }
  if (std::ranges::any_of(model.reactions, &rs::Reaction::uncertain))
    throw InputError("asynchronous update takes no reaction that is marked 'maybe'");
  if (model.entity_count() == 0) throw InputError("this network has no nodes");
  for (const auto* held : {&model.knocked_out, &model.forced}) {
    for (const rs::EntityId node : *held) is_held_[node] = true;
  }
  const rs::Pool initial = rs::initial_state(model).result;
  for (rs::EntityId node = 0; node < model.entity_count(); ++node) {
    const bool is_free = !is_held_[node] && std::ranges::count(model.uncertain_initial, node) > 0;
    starts_.push_back(is_free ? std::vector<mdd::LocalState>{0, 1}
                              : std::vector<mdd::LocalState>{initial.level(node)});
    const logic::Formula rule = update_rule(model, producers_[node]);
    const logic::Formula is_on = logic::atom(node);
    const logic::Formula disagrees =
        logic::binary(logic::Op::Or, logic::binary(logic::Op::And, is_on, logic::negation(rule)),
                      logic::binary(logic::Op::And, logic::negation(is_on), rule));
    events_.push_back({.parts = {{node, 0}}, .guard = is_held_[node] ? logic::constant(false) : disagrees});
  }
}

rs::Pool NodeUpdates::pool_of(const engine::Amounts& state) const {
  rs::Pool pool = rs::empty_pool(model_);
  for (rs::EntityId node = 0; node < state.size(); ++node) {
    if (state[node] != 0) pool.add({node});
  }
  return pool;
}

std::optional<engine::Amounts> NodeUpdates::fire(mdd::EventId event, const engine::Amounts& state) const {
  const rs::Pool pool = pool_of(state);
  const bool is_made = std::ranges::any_of(producers_[event], [&](rs::ReactionId id) {
    return rs::textbook::multiplicity(model_.reactions[id], pool).has_value();
  });
  if (is_held_[event] || is_made == pool.contains(event)) return std::nullopt;
  engine::Amounts after = state;
  after[event] = is_made ? 1 : 0;
  return after;
}

std::vector<mdd::ComponentId> NodeUpdates::read_by(logic::AtomId atom) const {
  const rs::Atom& asked = model_.atoms[atom];
  if (!asked.reads_state_only() || asked.kind != rs::Atom::Kind::Includes) {
    throw InputError("under asynchronous update a property can only ask which nodes are on, and '" +
                     atom_text(atom) + "' asks something else");
  }
  std::vector<mdd::ComponentId> nodes;
  for (const rs::Amount& amount : asked.amounts) nodes.push_back(amount.entity);
  sort_unique(nodes);
  return nodes;
}

bool NodeUpdates::holds(logic::AtomId atom, const engine::Amounts& state) const {
  return rs::holds_in(model_, logic::atom(atom), pool_of(state));
}

std::string NodeUpdates::atom_text(logic::AtomId atom) const {
  return rs::written_formula(model_, logic::atom(atom));
}

}  // namespace microtome::boolean
