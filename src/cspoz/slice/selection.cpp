#include "cspoz/slice/selection.hpp"

#include <algorithm>

#include "cspoz/check/kripke.hpp"

namespace microtome::cspoz {
namespace {

/// What a formula is on an added step, which has the state of the step after it and no event.
struct OnAddedStep {
  /// If it is true there, it is true on the next step.
  bool implies_next = true;
  /// If it is true on the next step, it is true there.
  bool follows_from_next = true;
  std::optional<bool> fixed;
  /// Whether added steps may change its value on the other steps.
  bool disturbed = false;

  bool is_as_next() const { return implies_next && follows_from_next; }
  OnAddedStep negated() const {
    return {follows_from_next, implies_next, fixed ? std::optional(!*fixed) : std::nullopt, disturbed};
  }
};

OnAddedStep both(const OnAddedStep& one, const OnAddedStep& other) {
  std::optional<bool> fixed;
  if (one.fixed == false || other.fixed == false || (one.fixed && other.fixed))
    fixed = one.fixed == true && other.fixed == true;
  return {fixed == false || (one.implies_next && other.implies_next),
          fixed == true || (one.follows_from_next && other.follows_from_next), fixed,
          one.disturbed || other.disturbed};
}

OnAddedStep until(const OnAddedStep& wait, const OnAddedStep& goal) {
  const bool safe = (wait.follows_from_next && goal.is_as_next()) || (wait.fixed == true && goal.implies_next);
  return {.disturbed = !safe || wait.disturbed || goal.disturbed};
}

OnAddedStep on_added_step(const logic::Formula& formula, const Property& property) {
  const auto operand = [&](std::size_t index) { return on_added_step(formula.operands[index], property); };
  OnAddedStep all{.fixed = true};
  switch (formula.op) {
    case logic::Op::True: return all;
    case logic::Op::False: return all.negated();
    case logic::Op::Atom:
      return property.atoms[formula.atom].channel ? OnAddedStep{true, false, false} : OnAddedStep{};
    case logic::Op::Not: return operand(0).negated();
    case logic::Op::And:
      for (std::size_t i = 0; i < formula.operands.size(); ++i) all = both(all, operand(i));
      return all;
    case logic::Op::Or:
      for (std::size_t i = 0; i < formula.operands.size(); ++i) all = both(all, operand(i).negated());
      return all.negated();
    case logic::Op::Implies: return both(operand(0), operand(1).negated()).negated();
    case logic::Op::Finally: return until(all, operand(0));
    case logic::Op::Globally: return until(all, operand(0).negated()).negated();
    case logic::Op::Until: return until(operand(0), operand(1));
    case logic::Op::Release: return until(operand(0).negated(), operand(1).negated()).negated();
    default: return {.disturbed = true};
  }
}

class Selector {
 public:
  Selector(const Class& spec, const Blocking& blocking, const DependenceGraph& graph)
      : spec_(spec), blocking_(blocking), incoming_(spec.operations.size()) {
    kept_.reasons.resize(spec.operations.size());
    kept_.variables.resize(spec.variables.size());
    for (const Operation& operation : spec.operations) kept_.effects.emplace_back(operation.effects.size());
    for (const Dependence& edge : graph.edges) {
      if (edge.from < spec.control.occurrences.size()) incoming_[channel_of(edge.to)].push_back(edge);
    }
  }

  Selection select(std::span<const Property> properties, const Budget& budget) {
    for (const Property& property : properties) {
      for (const Atom& atom : property.atoms) start_from(atom);
    }
    if (!std::ranges::all_of(properties, ignores_other_events)) {
      for (const Occurrence& occurrence : spec_.control.occurrences)
        keep_channel(occurrence.channel, "the property can tell whether it happens");
    }
    // What is left out of 'init' must have a solution, or the slice would have runs that the class lacks.
    Solver solver(budget);
    if (!some_initial_values(spec_, solver)) kept_.variables.assign(spec_.variables.size(), true);
    for (std::size_t next = 0; next < pending_.size(); ++next) follow(pending_[next].first, pending_[next].second);
    restore_guards();
    return std::move(kept_);
  }

 private:
  ChannelId channel_of(OccurrenceId occurrence) const { return spec_.control.occurrences[occurrence].channel; }

