#include "rs/check/explicit_engine.hpp"

#include "engine/explicit/graph_space.hpp"
#include "engine/explicit/ltl.hpp"
#include "logic/buchi.hpp"
#include "rs/check/labelling.hpp"
#include "rs/check/positions.hpp"
#include "rs/lowering/transition_system.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using engine::PackedState;
using engine::StepLabel;

/// The model with a limit on its transitions, and with the step in hand open to conditions.
class ObservedSystem : public engine::TransitionSystem {
 public:
  ObservedSystem(const Model& model, engine::Allowance allowance, const Budget& budget)
      : model_(model), system_(model, budget), allowance_(allowance) {}

  const ModelSystem& plain() const { return system_; }
  void initial_states(const std::function<void(PackedState)>& visit) override { system_.initial_states(visit); }
  void successors(PackedState state, const Visit& visit) override {
    system_.transitions(state, [&](const ModelSystem::Transition& step) {
      if (++transitions_ > allowance_.transitions()) throw engine::OutOfEffort();
      const Position position(model_, step.result, step.context, true);
      in_hand_ = &position;
      const bool goes_on = visit(step.label, step.target);
      in_hand_ = nullptr;
      return goes_on;
    });
  }
  /// A search with an allowance stays on one thread. Each clone would count its own transitions, so the point at
  /// which the allowance runs out would depend on how the threads happened to share the work.
  std::unique_ptr<TransitionSystem> clone() override {
    return allowance_.is_limited() ? nullptr : std::make_unique<ObservedSystem>(*this);
  }
  bool can_clone() const { return !allowance_.is_limited(); }

  bool holds(PackedState source, StepLabel label, const Condition& condition) const {
    if (in_hand_ != nullptr) return in_hand_->holds(condition);
    const Pool result = system_.unpack(source).state.result;
    return Position(model_, result, system_.context_of(source, label), label != engine::stutter).holds(condition);
  }

 private:
  const Model& model_;
  ModelSystem system_;
  engine::Allowance allowance_;
  std::uint64_t transitions_ = 0;
  const Position* in_hand_ = nullptr;
};

/// Guesses the path through the boxes that ends in a violation. After state 0 come the boxes, then the sink.
logic::BuchiAutomaton violation_automaton(const logic::Monitor& monitor) {
  const auto sink = static_cast<std::uint32_t>(monitor.boxes().size() + 1);
  logic::BuchiAutomaton automaton;
  automaton.edges.resize(sink + 1);
  automaton.edges[sink].push_back({.target = sink});
  for (std::uint32_t box = 0; box < monitor.boxes().size(); ++box) {
    automaton.conditions.push_back(logic::atom(box));
    const logic::Monitor::Outcome& outcome = monitor.boxes()[box].outcome;
    if (outcome.violated) automaton.edges[box + 1].push_back({.required = {box}, .target = sink});
    for (const std::uint32_t next : outcome.waiting)
      automaton.edges[box + 1].push_back({.required = {box}, .target = next + 1});
  }
  for (const std::uint32_t box : monitor.start().waiting) {
    std::ranges::copy(automaton.edges[box + 1], std::back_inserter(automaton.edges[0]));
  }
  return automaton;
}

/// A state is the model's words, and then the automaton's state.
class FiniteProduct : public engine::TransitionSystem {
 public:
  FiniteProduct(ObservedSystem system, const RunQuery& query, const logic::BuchiAutomaton& automaton)
      : system_(std::move(system)), query_(query), automaton_(automaton) {}

  /// Whether the automaton asks nothing more.
  bool is_goal(PackedState state) const {
    return std::ranges::any_of(automaton_.edges[state.back()], [&](const logic::BuchiEdge& edge) {
      return edge.target == state.back() && edge.required.empty() && edge.forbidden.empty() &&
             edge.marks == automaton_.all_marks;
    });
  }
  void initial_states(const std::function<void(PackedState)>& visit) override {
    system_.initial_states([&](PackedState state) { visit(paired(state, 0)); });
  }
  void successors(PackedState state, const Visit& visit) override {
    const PackedState source = state.first(state.size() - 1);
    bool moved = false;
    const Visit follow = [&](StepLabel label, PackedState target) {
      moved = true;
      const auto letter =
          automaton_.letter([&](logic::AtomId id) { return system_.holds(source, label, query_.conditions[id]); });
      return std::ranges::all_of(automaton_.edges[state.back()], [&](const logic::BuchiEdge& edge) {
        return !edge.allows(letter) || visit(label, paired(target, edge.target));
      });
    };
    system_.successors(source, follow);
    if (!moved) follow(engine::stutter, source);
  }
  std::unique_ptr<TransitionSystem> clone() override {
    return system_.can_clone() ? std::make_unique<FiniteProduct>(*this) : nullptr;
  }

