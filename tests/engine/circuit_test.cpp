#include "rs/lowering/circuit.hpp"

#include <gmock/gmock.h>

#include <set>

#include "engine/circuit/cover.hpp"
#include "engine/circuit/unroller.hpp"
#include "rs/check/random_systems.hpp"
#include "rs/model/moves.hpp"
#include "rs/model/step_view.hpp"

namespace microtome::testing {
namespace {

using engine::Bits;
using engine::Signal;

Bits bits_of(std::uint64_t number, std::size_t count) {
  Bits bits(count);
  for (std::size_t i = 0; i < count; ++i) bits[i] = ((number >> i) & 1) != 0;
  return bits;
}

Bits start_state(const engine::Circuit& circuit) {
  Bits state;
  for (const auto& latch : circuit.latches()) state.push_back(latch.start == engine::Start::High);
  return state;
}

/// Result, context, next result, and the value of an assertion on the step.
using SeenStep = std::tuple<rs::Pool, rs::Pool, rs::Pool, bool>;
using StatesAndSteps = std::pair<std::size_t, std::set<SeenStep>>;

StatesAndSteps by_the_textbook(const rs::Model& model, const logic::Formula& assertion) {
  std::vector queue{std::pair(rs::initial_state(model), rs::start_of(model.contexts, model.contexts.environment))};
  std::set seen(queue.begin(), queue.end());
  std::set<SeenStep> steps;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const auto here = queue[i];
    const rs::Pool& result = here.first.result;
    const auto passes = [&](rs::GuardId id) { return rs::holds_in(model, model.contexts.guards[id], result); };
    for (const rs::Move& move : rs::moves_of(model.contexts, here.second, passes)) {
      const rs::Offer offer = rs::offer_of(model.contexts, move);
      for (std::uint64_t subset = 0; subset < 1U << offer.optional.size(); ++subset) {
        rs::Pool context = rs::empty_pool(model);
        for (const rs::Amount amount : offer.supplied) context.add(amount);
        for_each_bit(std::span(&subset, 1),
                     [&](std::uint32_t bit) { context.add(rs::Amount{offer.optional[bit]}); });
        rs::withhold(model, context);
        const std::pair next(rs::textbook::next_state(model, here.first, context), move.next);
        steps.emplace(result, context, next.first.result, rs::StepView(model, result, context).holds(assertion));
        if (seen.insert(next).second) queue.push_back(next);
      }
    }
  }
  return {seen.size(), steps};
}

StatesAndSteps by_the_gates(const rs::ModelCircuit& form, Signal assertion) {
  const std::size_t inputs = form.circuit.inputs().size();
  std::vector<Bits> queue{start_state(form.circuit)};
  std::set seen(queue.begin(), queue.end());
  std::set<SeenStep> steps;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (std::uint64_t number = 0; number < 1U << inputs; ++number) {
      const engine::StepValues now(form.circuit, queue[i], bits_of(number, inputs));
      const Bits next = now.next_state();
      if (seen.insert(next).second) queue.push_back(next);
      if (!now[form.moves]) continue;
      steps.emplace(rs::pool_of(form.result, now), rs::pool_of(form.context, now),
                    rs::pool_of(form.result, engine::StepValues(form.circuit, next, Bits(inputs))),
                    now[assertion]);
    }
  }
  return {seen.size(), steps};
}

TEST(Circuit, HasTheStatesAndStepsOfItsModel) {
  int compared = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    rs::Model model = random_system(random, {.timed = seed % 3 == 0});
    const logic::Formula assertion = random_assertion(model, random, false);
    rs::ModelCircuit form = rs::to_circuit(model, Budget());
    const Signal signal = form.on_step(model, assertion);
    if (form.circuit.inputs().size() > 5) continue;
    ++compared;
    ASSERT_TRUE(by_the_gates(form, signal) == by_the_textbook(model, assertion)) << "seed " << seed;
  }
  EXPECT_GT(compared, 400);
}

