#include "crn/commands/suite_options.hpp"

#include <algorithm>
#include <set>

#include "command/shards.hpp"
#include "crn/formats/init_option.hpp"
#include "crn/formats/tables.hpp"
#include "crn/formats/tsl_reader.hpp"
#include "crn/suite/partition.hpp"
#include "crn/suite/verdict.hpp"
#include "support/scanner.hpp"
#include "support/shell.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

namespace suite_option {
constexpr command::Option model{"--model", "FILE", "Test this network, in place of the suite's"};
constexpr command::Option test{"--test", "NAME", "Run only this test; may be repeated", true};
constexpr command::Option cases{"--cases", "FILE", "Take the inputs from a CSV table with a column for each"};
constexpr command::Option where{"--where", "COLUMN=VALUE", "Take only these rows of the table of cases"};
constexpr command::Option partition{"--partition", "FILE", "Draw the inputs from a category partition in TSL"};
constexpr command::Option init{"--init", "A=10,B=5", "Run this one case; A'=20 gives a follow-up"};
constexpr command::Option time{"--time", "T,...",
                               "Evaluate the oracles at these times; the last decides (default 100)"};
constexpr command::Option runs{"--runs", "N", "Runs for each case (default 100)"};
constexpr command::Option trials{"--trials", "N", "Repeat each comparison of a hyper test N times (default 1)"};
}  // namespace suite_option

Source read_named(command::Invocation& invocation, const NamedFile& named) {
  if (!invocation.has_file(named.path)) {
    named.place.fail(fmt::format("cannot find '{}'", named.path), "a path is taken from the suite's own folder");
  }
  return invocation.read(named.path);
}

SuiteFile read_suite_file(command::Invocation& invocation) {
  const auto network_in = [&](const Source& source) {
    return load_network(invocation, source, command::detect_format(source));
  };
  ModelChoice model{.load = [&](const NamedFile& named) { return network_in(read_named(invocation, named)); }};
  if (const auto path = invocation.text(suite_option::model))
    model.replacement = network_in(invocation.read(*path));
  SuiteFile file = read_suite(invocation.source(), std::move(model), invocation.warnings());

  Suite& suite = file.suite;
  if (const auto times = invocation.text(suite_option::time)) suite.times = read_times(Source("--time", *times));
  suite.runs = invocation.count(suite_option::runs, 1, most_runs).value_or(suite.runs);
  suite.trials = invocation.count(suite_option::trials, 1, most_trials).value_or(suite.trials);
  suite.most_firings = invocation.count(network_option::max_firings, 1).value_or(suite.most_firings);
  suite.seed = invocation.seed();
  return file;
}

std::vector<Candidate> gather_candidates(command::Invocation& invocation, SuiteFile& file) {
  invocation.exclude(suite_option::init, suite_option::cases);
  invocation.exclude(suite_option::init, suite_option::partition);
  invocation.exclude(suite_option::cases, suite_option::partition);
  if (invocation.has(suite_option::partition) || has_single_case(invocation)) file.cases.reset();
  Suite& suite = file.suite;

  std::optional<RowFilter> filter;
  if (const auto where = invocation.text(suite_option::where)) {
    const auto parts = split(*where, '=');
    if (parts.size() != 2) throw InputError(fmt::format("--where takes COLUMN=VALUE, not '{}'", *where));
    filter = {std::string(parts[0]), std::string(parts[1])};
  }
  if (const auto table = read_either(invocation, suite_option::cases, file.cases)) {
    if (suite.inputs.empty())
      throw InputError("a table of cases needs a suite with inputs", "name them: inputs X1, X2");
    return read_case_table(*table, suite, filter, invocation.warnings());
  }
  if (filter)
    throw InputError("--where picks rows of a table of cases, and there is none", "give one with --cases");
  if (const auto counts = invocation.text(suite_option::init)) {
    suite.swappable.reset();
    return {read_single_case(Source("--init", *counts), suite)};
  }
  const auto tsl = read_either(invocation, suite_option::partition, file.partition);
  std::vector<Candidate> candidates;
  for (Case& frame : tsl ? draw_frames(suite, read_tsl(*tsl, suite), invocation.budget())
                         : draw_default_frames(suite, invocation.budget())) {
    candidates.push_back({std::move(frame)});
  }
  return candidates;
}

void keep_chosen_tests(const command::Invocation& invocation, Suite& suite) {
  const std::vector<std::string> chosen = invocation.texts(suite_option::test);
  const auto names = texts_of(suite.tests, [](const Test& test) { return test.name; });
  for (const std::string& name : chosen) {
    if (std::ranges::count(names, name) > 0) continue;
    const std::string near = did_you_mean(name, names);
    throw InputError(fmt::format("the suite has no test '{}'", name),
                     near.empty() ? "its tests are " + prose_list(names, "and", 12) : near);
  }
  std::erase_if(suite.tests,
                [&](const Test& test) { return !chosen.empty() && std::ranges::count(chosen, test.name) == 0; });
}

/// One case seldom suits every test of a suite, so it picks out those that it does suit.
void keep_tests_that_apply(command::Invocation& invocation, Suite& suite, const Candidate& candidate) {
  std::vector<Test> applying;
  std::vector<std::string> others;
  for (const Test& test : suite.tests) {
    meet_precondition(suite, test, candidate.base, candidate.follow_up) ? applying.push_back(test)
                                                                        : others.push_back(test.name);
  }
  if (applying.empty() || others.empty()) return;
  suite.tests = std::move(applying);
  invocation.warn("not run, since --init does not meet the precondition: " + prose_list(others, "and", 12));
}