 private:
  PackedState paired(PackedState state, std::uint32_t automaton_state) {
    words_.assign(state.begin(), state.end());
    words_.push_back(automaton_state);
    return words_;
  }

  ObservedSystem system_;
  const RunQuery& query_;
  const logic::BuchiAutomaton& automaton_;
  std::vector<std::uint32_t> words_;
};

Witness witness_of_path(const ModelSystem& system, const engine::Path& path,
                        std::optional<std::size_t> loop_start) {
  Witness witness{.ending = loop_start ? Witness::Ending::Loops : Witness::Ending::Open,
                  .loop_start = loop_start.value_or(0)};
  for (std::size_t i = 0; i < path.labels.size() && witness.ending != Witness::Ending::Stops; ++i) {
    if (path.labels[i] == engine::stutter) {
      witness.ending = Witness::Ending::Stops;
    } else {
      witness.contexts.push_back(system.context_of(path.states[i], path.labels[i]).amounts());
    }
  }
  return witness;
}

void append_position(const ProcessState& position, std::vector<std::uint32_t>& words) {
  words.insert(words.end(), {position.id, static_cast<std::uint32_t>(position.done),
                             static_cast<std::uint32_t>(position.done >> 32)});
  for (const ProcessState& part : position.parts) append_position(part, words);
}

}  // namespace

ExplicitSearch search_explicitly(const Model& model, const RunQuery& query, std::uint64_t most_positions,
                                 engine::Allowance allowance, std::uint64_t& searched, const Budget& budget) {
  ObservedSystem system(model, allowance, budget);
  if (!query.is_finite()) {
    const auto value_of = [&](PackedState source, StepLabel label, logic::AtomId id) {
      return system.holds(source, label, query.conditions[id]);
    };
    const engine::LtlResult result = engine::check_ltl(system, logic::negation(query.whole()), value_of, budget);
    if (!result.counterexample) return {.states = result.states};
    return {witness_of_path(system.plain(), result.counterexample->path, result.counterexample->loop_start)};
  }

  const logic::BuchiAutomaton automaton =
      query.monitor ? violation_automaton(*query.monitor) : logic::buchi_automaton(query.shape, budget);
  FiniteProduct product(system, query, automaton);
  std::uint64_t met = 0;
  const auto is_goal = [&](PackedState state) {
    searched = std::max(searched, ++met);
    return product.is_goal(state);
  };
  engine::SearchResult result = engine::find_shortest_path(product, is_goal, budget, most_positions);
  if (!result.path) return {.states = result.states, .complete = result.complete};
  for (auto& state : result.path->states) state.pop_back();
  if (query.ends_in_state) result.path->labels.pop_back();
  return {witness_of_path(system.plain(), *result.path, std::nullopt)};
}

Answer label_explicitly(const Model& model, const logic::Formula& formula, engine::Allowance allowance,
                        const Budget& budget) {
  ObservedSystem system(model, allowance, budget);
  const engine::StateGraph graph = engine::explore(system, budget);
  const auto result_of = [&](PackedState state) { return system.plain().unpack(state).state.result; };
  const auto view = [&](PackedState state, std::uint32_t agent) {
    const ModelSystem::Configuration whole = system.plain().unpack(state);
    std::vector<std::uint32_t> words;
    for (const EntityId entity : model.agents[agent].sees) words.push_back(whole.state.result.level(entity));
    append_position(whole.position, words);
    return words;
  };
  engine::GraphSpace space(graph,
                           {[&](PackedState state, const logic::Formula& assertion) {
                              return holds_in(model, assertion, result_of(state));
                            },
                            [&](PackedState state, StepLabel label, const logic::Formula& assertion) {
                              return system.holds(state, label, {assertion});
                            },
                            view, model.stays_when_stopped},
                           budget);
  Answer answer = label_states(
      space, formula, [&] { return witness_of_path(system.plain(), space.path(), space.loop_start()); },
      [&](const BitSet& states) { return result_of(graph.states[states.members()[0]]).amounts(); });
  answer.proof = "a search of " + counted(graph.size(), "state");
  return answer;
}

engine::StateCount count_explicitly(const Model& model, engine::Allowance allowance, const Budget& budget) {
  ObservedSystem system(model, allowance, budget);
  return engine::count_states(system, budget);
}

}  // namespace microtome::rs
