// Many runs of one model, each with its own changes or its own luck.
#pragma once

#include <functional>
#include <span>

#include "rs/model/levels.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::rs {

/// A change that lasts for a whole run.
struct Change {
  enum class Kind : std::uint8_t { KnockOut, Force, Withhold, Supply };
  Kind kind = Kind::KnockOut;
  EntityId entity = 0;
  auto operator<=>(const Change&) const = default;
};
using Changes = std::vector<Change>;

/// The changes, and what they do to the other levels of a multi-valued species: taking a level away takes those
/// above it, and giving one gives those below it.
Changes with_implied(const Levels& levels, const Changes& changes);
/// False if the changes pull the levels of one species both ways.
bool is_coherent(const Levels& levels, const Changes& changes);

/// The model with the changes built in. Its own knock-outs and forced entities stand.
Model changed(Model model, const Changes& changes);
/// Withholds and supplies what the changes say.
void change_context(const Changes& changes, Pool& context);

struct TrialSetting {
  /// An assertion on the result, which is looked for, or an sHML formula, whose violation is.
  logic::Formula goal;
  Step steps = 0;
  std::uint64_t seed = 1;
  /// Whether each entity is there at first with probability 1/2.
  bool random_starts = false;
};

struct Trial {
  const Changes* changes = nullptr;
  /// The random stream of the seed. Stream 0 gives the contexts that `run` does.
  std::uint64_t stream = 0;
};

/// The first step of each trial at which the goal is met. Plain and timed models under contexts without guards
/// and choices run 512 to a vector, on all cores; any{...} is no choice in that sense. Others run one by one.
std::vector<std::optional<Step>> run_trials(const Model& model, const TrialSetting& setting,
                                            std::span<const Trial> trials, const Budget& budget);

/// The same for one trial, on the simulator.
std::optional<Step> run_trial(const Model& model, const TrialSetting& setting, const Trial& trial,
                              const Budget& budget);

}  // namespace microtome::rs
