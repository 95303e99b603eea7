// The results of `check` on a reaction system. A report refers to its arguments, which must outlive it.
#pragma once

#include <span>

#include "output/report.hpp"
#include "rs/check/check.hpp"

namespace microtome::rs {

struct CheckStyle {
  /// "microtome run FILE" and the options that make the same model.
  std::string run_command;
  /// How many steps of each explanation to show.
  Step depth = UINT64_MAX;
  /// Whether to leave out witnesses and explanations.
  bool brief = false;
};

Report check_report(const Model& model, std::span<const CheckResult> results, const CheckStyle& style,
                    const Budget& budget);

/// Why a property that holds may not mean what was intended.
Diagnostic caveat_warning(const Model& model, const Property& property, const Caveat& caveat);

}  // namespace microtome::rs
