#include "support/memory_meter.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace microtome {
namespace {

std::atomic<std::uint64_t> meters_made = 0;
std::atomic<std::uint64_t> meters_alive = 0;

std::uint64_t page_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t page_faults(int whose) {
  rusage usage{};
  getrusage(whose, &usage);
  return static_cast<std::uint64_t>(usage.ru_minflt);
}

/// The faults that the calling thread has taken since it last read the same meter.
std::uint64_t new_faults_of_thread(std::uint64_t meter) {
  thread_local std::uint64_t last_meter = 0;
  thread_local std::uint64_t last_faults = 0;
  const std::uint64_t faults = page_faults(RUSAGE_THREAD);
  const std::uint64_t added = meter == last_meter ? faults - last_faults : 0;
  last_meter = meter;
  last_faults = faults;
  return added;
}

}  // namespace

std::uint64_t resident_bytes(pid_t process) {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream(process == getpid() ? "/proc/self/statm" : fmt::format("/proc/{}/statm", process)) >>
      mapped_pages >> resident_pages;
  return resident_pages * page_bytes();
}

MemoryMeter::MemoryMeter() : number_(++meters_made), started_alone_(++meters_alive == 1) {
  restart();
}

MemoryMeter::~MemoryMeter() {
  --meters_alive;
}

void MemoryMeter::restart() {
  resident_at_start_ = resident_bytes(getpid());
  process_faults_at_start_ = page_faults(RUSAGE_SELF);
  own_faults_ = 0;
}

std::uint64_t MemoryMeter::bytes() const {
  const std::uint64_t own_faults = own_faults_ += new_faults_of_thread(number_);
  const std::uint64_t resident = resident_bytes(getpid());
  const std::uint64_t growth = resident - std::min(resident, resident_at_start_.load());
  if (started_alone_ && meters_made == number_) return growth;

  // Where the kernel hands out huge pages, one fault brings in much more than a page.
  const std::uint64_t process_faults = page_faults(RUSAGE_SELF) - process_faults_at_start_;
  const std::uint64_t bytes_per_fault = std::max(page_bytes(), growth / (process_faults + 1));
  return std::min(growth, own_faults * bytes_per_fault);
}

}  // namespace microtome
