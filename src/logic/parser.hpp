#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "logic/formula.hpp"
#include "support/scanner.hpp"

namespace microtome::logic {

/// What a kind of model adds to the shared formula language.
struct Vocabulary {
  /// Reads one atom, or returns nothing and leaves the scanner where it was. It is asked before a bracket
  /// is taken as the formula's own, so an atom may start with one.
  std::function<std::optional<AtomId>(Scanner&)> read_atom;
  /// Characters that may join the parts of a name, so that "F-actin" is no operator.
  std::string_view name_joiners;
  /// Whether a window, as in F[0,10], is one of continuous time. Otherwise it counts steps, and needs CTL.
  bool timed = false;
  /// Whether ProB's spellings are read too: not, and, or, <=> or <->, and W.
  bool in_words = false;
  /// As read_atom, for something that is short for a whole formula. It is asked first, if there is one.
  std::function<std::optional<Formula>(Scanner&)> read_shorthand;
  /// Reads one end of a discrete window, if that is more than a number of steps.
  std::function<double(Scanner&)> read_time;
};

// Each parser stops before the first token that cannot continue the formula.

/// Atoms under true, false, !, &, | and ->, which may be written =>.
Formula parse_assertion(Scanner& scanner, const Vocabulary& vocabulary);
/// An assertion, LTL or CTL. An operator's letter is read as a name when no operand follows it.
Formula parse_temporal(Scanner& scanner, const Vocabulary& vocabulary);
/// As parse_temporal, but "never p" is G !p and "always p" is G p, unless `is_name` claims the word.
Formula parse_ltl(Scanner& scanner, const Vocabulary& vocabulary,
                  const std::function<bool(std::string_view)>& is_name);
/// sHML, closed and with each variable under a box.
Formula parse_shml(Scanner& scanner, const Vocabulary& vocabulary);
/// sHML if the text starts as only sHML does, and otherwise as parse_temporal.
Formula parse_property(Scanner& scanner, const Vocabulary& vocabulary);

/// Whether a name has to be quoted so that it is never read as an operator.
bool is_keyword(std::string_view name);

}  // namespace microtome::logic
