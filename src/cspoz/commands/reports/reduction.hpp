#pragma once

#include "cspoz/slice/class_slicer.hpp"
#include "output/report.hpp"

namespace microtome::cspoz {

enum class ClassGraphKind { Dependence, Flow };

/// What went and why. Without a `path` that the slice was written to, the text shows it.
Report class_reduction_report(const ClassSlicer& slicer, const ClassSlice& slice,
                              const std::optional<std::string>& path, ClassGraphKind drawn);

}  // namespace microtome::cspoz
