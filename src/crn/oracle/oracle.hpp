#pragma once

#include <map>
#include <optional>
#include <vector>

#include "crn/oracle/signal.hpp"

namespace microtome::crn {

inline constexpr std::size_t most_oracle_atoms = 48;
inline constexpr std::size_t most_temporal_operators = 12;

/// Judges runs against an LTL formula with time windows, as they go. A run is judged as if it stayed for ever in
/// the state that it has reached. X and windows do not go together. Not safe to share among threads.
class Oracle {
 public:
  /// All that is remembered of one run.
  struct Run {
    std::uint32_t state = 0;
    Letter letter = 0;
    /// When the verdict became certain, or for a formula with windows some later time.
    std::optional<double> decided_at;
    /// The changes that a window may still look at, and the time up to which `state` accounts for the run.
    std::vector<LetterChange> recent;
    double digested = 0;
    std::size_t digest_at_size = 0;
  };

  explicit Oracle(const logic::Formula& formula);

  /// The atoms whose changes must be observed. The others, as in FG p, matter only at the end.
  Letter watched() const { return watched_; }
  /// Whether every firing must be observed, even one that changes no atom.
  bool counts_firings() const { return counts_firings_; }

  /// These read only the watched bits of `letter`.
  void start(Run& run, Letter letter);
  void observe(Run& run, double time, Letter letter);
  /// `letter` has every atom of the state that the run is in.
  bool verdict(const Run& run, Letter letter);

 private:
  struct Node {
    /// Variable stands for FG and GF, whose value is the same at all times.
    logic::Op op = logic::Op::True;
    /// For an atom its bit of the letter, and for a temporal operator its bit of a Future.
    std::uint32_t bit = 0;
    std::vector<Node> operands;
  };
  /// The value of each temporal operator at one position of a run.
  using Future = std::uint32_t;
  struct Residue {
    /// The verdict for each future.
    std::vector<bool> verdicts;
    bool certain = false;
    std::map<Letter, std::uint32_t> next;
  };
  /// A bit of the letter that is true in a fixed stretch of time, or else whenever `formula` holds.
  struct Window {
    std::uint32_t bit = 0;
    std::optional<Stretch> clock;
    logic::Formula formula;
  };

  Node compile(const logic::Formula& formula, bool outermost);
  Node compile_window(const logic::Formula& formula, bool outermost);
  static Node at_rest(const logic::Formula& formula);
  static bool value(const Node& node, Letter letter, std::optional<Future> later, Future& now);
  std::uint32_t step(std::uint32_t state, Letter letter);
  Letter digest(std::uint32_t& state, const Run& run, double end);

  Node root_;
  std::uint32_t future_bits_ = 0;
  Letter watched_ = 0;
  bool counts_firings_ = false;
  std::vector<Window> windows_;
  double lookahead_ = 0;
  /// The first stands for a run of which nothing has been seen.
  std::vector<Residue> residues_{1};
  std::map<std::vector<bool>, std::uint32_t> residue_numbers_;
};

}  // namespace microtome::crn
