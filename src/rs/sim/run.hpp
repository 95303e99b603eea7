#pragma once

#include <functional>
#include <optional>

#include "rs/model/moves.hpp"
#include "rs/sim/simulator.hpp"
#include "rs/sim/trace.hpp"
#include "support/random.hpp"

namespace microtome::rs {

/// Draws one context after another from the model's environment.
class ContextStream {
 public:
  ContextStream(const Model& model, Random random);

  /// Overwrites `context`. False, with nothing changed, when the environment has no move on `result`.
  bool next(const Pool& result, Pool& context);
  const ProcessState& position() const { return position_; }
  /// How many random decisions have been made.
  std::uint64_t choices() const { return choices_; }

 private:
  const Model* model_;
  Random random_;
  ProcessState position_;
  std::uint64_t choices_ = 0;
};

enum class Ending {
  /// The environment had no move.
  Stopped,
  /// The allowed steps were taken.
  Bound,
  /// The caller's test was met.
  Found,
  /// The run came back to where it had been, and could only repeat itself.
  Repeats,
  /// A limit was reached, and the caller asked for the run so far.
  CutShort,
};

struct RunOptions {
  Step steps = UINT64_MAX;
  std::uint64_t seed = 1;
  bool keeps_history = true;
  /// Whether a limit ends the run, where it would otherwise be thrown.
  bool ends_at_limit = false;
  /// Asked of each result, the first included, before a context is drawn for it.
  std::function<bool(Step, const Pool& result)> stops_at_state;
  /// Asked of each step before it is taken. The step that meets it is the run's last.
  std::function<bool(Step, const Pool& result, const Pool& context)> stops_after_step;
  /// If set, the run ends once it is known to repeat. The function gives whatever else the tests remember.
  std::function<std::vector<std::uint32_t>()> memory_of_tests;
};

struct Run {
  /// Without history, only the initial result.
  Trace trace;
  State last;
  Step steps = 0;
  Ending ending = Ending::Stopped;
  bool made_choices = false;
  /// For Ending::CutShort.
  std::string limit;
};

/// Runs the model under its environment.
Run run(const Model& model, const RunOptions& options, const Budget& budget);
/// The same from a copy of a fresh simulator, which spares a second run the building of its tables.
Run run(Simulator simulator, const RunOptions& options, const Budget& budget);

}  // namespace microtome::rs
