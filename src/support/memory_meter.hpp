#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>

namespace microtome {

/// 0 for a process that has ended.
std::uint64_t resident_bytes(pid_t process);

/// The resident memory that one piece of work has added to the process.
///
/// The kernel counts resident memory only for a whole process. While a meter is the only one, all growth is its
/// own. Beside others it gets an estimate from the page faults of the threads that read it, since a thread takes a
/// fault for each page that it is the first to touch.
class MemoryMeter {
 public:
  MemoryMeter();
  ~MemoryMeter();
  MemoryMeter(const MemoryMeter&) = delete;
  MemoryMeter& operator=(const MemoryMeter&) = delete;

  std::uint64_t bytes() const;
  /// Counts from the present use on.
  void restart();

 private:
  /// Meters are numbered as they are made.
  std::uint64_t number_;
  bool started_alone_;
  std::atomic<std::uint64_t> resident_at_start_ = 0;
  std::atomic<std::uint64_t> process_faults_at_start_ = 0;
  mutable std::atomic<std::uint64_t> own_faults_ = 0;
};

}  // namespace microtome
