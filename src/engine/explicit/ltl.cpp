// Automata-theoretic model checking (Vardi and Wolper): a counterexample is a reachable strong component of the
// product with the negated formula's automaton that holds an edge of every acceptance set. The product is built
// breadth first, not by nested depth-first search, because people have to read the stem.

#include "engine/explicit/ltl.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "engine/explicit/state_graph.hpp"
#include "logic/buchi.hpp"
#include "logic/lasso.hpp"
#include "support/error.hpp"

namespace microtome::engine {
namespace {

/// One more acceptance set, of the steps that the formula sees.
constexpr logic::Marks seen_mark = logic::Marks{1} << logic::most_acceptance_sets;

/// A state is the system's words and then the automaton's state. A label numbers a pair of label and marks.
class BuchiProduct : public TransitionSystem {
 public:
  BuchiProduct(TransitionSystem& system, const logic::BuchiAutomaton& automaton, const StepValuation& value_of,
               const LtlOptions& options, const Budget& budget)
      : system_(system), automaton_(automaton), value_of_(value_of), options_(options), budget_(budget) {}

  void initial_states(const std::function<void(PackedState)>& visit) override {
    system_.initial_states([&](PackedState state) { visit(paired(state, 0)); });
  }

  void successors(PackedState state, const Visit& visit) override {
    const PackedState source = state.first(state.size() - 1);
    bool moved = false;
    const Visit follow = [&](StepLabel label, PackedState target) {
      moved = true;
      budget_.poll({"transitions searched", ++steps_});
      if (label != stutter && options_.is_silent && options_.is_silent(label)) {
        return visit(number(label, 0), paired(target, state.back()));
      }
      const std::vector<bool> letter =
          automaton_.letter([&](logic::AtomId atom) { return value_of_(source, label, atom); });
      return std::ranges::all_of(automaton_.edges[state.back()], [&](const logic::BuchiEdge& edge) {
        return !edge.allows(letter) || visit(number(label, edge.marks | seen_mark), paired(target, edge.target));
      });
    };
    system_.successors(source, follow);
    if (!moved) follow(stutter, source);
  }

  StepLabel label_of(StepLabel number) const { return half(number, 0); }
  logic::Marks marks_of(StepLabel number) const { return half(number, 2); }

 private:
  PackedState paired(PackedState state, std::uint32_t automaton_state) {
    words_.assign(state.begin(), state.end());
    words_.push_back(automaton_state);
    return words_;
  }
  StepLabel number(StepLabel label, logic::Marks marks) {
    const auto word = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    return labels_.insert(std::array{word(label), word(label >> 32), word(marks), word(marks >> 32)}).first;
  }
  std::uint64_t half(StepLabel number, std::size_t at) const {
    const PackedState words = labels_[static_cast<StateId>(number)];
    return words[at] | (std::uint64_t{words[at + 1]} << 32);
  }

  TransitionSystem& system_;
  const logic::BuchiAutomaton& automaton_;
  const StepValuation& value_of_;
  const LtlOptions& options_;
  const Budget& budget_;
  StateStore labels_;
  std::vector<std::uint32_t> words_;
  std::uint64_t steps_ = 0;
};

/// The edges of a shortest path within a component, from `start` to the first edge that is `wanted`.
std::vector<std::uint64_t> edges_until(const Digraph& graph, const StrongComponents& components, StateId start,
                                       const std::function<bool(std::uint64_t)>& wanted) {
  std::unordered_map<StateId, std::pair<StateId, std::uint64_t>> arrival{{start, {}}};
  std::vector<StateId> queue{start};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const std::uint64_t edge : graph.edges_of(queue[next])) {
      const StateId target = graph.targets[edge];
      if (components.of[target] != components.of[start]) continue;
      if (wanted(edge)) {
        std::vector<std::uint64_t> edges{edge};
        for (StateId at = queue[next]; at != start; at = arrival[at].first) edges.push_back(arrival[at].second);
        std::ranges::reverse(edges);
        return edges;
      }
      if (arrival.try_emplace(target, queue[next], edge).second) queue.push_back(target);
    }
  }
  throw InternalError("an accepting component has no accepting loop");
}

