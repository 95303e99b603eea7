#pragma once

#include "rs/check/lint.hpp"
#include "output/report.hpp"

namespace microtome::report {

/// Unless `lists_all`, the text sums up a rule with many findings. The arguments must outlive the report.
Report lint_report(const rs::Model& model, const std::vector<analysis::Finding>& findings, bool lists_all);

}  // namespace microtome::report
