#pragma once

#include "engine/async/check.hpp"
#include "output/report.hpp"

namespace microtome {

// The model must outlive the report.

/// Without `unabridged`, the text leaves out the middle of a long run.
Report async_verdicts_report(const engine::AsyncModel& model, std::vector<engine::AsyncVerdict> verdicts,
                             bool unabridged);
Report async_attractors_report(const engine::AsyncModel& model, engine::AsyncAttractors found, bool from_anywhere);

}  // namespace microtome
