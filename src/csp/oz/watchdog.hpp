#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/budget.hpp"

namespace microtome::csp::oz {

/// For work that polls no budget. While it lives, it calls `interrupt` again and again from a thread of its own
/// once `seconds` have passed or the budget has run out.
class Watchdog {
 public:
  Watchdog(const Budget& budget, double seconds, std::function<void()> interrupt)
      : thread_([this, &budget, seconds, interrupt = std::move(interrupt)] {
          const auto start = std::chrono::steady_clock::now();
          std::unique_lock lock(mutex_);
          while (!wake_.wait_for(lock, std::chrono::milliseconds(10), [&] { return done_; })) {
            const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
            if (spent.count() >= seconds || budget.exhausted()) interrupt();
          }
        }) {}
  ~Watchdog() {
    {
      const std::lock_guard lock(mutex_);
      done_ = true;
    }
    wake_.notify_one();
    thread_.join();
  }
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  bool done_ = false;
  std::thread thread_;
};

}  // namespace microtome::csp::oz
