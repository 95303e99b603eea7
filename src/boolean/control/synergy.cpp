#include "boolean/control/synergy.hpp"

#include <cmath>

namespace microtome::boolean {
namespace {

/// Calls `visit(place, parts)` for each row but the first. The parts lack one change, or are single changes.
template <class Visit>
void for_each_with_parts(const std::vector<ScreenRow>& rows, Visit visit) {
  std::map<rs::Changes, const Outcome*> known;
  for (std::size_t place = 1; place < rows.size(); ++place) {
    const rs::Changes& changes = rows[place].changes;
    std::vector<const Outcome*> parts;
    for (const rs::Change change : changes) {
      rs::Changes others = changes;
      std::erase(others, change);
      for (const rs::Changes& part : {others, rs::Changes{change}}) {
        if (const auto entry = known.find(part); entry != known.end()) parts.push_back(entry->second);
      }
    }
    visit(place, parts);
    known[changes] = &rows[place].outcome;
  }
}

/// A screen makes many comparisons, so the bar is as high as three standard errors.
bool scores_differ(const Outcome& one, const Outcome& other) {
  constexpr double rounding = 1e-9;
  return std::abs(one.score - other.score) > 3 * std::hypot(one.error, other.error) + rounding;
}

bool differ(const Outcome& one, const Outcome& other) {
  return scores_differ(one, other) ||
         !std::ranges::equal(one.phenotypes, other.phenotypes, {}, &Phenotype::levels, &Phenotype::levels);
}

}  // namespace

void add_synergies(std::vector<ScreenRow>& rows) {
  for_each_with_parts(rows, [&](std::size_t place, const std::vector<const Outcome*>& parts) {
    if (parts.empty()) return;
    const Outcome& own = rows[place].outcome;
    const auto [lowest, highest] = std::ranges::minmax(parts, {}, &Outcome::score);
    const Outcome& nearest = own.score < lowest->score ? *lowest : *highest;
    const bool is_beyond = own.score < lowest->score || own.score > highest->score;
    rows[place].synergy = is_beyond && scores_differ(own, nearest) ? own.score - nearest.score : 0;
  });
}

std::vector<std::size_t> ranked_rows(const std::vector<ScreenRow>& rows) {
  std::vector<std::size_t> ranked;
  for_each_with_parts(rows, [&](std::size_t place, std::vector<const Outcome*> parts) {
    // A set that undoes the effect of its part is back at the first row, and is worth seeing for that.
    if (parts.empty()) parts.push_back(&rows[0].outcome);
    if (std::ranges::all_of(parts, [&](const Outcome* part) { return differ(rows[place].outcome, *part); }))
      ranked.push_back(place);
  });
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t place) {
    return std::abs(rows[place].outcome.score - rows[0].outcome.score);
  });
  return ranked;
}

}  // namespace microtome::boolean
