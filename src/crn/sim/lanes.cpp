// The direct method for small networks, with a run in each lane of the vector registers.
//
// Every lane computes every propensity at every step, so no lane ever branches. The observer is not asked about
// each firing: it names the range in which each watched sum is no news, and the vector loop stops only when a
// lane leaves one or passes a sampling time. A lane whose run has ended takes the next run at once.

#include "crn/sim/lanes.hpp"

#include <algorithm>
#include <cmath>

namespace microtome::crn {
namespace {

class LaneDriver {
 public:
  LaneDriver(const Kinetics& kinetics, const Batch& batch, Observer& observer)
      : kinetics_(kinetics),
        batch_(batch),
        observer_(observer),
        state_(batch.initial.size()),
        quiet_(batch.watched.size()) {
    lay_out(kinetics);
  }

  std::uint64_t run(const Budget& budget) {
    constexpr std::uint64_t steps_between_checks = 8192;
    for (std::size_t lane = 0; lane < lane_count; ++lane) start_next_run(lane);
    std::uint64_t next_check = steps_between_checks;
    while (busy_lanes_ > 0) {
      steps_ += advance_lanes(lanes_, next_check - steps_);
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if (lanes_.busy[lane] != 0) attend(lane);
      }
      if (steps_ == next_check) {
        budget.check();
        next_check += steps_between_checks;
      }
    }
    return firings_;
  }

 private:
  void lay_out(const Kinetics& kinetics) {
    std::vector<std::vector<Lanes::Effect>> effects(state_.size() + quiet_.size());
    for (const Kinetics::Channel& channel : kinetics.channels) {
      const std::size_t number = lanes_.propensities.size();
      const std::vector<Factor>& factors = channel.product.factors;
      lanes_.propensities.push_back({channel.product.constant, static_cast<std::uint32_t>(factors.size())});
      lanes_.factors.insert(lanes_.factors.end(), factors.begin(), factors.end());
      std::ranges::fill(state_, 0);
      for (const Change& change : channel.changes) {
        effects[change.species].push_back({number, change.amount});
        state_[change.species] = change.amount;
      }
      for (std::size_t i = 0; i < quiet_.size(); ++i) {
        const double amount = value_of(batch_.watched[i], state_);
        if (amount != 0) effects[state_.size() + i].push_back({number, amount});
      }
    }
    for (std::uint32_t row = 0; row < effects.size(); ++row) {
      if (effects[row].empty()) continue;
      lanes_.updates.push_back({row, static_cast<std::uint32_t>(effects[row].size())});
      lanes_.effects.insert(lanes_.effects.end(), effects[row].begin(), effects[row].end());
    }
    lanes_.rows.resize(effects.size());
    lanes_.least_quiet.resize(quiet_.size());
    lanes_.most_quiet.resize(quiet_.size());
    lanes_.cumulative.resize(kinetics.channels.size());
    lanes_.chosen.resize(kinetics.channels.size());
  }

  void start_next_run(std::size_t lane) {
    if (started_ == batch_.runs) return;
    const std::uint64_t run = batch_.first_run + started_++;
    const Random random = batch_.random_for(run);
    for (std::size_t i = 0; i < lanes_.random.size(); ++i) lanes_.random[i][lane] = random.state()[i];
    for (std::size_t i = 0; i < state_.size(); ++i) lanes_.rows[i][lane] = batch_.initial[i];
    for (std::size_t i = 0; i < quiet_.size(); ++i) {
      lanes_.rows[state_.size() + i][lane] = value_of(batch_.watched[i], batch_.initial);
    }
    for (PerLane<double>& chosen : lanes_.chosen) chosen[lane] = 0;
    lanes_.next_time[lane] = 0;
    lanes_.next_sample[lane] = batch_.times[0];
    lanes_.busy[lane] = 1;
    ++busy_lanes_;
    samples_taken_[lane] = 0;
    first_step_[lane] = steps_ + 1;
    observer_.start(lane, run, batch_.initial, quiet_);
    store_quiet_ranges(lane);
  }

  void attend(std::size_t lane) {
    const std::uint64_t firings = steps_ - first_step_[lane];
    if (firings > batch_.most_firings) refuse_more_firings(kinetics_, batch_);
    if (!std::isfinite(lanes_.total[lane])) refuse_overflow();
    if (firings > 0 && has_news(lane)) {
      observer_.change(lane, lanes_.time[lane], state_of(lane), quiet_);
      store_quiet_ranges(lane);
    }
    if (lanes_.next_time[lane] <= lanes_.next_sample[lane]) return;

    const std::size_t end = samples_taken_[lane] =
        sample_until(lanes_.next_time[lane], samples_taken_[lane], batch_, observer_, lane, state_of(lane));
    if (end < batch_.times.size()) {
      lanes_.next_sample[lane] = batch_.times[end];
      return;
    }
    firings_ += firings;
    lanes_.busy[lane] = 0;
    --busy_lanes_;
    start_next_run(lane);
  }

  bool has_news(std::size_t lane) const {
    for (std::size_t i = 0; i < quiet_.size(); ++i) {
      const Range quiet{lanes_.least_quiet[i][lane], lanes_.most_quiet[i][lane]};
      if (!quiet.contains(lanes_.rows[state_.size() + i][lane])) return true;
    }
    return false;
  }

  State state_of(std::size_t lane) {
    for (std::size_t i = 0; i < state_.size(); ++i) state_[i] = lanes_.rows[i][lane];
    return state_;
  }

  void store_quiet_ranges(std::size_t lane) {
    for (std::size_t i = 0; i < quiet_.size(); ++i) {
      lanes_.least_quiet[i][lane] = quiet_[i].least;
      lanes_.most_quiet[i][lane] = quiet_[i].most;
    }
  }

  Lanes lanes_;
  const Kinetics& kinetics_;
  const Batch& batch_;
  Observer& observer_;
  std::vector<double> state_;
  std::vector<Range> quiet_;
  std::array<std::size_t, lane_count> samples_taken_{};
  /// The step that drew the run's first firing. Each later step applies one.
  std::array<std::uint64_t, lane_count> first_step_{};
  std::size_t busy_lanes_ = 0;
  std::uint64_t started_ = 0;
  std::uint64_t steps_ = 0;
  std::uint64_t firings_ = 0;
};

}  // namespace

std::uint64_t simulate_in_lanes(const Kinetics& kinetics, const Batch& batch, Observer& observer,
                                const Budget& budget) {
  return LaneDriver(kinetics, batch, observer).run(budget);
}

}  // namespace microtome::crn
