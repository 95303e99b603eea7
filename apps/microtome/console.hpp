#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace microtome::cli {

/// Whether a file descriptor is a terminal whose user has not declined colour.
bool wants_colour(int descriptor);

/// Makes Ctrl-C set interrupt_flag(). If `second_ends_program`, another before the flag is cleared does so at
/// once.
void catch_interrupts(bool second_ends_program);
std::atomic<bool>& interrupt_flag();
/// Ends the program once nobody can read its standard output, so that a worker does not outlive its client.
void exit_when_output_is_abandoned();

/// Shows progress on standard error: one line that rewrites itself on a terminal, a line now and then in a log.
void show_progress(std::string_view unit, std::uint64_t done, std::uint64_t total);
/// Writes to standard error, with any progress line wiped. It uses no stream, so any thread may call it at any
/// time.
void show_message(std::string_view text);

}  // namespace microtome::cli
