#include "api/backstop.hpp"

#include <unistd.h>

#include <cstdio>
#include <sstream>

#include "command/command.hpp"
#include "microtome/console.hpp"

namespace microtome::api {
namespace {

constexpr auto backstop_interval = std::chrono::milliseconds(10);
constexpr int intervals_to_heed_interrupt = 100;

std::atomic<bool> has_stood_down = false;

/// The other threads are still running, so this touches no stream of theirs and runs no destructor.
[[noreturn]] void end_program(command::Exit exit, std::string_view severity, const char* message) {
  std::ostringstream text;
  if (isatty(STDERR_FILENO) != 0) text << '\n';
  Terminal(text, wants_colour(STDERR_FILENO)).diagnostic(severity, {.message = message});
  std::fputs(text.str().c_str(), stderr);
  _exit(static_cast<int>(exit));
}

}  // namespace

Backstop::Backstop(const Budget& budget) : thread_([this, &budget] { watch(budget); }) {}

Backstop::~Backstop() {
  {
    const std::lock_guard lock(mutex_);
    is_done_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Backstop::stand_down() {
  has_stood_down = true;
}

void Backstop::watch(const Budget& budget) {
  std::unique_lock lock(mutex_);
  int unheeded = 0;
  while (!wake_.wait_for(lock, backstop_interval, [&] { return is_done_; }) && !has_stood_down) {
    if (interrupt_flag() && ++unheeded > intervals_to_heed_interrupt)
      end_program(command::Exit::Interrupted, "stopped", "interrupted");
    try {
      budget.check_overrun();
    } catch (const LimitReached& limit) {
      end_program(command::Exit::Undecided, "undecided", limit.what());
    }
  }
}

}  // namespace microtome::api
