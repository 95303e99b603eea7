#include "csp/check/census.hpp"

#include "engine/explicit/search.hpp"

namespace microtome::csp {
namespace {

/// Notes whether the network terminates. All components do so together, so there is only one state after it.
class TerminationWatch : public NetworkSystem {
 public:
  TerminationWatch(const PackedNetwork& packed, std::atomic<bool>& terminates)
      : NetworkSystem(packed), packed_(packed), terminates_(terminates) {}

  void successors(engine::PackedState state, const Visit& visit) override {
    NetworkSystem::successors(state, [&](engine::StepLabel rule, engine::PackedState next) {
      if (packed_.event_of(rule) == tick) terminates_ = true;
      return visit(rule, next);
    });
  }
  std::unique_ptr<engine::TransitionSystem> fork() override {
    return std::make_unique<TerminationWatch>(packed_, terminates_);
  }

 private:
  const PackedNetwork& packed_;
  std::atomic<bool>& terminates_;
};

Census count_explicitly(Network& network, const OnWork& on_work) {
  const PackedNetwork packed(network);
  std::atomic<bool> terminates = false;
  TerminationWatch system(packed, terminates);
  for (std::uint64_t most = on_work ? 1024 : UINT64_MAX;; most *= 4) {
    const engine::StateCount count = engine::count_states(system, network.evaluator().budget(), most);
    if (count.complete) {
      return {std::to_string(count.states), std::to_string(count.transitions),
              std::to_string(count.deadlocks - (terminates ? 1 : 0))};
    }
    on_work(count.transitions * (packed.width() + 8));
  }
}

Census count_by_saturation(Network& network, std::uint64_t allowance) {
  SymbolicNetwork symbolic(network);
  mdd::StateSpace space(symbolic, network.evaluator().budget(), {.allowance = allowance});
  const mdd::StateSet& reachable = space.reachable();
  symbolic.require_known(space, reachable);
  const mdd::StateSet deadlocked =
      space.where(space.disabling(reachable, space.all_events()), {0},
                  [&](auto locals) { return network.component(0).state(locals[0]) != omega; });
  return {space.count(reachable), space.count_steps(reachable, space.all_events()), space.count(deadlocked)};
}

}  // namespace

Census take_census(Network& network, Engine engine) {
  return with_growth([&] {
    Census census;
    const Engine used = run_engine(
        engine, network, [&](const OnWork& on_work) { census = count_explicitly(network, on_work); },
        [&](std::uint64_t allowance) { census = count_by_saturation(network, allowance); });
    census.engine = used;
    return census;
  });
}

}  // namespace microtome::csp
