#include "console.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

namespace microtome::cli {
namespace {

constexpr const char* wipe_line = "\r\x1b[K";

std::atomic<bool> interrupt_requested = false;
std::atomic<bool> ends_at_second_interrupt = false;
std::atomic<bool> progress_shown = false;

void on_interrupt(int signal_number) {
  if (interrupt_requested.exchange(true) && ends_at_second_interrupt) _exit(128 + signal_number);
}

bool is_capable_terminal(int descriptor) {
  const char* const type = std::getenv("TERM");
  return isatty(descriptor) != 0 && (type == nullptr || std::string_view(type) != "dumb");
}

}  // namespace

bool wants_colour(int descriptor) {
  const char* const declined = std::getenv("NO_COLOR");
  return is_capable_terminal(descriptor) && (declined == nullptr || *declined == '\0');
}

void catch_interrupts(bool second_ends_program) {
  ends_at_second_interrupt = second_ends_program;
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  // A worker goes on reading its input after Ctrl-C. For a person, Ctrl-C breaks off the reading of a line.
  action.sa_flags = second_ends_program ? 0 : SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  // A file that passes the size limit is then an ordinary write error, and its draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
}

void exit_when_output_is_abandoned() {
  std::thread([] {
    // Without events to wait for, poll returns only when the other end is closed.
    pollfd output{.fd = STDOUT_FILENO};
    while (poll(&output, 1, -1) < 0) continue;
    _exit(128 + SIGPIPE);
  }).detach();
}

std::atomic<bool>& interrupt_flag() {
  return interrupt_requested;
}

void show_progress(std::string_view unit, std::uint64_t done, std::uint64_t total) {
  constexpr int reports_per_log_line = 40;
  static std::atomic<int> reports = 0;
  const std::string text = fmt::format("{}{} {}", fmt::group_digits(done),
                                       total != 0 ? fmt::format(" of {}", fmt::group_digits(total)) : "", unit);
  if (is_capable_terminal(STDERR_FILENO)) {
    std::fputs((wipe_line + text).c_str(), stderr);
    progress_shown = true;
  } else if (reports++ % reports_per_log_line == 0) {
    std::fputs(("microtome: " + text + "\n").c_str(), stderr);
  }
}

void show_message(std::string_view text) {
  if (progress_shown.exchange(false)) std::fputs(wipe_line, stderr);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace microtome::cli
