#pragma once

#include "output/terminal.hpp"
#include "support/text.hpp"

namespace microtome {

/// Writes a table, or unless it is short or `unabridged` only its two ends. `noun` is the plural for its rows.
inline void write_abridged(Terminal& out, std::vector<std::vector<std::string>> rows, bool unabridged,
                           std::string_view noun) {
  constexpr std::ptrdiff_t kept = 10;
  if (!unabridged && rows.size() > 3 * kept) {
    const std::size_t left_out = rows.size() - 2 * kept;
    rows.erase(rows.begin() + kept + 1, rows.end() - kept);
    rows[kept] = {out.paint(
        Tone::Faint, fmt::format("... {} more {}; " OPTION("full") " shows them", grouped(left_out), noun))};
  }
  out.table(rows, "    ");
}

}  // namespace microtome
