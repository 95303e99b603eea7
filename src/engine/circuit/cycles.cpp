#include "engine/circuit/cycles.hpp"

#include "engine/circuit/lanes.hpp"
#include "engine/circuit/unroller.hpp"

namespace microtome::engine {
namespace {

Bits start_state(const Circuit& circuit) {
  Bits state;
  for (const Circuit::Latch& latch : circuit.latches()) state.push_back(latch.start == Start::High);
  return state;
}

/// The cycle that a state ends in (Brent's method), and a bound on how far away it is.
std::pair<Cycle, std::size_t> cycle_after(const Circuit& circuit, Bits state, const Budget& budget) {
  const auto advance = [&] { state = StepValues(circuit, state, {}).next_state(); };
  Bits saved = state;
  std::size_t saved_at = 0;
  advance();
  for (std::size_t steps = 1; state != saved; ++steps, advance()) {
    budget.poll({"steps towards a cycle", steps});
    if (!std::has_single_bit(steps)) continue;
    saved = state;
    saved_at = steps;
  }
  Cycle cycle;
  do {
    budget.poll({"states of a cycle", cycle.states.size() + 1});
    cycle.states.push_back(state);
    advance();
  } while (state != saved);
  return {std::move(cycle), saved_at};
}

/// The state at one step of an unrolling, from which states can be struck off.
class Frame {
 public:
  Frame(const Circuit& circuit, std::size_t step, const Budget& budget)
      : solver_(budget), unroller_(circuit, solver_) {
    std::vector<Literal> moves;
    for (const Circuit::Latch& latch : circuit.latches()) {
      const Literal now = literals_.emplace_back(unroller_.at(latch.value, step));
      const Literal next = unroller_.at(latch.next, step);
      if (now == next) continue;
      if (step == 0) {
        solver_.add({-now, next});
        solver_.add({now, -next});
      } else {
        const Literal differs = moves.emplace_back(solver_.variable());
        solver_.add({-differs, now, next});
        solver_.add({-differs, -now, -next});
      }
    }
    // Step 0 asks for a fixed point, and any later step for a state that is none.
    if (step > 0) solver_.add(moves);
  }

  std::optional<Bits> next_state() {
    if (!solver_.solve()) return std::nullopt;
    Bits state;
    for (const Literal literal : literals_) state.push_back(solver_.value(literal));
    return state;
  }
  void strike(const Bits& state) {
    std::vector<Literal> clause;
    clause.reserve(state.size());
    for (std::size_t i = 0; i < state.size(); ++i) clause.push_back(state[i] ? -literals_[i] : literals_[i]);
    solver_.add(clause);
  }

 private:
  SatSolver solver_;
  Unroller unroller_;
  std::vector<Literal> literals_;
};

}  // namespace

std::vector<Signal> free_latches(const Circuit& circuit) {
  std::vector<Signal> latches;
  for (const Circuit::Latch& latch : circuit.latches()) {
    if (latch.start == Start::Free) latches.push_back(latch.value);
  }
  return latches;
}

void find_cycles_exhaustively(const Circuit& circuit, const Budget& budget, const OnCycle& found) {
  const std::vector<Signal> latches = free_latches(circuit);
  // Each entry starts as a successor. It is flagged while on the path in hand, and ends as its cycle's number.
  std::vector<std::uint32_t> table = successor_table(circuit, latches, budget);
  constexpr std::uint32_t on_path = 1U << most_tabled_latches;
  constexpr std::uint32_t settled = on_path << 1;
  std::vector<std::pair<std::vector<std::uint32_t>, std::uint64_t>> cycles;
  std::vector<std::uint32_t> path;
  for (std::uint32_t start = 0; start < table.size(); ++start) {
    if (start % 4096 == 0) budget.check({"states followed", start, table.size()});
    std::uint32_t state = start;
    path.clear();
    for (; table[state] < on_path; state = table[state] ^ on_path) {
      table[state] |= on_path;
      path.push_back(state);
      if (path.size() % 4096 == 0) budget.check({"states followed", start + path.size(), table.size()});
    }
    const bool is_new = table[state] < settled;
    if (is_new) cycles.emplace_back(std::vector(std::ranges::find(path, state), path.end()), 0);
    const std::uint32_t number = is_new ? static_cast<std::uint32_t>(cycles.size() - 1) : table[state] ^ settled;
    for (const std::uint32_t passed : path) table[passed] = settled | number;
    cycles[number].second += path.size();
  }

  std::ranges::stable_sort(cycles, std::greater(), [](const auto& cycle) { return cycle.second; });
  for (const auto& [states, basin] : cycles) {
    budget.check();
    Cycle cycle{.basin = basin};
    for (const std::uint32_t state : states) {
      Bits& bits = cycle.states.emplace_back(start_state(circuit));
      for (std::size_t i = 0; i < latches.size(); ++i)
        bits[circuit[latches[i].node()].index] = (state >> i & 1) != 0;
    }
    found(cycle);
  }
}

void find_cycles_by_sat(const Circuit& circuit, const Budget& budget, const OnCycle& found) {
  std::uint64_t count = 0;
  Frame fixed(circuit, 0, budget);
  while (const auto state = fixed.next_state()) {
    budget.check({"attractors found", count++});
    fixed.strike(*state);
    found({{*state}});
  }

  std::vector<Cycle> known;
  for (std::size_t depth = 4;;) {
    Frame end(circuit, depth, budget);
    for (const Cycle& cycle : known)
      std::ranges::for_each(cycle.states, [&](const Bits& state) { end.strike(state); });
    for (const std::size_t tried = depth; depth == tried;) {
      const auto state = end.next_state();
      if (!state) return;
      budget.check({"attractors found", count});
      auto [cycle, distance] = cycle_after(circuit, *state, budget);
      std::ranges::rotate(cycle.states, std::ranges::min_element(cycle.states));
      const auto is_same = [&, &first = cycle.states[0]](const Cycle& other) { return other.states[0] == first; };
      if (cycle.states.size() == 1 || std::ranges::any_of(known, is_same)) {
        // The path was too short to get there.
        depth += std::max(depth / 2, distance);
        continue;
      }
      for (const Bits& member : cycle.states) end.strike(member);
      found(cycle);
      known.push_back(std::move(cycle));
      ++count;
    }
  }
}

}  // namespace microtome::engine
