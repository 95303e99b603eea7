#include "boolean/sim/simulator.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/sorted.hpp"

namespace microtome::boolean {

Starts Starts::holding(std::span<const Fact> facts) const {
  Starts held = *this;
  for (const auto [node, on] : facts) held.space[node] = value_of(on);
  return held;
}

std::vector<Node> Starts::coins() const {
  Space rest = space;
  for (const StartGroup& group : groups) {
    for (const Node node : group.nodes) rest[node] = Value::Off;
  }
  std::vector<Node> nodes;
  for (Node node = 0; node < rest.size(); ++node) {
    if (rest[node] == Value::Free) nodes.push_back(node);
  }
  return nodes;
}

Space Starts::least_state() const {
  Space state = space;
  std::ranges::replace(state, Value::Free, Value::Off);
  return state;
}

const std::vector<bool>& Starts::drawn_values(const StartGroup& group, Random& random) {
  double total = 0;
  for (const StartGroup::Choice& choice : group.choices) total += choice.weight;
  double left = random.uniform() * total;
  for (const StartGroup::Choice& choice : group.choices) {
    if ((left -= choice.weight) < 0) return choice.values;
  }
  return group.choices.back().values;
}

Simulator::Simulator(Network& network, const Kinetics* kinetics, const Budget& budget)
    : network_(&network),
      kinetics_(kinetics),
      budget_(&budget),
      size_(network.size()),
      tables_(size_),
      numbers_(size_),
      changes_(size_) {
  if (kinetics != nullptr && kinetics->unset_parameter) {
    Diagnostic fault = *kinetics->unset_parameter;
    fault.hint = "set it in a .cfg file of the model's name, or give one with " OPTION("config");
    throw InputError(std::move(fault));
  }
  if (kinetics != nullptr && kinetics->discrete_time) tick_ = kinetics->time_tick;
  now_.state.resize(network.size());
  now_.slots.resize(network.size());
  now_.members.resize(network.size());
  now_.counts.resize(1);
  for (Node node = 0; node < network.size(); ++node) {
    std::vector<Node>& regulators = tables_[node].regulators = network.functions.support(network.wild_type[node]);
    if (kinetics != nullptr && node < kinetics->rates.size()) {
      for (const Expression* rate : {&kinetics->rates[node].up, &kinetics->rates[node].down})
        std::ranges::copy(variables_of(*rate), std::back_inserter(regulators));
    }
    regulators.push_back(node);
    sort_unique(regulators);
    tabulate(node);
  }
}

void Simulator::tabulate(Node node) {
  // A larger table would take longer to fill than most simulations take, and would not stay in the cache.
  constexpr std::size_t most_tabled_regulators = 13;
  Table& table = tables_[node];
  if (table.regulators.size() > most_tabled_regulators) return;
  budget_->check();
  table.start = entries_.size();
  for (std::size_t index = 0; index < std::size_t{1} << table.regulators.size(); ++index) {
    for (std::size_t i = 0; i < table.regulators.size(); ++i)
      now_.state[table.regulators[i]] = value_of((index >> i & 1) != 0);
    entries_.push_back(evaluated_rate(node));
  }
}

Simulator::RateId Simulator::evaluated_rate(Node node) {
  const bool is_on = now_.state[node] == Value::On;
  if (kinetics_ == nullptr || node >= kinetics_->rates.size() || kinetics_->rates[node].follows_rule)
    return network_->functions.evaluate(network_->wild_type[node], now_.state) == is_on ? 0 : id_of(1);
  for (const Node regulator : tables_[node].regulators)
    numbers_[regulator] = now_.state[regulator] == Value::On ? 1 : 0;
  const Kinetics::Rates& rates = kinetics_->rates[node];
  const double rate = evaluate(is_on ? rates.down : rates.up, numbers_);
  if (!(rate >= 0))
    rates.place.fail(fmt::format("a rate of this node can be {}", rate), "a rate is a number from 0 up");
  // MaBoSS's mutants have rates near the largest double, whose sum would overflow.
  constexpr double fastest = 1e300;
  return rate < 1 / fastest ? 0 : id_of(std::min(rate, fastest));
}

Simulator::RateId Simulator::id_of(double rate) {
  const auto [entry, is_new] = rate_ids_.try_emplace(rate, rates_.size());
  if (!is_new) return entry->second;
  // The rates of a group lie within a factor of two, so at least every other pick is accepted.
  const auto [group, is_new_group] = group_of_exponent_.try_emplace(std::ilogb(rate), bounds_.size());
  if (is_new_group) {
    bounds_.push_back(rate);
    inverse_bounds_.push_back(0);
    for (Situation* situation : {&base_, &now_}) {
      situation->counts.resize(bounds_.size());
      situation->members.resize(bounds_.size() * network_->size());
    }
  }
  rejects_ = rejects_ || !is_new_group;
  bounds_[group->second] = std::max(bounds_[group->second], rate);
  inverse_bounds_[group->second] = 1 / bounds_[group->second];
  rates_.push_back({rate, group->second});
  return entry->second;
}

void Simulator::prepare(const Starts& starts, std::span<const Fact> held) {
  Facts fixed;
  for (Node node = 0; node < network_->size(); ++node) {
    if (network_->is_held[node]) fixed.push_back({node, network_->rules[node] == 1});
  }
  fixed.insert(fixed.end(), held.begin(), held.end());
  const Space holds = space_of(fixed, network_->size());
  starts_ = starts.holding(fixed);
  // MaBoSS files often spell a fixed start as a choice with one chance, which need not be drawn for each run.
  std::erase_if(starts_.groups, [&](const StartGroup& group) {
    const auto is_possible = [](const StartGroup::Choice& choice) { return choice.weight > 0; };
    if (std::ranges::count_if(group.choices, is_possible) != 1) return false;
    const std::vector<bool>& values = std::ranges::find_if(group.choices, is_possible)->values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (Value& value = starts_.space[group.nodes[i]]; value == Value::Free) value = value_of(values[i]);
    }
    return true;
  });
  coins_ = starts_.coins();
  now_.state = starts_.least_state();
  std::ranges::fill(now_.slots, Slot());
  std::ranges::fill(now_.counts, 0);

  std::vector<std::vector<Link>> by_regulator(network_->size());
  for (Node node = 0; node < network_->size(); ++node) {
    if (holds[node] != Value::Free) continue;
    const Table& table = tables_[node];
    now_.slots[node].index = table.start.value_or(0);
    for (std::size_t i = 0; i < table.regulators.size(); ++i) {
      const std::uint32_t weight = table.start ? 1U << i : 0;
      by_regulator[table.regulators[i]].push_back({node, weight});
      if (now_.state[table.regulators[i]] == Value::On) now_.slots[node].index += weight;
    }
    join_group(node, evaluated_rate(node));
  }
  links_.clear();
  link_starts_ = {0};
  for (const std::vector<Link>& own : by_regulator) {
    links_.insert(links_.end(), own.begin(), own.end());
    link_starts_.push_back(static_cast<std::uint32_t>(links_.size()));
  }
  base_ = now_;
}

}  // namespace microtome::boolean
