#include "boolean/attractors/state_sets.hpp"

#include "engine/circuit/cycles.hpp"
#include "engine/mdd/attractors.hpp"

namespace microtome::boolean {
namespace {

constexpr std::size_t most_listed_states = 64;

/// Each rule is a component, with an event that switches it when it disagrees with its function.
class RuleEvents : public mdd::ComponentNetwork {
 public:
  RuleEvents(const Functions& functions, const Subnetwork& rules, const Space& start, const Budget& budget)
      : functions_(functions), rules_(rules), start_(start), budget_(budget) {
    for (std::uint32_t place = 0; place < rules.size(); ++place) {
      using logic::Op;
      const logic::Formula rule = formula_of(rules[place].function);
      const logic::Formula is_on = logic::atom(place);
      events_.push_back({.parts = {{place, 0}},
                         .guard = logic::binary(Op::Or, logic::binary(Op::And, is_on, logic::negation(rule)),
                                                logic::binary(Op::And, logic::negation(is_on), rule))});
    }
  }

  std::vector<std::vector<mdd::LocalState>> initial_states() override {
    std::vector<std::vector<mdd::LocalState>> locals(rules_.size());
    for (std::size_t place = 0; place < rules_.size(); ++place) {
      if (start_[rules_[place].node] != Value::On) locals[place].push_back(0);
      if (start_[rules_[place].node] != Value::Off) locals[place].push_back(1);
    }
    return locals;
  }
  const std::vector<mdd::Event>& events() override { return events_; }
  std::vector<mdd::LocalState> moves(mdd::Part /*part*/, mdd::LocalState from) override { return {1 - from}; }

  /// Checks the listed states against the definition of a step.
  Attractor described(mdd::StateSpace& space, const mdd::StateSet& states) const {
    Attractor attractor{.space = Space(start_.size()), .size = space.count(states)};
    const auto locals = space.local_states(states);
    for (std::size_t place = 0; place < rules_.size(); ++place)
      attractor.space[rules_[place].node] =
          locals[place].size() > 1 ? Value::Free : value_of(locals[place][0] == 1);
    for (mdd::State listed : space.list(states, most_listed_states)) {
      Space& state = attractor.states.emplace_back(start_.size());
      for (std::size_t place = 0; place < rules_.size(); ++place)
        state[rules_[place].node] = value_of(listed[place] == 1);
      for (std::size_t place = 0; place < rules_.size(); ++place) {
        const mdd::LocalState now =
            std::exchange(listed[place], functions_.evaluate(rules_[place].function, state) ? 1 : 0);
        ensure(listed[place] == now || space.contains(states, listed), "no step leaves an attractor");
        listed[place] = now;
      }
    }
    return attractor;
  }

 private:
  logic::Formula formula_of(Function function) {
    using logic::Op;
    if (Functions::is_constant(function)) return logic::constant(function == 1);
    budget_.poll({{}, ++visits_});
    const auto [node, low, high, mask] = functions_[function];
    const auto place = std::ranges::lower_bound(rules_, node, {}, &Rule::node) - rules_.begin();
    const logic::Formula on = logic::atom(static_cast<logic::AtomId>(place));
    const logic::Formula off = logic::negation(on);
    if (Functions::is_constant(low))
      return logic::binary(low == 1 ? Op::Or : Op::And, low == 1 ? off : on, formula_of(high));
    if (Functions::is_constant(high))
      return logic::binary(high == 1 ? Op::Or : Op::And, high == 1 ? on : off, formula_of(low));
    return logic::binary(Op::Or, logic::binary(Op::And, on, formula_of(high)),
                         logic::binary(Op::And, off, formula_of(low)));
  }

  const Functions& functions_;
  const Subnetwork& rules_;
  const Space& start_;
  const Budget& budget_;
  std::uint64_t visits_ = 0;
  std::vector<mdd::Event> events_;
};

}  // namespace

std::vector<Attractor> saturated_attractors(const Functions& functions, const Subnetwork& rules,
                                            const Space& start, const Budget& budget, std::size_t most,
                                            std::uint64_t allowance) {
  RuleEvents events(functions, rules, start, budget);
  mdd::StateSpace space(events, budget, {.allowance = allowance});
  std::vector<Attractor> found;
  for (const mdd::State& state : space.list(space.disabling(space.reachable(), space.all_events()), most))
    found.push_back(events.described(space, space.only(state)));
  const std::size_t fixed_points = found.size();
  mdd::for_each_cyclic_attractor(space, [&](const mdd::StateSet& states) {
    found.push_back(events.described(space, states));
    return found.size() - fixed_points < most;
  });
  return found;
}

Attractor attractor_around(const Functions& functions, const Subnetwork& rules, const Space& state,
                           const Budget& budget, std::uint64_t allowance) {
  RuleEvents events(functions, rules, state, budget);
  mdd::StateSpace space(events, budget, {.allowance = allowance});
  return events.described(space, space.reachable());
}

std::vector<Attractor> synchronous_attractors(const Functions& functions, const Subnetwork& rules,
                                              std::size_t nodes, const Budget& budget) {
  engine::Circuit circuit;
  std::vector<engine::Signal> latches(nodes);
  for (const Rule& rule : rules) latches[rule.node] = circuit.latch(engine::Start::Free);
  std::unordered_map<Function, engine::Signal> signals{{0, engine::low}, {1, engine::high}};
  const auto signal_of = [&](const auto& self, Function function) -> engine::Signal {
    if (const auto known = signals.find(function); known != signals.end()) return known->second;
    const engine::Signal high = self(self, functions[function].high);
    const engine::Signal low = self(self, functions[function].low);
    return signals[function] = circuit.choose(latches[functions[function].variable], high, low);
  };
  for (const Rule& rule : rules) circuit.set_next(latches[rule.node], signal_of(signal_of, rule.function));

  std::vector<Attractor> found;
  const auto keep = [&](const engine::Cycle& cycle) {
    Attractor& attractor = found.emplace_back(Attractor{.size = std::to_string(cycle.states.size())});
    for (const engine::Bits& bits : cycle.states) {
      Space& state = attractor.states.emplace_back(nodes);
      for (std::size_t place = 0; place < rules.size(); ++place) state[rules[place].node] = value_of(bits[place]);
    }
    attractor.space = span_of(attractor.states);
  };
  // Stepping this many states takes about as long as the SAT solver needs for an easy network.
  constexpr std::size_t most_tabled_nodes = 17;
  if (rules.size() <= most_tabled_nodes) {
    engine::find_cycles_exhaustively(circuit, budget, keep);
  } else {
    engine::find_cycles_by_sat(circuit, budget, keep);
  }
  return found;
}

}  // namespace microtome::boolean
