// An evaluator serves one thread, and the order in which it meets events decides between equally short
// counterexamples. So the assertions are dealt out to two evaluators, however many threads there are, and the
// number of threads changes no answer.

#include "csp/check/assertions.hpp"

#include <array>
#include <atomic>
#include <exception>
#include <map>

#include "engine/items.hpp"

namespace microtome::csp {
namespace {

/// Which evaluator takes each assertion. Those about one process share one, which evaluates the process once.
std::vector<std::size_t> dealt_out(std::span<const Assertion> assertions) {
  std::map<std::string_view, std::size_t> by_subject;
  std::vector<std::size_t> lanes;
  for (const Assertion& assertion : assertions) {
    std::string_view subject;
    if (assertion.subject != nullptr && assertion.subject->place.source) {
      const Place& place = assertion.subject->place;
      subject = place.source->text().substr(place.span.offset, place.span.length);
    }
    lanes.push_back(by_subject.emplace(subject, by_subject.size() % 2).first->second);
  }
  return lanes;
}

class AssertionPairs {
 public:
  AssertionPairs(const Script& script, std::span<const Assertion> assertions, Engine engine, const Budget& budget)
      : script_(script),
        assertions_(assertions),
        engine_(engine),
        budget_(budget),
        lane_of_(dealt_out(assertions)),
        outcomes_(assertions.size()) {}

  void check_all() {
    const bool side_by_side = std::ranges::count(lane_of_, 1) > 0 && engine::threads_at_hand() > 1;
    if (side_by_side) engine::work_through(lanes_.size(), [&](std::size_t lane) { check_those_of(lane); });
    for (std::size_t index = 0; index < assertions_.size() && !follows_mistake(index); ++index) {
      if (side_by_side && !lacked_memory(index)) continue;
      // An assertion may have lacked only the memory that the other thread held.
      if (side_by_side) {
        for (Lane& lane : lanes_) lane.forget();
      }
      check(index);
    }
  }

  void hand_over(std::vector<AssertionResult>& results, Warnings& warnings) {
    for (auto& [result, mistake] : outcomes_) {
      if (mistake) std::rethrow_exception(mistake);
      results.push_back(std::move(result));
    }
    for (Lane& lane : lanes_) {
      lane.forget();
      std::ranges::move(lane.warnings, std::back_inserter(warnings));
    }
  }

 private:
  struct Outcome {
    AssertionResult result;
    std::exception_ptr mistake;
  };

  /// What one thread works with.
  struct Lane {
    std::optional<Evaluator> evaluator;
    std::optional<Checker> checker;
    Warnings warnings;
    /// The first of its assertions that has met a mistake in the script.
    std::atomic<std::size_t> first_mistake = SIZE_MAX;

    void forget() {
      if (checker) checker->compressions().warn_of_omissions(warnings);
      checker.reset();
      evaluator.reset();
    }
  };

  bool follows_mistake(std::size_t index) const {
    return index > lanes_[0].first_mistake || index > lanes_[1].first_mistake;
  }

  bool lacked_memory(std::size_t index) const {
    return outcomes_[index].result.limit.find("memory") != std::string::npos;
  }

  void check(std::size_t index) {
    Lane& lane = lanes_[lane_of_[index]];
    try {
      if (!lane.checker) lane.checker.emplace(lane.evaluator.emplace(script_, budget_), engine_);
      outcomes_[index].result = lane.checker->check(assertions_[index]);
      // An evaluator keeps every value that it has made, which would leave no room for the next assertion.
      if (lacked_memory(index)) lane.forget();
    } catch (...) {
      outcomes_[index].mistake = std::current_exception();
      lane.first_mistake = index;
    }
  }

  void check_those_of(std::size_t lane) {
    engine::on_deep_stack([&] {
      for (std::size_t index = 0; index < assertions_.size() && !follows_mistake(index); ++index) {
        if (lane_of_[index] != lane) continue;
        const Recall recall([&] { return follows_mistake(index); });
        check(index);
      }
    });
  }

  const Script& script_;
  std::span<const Assertion> assertions_;
  Engine engine_;
  const Budget& budget_;
  std::vector<std::size_t> lane_of_;
  std::array<Lane, 2> lanes_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

void check_assertions(const Script& script, std::span<const Assertion> assertions, Engine engine,
                      const Budget& budget, std::vector<AssertionResult>& results, Warnings& warnings) {
  AssertionPairs pairs(script, assertions, engine, budget);
  pairs.check_all();
  pairs.hand_over(results, warnings);
}

}  // namespace microtome::csp
