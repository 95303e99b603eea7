#include "analysis/check/turns.hpp"

#include "support/text.hpp"

namespace microtome::analysis {

Engine take_turns(std::vector<Contestant> contestants, Engine wanted, Effort most, const Budget& budget) {
  std::erase_if(contestants,
                [&](const Contestant& one) { return wanted != Engine::Auto && one.engine != wanted; });
  std::vector<std::string> reasons;
  for (Effort effort{1}; !contestants.empty(); effort.units *= 4) {
    if (effort.units > most.units) throw engine::EffortSpent();
    for (auto next = contestants.begin(); next != contestants.end();) {
      try {
        next->attempt(contestants.size() == 1 && !most.is_limited() ? most : effort);
        return next->engine;
      } catch (const engine::EffortSpent&) {
        ++next;
      } catch (const LimitReached& limit) {
        // An engine that ran out of memory has given it back by now, so the others go on.
        budget.check();
        if (std::ranges::count(reasons, limit.what()) == 0) reasons.emplace_back(limit.what());
        next = contestants.erase(next);
      }
    }
  }
  throw LimitReached(join(reasons, "; "));
}

}  // namespace microtome::analysis
