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

/// The largest change in the share of the runs that end in one phenotype, if that is beyond chance, and else 0.
double shift_between(const Outcome& one, const Outcome& other, std::uint64_t runs) {
  double largest = 0;
  for (const auto& [from, to] : {std::pair(&one, &other), std::pair(&other, &one)}) {
    for (const Phenotype& own : from->phenotypes) {
      const auto same = std::ranges::find(to->phenotypes, own.levels, &Phenotype::levels);
      const double here = static_cast<double>(own.runs) / static_cast<double>(runs);
      const double there =
          same == to->phenotypes.end() ? 0 : static_cast<double>(same->runs) / static_cast<double>(runs);
      const double error = std::sqrt((here * (1 - here) + there * (1 - there)) / static_cast<double>(runs));
      if (here - there > 3 * error) largest = std::max(largest, here - there);
    }
  }
  return largest;
}

bool differ(const Outcome& one, const Outcome& other, std::uint64_t runs) {
  return scores_differ(one, other) || shift_between(one, other, runs) > 0 ||
         !std::ranges::equal(one.phenotypes, other.phenotypes, {}, &Phenotype::levels, &Phenotype::levels);
}

}  // namespace

bool scores_differ(const Outcome& one, const Outcome& other) {
  constexpr double rounding = 1e-9;
  return std::abs(one.score - other.score) > 3 * std::hypot(one.error, other.error) + rounding;
}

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

std::vector<std::size_t> ranked_rows(const std::vector<ScreenRow>& rows, std::uint64_t runs) {
  std::vector<std::size_t> ranked;
  for_each_with_parts(rows, [&](std::size_t place, std::vector<const Outcome*> parts) {
    // A set that undoes the effect of its part is back at the first row, and is worth seeing for that.
    if (parts.empty()) parts.push_back(&rows[0].outcome);
    if (std::ranges::all_of(parts, [&](const Outcome* part) { return differ(rows[place].outcome, *part, runs); }))
      ranked.push_back(place);
  });
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t place) {
    const Outcome& own = rows[place].outcome;
    return std::pair(std::abs(own.score - rows[0].outcome.score), shift_between(own, rows[0].outcome, runs));
  });
  return ranked;
}

}  // namespace microtome::boolean
