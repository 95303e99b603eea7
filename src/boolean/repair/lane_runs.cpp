#include "boolean/repair/lane_runs.hpp"

#include "boolean/repair/lane_logic.hpp"

namespace microtome::boolean {
namespace {

using RunEnding = rs::Witness::Ending;

/// Gathers what some steps show of the observations of a row.
class Agreement {
 public:
  explicit Agreement(const Case& row) {
    for (const Observation& one : row.observed) {
      std::ranges::copy(one.facts(), std::back_inserter(steady_));
      if (one.level != Readout::changing) continue;
      changing_.emplace_back();
      for (const Node node : one.readout.nodes) changing_.back().push_back({node});
    }
  }

  void restart() {
    wrong_ = {};
    for (std::vector<Seen>& readout : changing_) {
      for (Seen& seen : readout) seen = {seen.node};
    }
  }

  template <class ValueOf>
  void see(ValueOf&& value_of) {
    wrong_ = wrong_ | wrong_now(value_of);
    for (std::vector<Seen>& readout : changing_) {
      for (Seen& seen : readout)
        seen = {seen.node, seen.on | value_of(seen.node), seen.off | ~value_of(seen.node)};
    }
  }

  LaneSet disagreeing() const {
    LaneSet lanes = wrong_;
    for (const std::vector<Seen>& readout : changing_) {
      LaneSet changes;
      for (const Seen& seen : readout) changes = changes | (seen.on & seen.off);
      lanes = lanes | ~changes;
    }
    return lanes;
  }

  template <class ValueOf>
  LaneSet disagreeing_at_rest(ValueOf&& value_of) const {
    return changing_.empty() ? wrong_now(value_of) : all_lanes_if(true);
  }

 private:
  struct Seen {
    Node node = 0;
    LaneSet on;
    LaneSet off;
  };

  template <class ValueOf>
  LaneSet wrong_now(ValueOf&& value_of) const {
    LaneSet lanes;
    for (const auto [node, on] : steady_) lanes = lanes | (on ? ~value_of(node) : value_of(node));
    return lanes;
  }

