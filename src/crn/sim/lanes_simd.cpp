// The inner loop of lanes.cpp. A firing is a long chain of dependent arithmetic, so each step is taken on a bundle
// of up to four vectors at once: the processor overlaps their chains, and one pass over the network's tables
// serves them all.

#include <algorithm>

#include "crn/sim/lanes.hpp"
#include "support/draws.hpp"

// clang-format off
// Vectors whose size is unknown to the compiler cannot be put in an array.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crn/sim/lanes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Only when such a loop is unrolled does a bundle stay in registers.
#undef FOR_BUNDLE
#define FOR_BUNDLE _Pragma("GCC unroll 4") for (std::size_t v = 0; v < bundle_size; ++v)
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace microtome::crn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using RealTag = hn::CappedTag<double, lane_count>;
using WordTag = hn::RebindToUnsigned<RealTag>;
using Reals = hn::Vec<RealTag>;
using Words = hn::Vec<WordTag>;
constexpr RealTag reals;
constexpr WordTag words;

constexpr std::size_t width = hn::MaxLanes(reals);
constexpr std::size_t bundle_size = std::min<std::size_t>(4, lane_count / width);
using Bundle = std::array<Reals, bundle_size>;

HWY_INLINE Reals all(double value) {
  return hn::Set(reals, value);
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

/// One step of the lanes from `first` on.
struct BundleStep {
  Lanes& lanes;
  std::size_t first;

  HWY_INLINE Reals load(const PerLane<double>& row, std::size_t v) const {
    return hn::Load(reals, row.data() + first + v * width);
  }
  HWY_INLINE void store(Reals values, PerLane<double>& row, std::size_t v) const {
    hn::Store(values, reals, row.data() + first + v * width);
  }

  HWY_INLINE void apply_firings() const {
    PerLane<double>* const rows = lanes.rows.data();
    const PerLane<double>* const chosen = lanes.chosen.data();
    const Lanes::Effect* effect = lanes.effects.data();
    for (const Lanes::Update update : lanes.updates) {
      Bundle counts;
      FOR_BUNDLE counts[v] = load(rows[update.row], v);
      const Lanes::Effect* const end = effect + update.effect_count;
      do {
        // These are whole numbers, so it makes no difference whether the processor fuses the two operations.
        FOR_BUNDLE counts[v] = hn::MulAdd(load(chosen[effect->channel], v), all(effect->amount), counts[v]);
      } while (++effect != end);
      FOR_BUNDLE store(counts[v], rows[update.row], v);
    }
  }

  HWY_INLINE void sum_propensities() const {
    const PerLane<double>* const rows = lanes.rows.data();
    const Factor* factor = lanes.factors.data();
    PerLane<double>* cumulative = lanes.cumulative.data();
    Bundle total;
    FOR_BUNDLE total[v] = all(0);
    for (const Lanes::Propensity propensity : lanes.propensities) {
      Bundle product;
      FOR_BUNDLE product[v] = all(propensity.constant);
      for (const Factor* const end = factor + propensity.factor_count; factor != end; ++factor) {
        const PerLane<double>& row = rows[factor->variable];
        if (factor->offset == 0) {
          FOR_BUNDLE product[v] = hn::Mul(product[v], load(row, v));
        } else {
          FOR_BUNDLE product[v] = hn::Mul(product[v], hn::Sub(load(row, v), all(factor->offset)));
        }
      }
      FOR_BUNDLE store(total[v] = hn::Add(total[v], product[v]), *cumulative, v);
      ++cumulative;
    }
    FOR_BUNDLE store(total[v], lanes.total, v);
  }

  HWY_INLINE void draw_uniforms(Bundle& for_time, Bundle& for_channel) const {
    FOR_BUNDLE {
      const std::size_t lane = first + v * width;
      Words a = hn::Load(words, lanes.random[0].data() + lane);
      Words b = hn::Load(words, lanes.random[1].data() + lane);
      Words c = hn::Load(words, lanes.random[2].data() + lane);
      Words d = hn::Load(words, lanes.random[3].data() + lane);
      for_time[v] = uniform(random_bits(a, b, c, d));
      for_channel[v] = uniform(random_bits(a, b, c, d));
      hn::Store(a, words, lanes.random[0].data() + lane);
      hn::Store(b, words, lanes.random[1].data() + lane);
      hn::Store(c, words, lanes.random[2].data() + lane);
      hn::Store(d, words, lanes.random[3].data() + lane);
    }
  }

  /// As draws::exponential, from the uniform numbers.
  static HWY_INLINE void take_logarithms(Bundle& values) {
    Bundle s;
    Bundle z;
    Bundle series;
    FOR_BUNDLE {
      const Words shifted =
          hn::Add(hn::BitCast(words, values[v]), hn::Set(words, draws::one_bits - draws::root_half_bits));
      const Reals m = hn::BitCast(reals, hn::Add(hn::And(shifted, hn::Set(words, draws::fraction_mask)),
                                                 hn::Set(words, draws::root_half_bits)));
      s[v] = hn::Div(hn::Sub(m, all(1)), hn::Add(m, all(1)));
      // Set into the fraction of 2^52, a small whole number becomes a double with no conversion.
      const Reals exponent = hn::Or(hn::BitCast(reals, hn::ShiftRight<52>(shifted)), all(0x1p52));
      values[v] = hn::Mul(hn::Sub(all(0x1p52 + 1023), exponent), all(std::numbers::ln2));
    }
    FOR_BUNDLE z[v] = hn::Mul(s[v], s[v]);
    FOR_BUNDLE series[v] = all(draws::log_series[0]);
    for (std::size_t i = 1; i < draws::log_series.size(); ++i) {
      FOR_BUNDLE series[v] = hn::Add(hn::Mul(series[v], z[v]), all(draws::log_series[i]));
    }
    FOR_BUNDLE values[v] = hn::Sub(values[v], hn::Mul(s[v], series[v]));
  }

  HWY_INLINE void advance_clocks(const Bundle& exponentials) const {
    FOR_BUNDLE {
      const Reals now = load(lanes.next_time, v);
      store(now, lanes.time, v);
      store(hn::Add(now, hn::Div(exponentials[v], load(lanes.total, v))), lanes.next_time, v);
    }
  }

  HWY_INLINE void choose_channels(const Bundle& uniforms) const {
    Bundle target;
    Bundle reached_before;
    FOR_BUNDLE target[v] = hn::Mul(uniforms[v], load(lanes.total, v));
    FOR_BUNDLE reached_before[v] = all(0);
    PerLane<double>* chosen = lanes.chosen.data();
    for (const PerLane<double>& cumulative : lanes.cumulative) {
      FOR_BUNDLE {
        const Reals reached = hn::And(hn::VecFromMask(reals, hn::Lt(target[v], load(cumulative, v))), all(1));
        store(hn::Xor(reached, reached_before[v]), *chosen, v);
        reached_before[v] = reached;
      }
      ++chosen;
    }
  }

  HWY_INLINE bool needs_attention() const {
    const std::size_t watched = lanes.least_quiet.size();
    const PerLane<double>* const sums = lanes.rows.data() + (lanes.rows.size() - watched);
    std::array<hn::Mask<RealTag>, bundle_size> calm;
    FOR_BUNDLE {
      calm[v] = hn::And(hn::Le(load(lanes.next_time, v), load(lanes.next_sample, v)),
                        hn::Lt(load(lanes.total, v), all(forever)));
    }
    for (std::size_t i = 0; i < watched; ++i) {
      FOR_BUNDLE {
        const Reals sum = load(sums[i], v);
        calm[v] = hn::And(calm[v], hn::And(hn::Le(load(lanes.least_quiet[i], v), sum),
                                           hn::Le(sum, load(lanes.most_quiet[i], v))));
      }
    }
    Reals restless = all(0);
    FOR_BUNDLE restless = hn::Or(restless, hn::AndNot(hn::VecFromMask(reals, calm[v]), load(lanes.busy, v)));
    return !hn::AllTrue(reals, hn::Eq(restless, all(0)));
  }
};

}  // namespace

std::uint64_t advance(Lanes& lanes, std::uint64_t most_steps) {
  for (std::uint64_t steps = 1;; ++steps) {
    bool stop = steps == most_steps;
    for (std::size_t first = 0; first < lane_count; first += bundle_size * width) {
      const BundleStep step{lanes, first};
      Bundle for_time;
      Bundle for_channel;
      step.apply_firings();
      step.draw_uniforms(for_time, for_channel);
      step.sum_propensities();
      BundleStep::take_logarithms(for_time);
      step.advance_clocks(for_time);
      step.choose_channels(for_channel);
      stop = stop || step.needs_attention();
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
