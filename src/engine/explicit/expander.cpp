#include "engine/explicit/expander.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace microtome::engine {
namespace {

/// Threads expand a batch each, and the results are stored in order, so the numbering of states does not depend
/// on the threads. A batch must be long enough to pay for its task.
constexpr StateId states_per_batch = 512;
/// One state can have astronomically many successors, of which the search may need only the first few.
constexpr std::size_t most_words_per_batch = 1 << 20;
/// A lookup in a large table of states waits for memory, so the slot of a later state is fetched meanwhile.
constexpr std::size_t prefetch_distance = 12;

}  // namespace

Expander::Expander(TransitionSystem& system, StateStore& store, const Budget& budget)
    : system_(system), store_(store), budget_(budget) {}

PackedState Expander::Batch::state(std::size_t index) const {
  return {words.data() + (index == 0 ? 0 : steps[index - 1].words_end), words.data() + steps[index].words_end};
}

bool Expander::has_clones() {
  if (!std::exchange(asked_for_clones_, true)) {
    const std::size_t threads = tbb::this_task_arena::max_concurrency();
    while (batches_.size() < (threads == 1 ? 1 : 4 * threads)) {
      auto clone = system_.clone();
      if (!clone) break;
      batches_.push_back({.clone = std::move(clone)});
    }
  }
  return !batches_.empty();
}

bool Expander::expand(StateId first, StateId last, const OnStep& on_step) {
  while (last - first >= states_per_batch && has_clones()) {
    const std::size_t count = std::min<std::size_t>(batches_.size(), (last - first) / states_per_batch);
    const auto start = [&](std::size_t batch) { return static_cast<StateId>(first + batch * states_per_batch); };
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) { fill(batches_[i], start(i), start(i + 1)); });
    budget_.check({"states searched", store_.size()});
    for (std::size_t i = 0; i < count; ++i) {
      if (!merge(batches_[i], on_step) || !expand_directly(batches_[i].done, start(i + 1), on_step)) return false;
    }
    first = start(count);
  }
  return expand_directly(first, last, on_step);
}

bool Expander::expand_directly(StateId first, StateId last, const OnStep& on_step) {
  bool going = true;
  StateId source = first;
  const TransitionSystem::Visit visit = [&](StepLabel label, PackedState state) {
    if (++work_ % 256 == 0) budget_.check({"states searched", store_.size()});
    const auto [target, is_new] = store_.insert(state);
    return going = on_step({source, label, target, is_new});
  };
  for (; going && source < last; ++source) {
    if (++work_ % 256 == 0) budget_.check({"states searched", store_.size()});
    current_.assign(store_[source].begin(), store_[source].end());
    system_.successors(current_, visit);
  }
  return going;
}

void Expander::fill(Batch& batch, StateId first, StateId last) const {
  batch.steps.clear();
  batch.words.clear();
  bool full = false;
  const TransitionSystem::Visit visit = [&](StepLabel label, PackedState state) {
    batch.words.insert(batch.words.end(), state.begin(), state.end());
    batch.steps.push_back(
        {label, batch.done, StateStore::hash_of(state), static_cast<std::uint32_t>(batch.words.size())});
    full = batch.words.size() + batch.steps.size() > most_words_per_batch;
    return !full;
  };
  try {
    for (batch.done = first; batch.done < last; ++batch.done) {
      batch.clone->successors(store_[batch.done], visit);
      if (full) break;
    }
  } catch (const std::exception&) {
    // The original meets the same fault at its place in the order, or gets past it.
    full = true;
  }
  while (full && !batch.steps.empty() && batch.steps.back().source == batch.done) batch.steps.pop_back();

  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    if (i + prefetch_distance < batch.steps.size()) store_.prefetch(batch.steps[i + prefetch_distance].hash);
    batch.steps[i].target = store_.find(batch.state(i), batch.steps[i].hash);
  }
}

bool Expander::merge(const Batch& batch, const OnStep& on_step) {
  for (std::size_t i = 0; i < batch.steps.size(); ++i) {
    if (const std::size_t ahead = i + prefetch_distance;
        ahead < batch.steps.size() && !batch.steps[ahead].target) {
      store_.prefetch(batch.steps[ahead].hash);
    }
    const Batch::Found& found = batch.steps[i];
    const auto [target, is_new] =
        found.target ? std::pair(*found.target, false) : store_.insert(batch.state(i), found.hash);
    if (!on_step({found.source, found.label, target, is_new})) return false;
  }
  return true;
}

}  // namespace microtome::engine
