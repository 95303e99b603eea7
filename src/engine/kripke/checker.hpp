#pragma once

#include "engine/kripke/explored.hpp"
#include "engine/mdd/ctl_space.hpp"
#include "engine/property_result.hpp"

namespace microtome::engine {

struct KripkeResult : PropertyResult {
  /// It has been replayed on the structure.
  std::optional<Demonstration> run;
};

/// The size of a state graph, in decimal numbers.
struct KripkeCensus {
  std::string states;
  std::string transitions;
  /// The states without a successor, other than those in which the model has come to its proper end.
  std::string deadlocks;
  Engine engine = Engine::Explicit;
};

/// Decides CTL, with bounds, and LTL. Explicit search and saturation take turns, and what the winner has built is
/// kept for the next question.
class KripkeChecker {
 public:
  struct Options {
    Engine engine = Engine::Auto;
    /// For explicit search.
    std::uint64_t most_states = 5'000'000;
  };

  KripkeChecker(KripkeStructure& structure, Options options, const Budget& budget)
      : structure_(structure), options_(options), budget_(budget) {}

  /// A limit leaves the verdict unknown.
  KripkeResult check(const logic::Formula& formula);
  /// Whether some state satisfies the assertion. This is check for EF, without the cost of a run.
  PropertyResult reaches(const logic::Formula& assertion);

  // These throw LimitReached unless they can see every state.
  KripkeCensus census(const logic::Formula& has_ended);
  ExploredStructure& whole_graph();
  /// As much of the graph as the bounds and the most states allow.
  ExploredStructure& widest_graph();

 private:
  /// `explicitly` returns whether the states so far were enough. Without `by_saturation`, only it is tried.
  PropertyResult ask(const std::function<bool(ExploredStructure&)>& explicitly,
                     const std::function<void()>& by_saturation);
  Turn explore_for(const std::function<bool(ExploredStructure&)>& explicitly, Allowance allowance);
  /// Returns false if the states reach a bound.
  bool saturate(Allowance allowance);
  mdd::CtlSpace new_space();
  Decision decide_by_saturation(const logic::Formula& formula);

  KripkeStructure& structure_;
  Options options_;
  const Budget& budget_;
  std::unique_ptr<ExploredStructure> explored_;
  std::unique_ptr<mdd::StateSpace> saturated_;
  /// The number of states that saturation has found, once it has been asked for.
  std::string saturated_count_;
  /// For the sets of assertions, which need no walk.
  std::optional<mdd::CtlSpace> sets_;
};

}  // namespace microtome::engine
