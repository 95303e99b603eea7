#include "engine/circuit/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/circuit/lanes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace microtome::engine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void run_gates(std::span<const Lanes::Gate> gates, Lanes::Block* blocks) {
  constexpr std::size_t width = Lanes::count / word_bits;
  const hn::CappedTag<Word, width> d;
  for (const Lanes::Gate& gate : gates) {
    const auto left_flip = hn::Set(d, gate.left_flip);
    const auto right_flip = hn::Set(d, gate.right_flip);
    const Word* const left = blocks[gate.left].words.data();
    const Word* const right = blocks[gate.right].words.data();
    Word* const target = blocks[gate.target].words.data();
    for (std::size_t i = 0; i < width; i += hn::Lanes(d)) {
      hn::Store(hn::And(hn::Xor(hn::Load(d, left + i), left_flip), hn::Xor(hn::Load(d, right + i), right_flip)), d,
                target + i);
    }
  }
}

}  // namespace microtome::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace microtome::engine {

HWY_EXPORT(run_gates);

void Lanes::run(std::span<const Gate> gates, Block* blocks) {
  HWY_DYNAMIC_DISPATCH(run_gates)(gates, blocks);
}

}  // namespace microtome::engine
#endif
