#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "support/budget.hpp"

namespace microtome {

/// A forked copy of this process that answers requests, for a library that cannot be interrupted safely. It is
/// stopped by being killed, and its crash is not ours. Use it from the thread that made it.
class Worker {
 public:
  using Server = std::function<std::string(const std::string& request)>;

  /// `serve` runs in the copy, where it sees this process's memory as it is now, and must use no other thread.
  Worker(Server serve, const Budget& budget) : serve_(std::move(serve)), budget_(budget) {}
  ~Worker() { stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Nothing if the copy took over `seconds`, threw or died; the next request then gets a fresh one.
  /// The copy's time and memory count against the budget.
  std::optional<std::string> ask(const std::string& request, double seconds);

 private:
  void start();
  void stop();
  bool await_reply(double seconds) const;

  Server serve_;
  const Budget& budget_;
  pid_t child_ = 0;
  int socket_ = -1;
  /// What the copy shares with this process at its start.
  std::uint64_t inherited_bytes_ = 0;
};

}  // namespace microtome
