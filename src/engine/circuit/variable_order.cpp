// A scheduler, which most latches read, goes first. The rest is placed by FORCE (Aloul, Markov and Sakallah 2003),
// which pulls each latch towards those that it reads, unless the modeller's own order is about as good.
#include "engine/circuit/variable_order.hpp"

#include <cmath>
#include <numeric>

#include "support/random.hpp"

namespace microtome::engine {
namespace {

constexpr int force_rounds = 60;
constexpr int force_starts = 8;
constexpr double worthwhile_gain = 0.8;
constexpr std::size_t least_hub_readers = 8;
/// Under a scheduler, a latch that reads more than this reads across processes, and should not pull them apart.
constexpr std::size_t largest_process_net = 4;

/// Variables that are read together, by their number in the cone.
using Net = std::vector<std::uint32_t>;
/// By variable: its place.
using Places = std::vector<std::uint32_t>;

double total_span(const std::vector<Net>& nets, const Places& places) {
  double total = 0;
  for (const Net& net : nets) {
    const auto [first, last] =
        std::ranges::minmax(net, {}, [&](std::uint32_t variable) { return places[variable]; });
    total += places[last] - places[first];
  }
  return total;
}

Places places_by(const std::vector<double>& keys) {
  std::vector<std::uint32_t> sorted(keys.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, {}, [&](std::uint32_t variable) { return keys[variable]; });
  Places places(keys.size());
  for (std::uint32_t place = 0; place < sorted.size(); ++place) places[sorted[place]] = place;
  return places;
}

Places pulled(const std::vector<Net>& nets, const Places& places) {
  std::vector<double> sums(places.size());
  std::vector<double> weights(places.size());
  for (const Net& net : nets) {
    double centre = 0;
    for (const std::uint32_t variable : net) centre += places[variable];
    const auto size = static_cast<double>(net.size());
    for (const std::uint32_t variable : net) {
      sums[variable] += centre / size / size;
      weights[variable] += 1 / size;
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = weights[i] > 0 ? sums[i] / weights[i] : places[i];
  return places_by(sums);
}

Places best_places(const std::vector<Net>& nets, const Places& given, const Budget& budget) {
  Places best = given;
  double to_beat = worthwhile_gain * total_span(nets, given);
  Random random(1);
  Places places = given;
  for (int start = 0; start < force_starts; ++start) {
    for (int round = 0; round < force_rounds; ++round) {
      budget.check();
      Places next = pulled(nets, places);
      if (next == places) break;
      places = std::move(next);
      if (const double span = total_span(nets, places); span < to_beat) {
        best = places;
        to_beat = span;
      }
    }
    if (best == given) break;
    for (std::size_t i = places.size(); i > 1; --i) std::swap(places[i - 1], places[random.below(i)]);
  }
  return best;
}

}  // namespace

std::vector<NodeId> variable_order(const Circuit& circuit, const std::vector<bool>& cone,
                                   const std::vector<Signal>& control, const Budget& budget) {
  std::vector<NodeId> variables;
  std::vector<std::uint32_t> numbers(circuit.size());
  for (NodeId id = 1; id < circuit.size(); ++id) {
    if (!cone[id] || circuit[id].kind == Circuit::Kind::And) continue;
    numbers[id] = static_cast<std::uint32_t>(variables.size());
    variables.push_back(id);
  }
  std::vector<Net> nets;
  std::vector<std::size_t> readers(variables.size());
  std::vector<double> keys(variables.size());
  std::iota(keys.begin(), keys.end(), 0);
  for (const Circuit::Latch& latch : circuit.latches()) {
    if (!cone[latch.value.node()]) continue;
    budget.check();
    const std::vector<bool> read = circuit.cone({latch.value, latch.next}, false);
    Net& net = nets.emplace_back();
    for (std::uint32_t variable = 0; variable < variables.size(); ++variable) {
      if (!read[variables[variable]]) continue;
      net.push_back(variable);
      ++readers[variable];
      // An input starts just before its first reader.
      if (circuit[variables[variable]].kind != Circuit::Kind::Input) continue;
      keys[variable] = std::min(keys[variable], numbers[latch.value.node()] - 0.5);
    }
  }

  const auto is_hub = [&](std::uint32_t variable) {
    return readers[variable] >= std::max(least_hub_readers, nets.size() / 2);
  };
  std::vector<bool> leads(circuit.size());
  for (const auto* signals : {&control, &circuit.inputs()}) {
    for (const Signal signal : *signals)
      leads[signal.node()] = cone[signal.node()] && is_hub(numbers[signal.node()]);
  }
  const bool has_scheduler =
      std::ranges::any_of(circuit.inputs(), [&](Signal input) -> bool { return leads[input.node()]; });
  const auto has_no_pull = [&](std::uint32_t variable) {
    return is_hub(variable) || (has_scheduler && circuit[variables[variable]].kind == Circuit::Kind::Input);
  };
  for (Net& net : nets) std::erase_if(net, has_no_pull);
  // An input that meets a latch in a gate, as a context meets a result, belongs beside it.
  for (NodeId id = 1; id < circuit.size(); ++id) {
    const NodeId left = circuit[id].left.node();
    const NodeId right = circuit[id].right.node();
    if (!cone[id] || !cone[left] || leads[right] || circuit[left].kind != Circuit::Kind::Latch ||
        circuit[right].kind != Circuit::Kind::Input)
      continue;
    keys[numbers[right]] = numbers[left] + 0.25;
    if (!has_scheduler) nets.push_back({numbers[left], numbers[right]});
  }
  std::erase_if(
      nets, [&](const Net& net) { return net.size() < 2 || (has_scheduler && net.size() > largest_process_net); });
  const Places places = best_places(nets, places_by(keys), budget);
  std::vector<NodeId> order = variables;
  std::ranges::sort(order, {},
                    [&](NodeId id) { return std::pair(!leads[id], leads[id] ? id : places[numbers[id]]); });
  return order;
}

}  // namespace microtome::engine
