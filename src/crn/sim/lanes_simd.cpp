// The inner loop of lanes.cpp. Each pass over the network's tables serves two vectors, which halves the cost of
// reading them and gives the processor two independent chains of arithmetic.

#include "crn/sim/draws.hpp"
#include "crn/sim/lanes.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crn/sim/lanes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace microtome::crn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<double, lane_count / 2>;
using WordTag = hn::RebindToUnsigned<RealTag>;
using Reals = hn::Vec<RealTag>;
using Words = hn::Vec<WordTag>;
constexpr RealTag reals;
constexpr WordTag words;

HWY_INLINE Reals all(double value) {
  return hn::Set(reals, value);
}
HWY_INLINE Reals load(const PerLane<double>& row, std::size_t lane) {
  return hn::Load(reals, row.data() + lane);
}
HWY_INLINE void store(Reals values, PerLane<double>& row, std::size_t lane) {
  hn::Store(values, reals, row.data() + lane);
}

/// As Random::bits.
HWY_INLINE Words random_bits(Words& a, Words& b, Words& c, Words& d) {
  const Words result = hn::Add(hn::RotateRight<64 - 23>(hn::Add(a, d)), a);
  const Words shifted = hn::ShiftLeft<17>(b);
  c = hn::Xor(c, a);
  d = hn::Xor(d, b);
  b = hn::Xor(b, c);
  a = hn::Xor(a, d);
  c = hn::Xor(c, shifted);
  d = hn::RotateRight<64 - 45>(d);
  return result;
}

/// As draws::uniform.
HWY_INLINE Reals uniform(Words bits) {
  const Words from_one = hn::Or(hn::ShiftRight<12>(bits), hn::Set(words, draws::one_bits));
  return hn::Sub(hn::BitCast(reals, from_one), all(draws::just_under_one));
}

/// As draws::exponential.
HWY_INLINE Reals exponential(Words bits) {
  const Words shifted =
      hn::Add(hn::BitCast(words, uniform(bits)), hn::Set(words, draws::one_bits - draws::root_half_bits));
  // Set into the fraction of 2^52, a small whole number becomes a double with no conversion.
  const Reals exponent = hn::Or(hn::BitCast(reals, hn::ShiftRight<52>(shifted)), all(0x1p52));
  const Reals minus_k = hn::Sub(all(0x1p52 + 1023), exponent);
  const Reals m = hn::BitCast(reals, hn::Add(hn::And(shifted, hn::Set(words, draws::fraction_mask)),
                                             hn::Set(words, draws::root_half_bits)));
  const Reals s = hn::Div(hn::Sub(m, all(1)), hn::Add(m, all(1)));
  const Reals z = hn::Mul(s, s);
  Reals series = all(draws::log_series[0]);
#pragma GCC unroll 8
  for (std::size_t i = 1; i < draws::log_series.size(); ++i) {
    series = hn::Add(hn::Mul(series, z), all(draws::log_series[i]));
  }
  return hn::Sub(hn::Mul(minus_k, all(std::numbers::ln2)), hn::Mul(s, series));
}

HWY_INLINE void apply_firings(Lanes& lanes, std::size_t one, std::size_t two) {
  const Reals channel_one = load(lanes.next_channel, one);
  const Reals channel_two = load(lanes.next_channel, two);
  PerLane<double>* const rows = lanes.rows.data();
  const Lanes::Effect* effect = lanes.effects.data();
  for (const Lanes::Update& update : lanes.updates) {
    PerLane<double>& row = rows[update.row];
    Reals count_one = load(row, one);
    Reals count_two = load(row, two);
    for (const Lanes::Effect* const end = effect + update.effect_count; effect != end; ++effect) {
      const Reals channel = all(effect->channel);
      const Reals amount = all(effect->amount);
      count_one = hn::IfThenElse(hn::Eq(channel_one, channel), hn::Add(count_one, amount), count_one);
      count_two = hn::IfThenElse(hn::Eq(channel_two, channel), hn::Add(count_two, amount), count_two);
    }
    store(count_one, row, one);
    store(count_two, row, two);
  }
}

