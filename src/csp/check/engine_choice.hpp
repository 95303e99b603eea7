#pragma once

#include <string_view>

#include "csp/check/search.hpp"

namespace microtome::csp {

enum class Engine { Auto, Explicit, Saturation };

inline std::string_view name_of(Engine engine) {
  return engine == Engine::Saturation ? "saturation" : "explicit";
}

/// Answers one question with the chosen engine, and returns the engine that answered. Nothing cheap predicts which
/// is faster, so `Auto` runs the explicit search, and each time that its work has grown fourfold lets saturation
/// try with an allowance in proportion. `explicitly` must not catch what its argument throws.
Engine run_engine(Engine choice, Network& network, const std::function<void(const OnWork&)>& explicitly,
                  const std::function<void(std::uint64_t allowance)>& by_saturation);

}  // namespace microtome::csp
