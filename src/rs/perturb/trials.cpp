#include "rs/perturb/trials.hpp"

#include <oneapi/tbb/parallel_for.h>

#include "engine/circuit/goal.hpp"
#include "engine/circuit/lanes.hpp"
#include "rs/lowering/circuit.hpp"
#include "rs/model/step_view.hpp"
#include "rs/sim/run.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

using engine::Lanes;
using engine::Signal;
using ChangeKind = Change::Kind;

bool is_monitor(const logic::Formula& goal) {
  return logic::logic_of(goal) == logic::Logic::Shml;
}

/// Start states have streams of their own, so that they leave the contexts as they are.
std::vector<Amount> random_start(const Model& model, const Levels& levels, std::uint64_t seed,
                                 std::uint64_t stream) {
  Random random(seed, ~stream);
  std::vector<Amount> start;
  Word coins = 0;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity, coins >>= 1) {
    if (entity % word_bits == 0) coins = random.bits();
    if ((coins & 1) != 0) start.push_back({entity});
  }
  for (const auto& [higher, lower] : levels.steps()) {
    if (std::ranges::count(start, Amount{lower}) == 0) std::erase(start, Amount{higher});
  }
  return start;
}

bool suits_lanes(const Model& model) {
  constexpr Step longest_shift_register = 64;
  const Contexts& contexts = model.contexts;
  const auto branches = [&](ProcessId id) {
    return contexts[id].kind == Process::Kind::Choice || contexts[id].kind == Process::Kind::Guarded;
  };
  return !is_linear(model) && std::ranges::none_of(contexts.reachable({contexts.environment}), branches) &&
         std::ranges::all_of(model.reactions,
                             [](const Reaction& one) { return one.timing.last() <= longest_shift_register; });
}

/// The circuit that all batches share, with a switch for each change that some trial makes.
struct Rig {
  ModelCircuit form;
  Levels levels;
  /// By entity, for those that a context or a change can supply.
  std::vector<std::optional<Signal>> inputs;
  std::vector<EntityId> supplied;
  Signal goal;
  bool violated_at_once = false;

  Rig(const Model& model, const TrialSetting& setting, std::span<const Trial> trials, const Budget& budget)
      : levels(model) {
    std::array<BitSet, 4> touched;
    touched.fill(BitSet(model.entity_count()));
    for (const Trial& trial : trials) {
      for (const auto [kind, entity] : with_implied(levels, *trial.changes))
        touched[static_cast<std::size_t>(kind)].insert(entity);
    }
    for (const EntityId entity : model.knocked_out) touched[1].erase(entity);
    for (const EntityId entity : model.forced) touched[0].erase(entity);
    supplied = (touched[3] |= supplied_by(model, {model.contexts.environment})).members();
    form = to_circuit(
        model, budget,
        {.may_knock_out = touched[0].members(), .may_force = touched[1].members(), .free_context = supplied});
    inputs.resize(model.entity_count());
    for (std::size_t i = 0; i < supplied.size(); ++i) inputs[supplied[i]] = form.circuit.inputs()[i];

    if (!is_monitor(setting.goal)) {
      goal = form.on_state(model, setting.goal);
      return;
    }
    const logic::Monitor monitor(setting.goal);
    std::vector<Signal> conditions;
    for (const logic::Monitor::Box& box : monitor.boxes())
      conditions.push_back(form.on_step(model, box.assertion));
    goal = engine::violating_steps(form.circuit, monitor, conditions).reached;
    violated_at_once = monitor.start().violated;
  }
};

