// An evaluator serves one thread, and the order in which it meets events decides between equally short
// counterexamples. So the assertions are dealt out to two evaluators in turn, however many threads there are, and
// the number of threads changes no answer.

#include "csp/check/assertions.hpp"

#include <array>
#include <atomic>
#include <exception>

#include "engine/items.hpp"

namespace microtome::csp {
namespace {

class AssertionPairs {
 public:
  AssertionPairs(Evaluator& evaluator, std::span<const Assertion> assertions, Engine engine)
      : assertions_(assertions),
        second_(evaluator.script(), evaluator.budget()),
        checkers_{Checker(evaluator, engine), Checker(second_, engine)},
        outcomes_(assertions.size()) {}

  void check_all() {
    const bool side_by_side = assertions_.size() > 1 && engine::threads_at_hand() > 1;
    if (side_by_side) engine::work_through(checkers_.size(), [&](std::size_t first) { check_every_other(first); });
    for (std::size_t index = 0; index < assertions_.size() && !follows_mistake(index); ++index) {
      // An assertion may have lacked only the memory that the other thread held.
      if (!side_by_side || outcomes_[index].result.limit.find("memory") != std::string::npos) check(index);
    }
  }

  void hand_over(std::vector<AssertionResult>& results, Warnings& warnings) {
    for (auto& [result, mistake] : outcomes_) {
      if (mistake) std::rethrow_exception(mistake);
      results.push_back(std::move(result));
    }
    for (Checker& checker : checkers_) checker.compressions().warn_of_omissions(warnings);
  }

 private:
  struct Outcome {
    AssertionResult result;
    std::exception_ptr mistake;
  };

  bool follows_mistake(std::size_t index) const {
    return index > first_mistakes_[0] || index > first_mistakes_[1];
  }

  void check(std::size_t index) {
    try {
      outcomes_[index].result = checkers_[index % 2].check(assertions_[index]);
    } catch (...) {
      outcomes_[index].mistake = std::current_exception();
      first_mistakes_[index % 2] = index;
    }
  }

  void check_every_other(std::size_t first) {
    engine::on_deep_stack([&] {
      for (std::size_t index = first; index < assertions_.size() && !follows_mistake(index); index += 2) {
        const Recall recall([&] { return follows_mistake(index); });
        check(index);
      }
    });
  }

  std::span<const Assertion> assertions_;
  Evaluator second_;
  std::array<Checker, 2> checkers_;
  std::vector<Outcome> outcomes_;
  /// For each checker, the first of its assertions that has met a mistake.
  std::array<std::atomic<std::size_t>, 2> first_mistakes_{SIZE_MAX, SIZE_MAX};
};

}  // namespace

void check_assertions(Evaluator& evaluator, std::span<const Assertion> assertions, Engine engine,
                      std::vector<AssertionResult>& results, Warnings& warnings) {
  AssertionPairs pairs(evaluator, assertions, engine);
  pairs.check_all();
  pairs.hand_over(results, warnings);
}

}  // namespace microtome::csp
