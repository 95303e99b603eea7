#pragma once

// What the reports of `test` and `mutate` share.

#include "crn/suite/study.hpp"
#include "crn/suite/verdict.hpp"
#include "output/report.hpp"

namespace microtome::crn {

Tone tone_of(TestVerdict verdict);

/// "34-53%".
std::string percent_text(Range range);
/// "43 of 100 runs (34-53%)".
std::string failures_text(const Suite& suite, const Test& test, std::uint64_t failures);
/// "100 runs a case, judged at time 100".
std::string settings_text(const Suite& suite);

/// For each evaluation time, the cases of these tests that fail.
std::vector<std::size_t> failing_by_time(const Suite& suite, const Results& results,
                                         std::optional<std::size_t> only_test = std::nullopt);
/// A table with a column for each evaluation time, if there are several.
void print_failing_by_time(Terminal& out, const Suite& suite,
                           const std::vector<std::pair<std::string, std::vector<std::size_t>>>& rows);

void write_settings(JsonWriter& json, const Suite& suite);
void write_interval(JsonWriter& json, Range range);
/// The verdict, the numbers of cases of each sort, and the interval of the worst case.
void write_score(JsonWriter& json, const Suite& suite, const Test& test, const Score& score);
/// The member `key`: each input with its count, primed ones included.
void write_inputs(JsonWriter& json, std::string_view key, const Suite& suite, const Case& concrete);

}  // namespace microtome::crn
