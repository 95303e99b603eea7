#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "support/budget.hpp"

namespace microtome {

/// A second process that answers requests, for a library that cannot be interrupted safely. It is stopped by being
/// killed, and its crash is not ours. Use it from the thread that made it.
///
/// The child is this same executable, started afresh under the name of its role: a fork would inherit the locks of
/// other threads, and a separate executable would have to be found by every program that links the library.
class ChildProcess {
 public:
  /// Each child that is started gets `briefing` before its first request.
  ChildProcess(std::string role, std::string briefing, const Budget& budget)
      : role_(std::move(role)), briefing_(std::move(briefing)), budget_(budget) {}
  ~ChildProcess() { stop(); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// Nothing if the child took over `seconds`, threw or died; the next request then gets a fresh one.
  /// The child's time and memory count against the budget.
  std::optional<std::string> ask(const std::string& request, double seconds);

  using Server = std::function<std::string(const std::string& request)>;
  /// Returns at once unless `program_name` is `role`. Otherwise serves the parent and never returns. Call it from
  /// a function marked [[gnu::constructor(101)]], which runs before `main` and before any global object is made.
  static void serve_if_child(const char* program_name, const char* role,
                             Server (*make_server)(const std::string& briefing));

 private:
  void start();
  void stop();
  bool await_reply(double seconds) const;

  std::string role_;
  std::string briefing_;
  const Budget& budget_;
  pid_t child_ = 0;
  int socket_ = -1;
  /// What the child needed to start, which is mostly the code of libraries that it shares with this process.
  std::uint64_t bytes_at_start_ = 0;
};

}  // namespace microtome
