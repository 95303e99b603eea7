#pragma once

#include "boolean/control/interventions.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

struct ControlReport final : Report {
  rs::Model model;
  std::string goal;
  bool prevents = false;
  bool spares_goal = true;
  bool has_open_inputs = false;
  ControlQuery query;
  ControlAnswer answer;
  /// By set. A limit may have left the last ones out.
  std::vector<Account> accounts;

  std::string_view view() const override { return "long-run-interventions"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;

 private:
  bool is_needless() const { return !answer.sets.empty() && answer.sets[0].empty(); }
  std::string summary() const;
  rs::Changes changes_in(const LeverSet& set) const;
  std::vector<std::string> blocks_in(const LeverSet& set) const;
  /// With the set's nodes held, so that a mechanism calls them so.
  rs::Model model_under(const LeverSet& set) const;
};

}  // namespace microtome::boolean
