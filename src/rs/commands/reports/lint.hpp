#pragma once

#include "output/report.hpp"
#include "rs/check/lint.hpp"

namespace microtome::rs {

/// Unless `lists_all`, the text sums up a rule with many findings. The arguments must outlive the report.
Report lint_report(const Model& model, const std::vector<Finding>& findings, bool lists_all);

}  // namespace microtome::rs
