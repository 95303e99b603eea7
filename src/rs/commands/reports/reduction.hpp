#pragma once

#include "output/report.hpp"
#include "rs/check/reduction.hpp"

namespace microtome::rs {

/// `written` is the file that the reduced model went to, if any.
Report reduction_report(const Model& model, const Reduction& reduction, const std::optional<std::string>& written);

}  // namespace microtome::rs