/// Up to 512 trials.
class TrialBatch {
 public:
  TrialBatch(const Model& model, const TrialSetting& setting, const Rig& rig, const Lanes& lanes,
             std::span<const Trial> trials)
      : model_(model),
        setting_(setting),
        rig_(rig),
        lanes_(lanes),
        position_(start_of(model.contexts, model.contexts.environment)) {
    for (std::size_t lane = 0; lane < trials.size(); ++lane) {
      set_bit(waiting_.words, lane);
      streams_.emplace_back(setting.seed, trials[lane].stream);
      for (const Change& change : with_implied(rig.levels, *trials[lane].changes)) apply(change, lane);
      if (!setting.random_starts) continue;
      for (const Signal latch : rig.form.stored) set_bit(lanes_[latch].words, lane, false);
      for (const Amount amount : random_start(model, rig.levels, setting.seed, trials[lane].stream)) {
        set_bit(lanes_[rig.form.stored[amount.entity]].words, lane);
      }
    }
  }

  void run(std::span<std::optional<Step>> firsts, const Budget& budget, const Progress& progress) {
    const bool needs_step = is_monitor(setting_.goal);
    for (Step step = 0; waiting_.words != Lanes::Block().words; ++step) {
      if (step % 256 == 0) budget.check(progress);
      const bool goes_on = step < setting_.steps && supply();
      if (needs_step && !goes_on) return;
      lanes_.step();
      Lanes::Block met = lanes_.output(0);
      for (std::size_t i = 0; i < met.words.size(); ++i) waiting_.words[i] ^= met.words[i] &= waiting_.words[i];
      for_each_bit(met.words, [&](std::uint32_t lane) { firsts[lane] = step; });
      if (!goes_on) return;
    }
  }

 private:
  void apply(const Change& change, std::size_t lane) {
    if (change.kind == ChangeKind::Withhold || change.kind == ChangeKind::Supply) {
      set_bit((change.kind == ChangeKind::Withhold ? withheld_ : added_)[change.entity].words, lane);
    } else {
      const auto& switches =
          change.kind == ChangeKind::KnockOut ? rig_.form.knock_out_switches : rig_.form.force_switches;
      // An entity that the model holds the other way has no switch, since no change undoes that.
      if (const auto own = switches.find(change.entity); own != switches.end())
        set_bit(lanes_[own->second].words, lane);
    }
  }

  Lanes::Block& input(EntityId entity) { return lanes_[rig_.inputs[entity].value_or(engine::low)]; }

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
    for (const EntityId entity : rig_.supplied) input(entity).fill(false);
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

  Lanes::Block waiting_;
  const Model& model_;
  const TrialSetting& setting_;
  const Rig& rig_;
  Lanes lanes_;
  std::vector<Random> streams_;
  std::map<EntityId, Lanes::Block> withheld_;
  std::map<EntityId, Lanes::Block> added_;
  ProcessState position_;
  /// What the inputs hold.
  std::vector<OfferId> offers_;
  bool tossed_ = false;
};

/// Runs trials one by one. It keeps one copy of the model and one set of tables, and only swaps the holds.
class SingleTrials {
 public:
  SingleTrials(const Model& model, const TrialSetting& setting)
      : original_(model),
        setting_(setting),
        levels_(model),
        model_(model),
        simulator_(model_),
        nothing_(empty_pool(model)) {
    if (is_monitor(setting.goal)) monitor_.emplace(setting.goal);
  }
  SingleTrials(const SingleTrials&) = delete;
  SingleTrials& operator=(const SingleTrials&) = delete;

  std::optional<Step> run(const Trial& trial, const Budget& budget) {
    Model holds{.knocked_out = original_.knocked_out, .forced = original_.forced};
    const Changes changes = with_implied(levels_, *trial.changes);
    holds = changed(std::move(holds), changes);
    model_.knocked_out = holds.knocked_out;
    model_.forced = holds.forced;
    State start{nothing_};
    for (const Amount amount :
         setting_.random_starts ? random_start(model_, levels_, setting_.seed, trial.stream) : model_.initial) {
      start.result.add(amount);
    }
    hold(model_, start.result);
    simulator_.reset(start);

    if (monitor_ && monitor_->start().violated) return 0;
    logic::Monitor::State waiting = monitor_ ? monitor_->start().waiting : logic::Monitor::State();
    ContextStream stream(model_, Random(setting_.seed, trial.stream));
    Pool context = nothing_;
    for (Step step = 0;; ++step) {
      budget.poll({"steps simulated", step, setting_.steps});
      if (!monitor_ && holds_in(model_, setting_.goal, simulator_.result())) return step;
      if (step == setting_.steps || !stream.next(simulator_.result(), context)) return std::nullopt;
      change_context(changes, context);
      withhold(model_, context);
      if (monitor_ &&
          !monitor_->advance(waiting, StepView(model_, simulator_.result(), context).valuation()).empty())
        return step;
      simulator_.step(context);
    }
  }

