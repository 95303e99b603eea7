#include "crn/commands/reports/mutation_results.hpp"
#include "crn/commands/suite_options.hpp"
#include "crn/formats/tables.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

constexpr command::Option mutant_table{"--mutants", "FILE", "Take the mutants from a CSV table"};
constexpr command::Option mutant_count{"--random", "N",
                                       "Make N mutants at random (default 30, if the suite lists none)"};

std::vector<Mutant> choose_mutants(command::Invocation& invocation, const LoadedSuite& loaded) {
  invocation.exclude(mutant_table, mutant_count);
  const auto count = invocation.count(mutant_count, 1, most_mutants);
  if (const auto table = count ? std::nullopt : read_either(invocation, mutant_table, loaded.mutants)) {
    return read_mutant_table(*table, loaded.suite.network);
  }
  std::vector<Mutant> mutants = random_mutants(loaded.suite.network, count.value_or(30), invocation.seed());
  if (mutants.empty()) throw InputError("this network has no mutants, since no reaction could change its counts");
  if (count && mutants.size() < *count)
    invocation.warn(fmt::format("found only {}", counted(mutants.size(), "different mutant")));
  return mutants;
}

command::Exit run_mutation(command::Invocation& invocation) {
  const LoadedSuite loaded = load_suite(invocation);
  const Suite& suite = loaded.suite;
  const std::vector<Mutant> mutants = choose_mutants(invocation, loaded);
  Study study(suite, loaded.plan, invocation.budget());
  const std::uint64_t limit =
      invocation.has(network_option::max_firings) ? suite.most_firings : study.mutant_firing_limit();
  for (const Mutant& mutant : mutants) study.add_mutant(crn::mutated(suite.network, mutant), limit);
  auto results = run_study(invocation, loaded, study);
  if (!results) return command::Exit::Done;

  KillMatrix matrix = kill_matrix(suite, mutants, *results);
  std::vector<std::string> failing;
  std::vector<std::string> undecided;
  for (std::size_t t = 0; t < suite.tests.size(); ++t) {
    if (is_failure(matrix.original[t].verdict)) failing.push_back(suite.tests[t].name);
    if (matrix.original[t].verdict == Verdict::Undecided) undecided.push_back(suite.tests[t].name);
  }
  if (!undecided.empty()) {
    invocation.warn("on the original network the runs do not decide " + prose_list(undecided, "and", 12),
                    "raise --runs, or mutants may survive for want of runs");
  }
  if (!failing.empty()) {
    invocation.warn(
        "the original network itself fails " + prose_list(failing, "and", 12),
        "there a mutant is killed only if it fails clearly more often; 'microtome test' explains the failures");
  }
  const MutationResults mutated{suite, loaded.plan, std::move(*results), std::move(matrix), limit};
  invocation.emit(mutation_report(mutated));
  return !failing.empty()    ? command::Exit::Violated
         : undecided.empty() ? command::Exit::Done
                             : command::Exit::Undecided;
}

const command::Registration mutate_command({
    .name = "mutate",
    .kind = command::ModelKind::TestSuite,
    .summary = "Score a test suite against faulty versions of its network",
    .example = "examples/crn/subtraction.tests --random 5",
    .options = with_suite_options({mutant_table, mutant_count}),
    .run = run_mutation,
});

}  // namespace
}  // namespace microtome::crn
