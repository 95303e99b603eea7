#include "rs/long_run/attractors.hpp"

#include <fmt/core.h>

#include "engine/circuit/cycles.hpp"
#include "engine/circuit/lanes.hpp"
#include "rs/lowering/circuit.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/textbook.hpp"
#include "rs/perturb/trials.hpp"

namespace microtome::rs {
namespace {

/// Beyond this many bits, SAT is faster than stepping every state.
constexpr std::size_t most_bits_for_table = 19;

State state_of_latches(const Model& model, const ModelCircuit& form, const engine::Bits& bits) {
  const auto is_on = [&](engine::Signal latch) { return bits[form.circuit[latch.node()].index]; };
  State state{Pool(model.entity_count(), false)};
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (is_on(form.stored[entity])) state.result.add(Amount{entity});
    for (std::size_t k = 0; k < form.pending[entity].size(); ++k) {
      if (!is_on(form.pending[entity][k])) continue;
      if (k == 0 || !is_on(form.pending[entity][k - 1])) state.pending.push_back({{entity}, k + 1});
      state.pending.back().last = k + 1;
    }
  }
  hold(model, state.result);
  return state;
}

}  // namespace

std::optional<std::vector<Amount>> constant_context(const Model& model) {
  return constant_context(model.contexts, model.contexts.environment, {});
}

std::optional<std::vector<Amount>> constant_context(const Contexts& contexts, ProcessId root,
                                                    std::span<const EntityId> ignored) {
  const auto is_ignored = [&](EntityId entity) { return std::ranges::count(ignored, entity) > 0; };
  std::optional<std::vector<Amount>> only;
  for (const ProcessId id : contexts.reachable({root})) {
    const Process& process = contexts[id];
    if (process.kind == Process::Kind::Call || process.kind == Process::Kind::Stop) continue;
    if (process.kind != Process::Kind::Prefix) return std::nullopt;
    Offer offer = contexts.offer(process.index);
    std::erase_if(offer.supplied, [&](Amount amount) { return is_ignored(amount.entity); });
    if (!std::ranges::all_of(offer.optional, is_ignored) || (only && *only != offer.supplied)) return std::nullopt;
    only = std::move(offer.supplied);
  }
  return only.value_or(std::vector<Amount>());
}

std::size_t find_attractors(const Model& model, const AttractorOptions& options, const Budget& budget,
                            const std::function<void(const Attractor&)>& found) {
  require_finitely_many_starts(model);
  Pool context = pool_with(empty_pool(model), options.context);
  withhold(model, context);
  Model steady = model;
  steady.contexts.environment = steady.contexts.repeat({options.context});
  ModelCircuit form = to_circuit(steady, budget);
  ensure(form.circuit.inputs().empty(), "a constant context makes no choices");
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (model.is_knocked_out(entity) || std::ranges::count(options.fixed, entity) > 0) continue;
    if (!form.result[entity].is_constant()) form.circuit.set_start(form.stored[entity], engine::Start::Free);
    for (const engine::Signal latch : form.pending[entity]) form.circuit.set_start(latch, engine::Start::Free);
  }

  const Levels levels(model);
  const auto confirm = [&](const engine::Cycle& cycle) {
    Attractor attractor{.basin = cycle.basin};
    for (const engine::Bits& bits : cycle.states) attractor.states.push_back(state_of_latches(model, form, bits));
    std::vector<State>& states = attractor.states;
    std::ranges::rotate(states, std::min_element(states.begin(), states.end()));
    for (std::size_t i = 0; i < states.size(); ++i) {
      ensure(textbook::next_state(model, states[i], context) == states[(i + 1) % states.size()],
             "an attractor is a cycle");
    }
    // A node for a level without the one below stands for no state of the model, and would count in basins too.
    const Pool& first = states[0].result;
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

void require_finitely_many_starts(const Model& model) {
  if (is_linear(model)) {
    throw InputError("attractors need a model without concentration levels",
                     "with levels there are endlessly many start states");
  }
}

void AttractorCursor::for_each(const Budget& budget, const std::function<void(const Attractor&)>& visit) const {
  if (!kept_) {
    find_attractors(model, options, budget, visit);
    return;
  }
  std::uint64_t count = 0;
  for (const Attractor& attractor : *kept_) {
    budget.poll({"attractors written", ++count, kept_->size()});
    visit(attractor);
  }
}

std::string AttractorCursor::keep_all(const Budget& budget) {
  kept_.emplace();
  try {
    find_attractors(model, options, budget, [&](const Attractor& attractor) { kept_->push_back(attractor); });
    return {};
  } catch (const LimitReached& limit) {
    is_whole_ = false;
    return limit.what();
  }
}

}  // namespace microtome::rs
