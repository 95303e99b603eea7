// Both kinds of law come from eliminating one reaction after another. Gauss's method subtracts rows and gives a
// basis. Farkas's method only adds them, and gives the laws with no negative weight (Martinez and Silva 1982).

#include "crn/model/conservation.hpp"

#include <fmt/core.h>

#include <numeric>

namespace microtome::crn {
namespace {

/// A weighted sum of species, followed by how much each reaction changes it. Only the entries that are not 0 are
/// kept, in the order of their columns, since a reaction touches few species.
struct LawRow {
  struct Entry {
    std::size_t column = 0;
    std::int64_t value = 0;
  };
  std::vector<Entry> entries;

  std::int64_t operator[](std::size_t column) const {
    const auto found = std::ranges::lower_bound(entries, column, {}, &Entry::column);
    return found != entries.end() && found->column == column ? found->value : 0;
  }
  /// The entries before this column, and those from it on.
  std::span<const Entry> before(std::size_t column) const {
    return {entries.begin(), std::ranges::lower_bound(entries, column, {}, &Entry::column)};
  }
  std::span<const Entry> from(std::size_t column) const {
    return std::span(entries).subspan(before(column).size());
  }
};

LawRow row_of(const Law& law) {
  LawRow row;
  for (std::size_t id = 0; id < law.size(); ++id) {
    if (law[id] != 0) row.entries.push_back({id, law[id]});
  }
  return row;
}

Law law_of(const LawRow& row, std::size_t species, const Budget& budget) {
  budget.check();
  Law law(species);
  for (const auto [column, value] : row.before(species)) law[column] = value;
  return law;
}

std::vector<LawRow> rows_of_species(const Network& network) {
  const std::size_t species = network.species.size();
  std::vector<LawRow> rows(species);
  for (SpeciesId id = 0; id < species; ++id) {
    if (network.species[id].kind == Species::Kind::Counted) rows[id].entries.push_back({id, 1});
  }
  for (std::size_t reaction = 0; reaction < network.reactions.size(); ++reaction) {
    for (const Change& change : changes_of(network, network.reactions[reaction])) {
      if (const auto amount = static_cast<std::int64_t>(change.amount))
        rows[change.species].entries.push_back({species + reaction, amount});
    }
  }
  std::erase_if(rows, [](const LawRow& row) { return row.entries.empty(); });
  return rows;
}

/// A positive multiple of `row`, plus the multiple of `pivot` that cancels this column.
LawRow cancelled(const LawRow& row, const LawRow& pivot, std::size_t column) {
  constexpr std::int64_t largest_weight = 2'000'000'000;
  const std::int64_t own = std::abs(pivot[column]);
  const std::int64_t other = pivot[column] > 0 ? -row[column] : row[column];
  LawRow sum;
  sum.entries.reserve(row.entries.size() + pivot.entries.size());
  std::int64_t divisor = 0;
  for (auto left = row.entries.begin(), right = pivot.entries.begin();
       left != row.entries.end() || right != pivot.entries.end();) {
    const std::size_t next = std::min(left == row.entries.end() ? SIZE_MAX : left->column,
                                      right == pivot.entries.end() ? SIZE_MAX : right->column);
    std::int64_t value = 0;
    if (left != row.entries.end() && left->column == next) value += own * (left++)->value;
    if (right != pivot.entries.end() && right->column == next) value += other * (right++)->value;
    if (value != 0) sum.entries.push_back({next, value});
    if (divisor != 1) divisor = std::gcd(divisor, value);
  }
  for (LawRow::Entry& entry : sum.entries) {
    if (divisor > 1) entry.value /= divisor;
    if (std::abs(entry.value) > largest_weight)
      throw LimitReached("a conservation law has a weight above 2,000,000,000");
  }
  return sum;
}

bool lies_within(const LawRow& inner, const LawRow& outer, std::size_t species) {
  for (const LawRow::Entry& entry : inner.entries) {
    if (entry.column >= species) break;
    if (outer[entry.column] == 0) return false;
  }
  return true;
}

std::size_t first_entry(const Law& law) {
  return std::ranges::find_if(law, [](std::int64_t weight) { return weight != 0; }) - law.begin();
}

/// How many of some rows each reaction lowers, and how many it raises.
class ColumnSigns {
 public:
  ColumnSigns(std::size_t species, std::size_t reactions) : species_(species), signs_(reactions) {}

  /// `change` is 1 for a row that comes, and -1 for one that goes.
  void count(const LawRow& row, int change) {
    for (const auto [column, value] : row.from(species_)) signs_[column - species_][value > 0 ? 1 : 0] += change;
  }

