#include "support/budget.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "support/error.hpp"

namespace microtome {
namespace {

constexpr double memory_check_interval = 0.01;
constexpr double report_interval = 0.25;

// An overrun is an eighth of the limit and this much more, which leaves room to unwind and report what was found.
constexpr double spare_seconds = 1;
constexpr std::uint64_t spare_bytes = std::uint64_t{32} << 20;

}  // namespace

std::uint64_t resident_bytes(pid_t process) {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream(process == getpid() ? "/proc/self/statm" : fmt::format("/proc/{}/statm", process)) >>
      mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

double Budget::elapsed() const {
  return std::chrono::duration<double>(Clock::now() - start_.load()).count();
}

void Budget::fail_for_time() const {
  throw LimitReached(fmt::format("the time limit of {} s was reached", limits_.seconds.value_or(0)));
}

void Budget::fail_for_memory() const {
  throw LimitReached(fmt::format("the memory limit of {} MiB was reached", limits_.bytes.value_or(0) >> 20));
}

void Budget::check(const Progress& progress) const {
  if (limits_.interrupt != nullptr && limits_.interrupt->load()) throw Interrupted();
  const double now = elapsed();
  if (limits_.seconds && now > *limits_.seconds) fail_for_time();
  if (now >= next_memory_check_) {
    reserve(0);
    next_memory_check_ = now + memory_check_interval;
  }
  double due = next_report_;
  if (limits_.on_progress && !progress.unit.empty() && now >= due &&
      next_report_.compare_exchange_strong(due, now + report_interval)) {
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
  if (limits_.bytes && (bytes > *limits_.bytes || resident_bytes(getpid()) + bytes > *limits_.bytes))
    fail_for_memory();
}

void Budget::check_overrun() const {
  if (limits_.seconds && elapsed() > *limits_.seconds * 9 / 8 + spare_seconds) fail_for_time();
  const std::uint64_t resident = resident_bytes(getpid());
  if (limits_.bytes && resident > *limits_.bytes && resident - *limits_.bytes > *limits_.bytes / 8 + spare_bytes)
    fail_for_memory();
}

void Budget::restart() {
  start_ = Clock::now();
  next_memory_check_ = 0;
  next_report_ = 1;
}

}  // namespace microtome
