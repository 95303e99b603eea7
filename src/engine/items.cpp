#include "engine/items.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "support/deep_stack.hpp"
#include "support/error.hpp"

namespace microtome::engine {

std::size_t Completion::leading() const {
  return std::ranges::find(is_finished, 0) - is_finished.begin();
}

Completion work_through(std::size_t count, const std::function<void(std::size_t item)>& work) {
  Completion completion{std::vector<char>(count)};
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_ended = false;
  // A task ignores its own number, since oneTBB hands those out from both halves of the range.
  const auto take_next_item = [&](std::size_t /*task*/) {
    if (has_ended) return;
    const std::size_t item = next++;
    try {
      work(item);
      completion.is_finished[item] = 1;
    } catch (const LimitReached& limit) {
      if (!has_ended.exchange(true)) completion.limit = limit.what();
    }
  };
  if (count == 1) {
    take_next_item(0);
  } else {
    tbb::parallel_for(std::size_t{0}, count, take_next_item, tbb::simple_partitioner());
  }
  return completion;
}

std::size_t threads_at_hand() {
  return tbb::this_task_arena::max_concurrency();
}

void on_deep_stack(const std::function<void()>& work) {
  const int threads = tbb::this_task_arena::max_concurrency();
  with_deep_stack([&] { tbb::task_arena(threads).execute(work); });
}

}  // namespace microtome::engine
