#include "boolean/control/explanation.hpp"

namespace microtome::boolean {

LongRunExplanation explain_long_run(Network& network, std::span<const Function> rules, Function goal,
                                    Update update, std::size_t most, const Budget& budget) {
  // The mechanisms are the answer, so counting attractors beside them gets about a second.
  constexpr std::uint64_t most_counting_steps = 100'000;
  LongRunExplanation explanation{.mechanisms = find_mechanisms(network, rules, goal, most, budget)};
  if (explanation.mechanisms.found.empty()) {
    add_blockers(explanation, network, rules, goal, most, budget);
  } else if (const Mechanism& first = explanation.mechanisms.found[0];
             first.loop() == first.targets && first.all() == first.targets) {
    explanation.onsets = find_onsets(network, rules, goal, first.targets, most, budget);
  }

  Network observed = network;
  observed.rules.assign(rules.begin(), rules.end());
  const Node observer = add_observer(observed, goal);
  std::optional<Tally> tally =
      AttractorSearch(observed, update, {observer}, budget).tally(observed.rules, most_counting_steps);
  if (!tally) return explanation;
  const bool comes_and_goes = tally->contains({Value::Free});
  explanation.attractors = {(*tally)[{Value::On}].all, (*tally)[{Value::Off}].all, (*tally)[{Value::Free}].all};
  if (!comes_and_goes) return explanation;
  explanation.oscillation = find_oscillation(observed, observed.rules, observer, update, budget);
  // The last link leads to the observer, which is no node of the model.
  explanation.oscillation->chain.pop_back();
  return explanation;
}

void add_blockers(LongRunExplanation& explanation, Network& network, std::span<const Function> rules,
                  Function goal, std::size_t most, const Budget& budget) {
  if (explanation.blockers.found.empty())
    explanation.blockers = find_mechanisms(network, rules, network.functions.negation(goal), most, budget);
}

std::vector<Mechanism> broken_under(Network& network, std::span<const Function> rules,
                                    const LongRunExplanation& explanation) {
  std::vector<Mechanism> broken;
  for (const Mechanisms* mechanisms : {&explanation.mechanisms, &explanation.blockers}) {
    std::ranges::copy_if(mechanisms->found, std::back_inserter(broken), [&](const Mechanism& mechanism) {
      return !is_trap_space(network.functions, rules, space_of(mechanism.all(), network.size()));
    });
  }
  return broken;
}

}  // namespace microtome::boolean