  void start_from(const Atom& atom) {
    if (atom.channel) return keep_channel(*atom.channel, "the property names it");
    for (const VariableId variable : slots_of(atom.predicate)) {
      keep_variable(variable);
      for (const Occurrence& occurrence : spec_.control.occurrences)
        keep_write(occurrence.channel, variable, "the property");
    }
  }

  void keep_channel(ChannelId channel, std::string reason) {
    if (kept_.needs(channel)) return;
    kept_.reasons[channel] = std::move(reason);
    pending_.emplace_back(channel, std::nullopt);
    for (std::size_t effect = 0; effect < kept_.effects[channel].size(); ++effect) {
      if (blocking_.may_block[channel][effect]) keep_effect(channel, effect);
    }
  }

  void keep_write(ChannelId channel, VariableId variable, const std::string& reader) {
    const auto& effects = spec_.operations[channel].effects;
    for (std::size_t effect = 0; effect < effects.size(); ++effect) {
      if (std::ranges::count(effects[effect].writes, variable) == 0) continue;
      keep_channel(channel, "it changes " + spec_.variables[variable].name + ", which " + reader + " reads");
      keep_effect(channel, effect);
    }
  }

  void keep_effect(ChannelId channel, std::size_t index) {
    if (kept_.effects[channel][index]) return;
    kept_.effects[channel][index] = true;
    const Effect& effect = spec_.operations[channel].effects[index];
    for (const VariableId variable : effect.writes) keep_variable(variable);
    for (const VariableId variable : effect.reads) {
      keep_variable(variable);
      pending_.emplace_back(channel, variable);
    }
  }

  /// With it stay those that 'init' or an invariant ties to it.
  void keep_variable(VariableId variable) {
    for (const Effect& effect : spec_.init.effects) {
      if (std::ranges::count(effect.writes, variable) == 0) continue;
      for (const VariableId tied : effect.writes) kept_.variables[tied] = true;
    }
  }

  /// The edges into a channel that carry `variable`, or without one its control edges.
  void follow(ChannelId channel, std::optional<VariableId> variable) {
    const std::string& name = spec_.operations[channel].name;
    for (const Dependence& edge : incoming_[channel]) {
      if (edge.carries_data() && edge.variable == variable) keep_write(channel_of(edge.from), edge.variable, name);
      if (edge.kind == Dependence::Kind::Control && !variable) {
        keep_channel(channel_of(edge.from), "it may block, and so decides whether " + name + " happens");
      }
    }
  }

  /// A guard that is proved to hold changes nothing, but it tells the reader something. It stays if it is free.
  void restore_guards() {
    std::vector<bool> faithful = kept_.variables;
    for (ChannelId channel = 0; channel < spec_.operations.size(); ++channel) {
      for (std::size_t index = 0; index < kept_.effects[channel].size(); ++index) {
        if (kept_.effects[channel][index]) continue;
        for (const VariableId variable : spec_.operations[channel].effects[index].writes)
          faithful[variable] = false;
      }
    }
    for (ChannelId channel = 0; channel < spec_.operations.size(); ++channel) {
      for (std::size_t index = 0; index < kept_.effects[channel].size() && kept_.needs(channel); ++index) {
        const Effect& effect = spec_.operations[channel].effects[index];
        if (effect.writes.empty() && effect.parameters.empty() &&
            std::ranges::all_of(effect.reads, [&](VariableId variable) -> bool { return faithful[variable]; })) {
          kept_.effects[channel][index] = true;
        }
      }
    }
  }

  const Class& spec_;
  const Blocking& blocking_;
  /// By channel.
  std::vector<std::vector<Dependence>> incoming_;
  std::vector<std::pair<ChannelId, std::optional<VariableId>>> pending_;
  Selection kept_;
};

}  // namespace

bool Selection::uses(const Class& spec, ChannelId channel, std::size_t parameter) const {
  for (std::size_t index = 0; index < effects[channel].size(); ++index) {
    if (effects[channel][index] &&
        std::ranges::count(spec.operations[channel].effects[index].parameters, parameter) > 0)
      return true;
  }
  return false;
}

Selection select(const Class& spec, const Blocking& blocking, const DependenceGraph& graph,
                 std::span<const Property> properties, const Budget& budget) {
  return Selector(spec, blocking, graph).select(properties, budget);
}

bool ignores_other_events(const Property& property) {
  const OnAddedStep value = on_added_step(property.formula, property);
  return !value.disturbed && value.is_as_next();
}

}  // namespace microtome::cspoz