TEST(Circuit, RefusesAContextThatGrowsWithoutEnd) {
  rs::Model model;
  rs::Contexts& contexts = model.contexts;
  contexts.environment = contexts.call(contexts.declare("X", {}));
  const rs::ProcessId both =
      contexts.combine(rs::Process::Kind::Parallel, {contexts.environment, contexts.environment});
  contexts.definitions[0].body = contexts.prefix({}, both);
  EXPECT_THROW(rs::to_circuit(model, Budget()), LimitReached);
}

TEST(SumOfProducts, KeepsTheFunction) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    engine::Circuit circuit;
    const std::size_t inputs = 1 + random.below(20);
    for (std::size_t i = 0; i < inputs; ++i) circuit.input();
    std::vector<engine::Cube> cubes(random.below(24));
    for (engine::Cube& cube : cubes) {
      cube.resize(1 + random.below(7));
      for (Signal& signal : cube) signal = circuit.inputs()[random.below(inputs)].negated_if(random.chance(0.5));
    }
    const Signal sum = engine::sum_of_products(circuit, cubes, Budget());
    for (int sample = 0; sample < 50; ++sample) {
      const engine::StepValues values(circuit, {}, bits_of(random.bits(), inputs));
      const auto holds = [&](const engine::Cube& cube) {
        return std::ranges::all_of(cube, [&](Signal signal) { return values[signal]; });
      };
      ASSERT_EQ(values[sum], std::ranges::any_of(cubes, holds)) << "seed " << seed;
    }
  }
}

TEST(SumOfProducts, ShrinksATruthTableToItsFormula) {
  engine::Circuit circuit;
  for (int i = 0; i < 10; ++i) circuit.input();
  std::vector<engine::Cube> rows;
  for (unsigned row = 0; row < 1024; ++row) {
    if ((row & 1) != 0 || row < 2) continue;
    engine::Cube& cube = rows.emplace_back();
    for (unsigned bit = 0; bit < 10; ++bit)
      cube.push_back(circuit.inputs()[bit].negated_if(((row >> bit) & 1) == 0));
  }
  const std::size_t before = circuit.size();
  engine::sum_of_products(circuit, rows, Budget());
  EXPECT_EQ(circuit.size() - before, 9U);
}

TEST(Unroller, FindsRunsThatReplay) {
  engine::Circuit circuit;
  const std::vector<Signal> counter{circuit.latch(), circuit.latch(), circuit.latch()};
  Signal carry = circuit.input();
  for (const Signal bit : counter) {
    circuit.set_next(bit, circuit.differ(bit, carry));
    carry = circuit.both(carry, bit);
  }
  const Budget budget;
  engine::SatSolver solver(budget);
  engine::Unroller unroller(circuit, solver);
  const Signal full = circuit.all(counter);
  EXPECT_FALSE(solver.solve({unroller.at(full, 6)}));
  ASSERT_TRUE(solver.solve({unroller.at(full, 9)}));
  const engine::Stimulus run = unroller.stimulus(9);
  EXPECT_EQ(std::ranges::count(run.inputs, Bits{true}), 7);
}

TEST(SatSolver, StopsAtTheTimeLimit) {
  const Budget budget({.seconds = 0.05});
  engine::SatSolver solver(budget);
  constexpr int holes = 14;
  std::vector<std::vector<engine::Literal>> pigeons(holes + 1);
  for (std::size_t pigeon = 0; pigeon < pigeons.size(); ++pigeon) {
    for (int hole = 0; hole < holes; ++hole) {
      pigeons[pigeon].push_back(solver.variable());
      for (std::size_t other = 0; other < pigeon; ++other)
        solver.add({-pigeons[pigeon][hole], -pigeons[other][hole]});
    }
    solver.add(pigeons[pigeon]);
  }
  EXPECT_THROW(solver.solve(), LimitReached);
}

}  // namespace
}  // namespace microtome::testing
