#include "engine/portfolio.hpp"

#include "support/text.hpp"

namespace microtome::engine {

rs::Engine take_turns(std::vector<Contestant> contestants, rs::Engine wanted, Allowance most,
                      const Budget& budget) {
  std::erase_if(contestants,
                [&](const Contestant& one) { return wanted != rs::Engine::Auto && one.engine != wanted; });
  std::vector<std::string> reasons;
  for (Allowance allowance{1}; !contestants.empty(); allowance.units *= 4) {
    if (allowance.units > most.units) throw OutOfEffort();
    for (auto next = contestants.begin(); next != contestants.end();) {
      try {
        next->attempt(contestants.size() == 1 && !most.is_limited() ? most : allowance);
        return next->engine;
      } catch (const OutOfEffort&) {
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

}  // namespace microtome::engine
