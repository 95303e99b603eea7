// The results of `check` on a reaction system. A report refers to its arguments, which must outlive it.
#pragma once

#include <span>

#include "rs/check/check.hpp"
#include "output/report.hpp"

namespace microtome::report {

struct CheckStyle {
  /// "microtome run FILE" and the options that make the same model.
  std::string run_command;
  /// How many steps of each explanation to show.
  rs::Step depth = UINT64_MAX;
  /// Whether to leave out witnesses and explanations.
  bool brief = false;
};

Report check_report(const rs::Model& model, std::span<const analysis::CheckResult> results,
                    const CheckStyle& style, const Budget& budget);

/// Why a property that holds may not mean what was intended.
Diagnostic caveat_warning(const rs::Model& model, const rs::Property& property, const analysis::Caveat& caveat);

}  // namespace microtome::report
