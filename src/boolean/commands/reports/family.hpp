#pragma once

#include <gmpxx.h>

#include "output/report.hpp"

namespace microtome::boolean {

/// In how many completions of a partly known network each of some claims is true.
struct FamilyReport final : Report {
  enum class Kind : std::uint8_t { Cases, Phenotypes, Properties };
  struct Claim {
    /// A row's condition, or a property's name.
    std::string name;
    /// For a row of a table.
    std::size_t row = 0;
    /// For a phenotype, by read-out.
    std::vector<int> levels;
    mpz_class count;
    /// The limit that left it undecided, if one did.
    std::string limit;
    /// For a row: the read-outs that no completion gets right, even taken alone.
    std::vector<std::string> impossible;
  };
  /// What the observations leave of one open rule.
  struct OpenRule {
    std::string node;
    mpz_class before;
    mpz_class after;
    /// Empty if there are too many to list.
    std::vector<std::string> texts;
  };

  Kind kind = Kind::Cases;
  mpz_class completions;
  /// Those that agree with every row, if there is a table. Phenotypes and properties are counted among these.
  std::optional<mpz_class> consistent;
  std::vector<std::string> readouts;
  std::vector<Claim> claims;
  std::vector<OpenRule> rules;
  /// If no completion agrees with all rows: some rows that none agrees with together, of which each is needed.
  std::vector<std::size_t> clash;

  /// "all", "some" or "no".
  std::string_view extent_of(const Claim& claim) const;

  std::string_view view() const override { return "completions"; }
  void write_text(Terminal& out) const override;
  void write_json(JsonWriter& json) const override;
  void write_csv(const Destination& to) const override;
  void write_junit(const Destination& to) const override;

 private:
  std::string summary() const;
  std::string extent_text(const Claim& claim) const;
  std::vector<std::vector<std::string>> table(bool is_for_people) const;
};

}  // namespace microtome::boolean
