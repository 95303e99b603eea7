// Work that falls into independent items, and that is worth having even if a limit leaves some of them undone.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace microtome::engine {

/// The result of one item as plain numbers, which can be stored in a shard. Its meaning belongs to the command.
using Record = std::vector<std::uint64_t>;

/// Which items were finished when the work ended.
struct Completion {
  /// By item. These are bytes and not bits, since threads set them side by side.
  std::vector<char> is_finished;
  /// The limit that ended the work early, if one did.
  std::string limit;

  /// How many items were finished before the first that was not.
  std::size_t leading() const;
};

struct Records : Completion {
  /// By item.
  std::vector<Record> records;
};

/// Calls `work` for each item below `count`, on all of the request's threads. The items are begun in order, so
/// those that are finished when a limit is reached are the first ones, or nearly.
Completion work_through(std::size_t count, const std::function<void(std::size_t item)>& work);

/// How many threads the request may use.
std::size_t threads_at_hand();
/// Runs `work` on a deep stack, which the thread of an item lacks, and keeps it to the request's number of
/// threads.
void on_deep_stack(const std::function<void()>& work);

}  // namespace microtome::engine
