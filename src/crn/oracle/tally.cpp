// An atom such as X1 + X2 < 50 can change only when its sum meets the threshold. The simulator is told the range
// in which each sum may move freely, so the oracles cost nothing on most firings.

#include "crn/oracle/tally.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace microtome::crn {
namespace {

/// Where the value of an atom can change.
struct Tripwire {
  enum class Kind { Threshold, AnyChange, AnyFiring };
  Kind kind = Kind::Threshold;
  std::size_t sum = 0;
  double threshold = 0;

  /// A threshold has a range to itself, so it does not matter how a comparison rounds there.
  Range quiet_around(double value) const {
    if (kind == Kind::AnyFiring) return {forever, -forever};
    if (kind == Kind::AnyChange || value == threshold) return {value, value};
    return value < threshold ? Range{-forever, threshold - 1} : Range{threshold + 1, forever};
  }
};

class Tripwires {
 public:
  Tripwires(const Network& network, std::span<const Question> questions) : network_(network) {
    for (const Question& question : questions) {
      const Oracle oracle(*question.formula);
      by_question.emplace_back();
      if (oracle.counts_firings()) add(Tripwire::Kind::AnyFiring, {});
      for (std::size_t atom = 0; atom < question.atoms.size(); ++atom) {
        if (((oracle.watched() >> atom) & 1) != 0) watch(question.atoms[atom]);
      }
    }
  }

  std::vector<LinearForm> sums;
  std::vector<std::vector<Tripwire>> by_question;

 private:
  void watch(const Expression& condition) {
    using Op = Expression::Op;
    if (condition.op == Op::And || condition.op == Op::Or || condition.op == Op::Not) {
      for (const Expression& operand : condition.operands) watch(operand);
    } else if (!condition.is_comparison() || !watch_threshold(condition)) {
      for (const SpeciesId species : variables_of(condition)) add(Tripwire::Kind::AnyChange, {{{species, 1}}});
    }
  }

  bool watch_threshold(const Expression& comparison) {
    // The simulator keeps a watched sum up to date by additions, which are exact only for small whole
    // coefficients.
    constexpr double largest_coefficient = 1000;
    auto form = linear_form(comparison);
    if (!form || form->coefficients.empty()) return false;
    const double first = form->coefficients.begin()->second;
    const double scale = form->coefficients.size() == 1 ? first : std::copysign(1.0, first);
    for (auto& [species, coefficient] : form->coefficients) {
      coefficient /= scale;
      if (coefficient != std::floor(coefficient) || std::abs(coefficient) > largest_coefficient ||
          network_.species[species].kind == Species::Kind::Parameter) {
        return false;
      }
    }
    add(Tripwire::Kind::Threshold, {form->coefficients}, std::round(-form->constant / scale));
    return true;
  }

  void add(Tripwire::Kind kind, const LinearForm& sum, double threshold = 0) {
    const std::size_t index = std::ranges::find(sums, sum.coefficients, &LinearForm::coefficients) - sums.begin();
    if (index == sums.size()) sums.push_back(sum);
    by_question.back().push_back({kind, index, threshold});
  }

  const Network& network_;
};

class Judge : public Observer {
 public:
  Judge(const Batch& trial, std::span<const Question> questions, const Tripwires& tripwires)
      : trial_(trial), questions_(questions), tripwires_(tripwires), values_(tripwires.sums.size()) {
    for (const Question& question : questions) {
      oracles_.emplace_back(*question.formula);
      tally.answers.emplace_back(question.trials * trial.times.size());
    }
    runs_.resize(lane_count * questions.size());
  }

  void start(std::size_t lane, std::uint64_t run, State state, std::span<Range> quiet) override {
    numbers_[lane] = run;
    trials_[lane] = run / trial_.runs;
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      if (is_asked(lane, q))
        oracles_[q].start(run_of(lane, q), questions_[q].letter(state, oracles_[q].watched()));
    }
    set_tripwires(lane, state, quiet);
  }

