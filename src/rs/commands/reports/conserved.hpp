#pragma once

#include "output/report.hpp"
#include "rs/long_run/conserved.hpp"

namespace microtome::rs {

enum class ConservationPart : std::uint8_t { Sets, DependencyGraph, BehaviourGraph };

/// The text is in brsim's form. The arguments must outlive the report.
Report conservation_report(const Model& model, const Conservation& found, ConservationPart part,
                           const Budget& budget);

}  // namespace microtome::rs
