#pragma once

#include "csp/check/search.hpp"
#include "engine/portfolio.hpp"

namespace microtome::csp {

using engine::Engine;

/// Puts one question about a network to the portfolio, and returns the engine that answered. Each function gets
/// the most work that it may do. `explicitly` returns whether that was enough, and `by_saturation` throws
/// OutOfEffort if it was not.
Engine run_engines(Engine wanted, Network& network, const std::function<bool(std::uint64_t most_work)>& explicitly,
                   const std::function<void(std::uint64_t most_work)>& by_saturation);

}  // namespace microtome::csp
