#include "rs/perturb/lane_trials.hpp"

#include <map>

#include "engine/circuit/goal.hpp"
#include "logic/monitor.hpp"
#include "rs/model/moves.hpp"
#include "support/random.hpp"

namespace microtome::rs {
namespace {

using engine::Lanes;
using engine::Signal;

/// Up to 512 trials, one in each lane of a vector.
class TrialBatch {
 public:
  TrialBatch(const Model& model, const TrialSetting& setting, const TrialCircuit& shared, const Lanes& lanes,
             std::span<const Trial> trials)
      : model_(model),
        setting_(setting),
        shared_(shared),
        lanes_(lanes),
        position_(start_of(model.contexts, model.contexts.environment)) {
    for (std::size_t lane = 0; lane < trials.size(); ++lane) {
      set_bit(waiting_.words, lane);
      streams_.emplace_back(setting.seed, trials[lane].stream);
      for (const Change& change : with_implied(shared.levels, *trials[lane].changes)) apply(change, lane);
      if (!setting.random_starts) continue;
      for (const Signal latch : shared.form.stored) set_bit(lanes_[latch].words, lane, false);
      for (const Amount amount : random_start(model, shared.levels, setting.seed, trials[lane].stream)) {
        set_bit(lanes_[shared.form.stored[amount.entity]].words, lane);
      }
    }
  }

  void run(std::span<std::optional<Step>> firsts, const Budget& budget, const Progress& progress) {
    const bool needs_step = setting_.is_monitored();
    for (Step step = 0; waiting_.words != Lanes::Block().words; ++step) {
      if (step % 256 == 0) budget.check(progress);
      const bool goes_on = step < setting_.steps && supply();
      if (needs_step && !goes_on) return;
      lanes_.step();
      Lanes::Block newly_met = lanes_.output(0);
      for (std::size_t i = 0; i < newly_met.words.size(); ++i) {
        newly_met.words[i] &= waiting_.words[i];
        waiting_.words[i] &= ~newly_met.words[i];
      }
      for_each_bit(newly_met.words, [&](std::uint32_t lane) { firsts[lane] = step; });
      if (!goes_on) return;
    }
  }

 private:
  void apply(const Change& change, std::size_t lane) {
    if (change.kind == Change::Kind::Withhold || change.kind == Change::Kind::Supply) {
      set_bit((change.kind == Change::Kind::Withhold ? withheld_ : added_)[change.entity].words, lane);
    } else {
      const auto& switches =
          change.kind == Change::Kind::KnockOut ? shared_.form.knock_out_switches : shared_.form.force_switches;
      // An entity that the model holds the other way has no switch, since no change undoes that.
      if (const auto own = switches.find(change.entity); own != switches.end())
        set_bit(lanes_[own->second].words, lane);
    }
  }

  Lanes::Block& input(EntityId entity) { return lanes_[shared_.inputs[entity].value_or(engine::low)]; }

  /// Tosses the same coins as rs::ContextStream: a word for each 64 optional entities.
  void toss(std::span<const EntityId> optional) {
    for (std::size_t first = 0; first < optional.size(); first += word_bits) {
      const std::size_t count = std::min(word_bits, optional.size() - first);
      for (std::size_t word = 0; word * word_bits < streams_.size(); ++word) {
        std::array<Word, word_bits> coins{};
        for (std::size_t i = 0; i < std::min(word_bits, streams_.size() - word * word_bits); ++i) {
          coins[i] = streams_[word * word_bits + i].bits() >> (word_bits - count);
        }
        engine::transpose(coins);
        for (std::size_t i = 0; i < count; ++i) input(optional[first + i]).words[word] |= coins[i];
      }
    }
  }

