#include "rs/explain/difference.hpp"

namespace microtome::rs {

std::vector<Mark> chain_of_differences(const Model& model, const Trace& trace, const Explanation& why,
                                       const Trace& other) {
  const auto differs = [&](Step step, const Fact& fact) {
    return step <= other.length() && !fact.holds_in(united(other.result(step), other.context(step)));
  };
  const auto last = std::ranges::find_if(why.marks, [&](const Mark& mark) {
    return mark.step <= other.length() && !mark.fact.holds_in(other.result(mark.step));
  });
  if (last == why.marks.end()) return {};

  StepReader reader(model, trace, why);
  std::vector<Mark> chain{*last};
  for (Step step = last->step; step-- > 0 && !reader.is_held(chain.back().fact);) {
    const Mark effect = chain.back();
    for (const ReasonId id : reader.read(step).reasons) {
      const Reason& reason = why.reasons[id];
      if (!reason.effect.implies(effect.fact) || step + reason.timing.first() > effect.step ||
          step + reason.timing.last() < effect.step) {
        continue;
      }
      const auto cause =
          std::ranges::find_if(reason.conditions, [&](const Fact& fact) { return differs(step, fact); });
      if (cause == reason.conditions.end()) continue;
      const bool is_supply = cause->holds_in(trace.context(step)) && !cause->holds_in(other.context(step));
      chain.push_back({step, *cause, is_supply ? Where::Context : Where::Result});
      break;
    }
    if (chain.back().where == Where::Context) break;
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace microtome::rs
