#pragma once

#include "crn/commands/network_options.hpp"
#include "crn/formats/suite_reader.hpp"
#include "crn/suite/study.hpp"

namespace microtome::crn {

/// The options that `test` and `mutate` share, after `own`.
std::vector<command::Option> with_suite_options(std::vector<command::Option> own);

struct LoadedSuite {
  Suite suite;
  /// Every test has a case.
  Plan plan;
  std::optional<NamedFile> mutants;
};
LoadedSuite load_suite(command::Invocation& invocation);

/// The file that `option` names, or else the one that the suite does.
std::optional<Source> read_either(command::Invocation& invocation, const command::Option& option,
                                  const std::optional<NamedFile>& named);

/// Runs the study, or with --shard writes a share of it and returns nothing. Warns if the suite's own network has
/// not settled, and of hyper tests that only ever tied.
std::optional<std::vector<Results>> run_study(command::Invocation& invocation, const LoadedSuite& loaded,
                                              const Study& study);

/// The command that runs one case of one test, just as this invocation did.
std::string replay_command(const command::Invocation& invocation, const Suite& suite, const Test& test,
                           const Case& concrete);

/// Whether the user gave the one case to run.
bool has_single_case(const command::Invocation& invocation);

}  // namespace microtome::crn
