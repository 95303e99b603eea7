#pragma once

#include "output/report.hpp"
#include "rs/check/reduction.hpp"

namespace microtome::report {

/// `written` is the file that the reduced model went to, if any.
Report reduction_report(const rs::Model& model, const slice::Reduction& reduction,
                        const std::optional<std::string>& written);

}  // namespace microtome::report
