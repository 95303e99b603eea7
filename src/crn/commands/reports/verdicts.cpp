#include "crn/commands/reports/verdicts.hpp"

#include <algorithm>
#include <cmath>

#include "crn/commands/reports/ensemble.hpp"
#include "support/text.hpp"

namespace microtome::crn {

Tone tone_of(TestVerdict verdict) {
  return is_failure(verdict) ? Tone::Bad : verdict == TestVerdict::Pass ? Tone::Good : Tone::Notice;
}

std::string percent_text(Range range) {
  // Enough decimals to show the width of the interval.
  const double width = std::max(100 * (range.most - range.least), 1e-9);
  const int decimals = std::max(0, 1 - static_cast<int>(std::floor(std::log10(width))));
  const auto percent = [&](double share) {
    return fmt::format("{:.{}f}", 100 * share, share == 0 || share == 1 ? 0 : decimals);
  };
  return fmt::format("{}-{}%", percent(range.least), percent(range.most));
}

std::string failures_text(const Suite& suite, const Test& test, std::uint64_t failures) {
  // One trial gives no interval worth reading; its own test of noise is what stands behind it.
  if (test.kind == TestKind::Hyper && suite.trials == 1) return fmt::format("{} of 1 trial", failures);
  return fmt::format("{} of {} ({})", grouped(failures),
                     counted(suite.attempts(test), test.kind == TestKind::Hyper ? "trial" : "run"),
                     percent_text(failure_interval(suite, test, failures)));
}

std::string settings_text(const Suite& suite) {
  return fmt::format("{} a case, judged at time {}", counted(suite.runs, "run"),
                     amount_text(suite.times.back(), 8));
}

std::vector<std::size_t> failing_by_time(const Suite& suite, const Results& results,
                                         std::optional<std::size_t> only_test) {
  std::vector<std::size_t> failing(suite.times.size());
  for (std::size_t test = 0; test < suite.tests.size(); ++test) {
    for (std::size_t time = 0; time < failing.size() && only_test.value_or(test) == test; ++time) {
      failing[time] += score_of(suite, suite.tests[test], results.outcomes[test], time).failing();
    }
  }
  return failing;
}

void print_failing_by_time(Terminal& out, const Suite& suite,
                           const std::vector<std::pair<std::string, std::vector<std::size_t>>>& rows) {
  if (suite.times.size() == 1) return;
  std::vector<std::vector<std::string>> cells{{out.paint(Tone::Strong, "failing cases at time")}};
  for (const double time : suite.times) cells[0].push_back(out.paint(Tone::Strong, amount_text(time, 8)));
  for (const auto& [name, counts] : rows) {
    cells.push_back({name});
    for (const std::size_t count : counts) cells.back().push_back(grouped(count));
  }
  out.line();
  out.table(cells, "");
}

void write_settings(JsonWriter& json, const Suite& suite) {
  json.key("network").value(suite.network.file);
  json.key("runs").value(suite.runs);
  json.key("trials").value(suite.trials);
  json.key("seed").value(suite.seed);
  json.key("confidence").value(suite.confidence);
  json.key("times").values(suite.times);
}

void write_interval(JsonWriter& json, Range range) {
  json.key("interval").values(std::vector{range.least, range.most});
}

void write_score(JsonWriter& json, const Suite& suite, const Test& test, const Score& score) {
  json.key("verdict").value(name_of(score.verdict));
  json.key("always").value(score.always);
  json.key("flaky").value(score.flaky);
  json.key("undecided").value(score.undecided);
  json.key("most_failures").value(score.most_failures);
  write_interval(json, (score.aborted > 0 || score.cases == 0) && score.most_failures == 0
                           ? Range{0, 1}
                           : failure_interval(suite, test, score.most_failures));
}

void write_inputs(JsonWriter& json, std::string_view key, const Suite& suite, const Case& concrete) {
  json.key(key).object([&] {
    for (const auto& [name, count] : suite.named_inputs(concrete)) json.key(name).value(count);
  });
}

}  // namespace microtome::crn
