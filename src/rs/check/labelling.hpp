#pragma once

#include "engine/ctl.hpp"
#include "rs/check/answer.hpp"

namespace microtome::rs {

/// Decides a CTL formula in a space. `witness_of_walk()` gives the run that the space has walked, and
/// `result_in(set)` the result of one state of a set.
template <class Space, class WitnessOfWalk, class ResultIn>
Answer label_states(Space& space, const logic::Formula& formula, WitnessOfWalk witness_of_walk,
                    ResultIn result_in) {
  engine::CtlChecker checker(space);
  Answer answer{checker.holds(formula) ? Verdict::Holds : Verdict::Fails};
  checker.demonstrate(formula);
  if (!checker.shown()) return answer;
  Witness& witness = answer.witness.emplace(witness_of_walk());
  witness.shows = *checker.shown()->formula;
  witness.value = checker.shown()->value;
  for (const engine::Finding& finding : checker.findings()) {
    witness.findings.push_back({std::min<Step>(finding.step, witness.contexts.size()),
                                {finding.value ? *finding.formula : logic::negation(*finding.formula), true}});
  }
  if (checker.possible_world())
    witness.possible_world = {*checker.possible_world()->first, result_in(checker.possible_world()->second)};
  return answer;
}

}  // namespace microtome::rs
