// The direct method for any network, one run at a time.
//
// After a firing, only the propensities that read a changed species are computed again (Gibson and Bruck's
// dependency graph), and a tree of partial sums finds the next channel. A firing thus costs the logarithm of the
// network's size. Sums are always made afresh from their parts, so rounding errors never build up.
//
// A law that reads the time is simulated by thinning (Lewis and Shedler 1979), which is exact. Its channel is
// drawn at the highest rate that it can have in a stretch of time, and fires with the share of that rate that it
// has then.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "crn/sim/events.hpp"
#include "crn/sim/simulator.hpp"
#include "support/draws.hpp"
#include "support/expression_bounds.hpp"

namespace microtome::crn {
namespace {

/// For a small network: running sums, added in the same order as in the lanes.
class PropensityList {
 public:
  explicit PropensityList(std::size_t channels) : parts_(channels), sums_(channels) {}

  void set(std::uint32_t channel, double propensity) { parts_[channel] = propensity; }

  double total() {
    double sum = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) sums_[i] = sum += parts_[i];
    return sum;
  }

  std::size_t find(double target) const {
    std::size_t channel = 0;
    for (std::size_t i = 0; i + 1 < sums_.size(); ++i) channel += sums_[i] <= target ? 1 : 0;
    return channel;
  }

 private:
  std::vector<double> parts_;
  std::vector<double> sums_;
};

class PropensityTree {
 public:
  explicit PropensityTree(std::size_t channels) {
    levels_.emplace_back((channels + fan - 1) / fan * fan);
    while (levels_.back().size() > fan) levels_.emplace_back((levels_.back().size() / fan + fan - 1) / fan * fan);
  }

  void set(std::uint32_t channel, double propensity) {
    levels_[0][channel] = propensity;
    stale_.push_back(channel);
  }

  double total() {
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      std::size_t kept = 0;
      for (const std::uint32_t child : stale_) {
        const std::uint32_t parent = child / fan;
        if (kept > 0 && stale_[kept - 1] == parent) continue;
        stale_[kept++] = parent;
        const double* const p = &levels_[level - 1][parent * fan];
        levels_[level][parent] = ((p[0] + p[1]) + (p[2] + p[3])) + ((p[4] + p[5]) + (p[6] + p[7]));
      }
      stale_.resize(kept);
    }
    stale_.clear();
    double sum = 0;
    for (const double part : levels_.back()) sum += part;
    return sum;
  }

  /// The first channel at which the running sum of propensities passes `target`.
  std::size_t find(double target) const {
    std::size_t node = 0;
    for (std::size_t level = levels_.size(); level-- > 0;) {
      const double* const parts = &levels_[level][node * fan];
      // Counting in place of searching leaves the processor no branch to guess.
      std::size_t child = 0;
      double sum = 0;
      double passed = 0;
      for (std::size_t i = 0; i + 1 < fan; ++i) {
        sum += parts[i];
        child += sum <= target ? 1 : 0;
        passed = std::max(passed, sum <= target ? sum : 0);
      }
      // Rounding can carry the target past the last part that has any weight.
      while (child > 0 && parts[child] == 0) --child;
      target -= passed;
      node = node * fan + child;
    }
    return node;
  }

 private:
  /// The children of a node are eight doubles, which is the size of a cache line.
  static constexpr std::uint32_t fan = 8;

  std::vector<std::vector<double>> levels_;
  std::vector<std::uint32_t> stale_;
};

/// Most propensities have at most two factors. Padding them to two leaves no loop whose length must be guessed.
struct ShortProduct {
  double constant = 0;
  std::array<const double*, 2> counts{};
  std::array<double, 2> offsets{};
  bool is_whole = false;
};

