#pragma once

#include "boolean/commands/reports/mechanism.hpp"
#include "boolean/data/judge.hpp"

namespace microtome::boolean {

struct CasesReport final : Report {
  /// Why the model goes against one observation.
  struct Account {
    std::string readout;
    std::string headline;
    LabelledLines lines;
  };
  struct Row {
    Case asked;
    bool passes = false;
    /// By observation: the levels that the model has. They are worked out only for a row that fails.
    std::vector<std::vector<int>> levels;
    std::vector<Account> accounts;
  };

  rs::Model model;
  bool some = false;
  std::vector<Row> rows;
  std::size_t untried = 0;
  std::size_t top = SIZE_MAX;

  /// Whether observation `index` of the row is, taken alone, one that the model goes against.
  bool disagrees(const Row& row, std::size_t index) const;

  std::string_view view() const override { return "cases"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
  void write_junit(const Destination& to) const override;

 private:
  std::string summary() const;
  std::vector<std::string> readouts(bool only_disagreeing) const;
  void write_grid(Terminal& out) const;
  void write_accounts(Terminal& out, const Row& row) const;
};

/// A few lines on a mismatch.
LabelledLines lines_of(const Mismatch& mismatch, const Budget& budget);

}  // namespace microtome::boolean
