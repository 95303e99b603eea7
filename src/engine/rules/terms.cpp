#include "engine/rules/terms.hpp"

#include "engine/irredundant_cover.hpp"

namespace microtome::engine {
namespace {

/// Decision diagrams as an algebra for `irredundant_cover`.
struct DiagramAlgebra {
  Functions& functions;
  const Budget& budget;
  const std::function<void(std::span<const Assignment>)>& visit;
  std::vector<Assignment> prefix = {};

  static bool needs_no_term(Function least) { return least == Functions::constant(false); }
  static bool is_true(Function function) { return function == Functions::constant(true); }
  Function both(Function one, Function other) { return functions.both(one, other, budget); }
  Function either(Function one, Function other) { return functions.either(one, other, budget); }
  Function without(Function one, Function other) { return both(one, functions.negation(other)); }
  Function decide(Variable variable, Function off, Function on) { return functions.decide(variable, off, on); }

  Variable top(Function one, Function other) const {
    return std::min(functions[one].variable, functions[other].variable);
  }
  std::array<Function, 2> branches(Function function, Variable variable) const {
    const Functions::Decision& decision = functions[function];
    return decision.variable == variable ? std::array{decision.low, decision.high}
                                         : std::array{function, function};
  }

  void enter(Variable variable, bool on) { prefix.push_back({variable, on}); }
  void leave() { prefix.pop_back(); }
  void add_term() const { visit(prefix); }
};

}  // namespace

void for_each_prime_term(Functions& functions, Function function, const Budget& budget,
                         const std::function<void(std::span<const Assignment>)>& visit) {
  DiagramAlgebra algebra{functions, budget, visit};
  irredundant_cover(algebra, function, function);
}

}  // namespace microtome::engine
