#pragma once

#include "cspoz/formats/term_reader.hpp"

namespace microtome::cspoz {

/// Reads the process equations at `parts` of the source as CSPM, in which each channel of `spec` is a plain event.
/// Fills the class's nodes, equations and control.
void read_control(Class& spec, const Source& source, std::span<const Span> parts, const ClassConstants& constants,
                  std::size_t most_points, const Budget& budget);

}  // namespace microtome::cspoz
