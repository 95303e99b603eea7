#include "microtome/console.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "support/text.hpp"

namespace microtome::cli {
namespace {

std::atomic<bool> interrupt_requested = false;
std::atomic<bool> progress_shown = false;

void on_interrupt(int signal_number) {
  if (interrupt_requested.exchange(true)) _exit(128 + signal_number);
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

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_interrupt;
  sigaction(SIGINT, &action, nullptr);
  // A file that passes the size limit is then an ordinary write error, and its draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
}

std::atomic<bool>& interrupt_flag() {
  return interrupt_requested;
}

void show_progress(const Progress& progress) {
  constexpr int reports_per_log_line = 40;
  static std::atomic<int> reports = 0;
  const std::string text = fmt::format("{}{} {}", grouped(progress.done),
                                       progress.total != 0 ? " of " + grouped(progress.total) : "", progress.unit);
  if (is_capable_terminal(STDERR_FILENO)) {
    std::cerr << "\r\x1b[K" + text << std::flush;
    progress_shown = true;
  } else if (reports++ % reports_per_log_line == 0) {
    std::cerr << "microtome: " + text + "\n";
  }
}

void finish_standard_output() {
  if (!std::cout.flush()) throw InputError("cannot write to standard output");
}

Terminal error_terminal() {
  if (progress_shown.exchange(false)) std::cerr << "\r\x1b[K";
  return Terminal(std::cerr, wants_colour(STDERR_FILENO));
}

}  // namespace microtome::cli
