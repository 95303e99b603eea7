#include "support/budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "support/error.hpp"

namespace microtome {
namespace {

constexpr double memory_check_interval = 0.01;
constexpr double report_interval = 0.25;

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

void Budget::check(const Progress& progress) const {
  if (limits_.interrupt != nullptr && limits_.interrupt->load()) throw Interrupted();
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  if (limits_.seconds && elapsed > *limits_.seconds) {
    throw LimitReached(fmt::format("the time limit of {} s was reached", *limits_.seconds));
  }
  if (elapsed >= next_memory_check_) {
    reserve(0);
    next_memory_check_ = elapsed + memory_check_interval;
  }
  double due = next_report_;
  if (limits_.on_progress && !progress.unit.empty() && elapsed >= due &&
      next_report_.compare_exchange_strong(due, elapsed + report_interval)) {
    limits_.on_progress(progress);
  }
}

bool Budget::exhausted() const noexcept {
  try {
    check();
    return false;
  } catch (const std::exception&) {
    return true;
  }
}

void Budget::reserve(std::uint64_t bytes) const {
  if (limits_.bytes && (bytes > *limits_.bytes || resident_bytes() + bytes > *limits_.bytes)) {
    throw LimitReached(fmt::format("the memory limit of {} MiB was reached", *limits_.bytes >> 20));
  }
}

void Budget::restart() {
  start_ = Clock::now();
  next_memory_check_ = 0;
  next_report_ = 1;
}

}  // namespace microtome
