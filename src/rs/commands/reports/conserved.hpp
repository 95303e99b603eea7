#pragma once

#include "rs/long_run/conserved.hpp"
#include "output/report.hpp"

namespace microtome::report {

enum class ConservationPart : std::uint8_t { Sets, DependencyGraph, BehaviourGraph };

/// The text is in brsim's form. The arguments must outlive the report.
Report conservation_report(const rs::Model& model, const analysis::Conservation& found, ConservationPart part,
                           const Budget& budget);

}  // namespace microtome::report
