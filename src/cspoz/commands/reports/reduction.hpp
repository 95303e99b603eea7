#pragma once

#include "output/report.hpp"
#include "cspoz/slice/class_slicer.hpp"

namespace microtome::report {

enum class ClassGraphKind { Dependence, Flow };

/// What went and why. Without a `path` that the slice was written to, the text shows it.
Report class_reduction_report(const slice::ClassSlicer& slicer, const slice::ClassSlice& slice,
                              const std::optional<std::string>& path, ClassGraphKind drawn);

}  // namespace microtome::report