template <class Propensities>
class SingleRun {
 public:
  SingleRun(const Kinetics& kinetics, const Batch& batch, Observer& observer, const Budget& budget)
      : kinetics_(kinetics),
        network_(*kinetics.network),
        batch_(batch),
        observer_(observer),
        budget_(budget),
        propensities_(kinetics.channels.size()),
        events_(network_),
        quiet_(batch.watched.size()),
        state_(batch.initial.size()),
        ceilings_(kinetics.timed.empty() ? 0 : kinetics.channels.size()) {
    static constexpr double one = 1;
    for (const Kinetics::Channel& channel : kinetics.channels) {
      const std::vector<Factor>& factors = channel.product.factors;
      ShortProduct product{
          channel.product.constant, {&one, &one}, {}, channel.law == nullptr && factors.size() <= 2};
      for (std::size_t i = 0; product.is_whole && i < factors.size(); ++i) {
        product.counts[i] = &state_[factors[i].variable];
        product.offsets[i] = factors[i].offset;
      }
      products_.push_back(product);
    }
  }

  std::uint64_t simulate_all() {
    std::uint64_t firings = 0;
    for (std::uint64_t i = 0; i < batch_.runs; ++i) firings += simulate(batch_.first_run + i);
    return firings;
  }

 private:
  std::uint64_t simulate(std::uint64_t run) {
    Random random = batch_.random_for(run);
    std::ranges::copy(batch_.initial, state_.begin());
    time_ = 0;
    stretch_ = 1;
    events_.reset();
    events_.happen(time_, state_, random);
    refresh_all();
    observer_.start(0, run, state_, quiet_);

    const bool has_events = !network_.events.empty();
    const bool is_timed = !kinetics_.timed.empty();
    std::size_t sampled = 0;
    for (std::uint64_t steps = 0, firings = 0;; ++steps) {
      if (steps > batch_.most_firings) refuse_more_firings(kinetics_, batch_);
      if (++polls_ % 4096 == 0) budget_.check();
      double alarm = is_timed ? set_ceilings() : forever;
      const double total = propensities_.total();
      if (!std::isfinite(total)) refuse_overflow();
      const double firing_time = time_ + draws::exponential(random.bits()) / total;
      const double target = draws::uniform(random.bits()) * total;
      if (has_events)
        alarm = std::min(alarm, events_.next_alarm(time_, state_, std::min(firing_time, batch_.times.back())));
      // An alarm discards the firing that was drawn. That is exact, since waiting times have no memory.
      time_ = std::min(firing_time, alarm);

      if (time_ > batch_.times[sampled]) {
        sampled = sample_until(time_, sampled, batch_, observer_, 0, state_);
        if (sampled == batch_.times.size()) return firings;
      }
      bool changed = false;
      if (firing_time < alarm) {
        const std::size_t chosen = propensities_.find(target);
        changed = !is_timed || survives_thinning(chosen, random);
        if (changed) fire(kinetics_.channels[chosen]);
        firings += changed ? 1 : 0;
      }
      if (has_events && events_.happen(time_, state_, random) > 0) {
        refresh_all();
        changed = true;
      }
      if (changed && has_news()) observer_.change(0, time_, state_, quiet_);
    }
  }

  /// Gives each timed channel its highest propensity in a stretch of time from now, and returns where that ends.
  /// The stretch is the longest, of those tried, in which about one draw or half of the draws would be wasted.
  double set_ceilings() {
    constexpr double shortest_share = 0x1p-40;
    for (double stretch = forever;; stretch = std::min(stretch / 2, 2 * stretch_)) {
      const bool is_shortest = stretch <= shortest_share * std::max(time_, shortest_share);
      double waste = 0;
      double floors = 0;
      for (const std::uint32_t index : kinetics_.timed) {
        const Expression& law = *kinetics_.channels[index].law;
        Range rate = bounds_over_time(law, state_, {time_, time_ + stretch});
        // Interval arithmetic finds no bound at all for a law such as exp(-1/t) near 0, however short the stretch.
        if (is_shortest && std::isinf(rate.most))
          rate.most = std::max(evaluate(law, state_, time_), evaluate(law, state_, time_ + stretch));
        propensities_.set(index, ceilings_[index] = std::max(rate.most, 0.0));
        // A law that may turn negative has to be looked at before long, so that the fault is not passed over.
        waste += rate.most - rate.least;
        floors += std::max(rate.least, 0.0);
      }
      if (waste == 0 || (stretch < forever && (waste <= floors || waste * stretch <= 1 || is_shortest))) {
        for (const std::uint32_t index : kinetics_.timed) propensity_of(kinetics_.channels[index]);
        if (stretch < forever) stretch_ = stretch;
        return time_ + stretch;
      }
    }
  }