 private:
  const Model& original_;
  const TrialSetting& setting_;
  Levels levels_;
  Model model_;
  Simulator simulator_;
  Pool nothing_;
  std::optional<logic::Monitor> monitor_;
};

}  // namespace

Changes with_implied(const Levels& levels, const Changes& changes) {
  if (levels.empty()) return changes;
  Changes all;
  for (const auto [kind, entity] : changes) {
    const bool adds = kind == ChangeKind::Force || kind == ChangeKind::Supply;
    for (const EntityId node : adds ? levels.up_to(entity) : levels.from(entity)) all.push_back({kind, node});
  }
  sort_unique(all);
  return all;
}

bool is_coherent(const Levels& levels, const Changes& changes) {
  if (levels.empty()) return true;
  const Changes all = with_implied(levels, changes);
  return std::ranges::all_of(
      all, [&](const Change& change) { return std::ranges::count(all, change.entity, &Change::entity) == 1; });
}

void change_context(const Changes& changes, Pool& context) {
  for (const auto [kind, entity] : changes) {
    if (kind == ChangeKind::Withhold) context.remove(entity);
    if (kind == ChangeKind::Supply) context.add(Amount{entity});
  }
}

Model changed(Model model, const Changes& changes) {
  for (const Change& change : with_implied(Levels(model), changes)) {
    const EntityId entity = change.entity;
    if (change.kind == ChangeKind::KnockOut || change.kind == ChangeKind::Force) {
      if (model.is_held(entity)) continue;
      (change.kind == ChangeKind::KnockOut ? model.knocked_out : model.forced).push_back(entity);
      continue;
    }
    model.contexts.change_offers([&](Offer& offer) {
      std::erase(offer.optional, entity);
      if (change.kind == ChangeKind::Supply) offer.supplied.push_back({entity});
      if (change.kind == ChangeKind::Withhold)
        std::erase_if(offer.supplied, [&](Amount one) { return one.entity == entity; });
    });
  }
  return model;
}

std::optional<Step> run_trial(const Model& model, const TrialSetting& setting, const Trial& trial,
                              const Budget& budget) {
  return SingleTrials(model, setting).run(trial, budget);
}

std::vector<std::optional<Step>> run_trials(const Model& model, const TrialSetting& setting,
                                            std::span<const Trial> trials, const Budget& budget) {
  std::vector<std::optional<Step>> firsts(trials.size());
  std::optional<Rig> rig;
  std::optional<Lanes> lanes;
  if (suits_lanes(model)) {
    if (rig.emplace(model, setting, trials, budget).violated_at_once) return {trials.size(), 0};
    lanes.emplace(rig->form.circuit, std::vector{rig->goal});
  }
  std::atomic<std::uint64_t> done = 0;
  tbb::parallel_for(std::size_t{0}, (trials.size() + Lanes::count - 1) / Lanes::count, [&](std::size_t batch) {
    const std::size_t first = batch * Lanes::count;
    const std::size_t count = std::min(Lanes::count, trials.size() - first);
    const Progress progress{"runs", done, trials.size()};
    if (rig && lanes) {
      TrialBatch(model, setting, *rig, *lanes, trials.subspan(first, count))
          .run(std::span(firsts).subspan(first, count), budget, progress);
    } else {
      SingleTrials single(model, setting);
      for (std::size_t i = first; i < first + count; ++i) firsts[i] = single.run(trials[i], budget);
    }
    done += count;
  });
  return firsts;
}

}  // namespace microtome::rs
