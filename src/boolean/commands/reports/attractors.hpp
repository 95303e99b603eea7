#pragma once

#include "boolean/attractors/search.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

struct AttractorsReport final : Report {
  rs::Model model;
  /// Nothing if only fixed points were sought.
  std::optional<Update> update;
  std::vector<Node> open_inputs;
  bool is_from_start = false;
  /// Nothing if they were too hard to count.
  std::optional<Count> count;
  bool lists = true;
  std::vector<Attractor> attractors;
  std::size_t top = SIZE_MAX;

  std::string_view view() const override { return "async-attractors"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;

 private:
  std::string summary() const;
};

}  // namespace microtome::boolean
