#pragma once

#include "boolean/sim/time_course.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

struct CourseReport final : Report {
  rs::Model model;
  TimeCourse course;
  std::vector<Readout> readouts;
  /// Whether the text has every node, and not only the read-outs.
  bool shows_all = true;
  bool counts_steps = false;

  std::string_view view() const override { return "time-course"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;

 private:
  double mean(std::size_t point, Node node) const;
};

}  // namespace microtome::boolean