  bool survives_thinning(std::size_t index, Random& random) const {
    const Kinetics::Channel& channel = kinetics_.channels[index];
    return !channel.is_timed || random.uniform() * ceilings_[index] < propensity_of(channel);
  }

  void fire(const Kinetics::Channel& channel) {
    for (const Change& change : channel.changes) {
      state_[change.species] += change.amount;
      if (state_[change.species] < 0) {
        fail(channel, fmt::format("would take '{}' below zero", network_.species[change.species].name),
             "its law is positive although its reactants have run out; " OPTION(
                 "mass-action") " reads k*A*A as k*A*(A-1)");
      }
    }
    for (const std::uint32_t dependent : channel.dependents) refresh(dependent);
    for (std::size_t i = 0; channel.dependents.empty() && i < channel.changes.size(); ++i) {
      for (const std::uint32_t reader : kinetics_.readers[channel.changes[i].species]) refresh(reader);
    }
    if (batch_.reports_firings) observer_.fire(channel.reaction, time_);
  }

  void refresh(std::uint32_t index) {
    const auto& [constant, counts, offsets, is_whole] = products_[index];
    propensities_.set(index, is_whole ? constant * (*counts[0] - offsets[0]) * (*counts[1] - offsets[1])
                                      : propensity_of(kinetics_.channels[index]));
  }

  double propensity_of(const Kinetics::Channel& channel) const {
    double propensity = channel.product.constant;
    for (const Factor& factor : channel.product.factors) propensity *= state_[factor.variable] - factor.offset;
    if (channel.law != nullptr) {
      propensity = evaluate(*channel.law, state_, time_);
      if (!(propensity >= 0)) refuse_propensity(channel, propensity);
    }
    return propensity;
  }

  void refresh_all() {
    for (std::uint32_t index = 0; index < kinetics_.channels.size(); ++index) refresh(index);
  }

  bool has_news() const {
    for (std::size_t i = 0; i < quiet_.size(); ++i) {
      if (!quiet_[i].contains(value_of(batch_.watched[i], state_))) return true;
    }
    return false;
  }

  [[noreturn]] void refuse_propensity(const Kinetics::Channel& channel, double propensity) const {
    fail(
        channel, propensity < 0 ? fmt::format("has the propensity {}", propensity) : "has an undefined propensity",
        "a law must give a number from 0 up in every state; a reversible reaction needs a law for each direction");
  }

  [[noreturn]] void fail(const Kinetics::Channel& channel, const std::string& fault, std::string hint) const {
    const Reaction& reaction = network_.reactions[channel.reaction];
    throw InputError(
        Diagnostic{.message = fmt::format("the reaction {} {}", equation_text(network_, reaction), fault),
                   .hint = std::move(hint),
                   .file = network_.file,
                   .line = reaction.line});
  }

  const Kinetics& kinetics_;
  const Network& network_;
  const Batch& batch_;
  Observer& observer_;
  const Budget& budget_;
  Propensities propensities_;
  EventQueue events_;
  std::vector<Range> quiet_;
  std::vector<double> state_;
  std::vector<ShortProduct> products_;
  /// By channel, for those that are timed.
  std::vector<double> ceilings_;
  /// The length of the last stretch that the ceilings were set for.
  double stretch_ = 1;
  double time_ = 0;
  std::uint64_t polls_ = 0;
};

}  // namespace

std::uint64_t simulate_one_by_one(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                                  const Budget& budget) {
  return kinetics.channels.size() <= most_lane_channels
             ? SingleRun<PropensityList>(kinetics, batch, observer, budget).simulate_all()
             : SingleRun<PropensityTree>(kinetics, batch, observer, budget).simulate_all();
}

}  // namespace microtome::crn
