#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "support/budget.hpp"

namespace microtome::api {

/// Some work polls no budget: one operation on BDDs, say, or libSBML reading a file. While a backstop stands, its
/// thread ends the program if a limit has been overrun or Ctrl-C has gone unheeded.
class Backstop {
 public:
  /// The budget must outlive it.
  explicit Backstop(const Budget& budget);
  ~Backstop();
  Backstop(const Backstop&) = delete;
  Backstop& operator=(const Backstop&) = delete;

  /// For when the program begins to wait on its user or on the reader of its results, which is no work.
  static void stand_down();

 private:
  void watch(const Budget& budget);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool is_done_ = false;
  std::thread thread_;
};

}  // namespace microtome::api
