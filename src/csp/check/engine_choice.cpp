#include "csp/check/engine_choice.hpp"

#include <cmath>

namespace microtome::csp {
namespace {

/// Exploring one transition of a component means evaluating CSPM, which costs about this many units of search.
constexpr std::uint64_t exploration_cost = 64;

/// A network whose states have more bits than this is far too large to be searched to the end. Explicit search can
/// then only hope for an early violation, so saturation gets a larger share of the work.
constexpr double hopeless_bits = 80;
constexpr std::uint64_t larger_share = 16;

double bits_of_a_state(const Network& network) {
  double bits = 0;
  for (ComponentId id = 0; id < network.size(); ++id) bits += std::log2(network.component(id).size());
  return bits;
}

}  // namespace

Engine run_engines(Engine wanted, Network& network, const std::function<bool(std::uint64_t most_work)>& explicitly,
                   const std::function<void(std::uint64_t most_work)>& by_saturation) {
  using engine::Allowance;
  using engine::Turn;
  // Saturation gains only from components that move independently.
  if (wanted == Engine::Auto && network.size() == 1) wanted = Engine::Explicit;
  const std::uint64_t share = bits_of_a_state(network) > hopeless_bits ? larger_share : 1;

  const auto search = [&](Allowance allowance) {
    return explicitly(allowance.network_work()) ? Turn::Answered : Turn::NeedsMore;
  };
  const auto saturate = [&](Allowance allowance) {
    try {
      by_saturation(Allowance{allowance.scaled(share)}.network_work());
      return Turn::Answered;
    } catch (const Outgrown& reason) {
      // Saturation asks for ever more states of a component that has no end, even where a violation lies near the
      // start. So the network grows for it only as far as its allowance pays for.
      if (reason.network->open_work() * exploration_cost < allowance.network_work()) throw;
      return Turn::NeedsMore;
    }
  };
  return engine::run_portfolio({{Engine::Explicit, search}, {Engine::Saturation, saturate}}, wanted,
                               network.evaluator().budget());
}

}  // namespace microtome::csp
