#pragma once

#include "engine/items.hpp"
#include "rs/perturb/trials.hpp"

namespace microtome::rs {

/// What the runs of one set of changes came to.
struct Tally {
  std::uint64_t runs = 0;
  /// The runs that met the goal, the first step at which any did, and the sum of their first steps.
  std::uint64_t hits = 0;
  std::optional<Step> first;
  std::uint64_t total_steps = 0;

  void add(const Tally& other);
  bool operator==(const Tally&) const = default;
};

struct Screen {
  TrialSetting setting;
  /// Runs for each row. Run i of every row has the same random stream, so rows differ by their changes alone.
  std::uint64_t runs = 1;
  /// Row 0 has no changes. The rows that were asked for come last, after the smaller sets that may explain them.
  std::vector<Changes> rows{{}};
  std::size_t first_asked = 0;

  /// The work falls into pieces, which can be tallied apart and in any order.
  std::size_t pieces() const;
  std::size_t row_of(std::size_t piece) const;
};

inline constexpr std::size_t most_screen_rows = 20'000'000;

/// Calls `visit` with each set of exactly `size` of the candidates that changes no entity twice.
void for_each_combination(const Changes& candidates, std::size_t size,
                          const std::function<void(const Changes&)>& visit);

/// Adds a row for each set of 1 to `size` of the candidates. Those of the full size are the ones that were asked
/// for.
void add_all_sets(Screen& screen, const Changes& candidates, std::size_t size, const Budget& budget);

/// The tally of each piece, as a record. A limit leaves the later pieces unfinished.
engine::Records tally_pieces(const Model& model, const Screen& screen, std::span<const std::size_t> pieces,
                             const Budget& budget);

/// From the records of all pieces, the tally of each row up to the first that is unfinished.
std::vector<Tally> tallies_of_rows(const Screen& screen, const engine::Records& pieces);

/// What the rows of a screen come to.
struct ScreenFindings {
  /// The rows whose outcome differs from that of every smaller row inside them, the largest effect first.
  std::vector<std::size_t> ranked;
  /// The smallest rows in which one change takes back the effect of another, each with the row that has the
  /// effect.
  std::vector<std::pair<std::size_t, std::size_t>> undoing;
  /// How many of the rows that were asked for reverse the baseline: they never meet the goal where it does, or
  /// they meet it where it never does.
  std::size_t reversing = 0;
  /// How many of those hold a single change that does so alone, and the rows of these single changes.
  std::size_t reversing_by_single = 0;
  std::vector<std::size_t> reversing_singles;
  /// With random starts: how many of the baseline's runs meet the goal in their first state already.
  std::uint64_t met_at_start = 0;
  /// How many rows these findings cover. It is not all of them if a limit was reached, which is then named.
  std::size_t rows_compared = 1;
  std::string limit;
};

ScreenFindings findings_of(const Model& model, const Screen& screen, const std::vector<Tally>& tallies,
                           const Budget& budget);

}  // namespace microtome::rs