  void change(std::size_t lane, double time, State state, std::span<Range> quiet) override {
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      if (is_open(lane, q))
        oracles_[q].observe(run_of(lane, q), time, questions_[q].letter(state, oracles_[q].watched()));
    }
    set_tripwires(lane, state, quiet);
  }

  void sample(std::size_t lane, std::size_t first, std::size_t end, State state, bool settled) override {
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      if (!is_asked(lane, q)) continue;
      const Oracle::Run& run = run_of(lane, q);
      const bool holding = oracles_[q].verdict(run, run.decided_at ? 0 : questions_[q].letter(state));
      for (std::size_t point = first; point < end; ++point) {
        Answers& answers = tally.answers[q][trials_[lane] * trial_.times.size() + point];
        answers.holding += holding ? 1 : 0;
        answers.unsettled += settled ? 0 : 1;
        if (!holding) answers.first_failure = std::min(answers.first_failure, numbers_[lane]);
        if (!questions_[q].timed) continue;
        const double time = holding ? run.decided_at.value_or(0) : trial_.times[point];
        answers.time_sum += time;
        answers.time_squares += time * time;
      }
    }
  }

  Tally tally;

 private:
  Oracle::Run& run_of(std::size_t lane, std::size_t q) { return runs_[lane * questions_.size() + q]; }
  bool is_asked(std::size_t lane, std::size_t q) const { return trials_[lane] < questions_[q].trials; }
  bool is_open(std::size_t lane, std::size_t q) {
    return is_asked(lane, q) && !tripwires_.by_question[q].empty() && !run_of(lane, q).decided_at;
  }

  void set_tripwires(std::size_t lane, State state, std::span<Range> quiet) {
    std::ranges::fill(quiet, Range());
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = value_of(tripwires_.sums[i], state);
    for (std::size_t q = 0; q < questions_.size(); ++q) {
      if (!is_open(lane, q)) continue;
      for (const Tripwire& wire : tripwires_.by_question[q]) {
        const Range range = wire.quiet_around(values_[wire.sum]);
        quiet[wire.sum] = {std::max(quiet[wire.sum].least, range.least),
                           std::min(quiet[wire.sum].most, range.most)};
      }
    }
  }

  const Batch& trial_;
  std::span<const Question> questions_;
  const Tripwires& tripwires_;
  std::vector<Oracle> oracles_;
  std::vector<Oracle::Run> runs_;
  std::array<std::uint64_t, lane_count> numbers_{};
  std::array<std::uint64_t, lane_count> trials_{};
  std::vector<double> values_;
};

Tally joined(Tally left, const Tally& right) {
  left.firings += right.firings;
  for (std::size_t q = 0; q < left.answers.size(); ++q) {
    for (std::size_t i = 0; i < left.answers[q].size(); ++i) {
      Answers& sum = left.answers[q][i];
      const Answers& more = right.answers[q][i];
      sum.holding += more.holding;
      sum.first_failure = std::min(sum.first_failure, more.first_failure);
      sum.unsettled += more.unsettled;
      sum.time_sum += more.time_sum;
      sum.time_squares += more.time_squares;
    }
  }
  return left;
}

}  // namespace

Letter Question::letter(State state, Letter wanted) const {
  Letter letter = 0;
  for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
    if (((wanted >> atom) & 1) != 0 && holds(atoms[atom], state)) letter |= Letter{1} << atom;
  }
  return letter;
}

Tally tally_runs(const Kinetics& kinetics, const Batch& batch, std::span<const Question> questions,
                 const Budget& budget) {
  const Tripwires tripwires(*kinetics.network, questions);
  const std::uint64_t runs = batch.runs * std::ranges::max_element(questions, {}, &Question::trials)->trials;
  using Runs = tbb::blocked_range<std::uint64_t>;
  // Were an error in the caller's own parallel loop to cancel this one, it would return a part of the tally.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  return tbb::parallel_deterministic_reduce(
      Runs(0, runs, kinetics.suits_lanes ? 128 * lane_count : 16), Tally(),
      [&](const Runs& share, const Tally& /*empty*/) {
        Batch part = batch;
        part.first_run = share.begin();
        part.runs = share.size();
        part.watched = tripwires.sums;
        Judge judge(batch, questions, tripwires);
        judge.tally.firings = simulate(kinetics, part, judge, budget);
        budget.check();
        return std::move(judge.tally);
      },
      joined, context);
}

}  // namespace microtome::crn
