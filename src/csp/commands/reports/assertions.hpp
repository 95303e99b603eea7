#pragma once

#include "csp/check/checker.hpp"
#include "output/report.hpp"

namespace microtome::csp {

/// How much of a witness the text shows. JSON and the page always have all of it.
struct WitnessDetail {
  bool hidden_steps = false;
  bool only_slice = false;
  bool unabridged = false;
};

/// `preface` and `conclusion` are sentences to go around the results. Without a conclusion the verdicts are
/// counted.
Report assertions_report(std::vector<Result> results, WitnessDetail detail, std::string preface = {},
                         std::string conclusion = {});

/// The traces that meet a test purpose. There are no others if they are fewer than `wanted`.
Report scenarios_report(std::vector<std::vector<std::string>> traces, std::size_t wanted);

}  // namespace microtome::csp
