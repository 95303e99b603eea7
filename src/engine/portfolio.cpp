#include "engine/portfolio.hpp"

#include <algorithm>
#include <atomic>

#include "engine/items.hpp"
#include "support/text.hpp"

namespace microtome::engine {
namespace {

struct Outcome {
  Turn turn = Turn::NeedsMore;
  /// Why the engine has withdrawn, if it says.
  std::string reason;
};

Outcome turn_of(const Attempt& attempt, Allowance allowance) {
  try {
    return {attempt.take_turn(allowance)};
  } catch (const OutOfEffort&) {
    return {Turn::NeedsMore};
  } catch (const LimitReached& limit) {
    return {Turn::Withdraws, limit.what()};
  }
}

/// What each attempt comes to, up to the first that answers.
std::vector<Outcome> turns_side_by_side(const std::vector<Attempt>& attempts, Allowance allowance) {
  std::vector<Outcome> outcomes(attempts.size());
  std::vector<std::atomic<bool>> has_answered(attempts.size());
  work_through(attempts.size(), [&](std::size_t own) {
    const auto has_lost = [&] { return std::ranges::any_of(std::span(has_answered).first(own), std::identity()); };
    if (has_lost()) return;
    on_deep_stack([&] {
      const Recall recall(has_lost);
      outcomes[own] = turn_of(attempts[own], allowance);
      has_answered[own] = outcomes[own].turn == Turn::Answered;
    });
  });
  return outcomes;
}

}  // namespace

std::string_view name_of(Engine engine) {
  switch (engine) {
    case Engine::Explicit: return "explicit";
    case Engine::Sat: return "sat";
    case Engine::Dd: return "dd";
    case Engine::DepthFirst: return "depth first";
    case Engine::Saturation: return "saturation";
    default: return "auto";
  }
}

Engine run_portfolio(std::vector<Attempt> attempts, Engine wanted, const Budget& budget, Allowance most,
                     Turns turns) {
  // With this growth, an engine that starts afresh in each turn wastes at most a third of its last turn.
  constexpr std::uint64_t growth = 4;
  std::erase_if(attempts, [&](const Attempt& one) { return wanted != Engine::Auto && one.engine != wanted; });
  std::vector<std::string> reasons;
  for (Allowance allowance{1}; !attempts.empty(); allowance.units *= growth) {
    if (allowance.units > most.units) throw OutOfEffort();
    std::vector<Outcome> outcomes;
    if (turns == Turns::SideBySide && allowance.units > 1 && attempts.size() > 1)
      outcomes = turns_side_by_side(attempts, allowance);
    std::size_t place = 0;
    for (auto next = attempts.begin(); next != attempts.end(); ++place) {
      const bool has_no_rival = attempts.size() == 1 && !most.is_limited();
      const auto [turn, reason] =
          outcomes.empty() ? turn_of(*next, has_no_rival ? most : allowance) : outcomes[place];
      if (turn == Turn::Answered) return next->engine;
      // An engine that ran out of memory has given it back by now, so the others can go on.
      if (!reason.empty()) budget.check();
      if (!reason.empty() && std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
      next = turn == Turn::Withdraws ? attempts.erase(next) : next + 1;
    }
  }
  throw LimitReached(join(reasons, "; "));
}

}  // namespace microtome::engine