  Facts steady_;
  std::vector<std::vector<Seen>> changing_;
  LaneSet wrong_;
};

LaneSet lanes_that_differ(const std::vector<LaneSet>& one, const std::vector<LaneSet>& other) {
  LaneSet lanes;
  for (std::size_t node = 0; node < one.size(); ++node) lanes = lanes | (one[node] ^ other[node]);
  return lanes;
}

/// A run that loops goes round for as long as it is asked. Any other has an empty context after its last.
std::span<const rs::Amount> context_at(const rs::Witness& run, std::size_t step) {
  const std::size_t length = run.contexts.size();
  if (step >= length && run.ending == RunEnding::Loops)
    step = run.loop_start + (step - length) % (length - run.loop_start);
  return step < length ? std::span<const rs::Amount>(run.contexts[step]) : std::span<const rs::Amount>();
}

}  // namespace

bool reads_only_entities(const rs::RunQuery& query, std::span<const rs::Atom> atoms) {
  return std::ranges::all_of(query.conditions, [&](const rs::Condition& condition) {
    return std::ranges::all_of(logic::atoms_of(condition.assertion), [&](logic::AtomId id) {
      return atoms[id].kind == rs::Atom::Kind::Includes && atoms[id].reads_state_only();
    });
  });
}

LaneRuns::LaneRuns(Editor& editor, std::span<const Edit> edits)
    : step_(editor.step_for(edits)), lanes_(step_.circuit, step_.next), state_(step_.next.size()) {
  constexpr std::uint64_t work_to_build_a_gate = 40;
  work_ = work_to_build_a_gate * step_.circuit.size();
  for (std::size_t lane = 0; lane < edits.size(); ++lane) {
    const auto [form, filler] = edits[lane];
    set_bit(lanes_[step_.switches.at(form)].words, lane);
    if (editor.form_of(edits[lane]).blank == EditForm::Blank::None) continue;
    set_bit(lanes_[step_.chosen[filler.node]].words, lane);
    set_bit(lanes_[step_.circuit.inputs().back()].words, lane, !filler.on);
  }
}

void LaneRuns::start(const Probe& probe) {
  held_ = space_of(probe.held, state_.size());
  for (Node node = 0; node < state_.size(); ++node)
    state_[node].fill((held_[node] != Value::Free ? held_[node] : probe.start[node]) == Value::On);
}

LaneSet LaneRuns::advance(std::span<const rs::Amount> context) {
  for (Node node = 0; node < state_.size(); ++node) lanes_[step_.seen[node]] = state_[node];
  for (const rs::Amount amount : context) {
    if (held_[amount.entity] != Value::Off) lanes_[step_.seen[amount.entity]].fill(true);
  }
  lanes_.step();
  work_ += step_.circuit.size() + 3 * state_.size();
  LaneSet changed;
  for (Node node = 0; node < state_.size(); ++node) {
    if (held_[node] != Value::Free) continue;
    changed = changed | (state_[node] ^ lanes_.output(node));
    state_[node] = lanes_.output(node);
  }
  return changed;
}

LaneSet LaneRuns::available(Node node, std::span<const rs::Amount> context) const {
  const bool is_supplied = held_[node] != Value::Off && std::ranges::count(context, node, &rs::Amount::entity) > 0;
  return is_supplied ? all_lanes_if(true) : state_[node];
}

LaneSet LaneRuns::value_of(const logic::Formula& assertion, const Probe& probe,
                           std::span<const rs::Amount> context, bool on_state) const {
  using logic::Op;
  const auto operand = [&](std::size_t i) { return value_of(assertion.operands[i], probe, context, on_state); };
  if (assertion.op == Op::Not) return ~operand(0);
  if (assertion.op == Op::Implies) return ~operand(0) | operand(1);
  LaneSet whole = all_lanes_if(assertion.op != Op::False && assertion.op != Op::Or);
  if (assertion.op == Op::Atom) {
    const rs::Atom& atom = (*probe.atoms)[assertion.atom];
    for (const auto [entity, level] : atom.amounts) {
      const LaneSet is_there =
          on_state || atom.set == rs::StepSet::D ? state_[entity] : available(entity, context);
      whole = whole & (level == 1 ? is_there : all_lanes_if(level == 0));
    }
  }
  for (std::size_t i = 0; i < assertion.operands.size(); ++i)
    whole = assertion.op == Op::And ? whole & operand(i) : whole | operand(i);
  return whole;
}

// Brent's method finds a cycle by comparing each state with the one at the latest power of two.
LaneSet LaneRuns::settles_wrongly(const Probe& probe, Block open) {
  constexpr std::size_t first_saved_step = 8;
  const std::size_t most_steps = probe.counts_cycles ? 256 : 64;
  const auto result_of = [&](Node node) -> const LaneSet& { return state_[node]; };
  Agreement agreement(*probe.row);
  std::vector<LaneSet> saved;
  LaneSet refuted;
  for (std::size_t step = 1; step <= most_steps && !has_no_lane(open); ++step) {
    if (const LaneSet at_rest = open & ~advance({}); !has_no_lane(at_rest)) {
      refuted = refuted | (at_rest & agreement.disagreeing_at_rest(result_of));
      open = open & ~at_rest;
    }
    if (!saved.empty()) {
      agreement.see(result_of);
      const LaneSet is_back = open & ~lanes_that_differ(saved, state_);
      if (probe.counts_cycles) refuted = refuted | (is_back & agreement.disagreeing());
      open = open & ~is_back;
    }
    if (step < first_saved_step || !std::has_single_bit(step)) continue;
    saved = state_;
    agreement.restart();
  }
  return refuted;
}

LaneSet LaneRuns::disagrees_at_steps(const Probe& probe) {
  const auto [first, last] = *probe.row->steps;
  Agreement agreement(*probe.row);
  for (std::size_t step = 0; step <= last; ++step) {
    const std::span<const rs::Amount> context = context_at(probe.run, step);
    if (step >= first) agreement.see([&](Node node) { return available(node, context); });
    const bool has_stopped = probe.run.ending == RunEnding::Stops && step >= probe.run.contexts.size();
    if (step < last && !has_stopped) advance(context);
  }
  return agreement.disagreeing();
}

LaneSet LaneRuns::violates_property(const Probe& probe) {
  const rs::RunQuery& query = *probe.query;
  const rs::Witness& run = probe.run;
  // A run that stops or is open has a last position with no step. A loop is unrolled until most edited models have
  // settled, and then for a number of rounds that most short cycles divide.
  LaneTrace trace{.conditions = std::vector<std::vector<LaneSet>>(query.conditions.size()),
                  .length = run.contexts.size() + 1,
                  .closed = all_lanes_if(run.ending == RunEnding::Stops),
                  .loop_start = run.contexts.size()};
  if (run.ending == RunEnding::Loops) {
    constexpr std::size_t steps_to_settle = 40;
    const std::size_t period = run.contexts.size() - run.loop_start;
    trace.loop_start += steps_to_settle;
    trace.length = trace.loop_start + period * (period <= 8 ? 12 : 2);
  }
  std::vector<LaneSet> at_loop_start;
  for (std::size_t step = 0; step < trace.length; ++step) {
    if (step == trace.loop_start) at_loop_start = state_;
    const std::span<const rs::Amount> context = context_at(run, step);
    const bool moves = step < run.contexts.size() || run.ending == RunEnding::Loops;
    for (std::size_t i = 0; i < query.conditions.size(); ++i) {
      const rs::Condition& condition = query.conditions[i];
      const bool is_known = moves || run.ending == RunEnding::Stops ||
                            (condition.on_state && !condition.needs_move && !condition.needs_stop);
      const bool is_barred = moves ? condition.needs_stop : condition.needs_move;
      trace.conditions[i].push_back(!is_known ? all_lanes_if(query.proves)
                                    : is_barred
                                        ? LaneSet()
                                        : value_of(condition.assertion, probe, context, condition.on_state));
    }
    if (moves) advance(context);
  }
  if (run.ending == RunEnding::Loops) trace.closed = ~lanes_that_differ(at_loop_start, state_);
  if (query.monitor) return lanes_violating(*query.monitor, trace);
  // A property that one run can prove has a probe only if the model has no other run.
  const LaneSet satisfying = lanes_satisfying(query.whole(), trace, query.proves);
  return query.proves ? ~satisfying : satisfying;
}

LaneSet LaneRuns::refuted_by(const Probe& probe, const Block& open) {
  start(probe);
  if (probe.row == nullptr) return violates_property(probe);
  return probe.row->steps ? disagrees_at_steps(probe) : settles_wrongly(probe, open);
}

std::vector<Space> LaneRuns::results_of(const Probe& probe) {
  start(probe);
  std::vector<Space> results;
  for (const std::vector<rs::Amount>& context : probe.run.contexts) {
    advance(context);
    Space& result = results.emplace_back();
    for (const LaneSet& node : state_)
      result.push_back(engine::value_of(test_bit(node.words, engine::Lanes::count - 1)));
  }
  return results;
}

void LaneRuns::count_differences(const Probe& probe, std::span<const Space> results,
                                 std::span<std::uint32_t> counts) {
  start(probe);
  // Entry k has bit k of each lane's count.
  std::array<LaneSet, 32> bits{};
  for (std::size_t step = 0; step < results.size(); ++step) {
    advance(probe.run.contexts[step]);
    for (Node node = 0; node < state_.size(); ++node) {
      LaneSet carry = results[step][node] == Value::On ? ~state_[node] : state_[node];
      for (std::size_t k = 0; !has_no_lane(carry); ++k) carry = carry & ~(bits[k] = bits[k] ^ carry);
    }
    work_ += 10 * state_.size();
  }
  for (std::size_t k = 0; k < bits.size(); ++k) {
    for_each_bit(bits[k].words, [&](std::size_t lane) {
      if (lane < counts.size()) counts[lane] += 1U << k;
    });
  }
}

}  // namespace microtome::boolean
