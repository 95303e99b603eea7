// Runs 512 edited models side by side. One run that goes wrong rules an edit out for certain, so that few edits
// are left for the checker.
#pragma once

#include "boolean/model/cases.hpp"
#include "boolean/repair/edits.hpp"
#include "engine/circuit/lanes.hpp"
#include "rs/check/answer.hpp"

namespace microtome::boolean {

/// A start and contexts that every edited model can be run on, and what to look for.
struct Probe {
  Space start;
  Facts held;
  /// Its contexts and its ending. A run to an attractor has no contexts.
  rs::Witness run;

  /// The observations that the run is to agree with, at the row's steps or else in the attractor that it reaches.
  const Case* row = nullptr;
  /// Under any other than synchronous update, only a fixed point that a run reaches is known to be an attractor.
  bool counts_cycles = true;

  /// Without a row: the runs that decide a property, and the atoms of its conditions.
  std::shared_ptr<const rs::RunQuery> query;
  std::shared_ptr<const std::vector<rs::Atom>> atoms;
};

/// Whether lanes can follow the conditions of the query.
bool reads_only_entities(const rs::RunQuery& query, std::span<const rs::Atom> atoms);

class LaneRuns {
 public:
  using Block = engine::Lanes::Block;

  /// Lane i has edit i, and the other lanes have the draft as it is.
  LaneRuns(Editor& editor, std::span<const Edit> edits);

  /// The lanes that the probe proves to fail. Only those of `open` matter.
  Block refuted_by(const Probe& probe, const Block& open);
  /// Adds to each lane's count at how many steps and nodes its results differ from `results`.
  void count_differences(const Probe& probe, std::span<const Space> results, std::span<std::uint32_t> counts);
  /// The results of the last lane.
  std::vector<Space> results_of(const Probe& probe);

  /// The gates that have been built and run, which costs some two nanoseconds each.
  std::uint64_t work() const { return work_; }

 private:
  void start(const Probe& probe);
  /// Returns the lanes whose result changed.
  Block advance(std::span<const rs::Amount> context);
  Block available(Node node, std::span<const rs::Amount> context) const;
  Block value_of(const logic::Formula& assertion, const Probe& probe, std::span<const rs::Amount> context,
                 bool on_state) const;

  Block settles_wrongly(const Probe& probe, Block open);
  Block disagrees_at_steps(const Probe& probe);
  Block violates_property(const Probe& probe);

  EditableStep step_;
  engine::Lanes lanes_;
  /// These two are by node.
  std::vector<Block> state_;
  Space held_;
  std::uint64_t work_ = 0;
};

}  // namespace microtome::boolean
