#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace microtome::boolean {

/// Lends each task a tool of its own, and makes one when none is free. A tool for each thread would not do, since
/// a thread that waits inside one task may take up another.
template <class Tool>
class Pool {
 public:
  explicit Pool(std::function<std::unique_ptr<Tool>()> make) : make_(std::move(make)) {}

  template <class Task>
  auto use(Task&& task) {
    std::unique_lock lock(mutex_);
    if (free_.empty()) free_.push_back(make_());
    std::unique_ptr<Tool> tool = std::move(free_.back());
    free_.pop_back();
    lock.unlock();
    auto result = task(*tool);
    lock.lock();
    free_.push_back(std::move(tool));
    return result;
  }

 private:
  std::function<std::unique_ptr<Tool>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Tool>> free_;
};

}  // namespace microtome::boolean
