#pragma once

#include <atomic>

#include "output/terminal.hpp"
#include "support/budget.hpp"

namespace microtome::cli {

/// Whether a file descriptor is a terminal whose user has not declined colour.
bool wants_colour(int descriptor);

/// Makes Ctrl-C set interrupt_flag(). A second one, before the flag is cleared, ends the program at once.
void catch_interrupts();
std::atomic<bool>& interrupt_flag();

/// Shows progress on standard error: one line that rewrites itself on a terminal, a line now and then in a log.
void show_progress(const Progress& progress);

/// Throws InputError if anything that was written to standard output did not arrive.
void finish_standard_output();

/// Standard error, with any progress line wiped.
Terminal error_terminal();

}  // namespace microtome::cli
