#include "boolean/traps/permissive.hpp"

namespace microtome::boolean {

// Letting a node change only adds to what the others can do. So every node that can is let go, except those that
// could not come back to the value that the goal wants of them. Holding those may stop others from coming back.
std::optional<std::vector<Node>> permissive_way(Functions& functions, std::span<const Function> rules,
                                                const Space& start, std::span<const Fact> goal) {
  std::vector<bool> is_held(rules.size());
  for (;;) {
    Space space = start;
    std::vector<Node> changing;
    for (bool grew = true; std::exchange(grew, false);) {
      for (Node node = 0; node < rules.size(); ++node) {
        if (is_held[node] || space[node] == Value::Free || functions.value_in(rules[node], space) == space[node])
          continue;
        space[node] = Value::Free;
        changing.push_back(node);
        grew = true;
      }
    }
    bool holds_more = false;
    for (const auto [node, on] : goal) {
      if (space[node] == value_of(!on)) return std::nullopt;
      const bool must_come_back = start[node] == value_of(on) && space[node] == Value::Free;
      if (must_come_back && functions.value_in(rules[node], space) == value_of(!on))
        is_held[node] = holds_more = true;
    }
    if (!holds_more) return changing;
  }
}

}  // namespace microtome::boolean
