#include "boolean/data/properties.hpp"

#include "boolean/data/runs.hpp"
#include "boolean/lowering/node_updates.hpp"
#include "engine/async/check.hpp"

namespace microtome::boolean {

bool is_proved(const rs::Model& model, const rs::Property& property, Update update, const Budget& budget) {
  if (update == Update::Synchronous)
    return decided(model, property.formula, false, budget).verdict == Verdict::Holds;
  NodeUpdates updates(model);
  const engine::AsyncResult result =
      engine::AsyncChecker(updates, budget).check(engine::branching_form(property.formula, property.place));
  if (result.verdict == Verdict::Unknown) throw LimitReached(result.limit);
  return result.verdict == Verdict::Holds;
}

}  // namespace microtome::boolean
