#include "crn/suite/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace microtome::crn {
namespace {

std::optional<Case> case_for(const Suite& suite, const Test& test, const Candidate& candidate) {
  auto concrete = meet_precondition(suite, test, candidate.base, candidate.follow_up);
  const bool pinned =
      std::ranges::any_of(candidate.follow_up, [](const auto& count) { return count.has_value(); });
  if (concrete || !suite.swappable || pinned) return concrete;
  Case swapped = candidate.base;
  std::swap(swapped.inputs[suite.swappable->first], swapped.inputs[suite.swappable->second]);
  if (!swapped.frame.empty()) swapped.frame += ", swapped";
  return meet_precondition(suite, test, std::move(swapped), {});
}

}  // namespace

Plan plan_cases(const Suite& suite, std::span<const Candidate> candidates, const Budget& budget) {
  Plan plan{.cases = std::vector<std::vector<Case>>(suite.tests.size()),
            .unmet = std::vector<std::size_t>(suite.tests.size())};
  std::map<std::vector<double>, std::size_t> group_of;
  for (std::size_t test = 0; test < suite.tests.size(); ++test) {
    for (const Candidate& candidate : candidates) {
      if (!candidate.test.empty() && candidate.test != suite.tests[test].name) continue;
      budget.check({"tests planned", test, suite.tests.size()});
      auto concrete = case_for(suite, suite.tests[test], candidate);
      if (!concrete) {
        ++plan.unmet[test];
        continue;
      }
      const auto [group, added] = group_of.emplace(concrete->inputs, plan.groups.size());
      if (added) plan.groups.emplace_back();
      plan.groups[group->second].push_back({test, plan.cases[test].size()});
      plan.cases[test].push_back(std::move(*concrete));
    }
  }
  return plan;
}

void require_cases(const Suite& suite, const Plan& plan) {
  for (std::size_t index = 0; index < suite.tests.size(); ++index) {
    if (!plan.cases[index].empty()) continue;
    const Test& test = suite.tests[index];
    const std::size_t tried = plan.unmet[index];
    const std::string reason = tried == 0 ? "no input is meant for it"
                               : tried == 1
                                   ? "the one input on offer does not meet its precondition"
                                   : fmt::format("none of {} meets its precondition", counted(tried, "input"));
    test.place.fail(
        fmt::format("the test '{}' has no cases: {}", test.name, reason),
        suite.inputs.empty()
            ? "name the species that vary: inputs X1, X2"
            : fmt::format(
                  "give inputs that suit it with " OPTION("cases") " or " OPTION("partition") "{}",
                  test.has_follow_up ? "; a primed input that it does not constrain stays as it was" : ""));
  }
}

Plan part_of(const Plan& plan, std::span<const char> is_kept) {
  Plan part{.cases = std::vector<std::vector<Case>>(plan.cases.size()), .unmet = plan.unmet};
  // By test, each case that is kept and the number of its group in the part.
  std::vector<std::map<std::size_t, std::size_t>> kept(plan.cases.size());
  for (std::size_t group = 0; group < plan.groups.size(); ++group) {
    if (is_kept[group] == 0) continue;
    for (const auto& [test, index] : plan.groups[group]) kept[test][index] = part.groups.size();
    part.groups.emplace_back();
  }
  for (std::size_t test = 0; test < kept.size(); ++test) {
    for (const auto& [index, group] : kept[test]) {
      part.groups[group].push_back({test, part.cases[test].size()});
      part.cases[test].push_back(plan.cases[test][index]);
    }
  }
  return part;
}

}  // namespace microtome::crn
