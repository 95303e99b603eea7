#include "rs/perturb/screen.hpp"

#include <fmt/core.h>
#include <cmath>

#include <map>
#include <numeric>
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// A piece is the unit that shards deal out. Changing its size changes what a stored shard means.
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
    try {
      for (; found.rows_compared < screen_.rows.size(); ++found.rows_compared) {
        budget.poll({"sets compared", found.rows_compared, screen_.rows.size()});
        add_row(found.rows_compared, found);
      }
    } catch (const LimitReached& limit) {
      found.limit = limit.what();
    }
    std::ranges::stable_sort(found.ranked, std::greater(), [&](std::size_t row) { return effect_of(row); });
    return found;
  }

 private:
  void add_row(std::size_t row, ScreenFindings& found) const {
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
    if (row < screen_.first_asked || !reverses(row)) return;
    ++found.reversing;
    if (reverses_alone(row) || std::ranges::any_of(parts, reverses_alone)) ++found.reversing_by_single;
  }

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

std::uint64_t hits_at_start(const Model& model, const Screen& screen, const Budget& budget) {
  Screen at_start{screen.setting, screen.runs};
  // A monitor sees a state only with the step that leaves it.
  at_start.setting.steps = screen.setting.is_monitored() ? 1 : 0;
  std::vector<std::size_t> pieces(at_start.pieces());
  std::iota(pieces.begin(), pieces.end(), 0);
  const engine::Records done = tally_pieces(model, at_start, pieces, budget);
  if (!done.limit.empty()) throw LimitReached(done.limit);
  return tallies_of_rows(at_start, done)[0].hits;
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

void add_all_sets(Screen& screen, const Changes& candidates, std::size_t size, const Budget& budget) {
  // A row is a vector of changes, a record and a tally, each with its own allocation.
  constexpr double bytes_per_row = 200;
  double sets = 1;
  for (std::size_t members = 1; members <= size; ++members) {
    sets *= static_cast<double>(candidates.size() + 1 - members) / static_cast<double>(members);
    if (sets > most_screen_rows) {
      throw LimitReached(fmt::format("there are more than the limit of {} sets; narrow them with " OPTION("among"),
                                     grouped(most_screen_rows)));
    }
    budget.reserve(static_cast<std::uint64_t>(sets * bytes_per_row));
    screen.first_asked = screen.rows.size();
    for_each_combination(candidates, members, [&](const Changes& changes) {
      budget.poll({"sets listed", screen.rows.size()});
      screen.rows.push_back(changes);
    });
  }
}

engine::Records tally_pieces(const Model& model, const Screen& screen, std::span<const std::size_t> pieces,
                             const Budget& budget) {
  // A round has enough trials to pay for building the circuit, and few enough to take little memory.
  constexpr std::size_t trials_per_round = 1 << 20;
  engine::Records done;
  while (done.records.size() < pieces.size() && done.limit.empty()) {
    std::vector<Trial> trials;
    std::vector<std::size_t> piece_ends;
    for (std::size_t i = done.records.size(); i < pieces.size() && trials.size() < trials_per_round; ++i) {
      const std::uint64_t first_run = pieces[i] % pieces_per_row(screen) * runs_per_piece;
      for (std::uint64_t run = first_run; run < std::min(screen.runs, first_run + runs_per_piece); ++run) {
        trials.push_back({&screen.rows[screen.row_of(pieces[i])], run});
      }
      piece_ends.push_back(trials.size());
    }

    FinishedTrials round;
    try {
      round = run_trials_until_limit(model, screen.setting, trials, budget);
    } catch (const LimitReached& limit) {
      round.limit = limit.what();
    }
    done.limit = round.limit;
    std::size_t next = 0;
    for (const std::size_t end : piece_ends) {
      if (end > round.firsts.size()) break;
      Tally tally;
      for (; next < end; ++next)
        tally.add({1, round.firsts[next] ? 1U : 0U, round.firsts[next], round.firsts[next].value_or(0)});
      done.records.push_back({tally.runs, tally.hits, tally.first.value_or(0), tally.total_steps});
    }
  }
  done.is_finished.assign(done.records.size(), 1);
  done.is_finished.resize(pieces.size());
  return done;
}

std::vector<Tally> tallies_of_rows(const Screen& screen, const engine::Records& pieces) {
  std::vector<Tally> tallies(screen.row_of(pieces.leading()));
  for (std::size_t piece = 0; screen.row_of(piece) < tallies.size(); ++piece) {
    const engine::Record& record = pieces.records[piece];
    if (record.size() != 4 || record[0] == 0 || record[1] > record[0])
      throw InputError("a shard holds a record that is no screen's");
    tallies[screen.row_of(piece)].add({.runs = record[0],
                                       .hits = record[1],
                                       .first = record[1] > 0 ? std::optional(record[2]) : std::nullopt,
                                       .total_steps = record[3]});
  }
  return tallies;
}

ScreenFindings findings_of(const Model& model, const Screen& screen, const std::vector<Tally>& tallies,
                           const Budget& budget) {
  const std::uint64_t met_at_start = screen.setting.random_starts ? hits_at_start(model, screen, budget) : 0;
  ScreenFindings findings = RowComparison(screen, tallies).findings(budget);
  findings.met_at_start = met_at_start;
  return findings;
}

}  // namespace microtome::rs
