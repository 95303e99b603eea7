#include "boolean/commands/reports/time_course.hpp"

#include <cmath>
#include <numeric>

#include "boolean/commands/reports/levels.hpp"
#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

using Ending = std::pair<std::vector<int>, std::uint64_t>;

std::vector<Ending> likeliest_first(const TimeCourse& course) {
  std::vector<Ending> endings(course.endings.begin(), course.endings.end());
  std::ranges::stable_sort(endings, std::greater(), &Ending::second);
  return endings;
}

}  // namespace

double CourseReport::mean(std::size_t point, Node node) const {
  return static_cast<double>(course.runs_on[point][node]) / static_cast<double>(course.runs[point]);
}

void CourseReport::write_text(Terminal& out) const {
  constexpr std::size_t most_columns = 11;
  constexpr std::size_t most_endings = 12;
  const std::size_t last = course.times.size() - 1;
  const std::size_t stride = std::max<std::size_t>(1, (last + most_columns - 2) / (most_columns - 1));
  std::vector<std::size_t> points;
  for (std::size_t point = 0; point < last; point += stride) points.push_back(point);
  points.push_back(last);
  std::vector<Node> nodes = nodes_of(readouts);
  if (shows_all) {
    nodes.resize(model.entity_count());
    std::iota(nodes.begin(), nodes.end(), 0);
  }

  out.line("{}",
           out.paint(Tone::Strong, fmt::format("The share of {} in which each is {}",
                                               counted(course.runs[0], "run"), model.network ? "on" : "present")));
  std::vector<std::vector<std::string>> rows{{counts_steps ? "step" : "time"}};
  for (const std::size_t point : points) rows[0].push_back(fmt::format("{:.6g}", course.times[point]));
  for (const Node node : nodes) {
    rows.push_back({rs::shown_name(model, node)});
    for (const std::size_t point : points) rows.back().push_back(fmt::format("{:.3f}", mean(point, node)));
  }
  out.table(rows);
  if (course.runs.back() < course.runs[0])
    out.wrapped("", fmt::format("A share is of the runs that lasted so long: {} at the end.",
                                grouped(course.runs.back())));
  if (!readouts.empty()) {
    out.line();
    out.line("{}", out.paint(Tone::Strong, "How the runs end, with 95% intervals"));
    const std::vector<Ending> endings = likeliest_first(course);
    rows.clear();
    for (const auto& [levels, count] : std::span(endings).first(std::min(endings.size(), most_endings)))
      rows.push_back({share_text(count, course.runs[0]), phenotype_text(readouts, levels)});
    out.table(rows);
    if (endings.size() > most_endings)
      out.line("  and {}; " OPTION("readouts") " names fewer nodes",
               counted(endings.size() - most_endings, "rarer ending"));
  }
  if (counts_steps) return;
  out.line();
  out.wrapped("", fmt::format("{} in all. By time {:.6g}, {} of the runs had come to a fixed point.",
                              counted(course.flips, "flip"), course.times.back(), grouped(course.settled)));
}

void CourseReport::write_json(JsonWriter& json) const {
  json.key("runs").value(course.runs[0]);
  if (counts_steps) {
    json.key("lasting").values(course.runs);
  } else {
    json.key("firings").value(course.flips);
    json.key("settled").value(course.settled);
  }
  json.key("time").values(course.times);
  const auto by_node = [&](const char* key, const auto& figure) {
    json.key(key).object([&] {
      for (Node node = 0; node < model.entity_count(); ++node) {
        json.key(model.entities[node]).array([&] {
          for (std::size_t point = 0; point < course.times.size(); ++point)
            json.value(figure(mean(point, node), static_cast<double>(course.runs[point])));
        });
      }
    });
  };
  by_node("mean", [](double share, double /*runs*/) { return share; });
  by_node("sd", [](double share, double runs) {
    return runs > 1 ? std::sqrt(share * (1 - share) * runs / (runs - 1)) : 0;
  });
  json.key("readouts").values(texts_of(readouts, [](const Readout& one) { return one.name; }));
  json.key("final").objects(readouts.empty() ? std::vector<Ending>() : likeliest_first(course),
                            [&](const Ending& ending) {
                              write_levels(json, readouts, ending.first);
                              write_share(json, ending.second, course.runs[0]);
                            });
}

void CourseReport::write_csv(const Destination& to) const {
  std::vector<std::string> row{counts_steps ? "step" : "time"};
  for (const std::string& name : model.entities.names()) row.push_back(csv_text(name));
  write_csv_row(to.stream, row);
  for (std::size_t point = 0; point < course.times.size(); ++point) {
    row = {fmt::format("{}", course.times[point])};
    for (Node node = 0; node < model.entity_count(); ++node) row.push_back(fmt::format("{}", mean(point, node)));
    write_csv_row(to.stream, row);
  }
}

}  // namespace microtome::boolean
