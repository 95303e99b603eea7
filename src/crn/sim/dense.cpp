// The direct method for one run of a very small network.
//
// Which reaction fires is random, so the processor guesses wrong at every loop whose length depends on it. Here
// none does: each firing computes every propensity, and adds a whole row of changes to the counts.

#include <algorithm>
#include <array>
#include <cmath>

#include "crn/sim/simulator.hpp"
#include "support/draws.hpp"

namespace microtome::crn {
namespace {

/// With more channels, following dependencies beats visiting all.
constexpr std::size_t most_dense_channels = 24;

/// The loops over the channels are unrolled, so there are `Channels` of them. The spare ones never fire.
template <std::size_t Channels>
class DenseRun {
 public:
  DenseRun(const Kinetics& kinetics, const Batch& batch, Observer& observer)
      : kinetics_(kinetics),
        batch_(batch),
        observer_(observer),
        species_(batch.initial.size()),
        width_((species_ + batch.watched.size() + 2) / 2 * 2),
        counts_(width_),
        changes_(Channels * width_),
        quiet_(batch.watched.size()) {
    products_.fill({0, &counts_.back(), &counts_.back()});
    for (std::size_t i = 0; i < kinetics.channels.size(); ++i) {
      const Kinetics::Channel& channel = kinetics.channels[i];
      const std::span<double> row = std::span(changes_).subspan(i * width_, width_);
      for (const Change& change : channel.changes) row[change.species] = change.amount;
      set_watched_sums(row);
      lay_out(channel.product, products_[i]);
    }
  }

  std::uint64_t simulate(std::uint64_t run, const Budget& budget) {
    Random random = batch_.random_for(run);
    std::ranges::copy(batch_.initial, counts_.begin());
    set_watched_sums(counts_);
    counts_.back() = 1;
    const State state = std::span(counts_).first(species_);
    observer_.start(0, run, state, quiet_);
    std::array<double, Channels> sums{};
    double time = 0;
    std::size_t sampled = 0;
    for (std::uint64_t firings = 0;; ++firings) {
      if (firings > batch_.most_firings) refuse_more_firings(kinetics_, batch_);
      if (++polls_ % 4096 == 0) budget.check();
      const double wait = draws::exponential(random.bits());
      const double share = draws::uniform(random.bits());
      shorten_long_products();
      const double total = sum_propensities(sums);
      if (!std::isfinite(total)) refuse_overflow();
      time += wait / total;
      if (time > batch_.times[sampled]) {
        sampled = sample_until(time, sampled, batch_, observer_, 0, state);
        if (sampled == batch_.times.size()) return firings;
      }
      const std::size_t chosen = channel_at(sums, share * total);
      fire(chosen);
      if (batch_.reports_firings) observer_.fire(kinetics_.channels[chosen].reaction, time);
      if (has_news()) observer_.change(0, time, state, quiet_);
    }
  }

 private:
  struct Product {
    double constant = 0;
    const double* first = nullptr;
    const double* second = nullptr;
    /// The second factor is its count less this.
    double offset = 0;
  };

  void lay_out(const Monomial& law, Product& product) {
    product.constant = law.constant;
    if (law.factors.empty()) return;
    product.second = &counts_[law.factors.back().variable];
    product.offset = law.factors.back().offset;
    if (law.factors.size() == 2 && law.factors[0].offset == 0) {
      product.first = &counts_[law.factors[0].variable];
    } else if (law.factors.size() > 1) {
      long_products_.emplace_back(&law, &product);
    }
  }

  /// Multiplies all but the last factor of each long product into its constant, in the order that the lanes do.
  void shorten_long_products() {
    for (const auto& [law, product] : long_products_) {
      double leading = law->constant;
      for (const Factor& factor : std::span(law->factors).first(law->factors.size() - 1))
        leading *= counts_[factor.variable] - factor.offset;
      product->constant = leading;
    }
  }

  void set_watched_sums(std::span<double> row) const {
    for (std::size_t i = 0; i < quiet_.size(); ++i) row[species_ + i] = value_of(batch_.watched[i], row);
  }

  double sum_propensities(std::array<double, Channels>& sums) const {
    double total = 0;
#pragma GCC unroll 24
    for (std::size_t i = 0; i < Channels; ++i) {
      const Product& product = products_[i];
      sums[i] = total += product.constant * *product.first * (*product.second - product.offset);
    }
    return total;
  }

  std::size_t channel_at(const std::array<double, Channels>& sums, double target) const {
    std::size_t channel = 0;
#pragma GCC unroll 24
    for (std::size_t i = 0; i + 1 < Channels; ++i) channel += sums[i] <= target ? 1 : 0;
    return std::min(channel, kinetics_.channels.size() - 1);
  }

  void fire(std::size_t channel) {
    const double* const row = &changes_[channel * width_];
    double* const counts = counts_.data();
    for (std::size_t i = 0; i < width_; i += 2) {
      const std::array pair{counts[i] + row[i], counts[i + 1] + row[i + 1]};
      counts[i] = pair[0];
      counts[i + 1] = pair[1];
    }
  }

  bool has_news() const {
    for (std::size_t i = 0; i < quiet_.size(); ++i) {
      if (!quiet_[i].contains(counts_[species_ + i])) return true;
    }
    return false;
  }

  const Kinetics& kinetics_;
  const Batch& batch_;
  Observer& observer_;
  std::size_t species_;
  /// A row has the species, the watched sums and a constant 1, in an even number of places.
  std::size_t width_;
  std::vector<double> counts_;
  /// A row for each channel.
  std::vector<double> changes_;
  std::array<Product, Channels> products_;
  std::vector<std::pair<const Monomial*, Product*>> long_products_;
  std::vector<Range> quiet_;
  std::uint64_t polls_ = 0;
};

template <std::size_t Channels>
std::uint64_t simulate_with_at_least(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                                     const Budget& budget) {
  if constexpr (Channels < most_dense_channels) {
    if (kinetics.channels.size() > Channels)
      return simulate_with_at_least<Channels + 4>(kinetics, batch, observer, budget);
  }
  DenseRun<Channels> dense(kinetics, batch, observer);
  std::uint64_t firings = 0;
  for (std::uint64_t i = 0; i < batch.runs; ++i) firings += dense.simulate(batch.first_run + i, budget);
  return firings;
}

}  // namespace

bool is_dense(const Kinetics& kinetics) {
  return kinetics.suits_lanes && kinetics.channels.size() <= most_dense_channels;
}

std::uint64_t simulate_densely(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                               const Budget& budget) {
  return simulate_with_at_least<4>(kinetics, batch, observer, budget);
}

}  // namespace microtome::crn