  /// The column whose elimination adds the fewest rows, among those that are not yet all 0.
  std::optional<std::size_t> cheapest() const {
    const auto cost = [](const std::array<std::int64_t, 2>& count) {
      return count[0] + count[1] == 0 ? INT64_MAX : count[0] * count[1] - count[0] - count[1];
    };
    const auto best = std::ranges::min_element(signs_, {}, cost);
    if (best == signs_.end() || cost(*best) == INT64_MAX) return std::nullopt;
    return species_ + (best - signs_.begin());
  }

 private:
  std::size_t species_;
  std::vector<std::array<std::int64_t, 2>> signs_;
};

}  // namespace

std::optional<std::vector<Law>> nonnegative_laws(const Network& network, std::size_t most_candidates,
                                                 const Budget& budget) {
  const std::size_t species = network.species.size();
  std::vector<LawRow> rows = rows_of_species(network);
  ColumnSigns signs(species, network.reactions.size());
  for (const LawRow& row : rows) signs.count(row, 1);
  while (const std::optional<std::size_t> column = signs.cheapest()) {
    std::array<std::vector<LawRow>, 3> by_sign;
    for (LawRow& row : rows) {
      const std::int64_t entry = row[*column];
      if (entry != 0) signs.count(row, -1);
      by_sign[entry < 0 ? 0 : entry == 0 ? 1 : 2].push_back(std::move(row));
    }
    rows = std::move(by_sign[1]);
    if (by_sign[0].size() * by_sign[2].size() > 16 * most_candidates) return std::nullopt;
    for (const LawRow& falling : by_sign[0]) {
      for (const LawRow& rising : by_sign[2]) {
        budget.check();
        LawRow sum = cancelled(falling, rising, *column);
        if (std::ranges::any_of(rows, [&](const LawRow& row) { return lies_within(row, sum, species); })) continue;
        std::erase_if(rows, [&](const LawRow& row) {
          const bool is_needless = lies_within(sum, row, species);
          if (is_needless) signs.count(row, -1);
          return is_needless;
        });
        signs.count(sum, 1);
        rows.push_back(std::move(sum));
        if (rows.size() > std::max(most_candidates, species)) return std::nullopt;
      }
    }
  }
  std::vector<Law> laws;
  laws.reserve(rows.size());
  for (const LawRow& row : rows) laws.push_back(law_of(row, species, budget));
  std::ranges::sort(laws, std::greater());
  std::ranges::stable_sort(laws, {}, first_entry);
  return laws;
}

std::vector<Law> remaining_laws(const Network& network, const std::vector<Law>& known, const Budget& budget) {
  const std::size_t species = network.species.size();
  std::vector<LawRow> rows = rows_of_species(network);
  for (std::size_t column = species; column < species + network.reactions.size(); ++column) {
    budget.check();
    const auto found = std::ranges::find_if(rows, [&](const LawRow& row) { return row[column] != 0; });
    if (found == rows.end()) continue;
    const LawRow pivot = std::move(*found);
    rows.erase(found);
    for (LawRow& row : rows) {
      if (row[column] != 0) row = cancelled(row, pivot, column);
    }
  }
  std::vector<LawRow> echelon;
  const auto is_new = [&](LawRow row) {
    budget.check();
    for (const LawRow& earlier : echelon) {
      if (row[earlier.entries[0].column] != 0) row = cancelled(row, earlier, earlier.entries[0].column);
    }
    if (row.entries.empty()) return false;
    echelon.push_back(std::move(row));
    return true;
  };
  for (const Law& law : known) is_new(row_of(law));
  std::vector<Law> laws;
  for (const LawRow& row : rows) {
    if (!is_new(row)) continue;
    Law& law = laws.emplace_back(law_of(row, species, budget));
    if (row.entries[0].value < 0) std::ranges::transform(law, law.begin(), std::negate());
  }
  return laws;
}

double total_of(const Law& law, State state) {
  return std::inner_product(law.begin(), law.end(), state.begin(), 0.0);
}

double drift_of(const Law& law, const std::vector<Change>& changes) {
  double drift = 0;
  for (const Change& change : changes) drift += static_cast<double>(law[change.species]) * change.amount;
  return drift;
}

std::string law_text(const Network& network, const Law& law) {
  std::string text;
  for (const std::int64_t sign : {1, -1}) {
    for (SpeciesId id = 0; id < law.size(); ++id) {
      const std::int64_t weight = sign * law[id];
      if (weight <= 0) continue;
      text += sign < 0 ? " - " : text.empty() ? "" : " + ";
      text += (weight == 1 ? "" : fmt::format("{} ", weight)) + species_text(network, id);
    }
  }
  return text;
}

}  // namespace microtome::crn
