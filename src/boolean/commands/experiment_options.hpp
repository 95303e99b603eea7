// What `phenotypes` and `screen` share: the mutants to try, and how to observe each.
#pragma once

#include "boolean/commands/network_options.hpp"
#include "boolean/control/experiments.hpp"
#include "rs/commands/changes.hpp"

namespace microtome::boolean {

struct ExperimentOptions {
  std::vector<std::string> readouts;
  std::uint64_t knockouts = 0;
  std::uint64_t forced = 0;
  std::optional<std::string> list;
  rs::Candidates candidates;
  std::optional<std::uint64_t> runs;
  std::optional<double> time;
  std::uint64_t seed = 1;
  NetworkOptions network;
};
OptionTable options_of(ExperimentOptions& options);

struct Mutants {
  /// The first has no changes. Each set comes after its parts.
  std::vector<rs::Changes> sets;
  /// By set: whether it was asked for, and is not just a part of one that was.
  std::vector<bool> is_asked;
};
Mutants mutants_of(const ExperimentOptions& options, const LoadedNetwork& loaded, Context& context);

/// Fills in how runs are sampled, if the design needs any.
void add_sampling(const ExperimentOptions& options, const LoadedNetwork& loaded, Design& design, Context& context);

}  // namespace microtome::boolean