  /// Sets the inputs to the next context, if there is one.
  bool supply() {
    const Contexts& contexts = model_.contexts;
    std::vector<Move> moves = moves_of(contexts, position_, {});
    if (moves.empty()) return false;
    position_ = std::move(moves[0].next);
    if (moves[0].offers == offers_ && !tossed_) return true;
    offers_ = std::move(moves[0].offers);
    tossed_ = false;
    for (const EntityId entity : shared_.supplied) input(entity).fill(false);
    for (const OfferId id : offers_) {
      for (const Amount amount : contexts.offer(id).supplied) input(amount.entity).fill(true);
      toss(contexts.offer(id).optional);
      tossed_ = tossed_ || !contexts.offer(id).optional.empty();
    }
    for (std::size_t i = 0; i < waiting_.words.size(); ++i) {
      for (const auto& [entity, lanes] : withheld_) input(entity).words[i] &= ~lanes.words[i];
      for (const auto& [entity, lanes] : added_) input(entity).words[i] |= lanes.words[i];
    }
    return true;
  }

  /// The lanes that have not met the goal yet.
  Lanes::Block waiting_;
  const Model& model_;
  const TrialSetting& setting_;
  const TrialCircuit& shared_;
  Lanes lanes_;
  std::vector<Random> streams_;
  std::map<EntityId, Lanes::Block> withheld_;
  std::map<EntityId, Lanes::Block> added_;
  ProcessState position_;
  /// What the inputs hold.
  std::vector<OfferId> offers_;
  bool tossed_ = false;
};

}  // namespace

bool suits_lanes(const Model& model) {
  // The circuit has a latch for each step of a delay.
  constexpr Step longest_shift_register = 64;
  const Contexts& contexts = model.contexts;
  const auto branches = [&](ProcessId id) {
    return contexts[id].kind == Process::Kind::Choice || contexts[id].kind == Process::Kind::Guarded;
  };
  return !is_linear(model) && std::ranges::none_of(contexts.reachable({contexts.environment}), branches) &&
         std::ranges::all_of(model.reactions,
                             [](const Reaction& one) { return one.timing.last() <= longest_shift_register; });
}

TrialCircuit::TrialCircuit(const Model& model, const TrialSetting& setting, std::span<const Trial> trials,
                           const Budget& budget)
    : levels(model) {
  BitSet knocked_out(model.entity_count());
  BitSet forced(model.entity_count());
  BitSet given = supplied_by(model, {model.contexts.environment});
  for (const Trial& trial : trials) {
    for (const auto [kind, entity] : with_implied(levels, *trial.changes)) {
      if (kind == Change::Kind::KnockOut) knocked_out.insert(entity);
      if (kind == Change::Kind::Force) forced.insert(entity);
      if (kind == Change::Kind::Supply) given.insert(entity);
    }
  }
  // No trial undoes what the model itself holds.
  for (const EntityId entity : model.knocked_out) forced.erase(entity);
  for (const EntityId entity : model.forced) knocked_out.erase(entity);

  supplied = given.members();
  form = to_circuit(
      model, budget,
      {.may_knock_out = knocked_out.members(), .may_force = forced.members(), .free_context = supplied});
  inputs.resize(model.entity_count());
  for (std::size_t i = 0; i < supplied.size(); ++i) inputs[supplied[i]] = form.circuit.inputs()[i];

  Signal goal;
  if (setting.is_monitored()) {
    const logic::Monitor monitor(setting.goal);
    std::vector<Signal> conditions;
    for (const logic::Monitor::Box& box : monitor.boxes())
      conditions.push_back(form.on_step(model, box.assertion));
    goal = engine::violating_steps(form.circuit, monitor, conditions).reached;
    is_met_at_once = monitor.start().violated;
  } else {
    goal = form.on_state(model, setting.goal);
  }
  lanes.emplace(form.circuit, std::vector{goal});
}

void run_in_lanes(const Model& model, const TrialSetting& setting, const TrialCircuit& shared,
                  std::span<const Trial> trials, std::span<std::optional<Step>> firsts, const Budget& budget,
                  const Progress& progress) {
  TrialBatch(model, setting, shared, *shared.lanes, trials).run(firsts, budget, progress);
}

}  // namespace microtome::rs