std::optional<Lasso> accepting_lasso(const StateGraph& graph, const BuchiProduct& product, logic::Marks all) {
  const StrongComponents components = strong_components(graph.edges);
  const auto marks_on = [&](std::uint64_t edge) { return product.marks_of(graph.labels[edge]); };
  std::vector<logic::Marks> marks(components.size());
  for (StateId state = 0; state < graph.size(); ++state) {
    for (const std::uint64_t edge : graph.edges.edges_of(state)) {
      if (components.of[graph.edges.targets[edge]] == components.of[state]) {
        marks[components.of[state]] |= marks_on(edge);
      }
    }
  }
  const auto nearest = std::ranges::find(components.of, all, [&](std::uint32_t part) { return marks[part]; });
  if (nearest == components.of.end()) return std::nullopt;

  const auto loop_entry = static_cast<StateId>(nearest - components.of.begin());
  Lasso lasso{graph.path_to(loop_entry)};
  lasso.loop_start = lasso.path.labels.size();
  StateId at = loop_entry;
  for (logic::Marks missing = all; missing != 0 || at != loop_entry;) {
    const auto wanted = [&](std::uint64_t edge) {
      return missing != 0 ? (marks_on(edge) & missing) != 0 : graph.edges.targets[edge] == loop_entry;
    };
    for (const std::uint64_t edge : edges_until(graph.edges, components, at, wanted)) {
      missing &= ~marks_on(edge);
      at = graph.edges.targets[edge];
      lasso.path.labels.push_back(graph.labels[edge]);
      lasso.path.states.emplace_back(graph.states[at].begin(), graph.states[at].end());
    }
  }
  for (StepLabel& label : lasso.path.labels) label = product.label_of(label);
  for (auto& state : lasso.path.states) state.pop_back();
  return lasso;
}

/// The automaton may have gone round the system's loop several times, or entered it late.
void tighten(Lasso& lasso) {
  auto& [states, labels] = lasso.path;
  const auto same_step = [&path = lasso.path](std::size_t i, std::size_t j) {
    return path.labels[i] == path.labels[j] && path.states[i] == path.states[j];
  };
  const std::size_t length = labels.size() - lasso.loop_start;
  std::size_t period = 1;
  for (;; ++period) {
    if (length % period != 0) continue;
    std::size_t i = lasso.loop_start + period;
    while (i < labels.size() && same_step(i, i - period)) ++i;
    if (i == labels.size()) break;
  }
  while (lasso.loop_start > 0 && same_step(lasso.loop_start - 1, lasso.loop_start - 1 + period))
    --lasso.loop_start;
  labels.resize(lasso.loop_start + period);
  states.resize(labels.size() + 1);
}

void confirm_violation(const Lasso& lasso, const logic::Formula& formula, const StepValuation& value_of,
                       const LtlOptions& options) {
  std::vector<std::size_t> seen;
  std::size_t loop_start = 0;
  for (std::size_t i = 0; i < lasso.path.labels.size(); ++i) {
    if (i == lasso.loop_start) loop_start = seen.size();
    const StepLabel label = lasso.path.labels[i];
    if (label == stutter || !options.is_silent || !options.is_silent(label)) seen.push_back(i);
  }
  const auto value_at = [&](std::size_t position, logic::AtomId atom) {
    return value_of(lasso.path.states[seen[position]], lasso.path.labels[seen[position]], atom);
  };
  ensure(lasso.path.states.back() == lasso.path.states[lasso.loop_start], "a lasso closes its loop");
  ensure(!logic::holds_on_lasso(formula, seen.size(), loop_start, value_at), "the lasso violates the formula");
}

}  // namespace

LtlResult check_ltl(TransitionSystem& system, const logic::Formula& formula, const StepValuation& value_of,
                    const Budget& budget, const LtlOptions& options) {
  const logic::BuchiAutomaton automaton = logic::buchi_automaton(logic::negation(formula), budget);
  BuchiProduct product(system, automaton, value_of, options, budget);
  // Starting again with eight times the room repeats a seventh of the work, and finds faults in infinite systems.
  for (std::uint64_t room = options.patience;; room = room > UINT64_MAX / 8 ? UINT64_MAX : room * 8 + 1) {
    const StateGraph graph = explore(product, budget, UINT64_MAX, room);
    std::optional<Lasso> lasso = accepting_lasso(graph, product, automaton.all_marks | seen_mark);
    if (lasso) {
      tighten(*lasso);
      confirm_violation(*lasso, formula, value_of, options);
    }
    if (lasso || graph.complete) return {std::move(lasso), graph.size(), graph.complete};
  }
}

}  // namespace microtome::engine
