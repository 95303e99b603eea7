#include "csp/check/engine_choice.hpp"

#include <cmath>

namespace microtome::csp {
namespace {

constexpr std::uint64_t first_attempt_after = 1'000'000;
/// Exploring one transition of a component costs about this many units of search.
constexpr std::uint64_t exploration_cost = 64;
/// With more bits of state than this, explicit search can hope only to find a violation early.
constexpr double hopeless_bits = 80;

struct SaturationAnswered : std::exception {};

}  // namespace

Engine run_engine(Engine choice, Network& network, const std::function<void(const OnWork&)>& explicitly,
                  const std::function<void(std::uint64_t allowance)>& by_saturation) {
  if (choice == Engine::Saturation) {
    by_saturation(UINT64_MAX);
    return choice;
  }
  if (choice == Engine::Explicit || network.size() == 1) {
    explicitly({});
    return Engine::Explicit;
  }
  double bits = 0;
  for (ComponentId id = 0; id < network.size(); ++id) bits += std::log2(network.component(id).size());
  std::uint64_t next_attempt = first_attempt_after;
  const OnWork attempt = [&](std::uint64_t work) {
    if (work < next_attempt) return;
    next_attempt = 4 * work;
    try {
      by_saturation(bits > hopeless_bits ? 16 * work : work);
    } catch (const engine::OutOfEffort&) {
      return;
    } catch (const Outgrown& reason) {
      // A component without end outgrows every attempt, so its growth is rationed too.
      if (reason.network->open_work() * exploration_cost < work) throw;
      return;
    } catch (const LimitReached&) {
      next_attempt = UINT64_MAX;
      return;
    }
    throw SaturationAnswered();
  };
  try {
    explicitly(attempt);
    return Engine::Explicit;
  } catch (const SaturationAnswered&) {
    return Engine::Saturation;
  } catch (const LimitReached&) {
    // The memory that the explicit search filled is free again.
    network.evaluator().budget().check();
    by_saturation(UINT64_MAX);
    return Engine::Saturation;
  }
}

}  // namespace microtome::csp
