#pragma once

#include <memory>
#include <string>

#include "csp/lowering/component.hpp"

namespace microtome::csp {

using RuleId = mdd::EventId;

/// One way for a network to take a step: each part's component does its own event, which is the part's action.
struct Rule {
  Event event = tau;
  /// What a hidden step was called before it was hidden. `tau` for one component's own internal steps.
  Event revealed = tau;
  std::vector<mdd::Part> parts;
};

class Network;

/// A search came to a local state that has not been explored. Its caller grows the network and starts again.
struct Outgrown : std::exception {
  Outgrown(Network& whose, ComponentId which, LocalState where)
      : network(&whose), component(which), state(where) {}
  Network* network;
  ComponentId component;
  LocalState state;
};

/// A process as components that run side by side. Its parallel operators, and the hiding and renaming around them,
/// never change, so they are compiled away into rules that say who moves together. Every component starts in state
/// 0.
class Network {
 public:
  Network(Semantics& semantics, Value process);

  std::size_t size() const { return components_.size(); }
  const Component& component(ComponentId id) const { return *components_[id]; }
  const std::vector<Rule>& rules() const { return rules_; }
  Value process() const { return process_; }
  Semantics& semantics() const { return semantics_; }
  Evaluator& evaluator() const { return semantics_.evaluator(); }
  /// Distinct, even for copies of one process.
  std::vector<std::string> component_names() const;

  /// Throws Outgrown, or the script's mistake, unless the state's moves are known.
  void require_known(ComponentId id, LocalState state);
  /// Explores further. This changes the rules, and ends the life of all that was compiled from them.
  void grow(const Outgrown& reason);
  /// Explores every component to its end, if it has one.
  void complete();
  bool is_complete() const;
  /// How much exploring the unfinished components have had.
  std::uint64_t open_work() const;

  /// The hidden rules that could lie on a cycle of hidden steps, judged by each component's known moves alone.
  std::vector<RuleId> rules_that_may_loop() const;

  /// The network's state as a term of the textbook semantics.
  class Term {
   public:
    explicit Term(const Network& network);
    void move(ComponentId id, LocalState state);
    Value value() const { return terms_.back(); }

   private:
    const Network& network_;
    std::vector<Value> terms_;
  };

 private:
  /// An operator or a component. Operands come before their operator, so the root is last.
  struct Shape {
    Value term = none;
    std::vector<std::size_t> operands;
    std::size_t parent = SIZE_MAX;
  };
  std::vector<Rule> compile(Value term, bool is_operand);
  std::vector<Rule> compile_component(Value term);
  std::vector<Rule> synchronise(Value parallel, std::vector<Rule> left, std::vector<Rule> right);
  std::vector<Rule> relabel(Value term, std::vector<Rule> rules);
  bool is_better_whole(Value renaming, const std::vector<Rule>& rules);
  Component& explored(Value term, std::uint64_t work);
  void compile();

  Semantics& semantics_;
  Value process_;
  /// By first state, so that copies of a process are explored once.
  std::map<Value, Component> explored_;
  std::vector<const Component*> components_;
  std::vector<Shape> shapes_;
  std::vector<std::size_t> shape_of_component_;
  std::vector<Rule> rules_;
};

/// Runs `search` again and again until its networks have been explored as far as it goes.
template <class Search>
auto with_growth(Search&& search) {
  for (;;) {
    try {
      return search();
    } catch (const Outgrown& reason) {
      reason.network->grow(reason);
    }
  }
}

}  // namespace microtome::csp
