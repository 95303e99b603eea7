#include "rs/check/completions.hpp"

#include <array>

#include "engine/circuit/sat_solver.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

/// Once completions are known to disagree, this many questions are spent on finding out over what.
constexpr std::size_t most_questions_after_disagreement = 1024;

/// Covers the completions with regions, in each of which the verdict is the same.
class CompletionCover {
 public:
  CompletionCover(Checker& checker, const logic::Formula& property, const Budget& budget)
      : checker_(checker),
        property_(property),
        query_(query_for(checker.model(), property)),
        budget_(budget),
        uncovered_(budget),
        parts_(uncertain_parts(checker.model()).size()) {
    for (engine::Literal& part : parts_) part = uncovered_.variable();
  }

  ThreeValuedAnswer decide(bool one_failure_decides) {
    if (auto whole = search_openly(Assumptions(parts_.size()))) {
      if (!whole->witness) return {std::move(*whole)};
      Assumptions region = whole->sufficient;
      add(std::move(*whole), std::move(region));
    }
    std::size_t questions_at_disagreement = 0;
    bool is_covered = false;
    while (questions_ <= questions_at_disagreement + most_questions_after_disagreement) {
      if (one_failure_decides && examples_[0] && examples_[0]->verdict == Verdict::Fails)
        return {std::move(*examples_[0])};
      is_covered = !uncovered_.solve();
      if (is_covered) break;
      Assumptions completion;
      for (const engine::Literal part : parts_) completion.emplace_back(uncovered_.value(part));
      Answer answer = decide_one(completion);
      if (answer.verdict == Verdict::Unknown && !query_) return {std::move(answer)};
      Assumptions region = widened(answer, std::move(completion));
      const bool agreed = !disagree();
      add(std::move(answer), std::move(region));
      if (agreed) questions_at_disagreement = questions_;
    }
    if (!disagree()) return {std::move(*examples_[regions_[0].empty() ? 1 : 0])};
    ThreeValuedAnswer result{std::move(*examples_[examples_[0]->witness ? 0 : 1]), pivots(), is_covered};
    result.answer.verdict = Verdict::Unknown;
    return result;
  }

 private:
  /// Within a bound, having no witness counts as the verdict that no witness at all would give.
  bool holds(const Answer& answer) const {
    return answer.verdict == Verdict::Unknown ? !query_->proves : answer.verdict == Verdict::Holds;
  }
  bool disagree() const { return !regions_[0].empty() && !regions_[1].empty(); }

  Answer decide_one(const Assumptions& completion) {
    ++questions_;
    return checker_.decide(property_, completion);
  }

  /// Nothing if no engine can take the question with parts left open.
  std::optional<Answer> search_openly(const Assumptions& assumptions) {
    if (!query_ || !is_symbolic_) return std::nullopt;
    try {
      ++questions_;
      Answer answer = checker_.search(*query_, assumptions);
      if (answer.witness) answer.witness->shows = property_;
      return answer;
    } catch (const engine::OutOfEffort&) {
      throw;
    } catch (const LimitReached&) {
      budget_.check();
      is_symbolic_ = false;
      return std::nullopt;
    }
  }

  Assumptions widened(const Answer& answer, Assumptions completion) {
    if (query_ && answer.witness) return answer.sufficient;
    for (std::optional<bool>& part : completion) {
      const std::optional<bool> given = std::exchange(part, std::nullopt);
      const auto wider = search_openly(completion);
      if (!wider || wider->verdict != answer.verdict) part = given;
    }
    return completion;
  }

  void add(Answer answer, Assumptions region) {
    std::vector<engine::Literal> elsewhere;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (region[i]) elsewhere.push_back(*region[i] ? -parts_[i] : parts_[i]);
    }
    uncovered_.add(elsewhere);
    const std::size_t side = holds(answer) ? 1 : 0;
    answer.sufficient = regions_[side].emplace_back(std::move(region));
    if (!examples_[side] || answer.verdict == Verdict::Unknown) examples_[side] = std::move(answer);
  }

  /// The parts over which two regions with different verdicts touch.
  std::vector<std::size_t> pivots() {
    std::vector<std::size_t> found;
    for (const Assumptions& failing : regions_[0]) {
      budget_.check();
      for (const Assumptions& holding : regions_[1]) {
        const std::vector<std::size_t> apart = conflicts(failing, holding);
        if (apart.size() == 1) found.push_back(apart[0]);
      }
    }
    sort_unique(found);
    if (!found.empty()) return found;
    // No two touch, so walk from one side to the other.
    Assumptions completion = regions_[0][0];
    for (std::size_t i = 0; i < parts_.size(); ++i)
      completion[i] = completion[i].value_or(regions_[1][0][i].value_or(false));
    for (const std::size_t part : conflicts(regions_[0][0], regions_[1][0])) {
      completion[part] = !*completion[part];
      found = {part};
      const Answer answer = decide_one(completion);
      if ((query_ || answer.verdict != Verdict::Unknown) && holds(answer)) break;
    }
    return found;
  }

  static std::vector<std::size_t> conflicts(const Assumptions& one, const Assumptions& other) {
    std::vector<std::size_t> parts;
    for (std::size_t i = 0; i < one.size(); ++i) {
      if (one[i] && other[i] && *one[i] != *other[i]) parts.push_back(i);
    }
    return parts;
  }

  Checker& checker_;
  const logic::Formula& property_;
  std::optional<RunQuery> query_;
  const Budget& budget_;
  engine::SatSolver uncovered_;
  std::vector<engine::Literal> parts_;
  /// Where the property fails, and where it holds.
  std::array<std::vector<Assumptions>, 2> regions_;
  std::array<std::optional<Answer>, 2> examples_;
  std::size_t questions_ = 0;
  bool is_symbolic_ = true;
};

}  // namespace

ThreeValuedAnswer decide_in_all_completions(Checker& checker, const logic::Formula& property,
                                            bool one_failure_decides, const Budget& budget) {
  if (uncertain_parts(checker.model()).empty()) return {checker.decide(property, {})};
  return CompletionCover(checker, property, budget).decide(one_failure_decides);
}

}  // namespace microtome::rs
