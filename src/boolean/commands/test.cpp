#include "boolean/commands/case_options.hpp"
#include "boolean/commands/reports/cases.hpp"
#include "boolean/commands/reports/levels.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

struct TestRequest {
  CaseOptions table;
  std::uint64_t top = 10;
};

OptionTable test_options(TestRequest& request) {
  return options_of(request.table, true) +
         OptionTable{{"top", &request.top, "N", "Explain at most N failing rows as text", {.shapes_text = true}}};
}

std::string mismatch_headline(const Case& row, const Observation& one, std::span<const int> levels) {
  const auto words = [](int level) { return level == Readout::changing ? "changing" : level_text(level); };
  const bool can_agree = std::ranges::count(levels, one.level) > 0;
  std::vector<int> others(levels.begin(), levels.end());
  std::erase(others, one.level);
  return fmt::format("{} was {} {}, but in the model it {} {}.", one.readout.name, words(one.level),
                     steps_text(row), can_agree ? "can also be" : "is", join(texts_of(others, words), " or "));
}

void explain_row(CasesReport::Row& row, const CasesReport& report, Judge& judge, const Budget& budget) {
  constexpr std::size_t most_accounts = 3;
  const std::vector<Observation>& observed = row.asked.observed;
  for (const Observation& one : observed) row.levels.push_back(judge.levels_of(row.asked, one.readout));
  for (std::size_t i = 0; i < observed.size() && row.accounts.size() < most_accounts; ++i) {
    if (!report.disagrees(row, i)) continue;
    row.accounts.push_back({observed[i].readout.name, mismatch_headline(row.asked, observed[i], row.levels[i]),
                            lines_of(judge.mismatch_of(row.asked, observed[i]), budget)});
  }
}

Result test_model(const TestRequest& request, Context& context) {
  const LoadedCases loaded = load_cases(request.table, context);
  Judge judge(loaded.model, loaded.cases, loaded.standard, context.budget());
  context.flush_warnings();
  const auto report = std::make_shared<CasesReport>();
  report->model = loaded.model;
  report->some = request.table.some;
  report->top = request.top;
  std::optional<Judge> of_trap_spaces;
  // Synchronous update has cycles that no other order of updates keeps up, which modellers mostly disregard.
  const auto is_only_synchronous = [&](const Case& row) {
    if (loaded.standard.update != Update::Synchronous || loaded.standard.start || !loaded.model.network ||
        !steady_holds(loaded.model, row))
      return false;
    if (!of_trap_spaces) {
      std::vector<Case> steady = loaded.cases;
      std::erase_if(steady, [&](const Case& one) { return !steady_holds(loaded.model, one); });
      of_trap_spaces.emplace(loaded.model, steady, Standard{Update::MostPermissive, loaded.standard.some},
                             context.budget());
    }
    return of_trap_spaces->passes(row);
  };
  Result result{report};
  try {
    for (const Case& asked : loaded.cases) {
      context.budget().check({"rows", report->rows.size(), loaded.cases.size()});
      CasesReport::Row row{asked, judge.passes(asked)};
      if (!row.passes) explain_row(row, *report, judge, context.budget());
      if (!row.passes && !row.accounts.empty() && is_only_synchronous(asked))
        row.accounts.back().lines.emplace_back(
            "note", "the row passes under most permissive update, so asynchronous update is worth a try too");
      if (!row.passes) result.status = Status::Violated;
      report->rows.push_back(std::move(row));
    }
  } catch (const LimitReached& limit) {
    if (report->rows.empty()) throw;
    result.limit = limit.what();
    report->untried = loaded.cases.size() - report->rows.size();
  }
  return result;
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .kind = rs::model_kind,
          .summary = "Compare a model with a table of observations, and explain each mismatch",
          .example = "examples/growth/growth.bnet --cases examples/growth/observations.csv",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(test_options, test_model)};
}

}  // namespace microtome::boolean
