#include "rs/explain/explanation.hpp"

#include <map>
#include <set>

#include "support/sorted.hpp"

namespace microtome::rs {

void Layers::set(Step step, const std::vector<ReasonId>& reasons) {
  constexpr std::size_t chunk_bytes = 1 << 20;
  if (reasons.empty()) return;
  if (step >= positions_.size()) positions_.resize(step + 1);
  if (reasons != latest_) {
    if (!chunks_.empty() && chunks_.back().size() >= chunk_bytes) chunks_.back().shrink_to_fit();
    if (chunks_.empty() || chunks_.back().size() >= chunk_bytes) chunks_.emplace_back();
    std::vector<std::uint8_t>& bytes = chunks_.back();
    const auto start = static_cast<std::uint32_t>(bytes.size());
    ReasonId previous = 0;
    for (const ReasonId reason : reasons) {
      // Seven bits of the gap in each byte; the top bit says that more follow.
      ReasonId gap = reason - previous;
      for (; gap >= 0x80; gap >>= 7) bytes.push_back(static_cast<std::uint8_t>(gap | 0x80));
      bytes.push_back(static_cast<std::uint8_t>(gap));
      previous = reason;
    }
    latest_ = reasons;
    latest_position_ = {static_cast<std::uint32_t>(chunks_.size() - 1), start,
                        static_cast<std::uint32_t>(bytes.size())};
  }
  positions_[step] = latest_position_;
}

void Layers::load(Step step, std::vector<ReasonId>& reasons) const {
  reasons.clear();
  if (step >= positions_.size()) return;
  const auto [chunk, start, end] = positions_[step];
  ReasonId reason = 0;
  int shift = 0;
  for (std::uint32_t i = start; i < end; ++i) {
    const std::uint8_t byte = chunks_[chunk][i];
    reason += ReasonId{byte & 0x7FU} << shift;
    shift = byte < 0x80 ? 0 : shift + 7;
    if (shift == 0) reasons.push_back(reason);
  }
}

FactSet held_facts(const Model& model) {
  FactSet held(model.entity_count());
  for (const EntityId entity : model.forced) held.add({entity, 1, true});
  for (const EntityId entity : model.knocked_out) held.add({entity, 1, false});
  return held;
}

StepReader::StepReader(const Model& model, const Trace& trace, const Explanation& explanation)
    : trace_(trace),
      explanation_(explanation),
      open_(open_entities(model)),
      held_(held_facts(model)),
      conditions_(model.entity_count()),
      kept_{.result = conditions_, .context = conditions_} {}

void StepReader::locate(const Fact& fact) {
  if (is_held(fact)) {
    kept_.result.add(fact);
  } else if (!fact.present) {
    kept_.result.add(fact);
    if (is_open(fact.entity) && explanation_.kind != Explanation::Kind::Forward) kept_.context.add(fact);
  } else if (explanation_.kind == Explanation::Kind::Why) {
    // One source is enough, and the context needs no further explaining.
    (fact.holds_in(kept_.run_context) ? kept_.context : kept_.result).add(fact);
  } else {
    (fact.holds_in(kept_.run_result) ? kept_.result : kept_.context).add(fact);
  }
}

const KeptStep& StepReader::read(Step step) {
  kept_.step = step;
  trace_.load(step, kept_.run_result, kept_.run_context);
  explanation_.layers.load(step, kept_.reasons);
  kept_.result.clear();
  kept_.context.clear();
  conditions_.clear();
  for (const ReasonId reason : kept_.reasons) {
    for (const Fact& condition : explanation_.reasons[reason].conditions) conditions_.add(condition);
  }
  for (const Mark& mark : std::ranges::equal_range(explanation_.marks, step, {}, &Mark::step)) {
    (mark.where == Where::Result    ? kept_.result
     : mark.where == Where::Context ? kept_.context
                                    : conditions_)
        .add(mark.fact);
  }
  conditions_.for_each([&](const Fact& fact) { locate(fact); });
  return kept_;
}

std::vector<ReactionId> StepReader::fired() const {
  std::vector<ReactionId> reactions;
  for (const ReasonId reason : kept_.reasons) {
    if (const auto reaction = explanation_.reasons[reason].reaction) reactions.push_back(*reaction);
  }
  sort_unique(reactions);
  return reactions;
}

void for_each_cause(const Model& model, const Trace& trace, const Explanation& explanation, const Budget& budget,
                    const std::function<void(const Cause&)>& visit) {
  if (explanation.minimal_causes) {
    std::ranges::for_each(*explanation.minimal_causes, visit);
    return;
  }
  StepReader reader(model, trace, explanation);
  FactSet held(model.entity_count());
  const bool has_holds = !model.forced.empty() || !model.knocked_out.empty();
  for (Step step = 0; has_holds && step <= explanation.at; ++step) {
    budget.poll({"steps read", step, explanation.at});
    reader.read(step).result.for_each([&](const Fact& fact) {
      if (reader.is_held(fact)) held.add({fact.entity, 1, fact.present});
    });
  }
  held.for_each([&](const Fact& fact) { visit({0, fact, Where::Held}); });
  for (Step step = 0; step <= explanation.at; ++step) {
    budget.poll({"steps read", step, explanation.at});
    const KeptStep& kept = reader.read(step);
    if (step == 0) {
      kept.result.for_each([&](const Fact& fact) {
        if (!reader.is_held(fact)) visit({0, fact, Where::Result});
      });
    }
    kept.context.for_each([&](const Fact& fact) { visit({step, fact, Where::Context}); });
  }
}

void for_each_kept_step(const Model& model, const Trace& trace, const Explanation& explanation,
                        const Budget& budget,
                        const std::function<void(const KeptStep&, std::span<const ReactionId> fired,
                                                 std::span<const Pending> pending)>& visit) {
  StepReader reader(model, trace, explanation);
  // For each delayed product, the kept results that hold it and that no earlier reason has promised yet.
  std::map<EntityId, std::map<Step, Level>> awaited;
  for (const Reason& reason : explanation.reasons) {
    if (reason.effect.present && !reason.timing.is_immediate()) awaited[reason.effect.entity];
  }
  for (Step step = 1; step <= explanation.at && !awaited.empty(); ++step) {
    budget.poll({"steps read", step, explanation.at});
    for (const auto [entity, level] : reader.read(step).result.amounts(true)) {
      if (awaited.contains(entity)) awaited[entity].emplace(step, level);
    }
  }

  std::set<std::pair<Step, Amount>> due;
  for (Step step = 0; step <= explanation.at; ++step) {
    budget.check({"steps written", step, explanation.at});
    const KeptStep& kept = reader.read(step);
    while (!due.empty() && due.begin()->first <= step) due.erase(due.begin());
    std::vector<Pending> pending;
    pending.reserve(due.size());
    for (const auto& [arrival, amount] : due) pending.push_back({amount, arrival - step, arrival - step});
    visit(kept, reader.fired(), pending);

    for (const ReasonId id : kept.reasons) {
      const Reason& reason = explanation.reasons[id];
      if (!reason.effect.present || reason.timing.is_immediate()) continue;
      auto& uses = awaited[reason.effect.entity];
      for (auto use = uses.lower_bound(step + reason.timing.first());
           use != uses.end() && use->first <= step + reason.timing.last();) {
        const bool is_met = use->second <= reason.effect.level;
        if (is_met) due.emplace(use->first, Amount{reason.effect.entity, use->second});
        use = is_met ? uses.erase(use) : std::next(use);
      }
    }
  }
}

}  // namespace microtome::rs
