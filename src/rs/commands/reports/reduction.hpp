#pragma once

#include "output/report.hpp"
#include "rs/check/reduction.hpp"

namespace microtome::rs {

struct ReductionReport final : Report {
  Model model;
  std::vector<EntityId> removed_entities;
  std::vector<ReactionId> removed_reactions;
  /// The file that the reduced model went to, if any.
  std::optional<std::string> written;

  std::string_view view() const override { return "reduce"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
};

}  // namespace microtome::rs
