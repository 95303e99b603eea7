#pragma once

#include "cspoz/model/run.hpp"
#include "output/report.hpp"
#include "cspoz/check/class_check.hpp"

namespace microtome::report {

// Reports refer to their arguments, which must outlive them. Internal steps are left out of every run.

/// `first_step` numbers the run's first state.
Report class_run_report(const csp::oz::Class& spec, const csp::oz::Run& run,
                        std::optional<std::uint64_t> first_step = 0);
/// One verdict for each of the class's properties.
Report class_check_report(const csp::oz::Class& spec, const std::vector<slice::ClassVerdict>& verdicts);

std::vector<std::string> events_of(const csp::oz::Class& spec, const csp::oz::Run& run);
/// Writes the members "trace", "steps", "stops", "loop_start" and "drifting".
void write_class_run(JsonWriter& json, const csp::oz::Class& spec, const csp::oz::Run& run,
                     std::optional<std::uint64_t> first_step = 0);

}  // namespace microtome::report
