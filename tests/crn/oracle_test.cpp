#include <gmock/gmock.h>

#include "crn/networks.hpp"
#include "crn/suite/runner.hpp"
#include "logic/lasso.hpp"

namespace microtome::testing {
namespace {

using logic::Formula;
using logic::Op;

Formula random_oracle(Random& random, int depth, bool timed) {
  if (depth == 0 || random.chance(0.1)) return logic::atom(random.below(3));
  constexpr std::array unary{Op::Not, Op::Finally, Op::Globally, Op::Next};
  constexpr std::array binary{Op::And, Op::Or, Op::Implies, Op::Until, Op::Release};
  Formula formula{.op = random.chance(0.6) ? unary[random.below(timed ? 3 : 4)] : binary[random.below(5)]};
  formula.operands.push_back(random_oracle(random, depth - 1, timed));
  if (std::ranges::count(binary, formula.op) > 0)
    formula.operands.push_back(random_oracle(random, depth - 1, timed));
  if (timed && formula.op >= Op::Finally && formula.op <= Op::Until && random.chance(0.6)) {
    const auto from = static_cast<double>(random.chance(0.5) ? 0 : random.below(5));
    formula.window = {from, from + static_cast<double>(random.below(8))};
  }
  return formula;
}

std::string oracle_text(const Formula& formula) {
  return logic::to_text(formula, [](logic::AtomId id) { return "p" + std::to_string(id); });
}

TEST(Oracle, AgreesWithTheTextbookMeaningOfLtlOnEveryPrefix) {
  Random random(1);
  for (int round = 0; round < 1500; ++round) {
    const Formula formula = random_oracle(random, 3, false);
    crn::Oracle oracle(formula);
    crn::Oracle::Run run;
    for (int trace = 0; trace < 3; ++trace) {
      std::vector<crn::Letter> letters;
      while (letters.size() < 7) {
        letters.push_back(random.below(8));
        letters.size() == 1 ? oracle.start(run, letters[0])
                            : oracle.observe(run, static_cast<double>(letters.size()), letters.back());
        const auto value_of = [&](std::size_t position, logic::AtomId atom) {
          return ((letters[position] >> atom) & 1) != 0;
        };
        ASSERT_EQ(oracle.verdict(run, letters.back()),
                  logic::holds_on_lasso(formula, letters.size(), letters.size() - 1, value_of))
            << oracle_text(formula) << " on " << ::testing::PrintToString(letters);
      }
    }
  }
}

/// The definition, for a run that has letters[n] from time n to n + 1 and then keeps the last. Cell 2n is the
/// instant n, and cell 2n + 1 the open stretch after it.
std::vector<bool> values_by_definition(const Formula& formula, const std::vector<crn::Letter>& letters) {
  const std::size_t last = 2 * letters.size() - 1;
  std::vector<std::vector<bool>> parts;
  parts.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) parts.push_back(values_by_definition(operand, letters));
  const auto until = [&](std::size_t now, auto keeps, auto reaches) {
    const std::size_t from = now + (formula.window ? 2 * static_cast<std::size_t>(formula.window->from) : 0);
    const std::size_t to = formula.window ? now + 2 * static_cast<std::size_t>(formula.window->to) : last;
    for (std::size_t then = now; then <= to; ++then) {
      const std::size_t at = std::min(then, last);
      // A moment inside a later stretch comes after a first part of it, which must be kept.
      if (then >= from && reaches(at) && (then == now || then % 2 == 0 || keeps(at))) return true;
      if (!keeps(at)) return false;
    }
    return false;
  };
  const auto is = [&](std::size_t part, bool value) {
    return [&, part, value](std::size_t at) { return parts[part][at] == value; };
  };
  const auto anything = [](std::size_t /*at*/) { return true; };
  std::vector<bool> values(last + 1);
  for (std::size_t now = 0; now <= last; ++now) {
    switch (formula.op) {
      case Op::Atom: values[now] = ((letters[now / 2] >> formula.atom) & 1) != 0; break;
      case Op::Not: values[now] = !parts[0][now]; break;
      case Op::And: values[now] = parts[0][now] && parts[1][now]; break;
      case Op::Or: values[now] = parts[0][now] || parts[1][now]; break;
      case Op::Implies: values[now] = !parts[0][now] || parts[1][now]; break;
      case Op::Finally: values[now] = until(now, anything, is(0, true)); break;
      case Op::Globally: values[now] = !until(now, anything, is(0, false)); break;
      case Op::Until: values[now] = until(now, is(0, true), is(1, true)); break;
      default: values[now] = !until(now, is(0, false), is(1, false));
    }
  }
  return values;
}

TEST(Oracle, AgreesWithTheDefinitionOfTimeWindows) {
  Random random(2);
  for (int round = 0; round < 2500; ++round) {
    const Formula formula = random_oracle(random, 3, true);
    crn::Oracle oracle(formula);
    crn::Oracle::Run run;
    std::vector<crn::Letter> letters{random.below(8)};
    oracle.start(run, letters[0]);
    for (const std::size_t length : {1, 6, 25, 120}) {
      while (letters.size() < length) {
        letters.push_back(letters.back() ^ (1 << random.below(4)) % 8);
        oracle.observe(run, static_cast<double>(letters.size() - 1), letters.back());
      }
      ASSERT_EQ(oracle.verdict(run, letters.back()), values_by_definition(formula, letters)[0])
          << oracle_text(formula) << " on " << ::testing::PrintToString(letters);
    }
  }
}

TEST(Oracle, RemembersNoMoreOfALongRun) {
  for (const char* text : {"G(X1 > 0 -> F X2 > 0)", "G(X1 > 0 -> F[0,20] X1 == 0)", "F[0,1e9] G(X1 > 0)"}) {
    crn::Oracle oracle(suite_from(std::string("test t: ") + text).tests[0].probes[0].formula);
    crn::Oracle::Run run;
    oracle.start(run, 0);
    for (int time = 1; time < 50'000; ++time)
      oracle.observe(run, time, time % 2 == 0 ? 1 : std::string(text).ends_with("== 0)") ? 2 : 0);
    EXPECT_FALSE(run.decided_at) << text;
    EXPECT_LE(run.recent.capacity(), 64) << text;
    EXPECT_LE(run.state, 8) << text;
  }
}

/// Shows the oracle every firing.
struct WatchfulJudge : crn::Observer {
  explicit WatchfulJudge(const crn::Question& asked) : question(asked), oracle(*asked.formula) {}
  const crn::Question& question;
  crn::Oracle oracle;
  crn::Oracle::Run run;
  std::array<std::uint64_t, 2> holding{};

  void start(std::size_t /*lane*/, std::uint64_t /*run*/, crn::State state, std::span<Range> quiet) override {
    quiet[0] = {1, 0};
    oracle.start(run, question.letter(state));
  }
  void change(std::size_t /*lane*/, double time, crn::State state, std::span<Range> /*quiet*/) override {
    oracle.observe(run, time, question.letter(state));
  }
  void sample(std::size_t /*lane*/, std::size_t first, std::size_t end, crn::State state,
              bool /*settled*/) override {
    for (std::size_t time = first; time < end; ++time)
      holding[time] += oracle.verdict(run, question.letter(state)) ? 1 : 0;
  }
};

TEST(Oracle, SkippingQuietFiringsChangesNoVerdict) {
  const crn::Suite atoms = suite_from(
      "test t: F(A > 4 | 2 * A + B <= 9.5 | A / 3 == 1 | A * B > 12 | 3 - C != B | (A + B) % 2 == 0 | -0.1 * C < "
      "-0.3)",
      "A + B -> C");
  const std::vector<double> times{1, 8};
  const LinearForm nothing;
  Random random(3);
  int split = 0;
  for (int round = 0; round < 400; ++round) {
    const crn::Network network = random_network(random, 3, 5);
    const crn::Kinetics kinetics(network);
    const std::vector<double> initial = network.initial_state();
    const std::array formulas{random_oracle(random, 2, false), random_oracle(random, 2, true)};
    std::vector<crn::Question> questions;
    for (const Formula& formula : formulas) {
      questions.push_back({&formula});
      for (int i = 0; i < 3; ++i)
        questions.back().atoms.push_back(atoms.tests[0].probes[0].atoms[random.below(7)].condition);
    }
    crn::Batch batch{.initial = initial, .times = times, .runs = 24};
    const crn::Tally tally = crn::tally_runs(kinetics, batch, questions, Budget());
    batch.watched = {&nothing, 1};
    for (std::size_t q = 0; q < questions.size(); ++q) {
      WatchfulJudge judge(questions[q]);
      crn::simulate_one_by_one(kinetics, batch, judge, Budget());
      for (std::size_t time = 0; time < 2; ++time)
        ASSERT_EQ(tally.answers[q][time].holding, judge.holding[time]) << oracle_text(formulas[q]);
      split += judge.holding[1] % batch.runs != 0 ? 1 : 0;
    }
  }
  EXPECT_GT(split, 80);
}

}  // namespace
}  // namespace microtome::testing
