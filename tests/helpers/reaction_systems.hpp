#pragma once

#include <string>

#include "helpers/program.hpp"
#include "rs/model/model.hpp"
#include "rs/sim/trace.hpp"
#include "support/random.hpp"

namespace microtome::testing {

/// Reads a model in whichever format the text and name suggest.
rs::Model model_of(const std::string& text, const std::string& name = "model.rxs", Warnings* warnings = nullptr);
rs::Model model_in(const std::string& path, Warnings* warnings = nullptr);

/// Gives some of a model's terms and contexts levels.
void add_levels(rs::Model& model, Random& random);
/// Levels, where the model has them, go up to 3.
rs::Pool random_pool(const rs::Model& model, Random& random, double share = 0.5);
/// A run under the model's own environment.
rs::Trace trace_of(const rs::Model& model, rs::Step steps, std::uint64_t seed = 1);

/// Each result of a run as "a b", joined by " / ".
std::string results_of(const rs::Model& model, rs::Step steps);
/// The "steps" of a command's JSON as "result + context -> fired", joined by " / ".
std::string outline_of(const Outcome& outcome);

}  // namespace microtome::testing
