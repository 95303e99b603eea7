#pragma once

#include "crn/commands/network_options.hpp"
#include "crn/suite/study.hpp"
#include "crn/formats/suite_reader.hpp"

namespace microtome::cli {

/// The options that `test` and `mutate` share, after `own`.
std::vector<Option> with_suite_options(std::vector<Option> own);

struct LoadedSuite {
  crn::Suite suite;
  /// Every test has a case.
  crn::Plan plan;
  std::optional<formats::NamedFile> mutants;
};
LoadedSuite load_suite(Invocation& invocation);

/// The file that `option` names, or else the one that the suite does.
std::optional<Source> read_either(Invocation& invocation, const Option& option,
                                  const std::optional<formats::NamedFile>& named);

/// Runs the study, or with --shard writes a share of it and returns nothing. Warns if the suite's own network has
/// not settled, and of hyper tests that only ever tied.
std::optional<std::vector<crn::Results>> run_study(Invocation& invocation, const LoadedSuite& loaded,
                                                   const crn::Study& study);

/// The command that runs one case of one test, just as this invocation did.
std::string replay_command(const Invocation& invocation, const crn::Suite& suite, const crn::Test& test,
                           const crn::Case& concrete);

/// Whether the user gave the one case to run.
bool has_single_case(const Invocation& invocation);

}  // namespace microtome::cli
