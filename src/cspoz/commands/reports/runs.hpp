#pragma once

#include "cspoz/check/class_check.hpp"
#include "cspoz/model/run.hpp"
#include "output/report.hpp"

namespace microtome::cspoz {

// Reports refer to their arguments, which must outlive them. Internal steps are left out of every run.

/// `first_step` numbers the run's first state.
Report class_run_report(const Class& spec, const Run& run, std::optional<std::uint64_t> first_step = 0);
/// One verdict for each of the class's properties.
Report class_check_report(const Class& spec, const std::vector<ClassVerdict>& verdicts);

std::vector<std::string> events_of(const Class& spec, const Run& run);
/// Writes the members "trace", "steps", "stops", "loop_start" and "drifting".
void write_class_run(JsonWriter& json, const Class& spec, const Run& run,
                     std::optional<std::uint64_t> first_step = 0);

}  // namespace microtome::cspoz
