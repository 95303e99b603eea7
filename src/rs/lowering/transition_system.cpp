#include "rs/lowering/transition_system.hpp"

#include <fmt/core.h>

#include "engine/explicit/ltl.hpp"
#include "rs/model/step_view.hpp"

namespace microtome::rs {
namespace {

using Packed = std::vector<std::uint32_t>;

/// A label is the number of a move, then a bit for each of its optional entities.
constexpr std::size_t subset_bits = 40;

void push_wide(Packed& words, std::uint64_t value) {
  words.push_back(static_cast<std::uint32_t>(value));
  words.push_back(static_cast<std::uint32_t>(value >> 32));
}

void push_position(const Contexts& contexts, const ProcessState& position, Packed& words) {
  words.push_back(position.id);
  if (contexts[position.id].count > 1) push_wide(words, position.done);
  for (const ProcessState& part : position.parts) push_position(contexts, part, words);
}

struct Unpacker {
  engine::PackedState words;
  std::size_t at = 0;

  std::uint32_t next() { return words[at++]; }
  std::uint64_t next_wide() {
    const std::uint64_t low = next();
    return low | std::uint64_t{next()} << 32;
  }
  ProcessState position(const Contexts& contexts) {
    ProcessState state{next()};
    const Process& process = contexts[state.id];
    if (process.count > 1) state.done = next_wide();
    if (process.kind == Process::Kind::Choice) return state;
    for (std::size_t i = 0; i < process.parts.size(); ++i) state.parts.push_back(position(contexts));
    return state;
  }
};

}  // namespace

ModelSystem::ModelSystem(const Model& model, const Budget& budget)
    : model_(model), budget_(budget), simulator_(model), nothing_(empty_pool(model)) {}

Packed ModelSystem::pack(const Configuration& configuration) const {
  const Pool& result = configuration.state.result;
  Packed words;
  for (const Word word : result.bits()) push_wide(words, word);
  words.resize((model_.entity_count() + 31) / 32);
  std::ranges::copy_if(result.levels(), std::back_inserter(words), [](Level level) { return level != 0; });
  push_position(model_.contexts, configuration.position, words);
  for (const auto& [amount, first, last] : configuration.state.pending) {
    words.insert(words.end(), {amount.entity, amount.level, static_cast<std::uint32_t>(first),
                               static_cast<std::uint32_t>(last)});
  }
  return words;
}

ModelSystem::Configuration ModelSystem::unpack(engine::PackedState state) const {
  Unpacker in{state};
  Configuration configuration{{nothing_}};
  Pool& result = configuration.state.result;
  for (std::size_t i = 0; i * 32 < model_.entity_count(); ++i)
    result.bits()[i / 2] |= Word{in.next()} << (i % 2 * 32);
  if (!result.levels().empty()) for_each_bit(result.bits(), [&](EntityId id) { result.levels()[id] = in.next(); });
  configuration.position = in.position(model_.contexts);
  while (in.at < state.size())
    configuration.state.pending.push_back({{in.next(), in.next()}, in.next(), in.next()});
  return configuration;
}

void ModelSystem::initial_states(const std::function<void(engine::PackedState)>& visit) {
  visit(pack({initial_state(model_), start_of(model_.contexts, model_.contexts.environment)}));
}

std::vector<Move> ModelSystem::moves_from(const Configuration& configuration) const {
  return moves_of(model_.contexts, configuration.position, [&](GuardId guard) {
    return holds_in(model_, model_.contexts.guards[guard], configuration.state.result);
  });
}

void ModelSystem::fill_context(const Offer& offer, std::uint64_t subset, Pool& context) const {
  context = nothing_;
  for (const Amount amount : offer.supplied) context.add(amount);
  for_each_bit(std::span(&subset, 1), [&](std::uint32_t bit) { context.add(Amount{offer.optional[bit]}); });
  withhold(model_, context);
}

void ModelSystem::transitions(engine::PackedState state, const std::function<bool(const Transition&)>& visit) {
  const Configuration from = unpack(state);
  std::vector<Move> moves = moves_from(from);
  Pool context;
  for (std::size_t index = 0; index < moves.size(); ++index) {
    const Offer offer = offer_of(model_.contexts, moves[index]);
    if (offer.optional.size() > subset_bits) {
      throw LimitReached(fmt::format("explicit search cannot try every subset of {} entities; its limit is {}",
                                     offer.optional.size(), subset_bits));
    }
    Configuration to{.position = std::move(moves[index].next)};
    for (std::uint64_t subset = 0; subset >> offer.optional.size() == 0; ++subset) {
      budget_.poll({"steps tried", ++steps_taken_});
      fill_context(offer, subset, context);
      simulator_.reset(from.state);
      simulator_.step(context);
      to.state = simulator_.state();
      if (!visit({index << subset_bits | subset, from.state.result, context, pack(to)})) return;
    }
  }
}

void ModelSystem::successors(engine::PackedState state, const Visit& visit) {
  transitions(state, [&](const Transition& step) { return visit(step.label, step.target); });
}

Pool ModelSystem::context_of(engine::PackedState source, engine::StepLabel label) const {
  Pool context = nothing_;
  if (label == engine::stutter) return context;
  const Offer offer = offer_of(model_.contexts, moves_from(unpack(source))[label >> subset_bits]);
  fill_context(offer, label & ((std::uint64_t{1} << subset_bits) - 1), context);
  return context;
}

Trace ModelSystem::trace_of(const engine::Path& path) const {
  std::vector<Pool> contexts;
  for (std::size_t i = 0; i < path.labels.size() && path.labels[i] != engine::stutter; ++i) {
    contexts.push_back(context_of(path.states[i], path.labels[i]));
  }
  Trace trace = replay(model_, unpack(path.states[0]).state, contexts);
  for (Step step = 0; step <= trace.length(); ++step) {
    ensure(trace.result(step) == unpack(path.states[step]).state.result,
           "a path replays on the textbook semantics");
  }
  return trace;
}

}  // namespace microtome::rs
