#include "boolean/sim/time_course.hpp"

#include <mutex>

#include "engine/items.hpp"
#include "rs/sim/run.hpp"

namespace microtome::boolean {
namespace {

void add_to(TimeCourse& sum, const TimeCourse& part) {
  sum.runs.resize(std::max(sum.runs.size(), part.runs.size()));
  sum.runs_on.resize(sum.runs.size(), std::vector<std::int64_t>(part.runs_on[0].size()));
  for (std::size_t point = 0; point < part.runs.size(); ++point) {
    sum.runs[point] += part.runs[point];
    std::ranges::transform(sum.runs_on[point], part.runs_on[point], sum.runs_on[point].begin(), std::plus());
  }
  for (const auto& [levels, count] : part.endings) sum.endings[levels] += count;
  sum.flips += part.flips;
  sum.settled += part.settled;
}

/// Splits the runs by their number alone. The sums are of whole numbers, so their order does not matter.
TimeCourse in_chunks(std::uint64_t runs, const Budget& budget,
                     const std::function<TimeCourse(std::uint64_t first, std::uint64_t end)>& simulate) {
  constexpr std::uint64_t usual_chunks = 32;
  constexpr std::uint64_t most_chunks = 1 << 20;
  const std::uint64_t length =
      std::max(std::clamp<std::uint64_t>(runs / usual_chunks, 1, 8192), runs / most_chunks);
  TimeCourse sum;
  std::mutex adding;
  sum.limit = engine::work_through((runs + length - 1) / length, [&](std::size_t chunk) {
                budget.check({"runs", chunk * length, runs});
                const TimeCourse part = simulate(chunk * length, std::min(runs, (chunk + 1) * length));
                const std::lock_guard lock(adding);
                add_to(sum, part);
              }).limit;
  if (sum.runs.empty()) throw LimitReached(sum.limit);
  return sum;
}

std::vector<int> levels_in(const Space& state, std::span<const Readout> readouts) {
  std::vector<int> levels;
  for (const Readout& readout : readouts) levels.push_back(readout.level_in(state));
  return levels;
}

/// A flip is noted once, at the first time that sees it, and the counts are summed up at the end.
TimeCourse simulate_chunk(Simulator simulator, std::span<const double> times, std::span<const Readout> readouts,
                          std::uint64_t seed, std::uint64_t first, std::uint64_t end, const Budget& budget) {
  // In discrete time a flip that is meant to fall on a reported time may be a rounding error after it.
  constexpr double slack = 1 - 1e-12;
  const std::size_t size = simulator.base_state().size();
  const std::size_t last = times.size() - 1;
  const double per_time = times.back() > 0 ? static_cast<double>(last) / times.back() : 0;
  TimeCourse course{.runs = std::vector(times.size(), end - first)};
  std::vector<std::int32_t> changes(times.size() * size);
  const std::vector<Node> shown = nodes_of(readouts);
  std::string key(words_for(shown.size()) * sizeof(Word), 0);
  std::unordered_map<std::string, std::pair<std::vector<int>, std::uint64_t>> endings;
  for (std::uint64_t run = first; run < end; ++run) {
    budget.poll({{}, run});
    Random random(seed, run);
    const bool has_settled = simulator.run(random, times.back(), [&](Node node, double time) {
      const double points_later = std::min((times.back() - time * slack) * per_time, static_cast<double>(last));
      const std::size_t point = time > 0 ? last - static_cast<std::size_t>(points_later) : 0;
      changes[point * size + node] += 2 * static_cast<int>(simulator.state()[node]) - 1;
      course.flips += time > 0 ? 1 : 0;
    });
    course.settled += has_settled ? 1 : 0;
    std::ranges::fill(key, 0);
    for (std::size_t i = 0; i < shown.size(); ++i)
      key[i / 8] = static_cast<char>(key[i / 8] | static_cast<int>(simulator.state()[shown[i]]) << (i % 8));
    auto& [levels, count] = endings[key];
    if (count++ == 0) levels = levels_in(simulator.state(), readouts);
  }
  for (const auto& entry : endings) course.endings[entry.second.first] += entry.second.second;
  std::vector<std::int64_t> on;
  for (const Value value : simulator.base_state())
    on.push_back(value == Value::On ? static_cast<std::int64_t>(end - first) : 0);
  for (std::size_t point = 0; point < times.size(); ++point) {
    for (Node node = 0; node < size; ++node) on[node] += changes[point * size + node];
    course.runs_on.push_back(on);
  }
  return course;
}

rs::State drawn_state(const rs::Model& model, const Starts& starts, Random& random) {
  rs::State state{rs::empty_pool(model)};
  const auto switch_on = [&](Node node) { state.result.add(rs::Amount{node}); };
  for (const auto [node, on] : facts_in(starts.space)) {
    if (on) switch_on(node);
  }
  starts.draw(random, starts.coins(), switch_on);
  rs::hold(model, state.result);
  return state;
}

}  // namespace

TimeCourse asynchronous_course(const Simulator& simulator, std::vector<double> times,
                               std::span<const Readout> readouts, Sampling sampling, const Budget& budget) {
  budget.reserve(4 * times.size() * simulator.base_state().size() * sizeof(std::int64_t));
  TimeCourse course = in_chunks(sampling.runs, budget, [&](std::uint64_t first, std::uint64_t end) {
    return simulate_chunk(simulator, times, readouts, sampling.seed, first, end, budget);
  });
  course.times = std::move(times);
  return course;
}

TimeCourse synchronous_course(const rs::Model& model, const Starts* starts, std::uint64_t steps,
                              std::span<const Readout> readouts, Sampling sampling, const Budget& budget) {
  const rs::Simulator fresh(model);
  const auto simulate = [&](std::uint64_t run, TimeCourse& course) {
    rs::Simulator simulator = fresh;
    Random random(sampling.seed, run);
    if (starts != nullptr) simulator.reset(drawn_state(model, *starts, random));
    rs::ContextStream stream(model, random);
    rs::Pool context = simulator.result();
    for (std::uint64_t step = 0;; ++step) {
      budget.poll({{}, step});
      if (step == course.runs.size()) {
        course.runs.emplace_back();
        course.runs_on.emplace_back(model.entity_count());
      }
      ++course.runs[step];
      for_each_bit(simulator.result().bits(), [&](Node node) { ++course.runs_on[step][node]; });
      if (step == steps || !stream.next(simulator.result(), context)) break;
      simulator.step(context);
    }
    Space last(model.entity_count());
    for_each_bit(simulator.result().bits(), [&](Node node) { last[node] = Value::On; });
    ++course.endings[levels_in(last, readouts)];
  };
  TimeCourse course = in_chunks(sampling.runs, budget, [&](std::uint64_t first, std::uint64_t end) {
    TimeCourse part;
    for (std::uint64_t run = first; run < end; ++run) simulate(run, part);
    return part;
  });
  for (std::size_t step = 0; step < course.runs.size(); ++step) course.times.push_back(static_cast<double>(step));
  return course;
}

}  // namespace microtome::boolean
