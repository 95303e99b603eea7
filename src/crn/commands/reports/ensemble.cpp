#include "crn/commands/reports/ensemble.hpp"

#include <cmath>

#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

void print_ensemble(Terminal& out, const Ensemble& ensemble) {
  std::vector<std::vector<std::string>> rows{{out.paint(Tone::Strong, "time")}};
  for (const auto& series : ensemble.series) rows[0].push_back(out.paint(Tone::Strong, series.name));
  for (std::size_t point = 0; point < ensemble.times.size(); ++point) {
    auto& row = rows.emplace_back(1, amount_text(ensemble.times[point], 8));
    for (const auto& series : ensemble.series) {
      row.push_back(amount_text(series.mean[point]));
      if (ensemble.runs > 1) row.back() += out.paint(Tone::Faint, " ± " + amount_text(series.sd[point], 3));
    }
  }
  out.table(rows, "");
  out.line();
  if (ensemble.runs == 1) {
    out.line("One run of {}{}.", counted(ensemble.firings, "firing"),
             ensemble.settled > 0 ? ", which has settled" : "");
  } else {
    out.line("Mean ± standard deviation of {}, with {} in all; {} settled.", counted(ensemble.runs, "run"),
             counted(ensemble.firings, "firing"), grouped(ensemble.settled));
  }
}

void write_ensemble_csv(std::ostream& out, const Ensemble& ensemble) {
  const bool spread = ensemble.runs > 1;
  std::vector<std::string> row{"time"};
  for (const auto& series : ensemble.series) {
    row.push_back(csv_text(series.name + (spread ? "-mean" : "")));
    if (spread) row.push_back(csv_text(series.name + "-sd"));
  }
  write_csv_row(out, row);
  for (std::size_t point = 0; point < ensemble.times.size(); ++point) {
    row = {fmt::format("{}", ensemble.times[point])};
    for (const auto& series : ensemble.series) {
      row.push_back(fmt::format("{}", series.mean[point]));
      if (spread) row.push_back(fmt::format("{}", series.sd[point]));
    }
    write_csv_row(out, row);
  }
}

}  // namespace

std::string amount_text(double amount, int digits) {
  if (std::isnan(amount)) return "undefined";
  const bool whole = amount == std::floor(amount) || std::abs(amount) >= std::pow(10, digits);
  return whole && std::abs(amount) < 1e16 ? fmt::format("{:.0f}", amount + 0.0)
                                          : fmt::format("{:.{}g}", amount, digits);
}

void write_trajectories(JsonWriter& json, const Ensemble& ensemble) {
  json.key("time").values(ensemble.times);
  json.key("mean").object([&] {
    for (const auto& series : ensemble.series) json.key(series.name).values(series.mean);
  });
  json.key("sd").object([&] {
    for (const auto& series : ensemble.series) json.key(series.name).values(series.sd);
  });
}

void EnsembleReport::write_text(Terminal& out) const {
  print_ensemble(out, ensemble);
}

void EnsembleReport::write_json(JsonWriter& json) const {
  json.key("runs").value(ensemble.runs);
  json.key("firings").value(ensemble.firings);
  json.key("settled").value(ensemble.settled);
  write_trajectories(json, ensemble);
}

void EnsembleReport::write_csv(const Destination& to) const {
  write_ensemble_csv(to.stream, ensemble);
}

}  // namespace microtome::crn
