#include "rs/perturb/screen.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace microtome::rs {
namespace {

constexpr std::uint64_t runs_per_piece = 4096;

std::size_t pieces_per_row(const Screen& screen) {
  return (screen.runs + runs_per_piece - 1) / runs_per_piece;
}

void extend_combination(std::span<const Change> candidates, std::size_t size, Changes& chosen,
                        const std::function<void(const Changes&)>& visit) {
  if (chosen.size() == size) return visit(chosen);
  for (std::size_t i = 0; i + size - chosen.size() <= candidates.size(); ++i) {
    if (std::ranges::count(chosen, candidates[i].entity, &Change::entity) > 0) continue;
    chosen.push_back(candidates[i]);
    extend_combination(candidates.subspan(i + 1), size, chosen, visit);
    chosen.pop_back();
  }
}

/// Compares each row with the baseline, and with the rows that are parts of it.
class RowComparison {
 public:
  RowComparison(const Screen& screen, const std::vector<Tally>& tallies) : screen_(screen), tallies_(tallies) {
    std::size_t largest = 0;
    for (const Changes& changes : screen.rows) largest = std::max(largest, changes.size());
    for (std::size_t row = 1; row < screen.rows.size(); ++row) {
      if (screen.rows[row].size() < largest) smaller_.emplace(screen.rows[row], row);
    }
  }

  ScreenFindings findings(const Budget& budget) const {
    ScreenFindings found;
    for (std::size_t row = 1; row < screen_.rows.size(); ++row) {
      budget.poll({"sets compared", row, screen_.rows.size()});
      const std::vector<std::size_t> parts = parts_of(row);
      const auto is_like_row = [&](std::size_t other) { return is_same(row, other); };
      if (const std::optional<std::size_t> undone = undone_part(row, parts)) {
        const auto undoes_too = [&](std::size_t part) { return undone_part(part, parts_of(part)).has_value(); };
        if (std::ranges::none_of(parts, undoes_too)) found.undoing.emplace_back(row, *undone);
      } else if (!is_like_row(0) && std::ranges::none_of(parts, is_like_row)) {
        found.ranked.push_back(row);
      }
      const auto reverses_alone = [&](std::size_t one) { return screen_.rows[one].size() == 1 && reverses(one); };
      if (reverses_alone(row)) found.reversing_singles.push_back(row);
      if (row < screen_.first_asked || !reverses(row)) continue;
      ++found.reversing;
      if (reverses_alone(row) || std::ranges::any_of(parts, reverses_alone)) ++found.reversing_by_single;
    }
    std::ranges::stable_sort(found.ranked, std::greater(), [&](std::size_t row) { return effect_of(row); });
    return found;
  }

 private:
  /// Over random runs only the rate counts, since the mean step always moves a little.
  bool is_same(std::size_t one, std::size_t other) const {
    return screen_.runs > 1 ? tallies_[one].hits == tallies_[other].hits : tallies_[one] == tallies_[other];
  }

  bool reverses(std::size_t row) const { return (tallies_[row].hits == 0) != (tallies_[0].hits == 0); }

  std::vector<std::size_t> parts_of(std::size_t row) const {
    // A line of a list may hold many changes, and then has too many subsets to try.
    constexpr std::size_t most_changes_split = 16;
    const Changes& changes = screen_.rows[row];
    std::vector<std::size_t> parts;
    const std::size_t largest_part = changes.size() > most_changes_split ? 1 : changes.size() - 1;
    for (std::size_t size = 1; size <= largest_part && !changes.empty() && !smaller_.empty(); ++size) {
      for_each_combination(changes, size, [&](const Changes& part) {
        if (const auto known = smaller_.find(part); known != smaller_.end()) parts.push_back(known->second);
      });
    }
    return parts;
  }

  /// A part that reverses the baseline where the row does not, or that has any effect where the row has none.
  std::optional<std::size_t> undone_part(std::size_t row, const std::vector<std::size_t>& parts) const {
    const auto undone = std::ranges::find_if(parts, [&](std::size_t part) {
      return (reverses(part) && !reverses(row)) || (is_same(row, 0) && !is_same(part, 0));
    });
    return undone == parts.end() ? std::nullopt : std::optional(*undone);
  }

  /// The change in the number of hits, and then in the first step. Where the baseline never meets the goal, the
  /// row that meets it soonest has the largest effect.
  std::pair<std::uint64_t, std::uint64_t> effect_of(std::size_t row) const {
    const auto gap = [](std::uint64_t a, std::uint64_t b) { return std::max(a, b) - std::min(a, b); };
    const Tally& own = tallies_[row];
    const Tally& baseline = tallies_[0];
    return {gap(own.hits, baseline.hits),
            gap(own.first.value_or(UINT64_MAX), baseline.first.value_or(UINT64_MAX))};
  }

  const Screen& screen_;
  const std::vector<Tally>& tallies_;
  std::map<Changes, std::size_t> smaller_;
};

}  // namespace

void Tally::add(const Tally& other) {
  runs += other.runs;
  hits += other.hits;
  total_steps += other.total_steps;
  if (other.first) first = std::min(first.value_or(*other.first), *other.first);
}

std::size_t Screen::pieces() const {
  return rows.size() * pieces_per_row(*this);
}

std::size_t Screen::row_of(std::size_t piece) const {
  return piece / pieces_per_row(*this);
}

void for_each_combination(const Changes& candidates, std::size_t size,
                          const std::function<void(const Changes&)>& visit) {
  Changes chosen;
  extend_combination(candidates, size, chosen, visit);
}

std::vector<Tally> tally_pieces(const Model& model, const Screen& screen, std::span<const std::size_t> pieces,
                                const Budget& budget) {
  // Enough trials at a time to pay for building the circuit, and few enough to take little memory.
  constexpr std::size_t trials_per_round = 1 << 20;
  std::vector<Tally> tallies(pieces.size());
  std::vector<Trial> trials;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::uint64_t first_run = pieces[i] % pieces_per_row(screen) * runs_per_piece;
    for (std::uint64_t run = first_run; run < std::min(screen.runs, first_run + runs_per_piece); ++run) {
      trials.push_back({&screen.rows[screen.row_of(pieces[i])], run});
      owners.push_back(i);
    }
    if (trials.size() < trials_per_round && i + 1 < pieces.size()) continue;
    const auto firsts = run_trials(model, screen.setting, trials, budget);
    for (std::size_t k = 0; k < firsts.size(); ++k)
      tallies[owners[k]].add({1, firsts[k] ? 1U : 0U, firsts[k], firsts[k].value_or(0)});
    trials.clear();
    owners.clear();
  }
  return tallies;
}

ScreenFindings findings_of(const Model& model, const Screen& screen, const std::vector<Tally>& tallies,
                           const Budget& budget) {
  ScreenFindings findings = RowComparison(screen, tallies).findings(budget);
  if (!screen.setting.random_starts) return findings;
  Screen at_start{screen.setting, screen.runs};
  // A monitor sees a state only with the step that leaves it.
  at_start.setting.steps = logic::logic_of(screen.setting.goal) == logic::Logic::Shml ? 1 : 0;
  std::vector<std::size_t> pieces(at_start.pieces());
  std::iota(pieces.begin(), pieces.end(), 0);
  for (const Tally& tally : tally_pieces(model, at_start, pieces, budget)) findings.met_at_start += tally.hits;
  return findings;
}

}  // namespace microtome::rs
