// Many runs of one model, each with its own changes or its own luck.
#pragma once

#include <functional>
#include <span>

#include "rs/perturb/changes.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::rs {

struct TrialSetting {
  /// An assertion on the result, which is looked for, or an sHML formula, whose violation is.
  logic::Formula goal;
  Step steps = 0;
  std::uint64_t seed = 1;
  /// Whether each entity is there at first with probability 1/2.
  bool random_starts = false;

  bool is_monitored() const { return logic::logic_of(goal) == logic::Logic::Shml; }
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

/// The same, but a limit only ends the work. `firsts` then has the leading trials that were finished.
struct FinishedTrials {
  std::vector<std::optional<Step>> firsts;
  std::string limit;
};
FinishedTrials run_trials_until_limit(const Model& model, const TrialSetting& setting,
                                      std::span<const Trial> trials, const Budget& budget);

/// The first result of a trial with a random start.
std::vector<Amount> random_start(const Model& model, const Levels& levels, std::uint64_t seed,
                                 std::uint64_t stream);

/// The same as run_trials for one trial, on the simulator.
std::optional<Step> run_trial(const Model& model, const TrialSetting& setting, const Trial& trial,
                              const Budget& budget);

}  // namespace microtome::rs
