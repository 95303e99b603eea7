#include "logic/monitor.hpp"

#include <gmock/gmock.h>

#include "helpers/errors.hpp"
#include "helpers/reaction_systems.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/model/notation.hpp"

namespace microtome::testing {
namespace {

using logic::Formula;
using logic::Op;
using ::testing::HasSubstr;

/// A step is a bit for each atom.
using Steps = std::vector<unsigned>;

/// sHML as the paper defines it, by unfolding.
bool satisfies(const Formula& formula, const Steps& steps, std::size_t at,
               std::map<std::string, const Formula*> bound) {
  switch (formula.op) {
    case Op::Violation: return false;
    case Op::And:
      return std::ranges::all_of(formula.operands,
                                 [&](const Formula& part) { return satisfies(part, steps, at, bound); });
    case Op::Box:
      return at == steps.size() ||
             !logic::evaluate(formula.operands[0], [&](logic::AtomId id) { return (steps[at] >> id & 1) != 0; }) ||
             satisfies(formula.operands[1], steps, at + 1, bound);
    case Op::Max: bound[formula.name] = &formula; return satisfies(formula.operands[0], steps, at, bound);
    case Op::Variable: return satisfies(*bound.at(formula.name), steps, at, bound);
    default: return true;
  }
}

Formula random_shml(Random& random, int depth, std::size_t binders, std::size_t guarded) {
  if (depth <= 0) {
    if (guarded > 0 && random.chance(0.7))
      return {.op = Op::Variable, .name = "X" + std::to_string(random.below(guarded))};
    return {.op = random.chance(0.7) ? Op::Violation : Op::True};
  }
  if (random.chance(0.25)) {
    return {.op = Op::Max,
            .operands = {random_shml(random, depth - 1, binders + 1, guarded)},
            .name = "X" + std::to_string(binders)};
  }
  if (random.chance(0.4)) {
    return logic::binary(Op::And, random_shml(random, depth - 1, binders, guarded),
                         random_shml(random, depth - 1, binders, guarded));
  }
  Formula test = logic::atom(static_cast<logic::AtomId>(random.below(2)));
  return logic::binary(Op::Box, random.chance(0.5) ? test : logic::negation(test),
                       random_shml(random, depth - 1, binders, binders));
}

TEST(Monitor, SaysNoExactlyWhenTheFormulaIsViolated) {
  int violations = 0;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    const Formula formula = random_shml(random, 5, 0, 0);
    const logic::Monitor monitor(formula);
    logic::Monitor::State state = monitor.start().waiting;
    bool violated = monitor.start().violated;
    for (Steps steps; steps.size() < 6 && !violated;) {
      steps.push_back(static_cast<unsigned>(random.below(4)));
      violated = !monitor.advance(state, [&](logic::AtomId id) { return (steps.back() >> id & 1) != 0; }).empty();
      ASSERT_EQ(violated, !satisfies(formula, steps, 0, {})) << "seed " << seed;
      violations += violated ? 1 : 0;
    }
  }
  EXPECT_GT(violations, 200);
}

TEST(Monitor, MemoryIsBoundedByTheFormula) {
  rs::Model model = model_of("a -> b");
  const logic::Monitor monitor(rs::read_monitor(model, Source("f", "max X. ([a] X & [true] X & [a] [a] X)")));
  logic::Monitor::State state = monitor.start().waiting;
  for (int step = 0; step < 1000; ++step) monitor.advance(state, [](logic::AtomId /*id*/) { return true; });
  EXPECT_THAT(state.size(), ::testing::AllOf(::testing::Gt(0U), ::testing::Le(4U)));
}

TEST(Formula, ReadsBackWhatItWrites) {
  rs::Model model = model_of("first: a + F -> \"G\" + IL-6 | \"x y\"");
  const auto written = [&](const std::string& text) {
    return rs::written_formula(model, rs::read_property(model, Source("f", text)));
  };
  for (const char* text :
       {"a -> F -> \"G\"", "G (a -> F IL-6)", "AG EF \"x y\"", "E[a U !\"F\"]", "a >= 3 | {a, F} <= R & ? in P",
        "never fired(first) & always a", "max X. ([a] ff{a, F} & [!a] X)", "(a U F) R X a"}) {
    EXPECT_EQ(written(written(text)), written(text)) << text;
  }
  EXPECT_NE(written("a | IL-6 & a"), written("(a | IL-6) & a"));
  EXPECT_EQ(written("a | IL-6 & a"), written("a | (IL-6 & a)"));
}

TEST(Formula, FaultsAreLocated) {
  const auto error = [](const std::string& text) {
    rs::Model model = model_of("alpha -> beta");
    return error_of([&] { rs::read_property(model, Source("f", text)); });
  };
  EXPECT_EQ(error("G alpah"), "1:3: unknown entity 'alpah' | did you mean 'alpha'?");
  EXPECT_THAT(error("max X. X"), HasSubstr("unguarded"));
  EXPECT_THAT(error("[alpha] Y"), HasSubstr("1:9: expected an sHML formula"));
  EXPECT_THAT(error("AG F alpha"), HasSubstr("mixes LTL and CTL"));
  EXPECT_THAT(error("fired(3)"), HasSubstr("unknown reaction '3'"));
  EXPECT_THAT(error(std::string(5000, '(') + "alpha"), HasSubstr("nested deeper"));
}

}  // namespace
}  // namespace microtome::testing
