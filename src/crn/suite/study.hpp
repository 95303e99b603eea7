#pragma once

#include <deque>
#include <vector>

#include "crn/suite/plan.hpp"
#include "crn/suite/runner.hpp"
#include "engine/items.hpp"

namespace microtome::crn {

/// The outcome of every case on one network.
struct Results {
  /// By test, and then as in Plan::cases.
  std::vector<std::vector<Outcome>> outcomes;
  std::uint64_t firings = 0;
};

/// A plan on the suite's network and on any mutants. The work falls into numbered items whose results are plain
/// numbers, so that items can be run on different machines.
class Study {
 public:
  using Record = engine::Record;

  /// The suite, the plan and the budget must outlive the study.
  Study(const Suite& suite, const Plan& plan, const Budget& budget);

  /// A firing limit for mutants: far above what the suite's own network needs, and yet soon reached.
  std::uint64_t mutant_firing_limit() const;
  /// Where the suite's own network would end the study with an error, a mutant's cases are only aborted.
  void add_mutant(Network mutant, std::uint64_t most_firings);

  const Runner& original() const { return runners_.front(); }
  std::size_t item_count() const { return runners_.size() * plan_.groups.size(); }
  /// Uses all cores. A limit leaves some items unfinished.
  engine::Records run(std::span<const std::size_t> items) const;
  /// Runs every item, and gives the results of the suite's network and then of each mutant.
  std::vector<Results> results() const;

 private:
  std::uint64_t longest_pilot_run(const Runner& runner) const;
  Record run_item(std::size_t item, bool hopeless) const;

  const Suite& suite_;
  const Plan& plan_;
  const Budget& budget_;
  std::deque<Runner> runners_;
};

/// The results of one network, from the record of each of the plan's groups.
Results results_of(const Suite& suite, const Plan& plan, std::span<const engine::Record> records);

}  // namespace microtome::crn
