#include "rs/sim/run.hpp"

#include "rs/model/step_view.hpp"

namespace microtome::rs {
namespace {

/// Brent's cycle detection: compares each configuration with one saved at the latest power of two.
class RepetitionWatch {
 public:
  bool repeats(Step step, const Simulator& simulator, const ContextStream& stream,
               std::vector<std::uint32_t> memory) {
    if (step > 0 && state_.result == simulator.result() && choices_ == stream.choices() &&
        position_ == stream.position() && memory_ == memory && state_ == simulator.state()) {
      return true;
    }
    if (step == 0 || std::has_single_bit(step)) {
      state_ = simulator.state();
      position_ = stream.position();
      choices_ = stream.choices();
      memory_ = std::move(memory);
    }
    return false;
  }

 private:
  State state_;
  ProcessState position_;
  std::uint64_t choices_ = 0;
  std::vector<std::uint32_t> memory_;
};

}  // namespace

ContextStream::ContextStream(const Model& model, Random random)
    : model_(&model), random_(random), position_(start_of(model.contexts, model.contexts.environment)) {}

bool ContextStream::next(const Pool& result, Pool& context) {
  const Contexts& contexts = model_->contexts;
  const auto give = [&](OfferId id) {
    const Offer& offer = contexts.offer(id);
    for (const Amount amount : offer.supplied) context.add(amount);
    for (std::size_t first = 0; first < offer.optional.size(); first += word_bits) {
      ++choices_;
      const std::size_t count = std::min(word_bits, offer.optional.size() - first);
      for (Word coins = random_.bits() >> (word_bits - count); coins != 0; coins &= coins - 1) {
        context.add(Amount{offer.optional[first + std::countr_zero(coins)]});
      }
    }
  };

  const Process& process = contexts[position_.id];
  if (process.kind == Process::Kind::Prefix) {
    // The commonest case needs no list of moves.
    context.clear();
    give(process.index);
    if (++position_.done >= process.count) position_ = start_of(contexts, process.next);
  } else {
    auto move = pick_move(
        contexts, position_, [&](GuardId guard) { return holds_in(*model_, contexts.guards[guard], result); },
        [&](std::size_t count) {
          ++choices_;
          return random_.below(count);
        });
    if (!move) return false;
    context.clear();
    for (const OfferId offer : move->offers) give(offer);
    position_ = std::move(move->next);
  }
  withhold(*model_, context);
  return true;
}

Run run(const Model& model, const RunOptions& options, const Budget& budget) {
  return run(Simulator(model), options, budget);
}

Run run(Simulator simulator, const RunOptions& options, const Budget& budget) {
  ContextStream stream(simulator.model(), Random(options.seed));
  RepetitionWatch watch;
  Run outcome{Trace(simulator.result())};
  Pool context = simulator.result();
  for (Step& step = outcome.steps;; ++step) {
    try {
      budget.poll({"steps simulated", step, options.steps == UINT64_MAX ? 0 : options.steps});
    } catch (const LimitReached& limit) {
      if (!options.ends_at_limit) throw;
      outcome.ending = Ending::CutShort;
      outcome.limit = limit.what();
      break;
    }
    if (outcome.ending == Ending::Found) break;
    if (options.stops_at_state && options.stops_at_state(step, simulator.result())) {
      outcome.ending = Ending::Found;
      break;
    }
    if (options.memory_of_tests && watch.repeats(step, simulator, stream, options.memory_of_tests())) {
      outcome.ending = Ending::Repeats;
      break;
    }
    outcome.made_choices = stream.choices() > 0;
    if (!stream.next(simulator.result(), context)) break;
    if (step == options.steps) {
      outcome.ending = Ending::Bound;
      break;
    }
    outcome.made_choices = stream.choices() > 0;
    if (options.stops_after_step && options.stops_after_step(step, simulator.result(), context)) {
      outcome.ending = Ending::Found;
    }
    simulator.step(context);
    if (options.keeps_history) outcome.trace.append(context, simulator.result());
  }
  outcome.last = simulator.state();
  return outcome;
}

}  // namespace microtome::rs
