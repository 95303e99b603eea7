#pragma once

#include "engine/async/check.hpp"
#include "output/report.hpp"

namespace microtome::report {

// The model must outlive the report.

/// Without `unabridged`, the text leaves out the middle of a long run.
Report async_verdicts_report(const analysis::AsyncModel& model, std::vector<analysis::AsyncVerdict> verdicts,
                             bool unabridged);
Report async_attractors_report(const analysis::AsyncModel& model, analysis::AsyncAttractors found,
                               bool from_anywhere);

}  // namespace microtome::report
