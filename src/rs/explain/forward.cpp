#include "rs/explain/forward.hpp"

#include <unordered_map>

#include "rs/explain/replay.hpp"
#include "rs/explain/sweep.hpp"
#include "rs/model/textbook.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

class ForwardSlicer {
 public:
  ForwardSlicer(const Model& model, Explanation& slice)
      : model_(model),
        slice_(slice),
        deciders_(model),
        reasons_(slice),
        targets_(model.entity_count()),
        affected_(model.entity_count()) {
    for (const Reaction& reaction : model.reactions) {
      for (const auto* terms : {&reaction.reactants, &reaction.inhibitors}) {
        for (const Term& regulator : *terms) {
          for (const Term& product : reaction.products) targets_[regulator.entity].push_back(product.entity);
        }
      }
    }
    for (auto& own : targets_) {
      sort_unique(own);
      std::erase_if(own, [&](EntityId entity) { return model.is_knocked_out(entity); });
    }
  }

  /// Finds what is affected among the entities available at a step.
  void arrive(Step step, const Pool& result, const Pool& context) {
    const bool has_levels = !result.levels().empty();
    affected_.clear();
    std::erase_if(under_way_,
                  [&](const UnderWay& sent) { return sent.step + reasons_[sent.reason].timing.last() < step; });
    for (const auto& [sent, id] : under_way_) {
      const Fact& effect = reasons_[id].effect;
      if (sent + reasons_[id].timing.first() > step) continue;
      if (!has_levels && (!effect.holds_in(result) || std::ranges::count(model_.forced, effect.entity) > 0))
        continue;
      const Level level = result.level(effect.entity);
      slice_.marks.push_back({step, {effect.entity, std::max(level, 1U), level > 0}});
      if (has_levels || !context.contains(effect.entity)) affected_.insert(effect.entity);
    }
    for (const Mark& source : slice_.sources) {
      if (source.step != step) continue;
      slice_.marks.push_back(source);
      affected_.insert(source.fact.entity);
    }
  }

  void depart(Step step, const Pool& available) {
    BitSet reached(model_.entity_count());
    for_each_bit(affected_.words(), [&](EntityId entity) {
      for (const EntityId target : targets_[entity]) reached.insert(target);
    });
    std::vector<ReasonId> chosen;
    for_each_bit(reached.words(), [&](EntityId entity) {
      for (std::size_t timing = 0; timing < deciders_.timings(entity).size(); ++timing) {
        // A level can change in two ways: fall below what it is, or rise above it.
        const Level level = available.levels().empty() ? 0 : level_made(entity, timing, available);
        if (level > 0) consider(deciders_.of({entity, level})[timing], available, chosen);
        if (level < highest_level) consider(deciders_.of({entity, level + 1})[timing], available, chosen);
      }
    });
    sort_unique(chosen);
    slice_.layers.set(step, chosen);
    std::vector<ReactionId> fired;
    for (const ReasonId id : chosen) {
      under_way_.push_back({step, id});
      if (const auto reaction = reasons_[id].reaction) fired.push_back(*reaction);
    }
    sort_unique(fired);
    slice_.kept_firings += fired.size();
  }

 private:
  struct UnderWay {
    Step step;
    ReasonId reason;
  };

  Level level_made(EntityId entity, std::size_t timing, const Pool& available) const {
    Level level = 0;
    for (const ReactionId id : deciders_.producers(entity)) {
      const Reaction& reaction = model_.reactions[id];
      const auto x = textbook::multiplicity(reaction, available);
      if (!x || reaction.timing != deciders_.timings(entity)[timing]) continue;
      for (const Term& term : reaction.products) {
        if (term.entity == entity)
          level = std::max(level, textbook::instantiate(model_, reaction, term, *x).level);
      }
    }
    return level;
  }

  void consider(const Decider& decider, const Pool& available, std::vector<ReasonId>& chosen) {
    const auto& regulators = decider.rule().regulators;
    const auto is_affected = [&](std::uint32_t i) { return affected_.contains(regulators[i].entity); };
    Decider::Pattern pattern;
    decider.read_pattern(available, pattern);
    std::string key = pattern;
    for (std::uint32_t i = 0; i < key.size(); ++i) key[i] = static_cast<char>(key[i] + (is_affected(i) ? 2 : 0));
    const auto [entry, is_new] = known_[&decider].try_emplace(key);
    if (is_new) {
      // Affected regulators are dropped last, so they stay wherever they can be part of a reason.
      Decider::Regulators order(pattern.size());
      for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
      std::ranges::stable_sort(order, {}, is_affected);
      Reason reason = decider.reason(pattern, decider.deciding(pattern, order));
      std::erase_if(reason.conditions, [&](const Fact& fact) { return !affected_.contains(fact.entity); });
      if (!reason.conditions.empty()) entry->second = reasons_.of(std::move(reason));
    }
    if (const std::optional<ReasonId> id = entry->second) chosen.push_back(*id);
  }

  const Model& model_;
  Explanation& slice_;
  Deciders deciders_;
  ReasonNumbers reasons_;
  /// For each entity, those that it regulates.
  std::vector<std::vector<EntityId>> targets_;
  std::unordered_map<const Decider*, std::unordered_map<std::string, std::optional<ReasonId>>> known_;
  BitSet affected_;
  std::vector<UnderWay> under_way_;
};

}  // namespace

Explanation slice_forward(const Model& model, const Trace& trace, std::vector<Mark> sources, Step last,
                          const Budget& budget) {
  Explanation slice{.kind = Explanation::Kind::Forward, .at = last, .sources = std::move(sources)};
  ForwardSlicer slicer(model, slice);
  Pool result;
  Pool context;
  for (Step step = std::ranges::min(slice.sources).step; step <= last; ++step) {
    budget.check({"steps traced forward", step, last});
    trace.load(step, result, context);
    slicer.arrive(step, result, context);
    if (step < last) slicer.depart(step, united(result, context));
  }
  sort_unique(slice.marks);
  slice.firings = count_firings(model, trace, last, budget);
  replay(model, trace, slice, budget);
  return slice;
}

Explanation paths_between(const Model& model, const Trace& trace, const Explanation& forward,
                          const std::vector<Mark>& marks, const Budget& budget) {
  Explanation paths{.kind = Explanation::Kind::Forward,
                    .at = std::ranges::max(marks).step,
                    .reasons = forward.reasons,
                    .sources = forward.sources};
  std::ranges::copy_if(marks, std::back_inserter(paths.marks), [&](const Mark& mark) {
    return std::ranges::any_of(std::ranges::equal_range(forward.marks, mark.step, {}, &Mark::step),
                               [&](const Mark& reached) { return reached.fact.entity == mark.fact.entity; });
  });
  const auto choose = [&](Step step, const Pool& /*available*/, const Pool& /*context*/, Demands& demands,
                          std::vector<ReasonId>& chosen) {
    forward.layers.load(step, chosen);
    std::erase_if(chosen, [&](ReasonId id) {
      const Reason& reason = forward.reasons[id];
      return std::ranges::none_of(
          demands.reached(reason.effect.entity, step, reason.timing),
          [&](const Demands::Demand& demand) { return reason.effect.implies(demand.fact); });
    });
  };
  sweep_back(model, trace, paths, choose, budget);
  paths.firings = count_firings(model, trace, paths.at, budget);
  replay(model, trace, paths, budget);
  return paths;
}

}  // namespace microtome::rs
