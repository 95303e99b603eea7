#pragma once

#include "cspoz/commands/reports/graphs.hpp"
#include "output/report.hpp"

namespace microtome::cspoz {

enum class ClassGraphKind { Dependence, Flow };

/// What went and why.
struct ClassReductionReport final : Report {
  Class spec;
  Blocking blocking;
  ClassSlice slice;
  ClassGraph flow_graph;
  ClassGraph dependence_graph;
  ClassGraphKind drawn = ClassGraphKind::Dependence;
  /// The file that the slice went to. Without one, the text shows the slice.
  std::optional<std::string> written;

  std::string_view view() const override { return "class_slice"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_dot(const Destination& to) const override;
};

}  // namespace microtome::cspoz
