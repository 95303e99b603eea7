#include "rs/long_run/attractors.hpp"

#include <fmt/core.h>

#include "rs/perturb/trials.hpp"
#include "engine/circuit/cycles.hpp"
#include "engine/circuit/lanes.hpp"
#include "rs/lowering/circuit.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/textbook.hpp"

namespace microtome::analysis {
namespace {

/// Beyond this many bits, SAT is faster than stepping every state.
constexpr std::size_t most_bits_for_table = 19;

rs::State state_of_latches(const rs::Model& model, const rs::ModelCircuit& form, const engine::Bits& bits) {
  const auto is_on = [&](engine::Signal latch) { return bits[form.circuit[latch.node()].index]; };
  rs::State state{rs::Pool(model.entity_count(), false)};
  for (rs::EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (is_on(form.stored[entity])) state.result.add(rs::Amount{entity});
    for (std::size_t k = 0; k < form.pending[entity].size(); ++k) {
      if (!is_on(form.pending[entity][k])) continue;
      if (k == 0 || !is_on(form.pending[entity][k - 1])) state.pending.push_back({{entity}, k + 1});
      state.pending.back().last = k + 1;
    }
  }
  rs::hold(model, state.result);
  return state;
}

}  // namespace

std::optional<std::vector<rs::Amount>> constant_context(const rs::Model& model) {
  const rs::Contexts& contexts = model.contexts;
  std::optional<rs::OfferId> only;
  for (const rs::ProcessId id : contexts.reachable({contexts.environment})) {
    const rs::Process& process = contexts[id];
    if (process.kind == rs::Process::Kind::Call || process.kind == rs::Process::Kind::Stop) continue;
    if (process.kind != rs::Process::Kind::Prefix || only.value_or(process.index) != process.index)
      return std::nullopt;
    only = process.index;
  }
  const rs::Offer& offer = contexts.offer(only.value_or(0));
  return offer.optional.empty() ? std::optional(offer.supplied) : std::nullopt;
}

std::size_t find_attractors(const rs::Model& model, const AttractorOptions& options, const Budget& budget,
                            const std::function<void(const Attractor&)>& found) {
  if (rs::is_linear(model)) {
    throw InputError("attractors need a model without concentration levels",
                     "with levels there are endlessly many start states");
  }
  rs::Pool context = rs::pool_with(rs::empty_pool(model), options.context);
  rs::withhold(model, context);
  rs::Model steady = model;
  steady.contexts.environment = steady.contexts.repeat({options.context});
  rs::ModelCircuit form = rs::to_circuit(steady, budget);
  ensure(form.circuit.inputs().empty(), "a constant context makes no choices");
  for (rs::EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (model.is_knocked_out(entity) || std::ranges::count(options.fixed, entity) > 0) continue;
    if (!form.result[entity].is_constant()) form.circuit.set_start(form.stored[entity], engine::Start::Free);
    for (const engine::Signal latch : form.pending[entity]) form.circuit.set_start(latch, engine::Start::Free);
  }

  const rs::Levels levels(model);
  const auto confirm = [&](const engine::Cycle& cycle) {
    Attractor attractor{.basin = cycle.basin};
    for (const engine::Bits& bits : cycle.states) attractor.states.push_back(state_of_latches(model, form, bits));
    std::vector<rs::State>& states = attractor.states;
    std::ranges::rotate(states, std::min_element(states.begin(), states.end()));
    for (std::size_t i = 0; i < states.size(); ++i) {
      ensure(rs::textbook::next_state(model, states[i], context) == states[(i + 1) % states.size()],
             "an attractor is a cycle");
    }
    // A node for a level without the one below stands for no state of the model, and would count in basins too.
    const rs::Pool& first = states[0].result;
    if (!levels.empty()) attractor.basin.reset();
    const auto is_broken = [&](const auto& step) {
      return first.contains(step.first) && !first.contains(step.second);
    };
    if (std::ranges::none_of(levels.steps(), is_broken)) found(attractor);
  };
  using Method = AttractorOptions::Method;
  const std::size_t bits = engine::free_latches(form.circuit).size();
  if (options.method == Method::Exhaustive && bits > engine::most_tabled_latches) {
    throw LimitReached(fmt::format("a state has {} bits, and the limit for trying every state is {}", bits,
                                   engine::most_tabled_latches));
  }
  if (options.method == Method::Exhaustive || (options.method == Method::Auto && bits <= most_bits_for_table)) {
    engine::find_cycles_exhaustively(form.circuit, budget, confirm);
  } else {
    engine::find_cycles_by_sat(form.circuit, budget, confirm);
  }
  return bits;
}

}  // namespace microtome::analysis
