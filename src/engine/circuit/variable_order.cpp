// A scheduler, which most latches read, goes first. The rest is placed by FORCE (Aloul, Markov and Sakallah 2003),
// which pulls each latch towards those that it reads, unless the modeller's own order is about as good.
#include "engine/circuit/variable_order.hpp"

#include <cmath>
#include <numeric>

#include "support/random.hpp"

namespace microtome::engine {
namespace {

/// FORCE usually settles within a few dozen rounds, in a local optimum, so it is started again from shuffled
/// orders.
constexpr int force_rounds = 60;
constexpr int force_starts = 8;
/// A modeller's order tends to keep pathways together in ways that the total span does not see. So another order
/// has to shrink the span to this share of it.
constexpr double worthwhile_gain = 0.8;
/// A hub is a variable that half of all latches read, and at least this many.
constexpr std::size_t least_hub_readers = 8;
/// Under a scheduler, a latch that reads more than this reads across processes, and should not pull them apart.
constexpr std::size_t largest_process_net = 4;

// The starting order sorts by a key, which for a latch is its own number. These offsets put an input between two.
constexpr double just_before = -0.5;
constexpr double just_after = 0.25;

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

/// One round of FORCE: each variable moves to the mean of the centres of its nets, with small nets counting most.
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

class OrderBuilder {
 public:
  OrderBuilder(const Circuit& circuit, const std::vector<bool>& cone, const Budget& budget)
      : circuit_(circuit), cone_(cone), budget_(budget), numbers_(circuit.size()), goes_first_(circuit.size()) {}

  std::vector<NodeId> order(const std::vector<Signal>& control) {
    number_variables();
    gather_nets();
    find_scheduler(control);
    drop_hubs_from_nets();
    pair_inputs_with_latches();
    std::erase_if(nets_, [&](const Net& net) {
      return net.size() < 2 || (has_scheduler_ && net.size() > largest_process_net);
    });

    const Places places = best_places(nets_, places_by(keys_), budget_);
    std::vector<NodeId> sorted = variables_;
    std::ranges::sort(sorted, {}, [&](NodeId id) {
      return std::pair(!goes_first_[id], goes_first_[id] ? id : places[numbers_[id]]);
    });
    return sorted;
  }

 private:
  bool is_input(std::uint32_t variable) const {
    return circuit_[variables_[variable]].kind == Circuit::Kind::Input;
  }
  bool is_hub(std::uint32_t variable) const {
    return readers_[variable] >= std::max(least_hub_readers, nets_.size() / 2);
  }

  void number_variables() {
    for (NodeId id = 1; id < circuit_.size(); ++id) {
      if (!cone_[id] || circuit_[id].kind == Circuit::Kind::And) continue;
      numbers_[id] = static_cast<std::uint32_t>(variables_.size());
      variables_.push_back(id);
    }
    readers_.resize(variables_.size());
    keys_.resize(variables_.size());
    std::iota(keys_.begin(), keys_.end(), 0);
  }

  /// Makes a net of each latch with all that its next value reads. An input starts just before its first reader.
  void gather_nets() {
    for (const Circuit::Latch& latch : circuit_.latches()) {
      if (!cone_[latch.value.node()]) continue;
      budget_.check();
      const std::vector<bool> read = circuit_.cone({latch.value, latch.next}, false);
      Net& net = nets_.emplace_back();
      for (std::uint32_t variable = 0; variable < variables_.size(); ++variable) {
        if (!read[variables_[variable]]) continue;
        net.push_back(variable);
        ++readers_[variable];
        if (is_input(variable))
          keys_[variable] = std::min(keys_[variable], numbers_[latch.value.node()] + just_before);
      }
    }
  }

  /// A hub that steers the context splits a BDD into cases, each of which is small, so it belongs at the top.
  void find_scheduler(const std::vector<Signal>& control) {
    for (const auto* signals : {&control, &circuit_.inputs()}) {
      for (const Signal signal : *signals)
        goes_first_[signal.node()] = cone_[signal.node()] && is_hub(numbers_[signal.node()]);
    }
    has_scheduler_ =
        std::ranges::any_of(circuit_.inputs(), [&](Signal input) -> bool { return goes_first_[input.node()]; });
  }

  /// A hub is far from most of its readers wherever it lies, and would only pull them all towards the middle.
  void drop_hubs_from_nets() {
    for (Net& net : nets_)
      std::erase_if(
          net, [&](std::uint32_t variable) { return is_hub(variable) || (has_scheduler_ && is_input(variable)); });
  }

  /// An input that meets a latch in a gate, as a context meets a result, belongs right behind that latch.
  void pair_inputs_with_latches() {
    for (NodeId id = 1; id < circuit_.size(); ++id) {
      const NodeId latch = circuit_[id].left.node();
      const NodeId input = circuit_[id].right.node();
      const bool is_pair =
          circuit_[latch].kind == Circuit::Kind::Latch && circuit_[input].kind == Circuit::Kind::Input;
      if (!is_pair || !cone_[id] || !cone_[latch] || goes_first_[input]) continue;
      keys_[numbers_[input]] = numbers_[latch] + just_after;
      if (!has_scheduler_) nets_.push_back({numbers_[latch], numbers_[input]});
    }
  }

  const Circuit& circuit_;
  const std::vector<bool>& cone_;
  const Budget& budget_;
  /// By node.
  std::vector<std::uint32_t> numbers_;
  std::vector<bool> goes_first_;
  /// By variable.
  std::vector<NodeId> variables_;
  std::vector<std::size_t> readers_;
  std::vector<double> keys_;

  std::vector<Net> nets_;
  bool has_scheduler_ = false;
};

}  // namespace

std::vector<NodeId> variable_order(const Circuit& circuit, const std::vector<bool>& cone,
                                   const std::vector<Signal>& control, const Budget& budget) {
  return OrderBuilder(circuit, cone, budget).order(control);
}

}  // namespace microtome::engine
