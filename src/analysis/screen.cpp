#include "analysis/screen.hpp"

#include <cmath>
#include <map>

namespace microtome::analysis {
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

std::vector<Tally> tally_pieces(const rs::Model& model, const Screen& screen, std::span<const std::size_t> pieces,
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

std::vector<std::size_t> ranked_rows(const Screen& screen, const std::vector<Tally>& tallies) {
  // Over random runs only the rate counts, since the mean step always moves a little.
  const auto is_same = [&](const Tally& one, const Tally& other) {
    return screen.runs > 1 ? one.hits == other.hits : one == other;
  };
  std::map<Changes, std::size_t> smaller;
  for (std::size_t row = 1; row < screen.first_asked; ++row) smaller.emplace(screen.rows[row], row);
  std::vector<std::size_t> ranked;
  for (std::size_t row = 1; row < screen.rows.size(); ++row) {
    bool is_explained = is_same(tallies[row], tallies[0]);
    for (std::size_t size = 1; size < screen.rows[row].size() && !is_explained && !smaller.empty(); ++size) {
      for_each_combination(screen.rows[row], size, [&](const Changes& part) {
        const auto known = smaller.find(part);
        is_explained = is_explained || (known != smaller.end() && is_same(tallies[row], tallies[known->second]));
      });
    }
    if (!is_explained) ranked.push_back(row);
  }
  const auto gap = [](std::uint64_t a, std::uint64_t b) { return std::max(a, b) - std::min(a, b); };
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t row) {
    const Tally& own = tallies[row];
    return std::pair(gap(own.hits, tallies[0].hits), gap(own.first.value_or(0), tallies[0].first.value_or(0)));
  });
  return ranked;
}

}  // namespace microtome::analysis
