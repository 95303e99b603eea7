#include "command/shards.hpp"
#include "crn/commands/reports/mutation_results.hpp"
#include "crn/commands/suite_options.hpp"
#include "crn/formats/tables.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

struct MutateRequest {
  std::optional<std::string> mutants;
  std::optional<std::uint64_t> random;
  SuiteOptions suite;
};

OptionTable mutate_options(MutateRequest& request) {
  return OptionTable{
             {"mutants", &request.mutants, "FILE", "Take the mutants from a CSV table", {.excludes = {"random"}}},
             {"random",
              &request.random,
              "N",
              "Make N mutants at random (default 30, if the suite lists none)",
              {.least = 1, .most = most_mutants}},
         } +
         options_of(request.suite);
}

std::vector<Mutant> choose_mutants(const MutateRequest& request, const LoadedSuite& loaded, Context& context) {
  if (const auto table = request.random ? std::nullopt : read_either(request.mutants, loaded.mutants, context))
    return read_mutant_table(*table, loaded.suite.network);
  std::vector<Mutant> mutants =
      random_mutants(loaded.suite.network, request.random.value_or(30), request.suite.seed);
  if (mutants.empty()) throw InputError("this network has no mutants, since no reaction could change its counts");
  if (request.random > mutants.size())
    context.warn(fmt::format("found only {}", counted(mutants.size(), "different mutant")));
  return mutants;
}

/// Puts into the report the original and each mutant that has been through all of its cases.
void gather_finished(const engine::Records& done, const std::vector<Mutant>& mutants, MutationReport& report) {
  const std::size_t groups = report.plan.groups.size();
  std::vector<Mutant> finished;
  for (std::size_t network = 0; network <= mutants.size(); ++network) {
    if (std::ranges::count(std::span(done.is_finished).subspan(network * groups, groups), 0) > 0) {
      if (network == 0) throw LimitReached(done.limit);
      ++report.untried;
      continue;
    }
    report.results.push_back(
        results_of(report.suite, report.plan, std::span(done.records).subspan(network * groups, groups)));
    if (network > 0) finished.push_back(mutants[network - 1]);
  }
  report.matrix = kill_matrix(report.suite, finished, report.results);
}

/// A mutation score means little unless the original passes, so this warns of each test that it does not.
Status judge_original(const MutationReport& report, Context& context) {
  constexpr std::size_t most_listed = 12;
  std::vector<std::string> failing;
  std::vector<std::string> undecided;
  for (std::size_t t = 0; t < report.suite.tests.size(); ++t) {
    const TestVerdict verdict = report.matrix.original[t].verdict;
    if (is_failure(verdict)) failing.push_back(report.suite.tests[t].name);
    if (verdict == TestVerdict::Undecided) undecided.push_back(report.suite.tests[t].name);
  }
  if (!undecided.empty()) {
    context.warn("on the original network the runs do not decide " + prose_list(undecided, "and", most_listed),
                 "raise " OPTION("runs") ", or mutants may survive for want of runs");
  }
  if (failing.empty()) return undecided.empty() ? Status::Done : Status::Undecided;
  context.warn(
      "the original network itself fails " + prose_list(failing, "and", most_listed),
      "there a mutant is killed only if it fails clearly more often; 'microtome test' explains the failures");
  return Status::Violated;
}

Result run_mutation(const MutateRequest& request, Context& context) {
  LoadedSuite loaded = load_suite(request.suite, context);
  const std::vector<Mutant> mutants = choose_mutants(request, loaded, context);
  const auto report = std::make_shared<MutationReport>();
  const Suite& suite = report->suite = std::move(loaded.suite);
  report->plan = std::move(loaded.plan);

  Study study(suite, report->plan, context.budget());
  report->firing_limit = request.suite.max_firings ? suite.most_firings : study.mutant_firing_limit();
  for (const Mutant& mutant : mutants) study.add_mutant(mutated(suite.network, mutant), report->firing_limit);
  const auto work = command::share_work(context, study.item_count(), [&](auto items) { return study.run(items); });
  if (const auto* shard = std::get_if<Result>(&work)) return *shard;

  const auto& done = std::get<engine::Records>(work);
  gather_finished(done, mutants, *report);
  warn_of_weak_verdicts(suite, report->plan, report->results[0], context);
  return {report, judge_original(*report, context), done.limit};
}

}  // namespace

Command mutate_command() {
  return {.name = "mutate",
          .kind = suite_kind,
          .summary = "Score a test suite against faulty versions of its network",
          .example = "examples/crn/subtraction.tests --random 5",
          .offers = {"csv", "html", "junit", "shard"},
          .new_request = command::requests(mutate_options, run_mutation)};
}

}  // namespace microtome::crn