HWY_INLINE void sum_propensities(Lanes& lanes, std::size_t one, std::size_t two, Reals& total_one,
                                 Reals& total_two) {
  const PerLane<double>* const rows = lanes.rows.data();
  const Factor* factor = lanes.factors.data();
  PerLane<double>* cumulative = lanes.cumulative.data();
  for (const Lanes::Propensity& propensity : lanes.propensities) {
    Reals product_one = all(propensity.constant);
    Reals product_two = product_one;
    for (const Factor* const end = factor + propensity.factor_count; factor != end; ++factor) {
      const Reals offset = all(factor->offset);
      product_one = hn::Mul(product_one, hn::Sub(load(rows[factor->variable], one), offset));
      product_two = hn::Mul(product_two, hn::Sub(load(rows[factor->variable], two), offset));
    }
    store(total_one = hn::Add(total_one, product_one), *cumulative, one);
    store(total_two = hn::Add(total_two, product_two), *cumulative, two);
    ++cumulative;
  }
}

/// Draws the time of the next firing, and returns where its channel lies among the cumulative propensities.
HWY_INLINE Reals draw_firing(Lanes& lanes, std::size_t lane, Reals total) {
  Words a = hn::Load(words, lanes.random[0].data() + lane);
  Words b = hn::Load(words, lanes.random[1].data() + lane);
  Words c = hn::Load(words, lanes.random[2].data() + lane);
  Words d = hn::Load(words, lanes.random[3].data() + lane);
  const Words for_time = random_bits(a, b, c, d);
  const Words for_channel = random_bits(a, b, c, d);
  hn::Store(a, words, lanes.random[0].data() + lane);
  hn::Store(b, words, lanes.random[1].data() + lane);
  hn::Store(c, words, lanes.random[2].data() + lane);
  hn::Store(d, words, lanes.random[3].data() + lane);

  const Reals now = load(lanes.next_time, lane);
  store(now, lanes.time, lane);
  store(total, lanes.total, lane);
  store(hn::Add(now, hn::Div(exponential(for_time), total)), lanes.next_time, lane);
  return hn::Mul(uniform(for_channel), total);
}

HWY_INLINE void choose_channels(Lanes& lanes, std::size_t one, std::size_t two, Reals target_one,
                                Reals target_two) {
  Reals channel_one = all(0);
  Reals channel_two = all(0);
  for (const PerLane<double>& cumulative : lanes.cumulative) {
    channel_one =
        hn::IfThenElse(hn::Le(load(cumulative, one), target_one), hn::Add(channel_one, all(1)), channel_one);
    channel_two =
        hn::IfThenElse(hn::Le(load(cumulative, two), target_two), hn::Add(channel_two, all(1)), channel_two);
  }
  store(channel_one, lanes.next_channel, one);
  store(channel_two, lanes.next_channel, two);
}

HWY_INLINE bool needs_attention(const Lanes& lanes, std::size_t lane) {
  auto calm = hn::And(hn::Le(load(lanes.next_time, lane), load(lanes.next_sample, lane)),
                      hn::Lt(load(lanes.total, lane), all(forever)));
  const std::size_t watched = lanes.least_quiet.size();
  const PerLane<double>* const sums = lanes.rows.data() + (lanes.rows.size() - watched);
  for (std::size_t i = 0; i < watched; ++i) {
    const Reals sum = load(sums[i], lane);
    calm = hn::And(calm, hn::And(hn::Le(load(lanes.least_quiet[i], lane), sum),
                                 hn::Le(sum, load(lanes.most_quiet[i], lane))));
  }
  return !hn::AllFalse(reals, hn::AndNot(calm, hn::Eq(load(lanes.busy, lane), all(1))));
}

}  // namespace

std::uint64_t advance(Lanes& lanes, std::uint64_t most_steps) {
  const std::size_t width = hn::Lanes(reals);
  for (std::uint64_t steps = 1;; ++steps) {
    bool stop = steps == most_steps;
    for (std::size_t one = 0; one < lane_count; one += 2 * width) {
      const std::size_t two = one + width;
      apply_firings(lanes, one, two);
      Reals total_one = all(0);
      Reals total_two = all(0);
      sum_propensities(lanes, one, two, total_one, total_two);
      const Reals target_one = draw_firing(lanes, one, total_one);
      const Reals target_two = draw_firing(lanes, two, total_two);
      choose_channels(lanes, one, two, target_one, target_two);
      stop = stop || needs_attention(lanes, one) || needs_attention(lanes, two);
    }
    if (stop) return steps;
  }
}

}  // namespace microtome::crn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace microtome::crn {

HWY_EXPORT(advance);

std::uint64_t advance_lanes(Lanes& lanes, std::uint64_t most_steps) {
  return HWY_DYNAMIC_DISPATCH(advance)(lanes, most_steps);
}

}  // namespace microtome::crn
#endif
