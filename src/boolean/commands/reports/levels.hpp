// How the reports write conditions, the levels of read-outs, and how often runs end in them.
#pragma once

#include "boolean/control/experiments.hpp"
#include "boolean/model/cases.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

/// "0", "2", or "*" for one that keeps changing.
std::string level_text(int level);
/// "0 or 1".
std::string possible_levels_text(std::span<const int> levels);
/// Its name, or else what it sets. With `has_mutants`, a name no longer tells the changes.
std::string condition_text(const rs::Model& model, const Condition& condition, bool has_mutants = false);
std::string case_text(const rs::Model& model, const Case& row);
/// "in the long run", or "at step 5".
std::string steps_text(const Case& row);
/// "a + b=2 + c*", with those left out that are off, or "all off".
std::string phenotype_text(std::span<const Readout> readouts, std::span<const int> levels);
/// A number, or "*".
void write_level(JsonWriter& json, int level);
/// The member "values", an object with a member for each read-out.
void write_levels(JsonWriter& json, std::span<const Readout> readouts, std::span<const int> levels);

/// "62.1% (61.2 to 63.0)", with Wilson's 95% interval.
std::string share_text(std::uint64_t count, std::uint64_t runs);
/// The members "probability" and "interval".
void write_share(JsonWriter& json, std::uint64_t count, std::uint64_t runs);

}  // namespace microtome::boolean