void warn_of_divisions(command::Invocation& invocation, const Suite& suite) {
  const auto divides = [](const Probe& probe) {
    return std::ranges::any_of(probe.atoms,
                               [](const Atom& atom) { return !risky_divisors(atom.condition).empty(); });
  };
  for (const Test& test : suite.tests) {
    if (std::ranges::none_of(test.probes, divides)) continue;
    invocation.warnings().push_back(test.place.diagnose(
        fmt::format("the test '{}' divides by a count, which may be 0", test.name),
        "1/0 then counts as infinite, and a comparison with 0/0 as false; multiply it out, as in X >= 2*Y"));
  }
}

void warn_of_weak_verdicts(command::Invocation& invocation, const LoadedSuite& loaded, const Results& results) {
  const Suite& suite = loaded.suite;
  // Tests that share their inputs share their runs, so such a case counts once.
  std::set<std::vector<double>> unsettled;
  std::vector<std::string> tied;
  for (std::size_t t = 0; t < suite.tests.size(); ++t) {
    const std::vector<Outcome>& outcomes = results.outcomes[t];
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].unsettled.back() > 0) unsettled.insert(loaded.plan.cases[t][i].inputs);
    }
    const auto always_ties = [&](const Outcome& outcome) { return outcome.ties == suite.trials; };
    if (suite.tests[t].ties_pass && std::ranges::all_of(outcomes, always_ties))
      tied.push_back(suite.tests[t].name);
  }
  if (!unsettled.empty()) {
    invocation.warn(
        fmt::format("the network has not settled by time {} in {} of {}", suite.times.back(),
                    grouped(unsettled.size()), counted(loaded.plan.groups.size(), "case")),
        "reactions can still fire, and oracles take the state at that time as final; try a later --time");
  }
  if (!tied.empty()) {
    invocation.warn("every comparison was a tie, and passed as one, in " + prose_list(tied, "and", 12),
                    "more --runs tell smaller differences from noise; 'with ties fail' demands a difference");
  }
}

}  // namespace

std::vector<command::Option> with_suite_options(std::vector<command::Option> own) {
  own.insert(own.end(),
             {suite_option::model, suite_option::test, suite_option::cases, suite_option::where,
              suite_option::partition, suite_option::init, suite_option::time, suite_option::runs,
              suite_option::trials, network_option::mass_action, network_option::halved,
              network_option::max_firings, option::seed, option::shard, option::csv, option::junit, option::html});
  return own;
}

bool has_single_case(const command::Invocation& invocation) {
  return invocation.has(suite_option::init);
}

std::optional<Source> read_either(command::Invocation& invocation, const command::Option& option,
                                  const std::optional<NamedFile>& named) {
  if (const auto path = invocation.text(option)) return invocation.read(*path);
  return named ? std::optional(read_named(invocation, *named)) : std::nullopt;
}

LoadedSuite load_suite(command::Invocation& invocation) {
  SuiteFile file = read_suite_file(invocation);
  const std::vector<Candidate> candidates = gather_candidates(invocation, file);
  keep_chosen_tests(invocation, file.suite);
  if (has_single_case(invocation) && !invocation.has(suite_option::test))
    keep_tests_that_apply(invocation, file.suite, candidates[0]);
  Plan plan = plan_cases(file.suite, candidates, invocation.budget());
  require_cases(file.suite, plan);
  warn_of_divisions(invocation, file.suite);
  if (std::ranges::count(file.suite.tests, TestKind::Hyper, &Test::kind) == 0)
    invocation.warn_unused(suite_option::trials, "no test compares probabilities or times");
  invocation.flush_warnings();
  return {std::move(file.suite), std::move(plan), std::move(file.mutants)};
}

std::optional<std::vector<Results>> run_study(command::Invocation& invocation, const LoadedSuite& loaded,
                                              const Study& study) {
  const auto records =
      command::share_work(invocation, study.item_count(), [&](auto items) { return study.run(items); });
  if (!records) return std::nullopt;
  std::vector<Results> results = study.results(*records);
  warn_of_weak_verdicts(invocation, loaded, results[0]);
  return results;
}

std::string replay_command(const command::Invocation& invocation, const Suite& suite, const Test& test,
                           const Case& concrete) {
  std::vector<std::string> words{"microtome", "test", invocation.file, std::string(suite_option::test.flag),
                                 test.name};
  const std::string counts = invocation.text(suite_option::init).value_or(suite.case_text(concrete));
  if (!counts.empty()) words.insert(words.end(), {std::string(suite_option::init.flag), counts});
  for (const command::Option& kept :
       {suite_option::model, suite_option::time, suite_option::runs, suite_option::trials,
        network_option::mass_action, network_option::halved, network_option::max_firings, option::seed}) {
    if (!invocation.has(kept)) continue;
    words.emplace_back(kept.flag);
    if (!kept.value.empty()) words.push_back(*invocation.text(kept));
  }
  return join(texts_of(words, shell_argument), " ");
}

}  // namespace microtome::crn
