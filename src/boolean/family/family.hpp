// A partly known network stands for all its completions: the ways to fill in its open rules that respect the
// declared regulations. A set of completions is a function of the unknowns, so it is never listed.
#pragma once

#include "boolean/attractors/search.hpp"
#include "boolean/data/observers.hpp"

namespace microtome::boolean {

/// A set of completions. It is a function in its family's store.
using Completions = Function;

/// A file of edges gives a node with one regulator the rule of following it. This leaves those rules open too, for
/// a family whose edges are optional.
void open_single_regulations(rs::Model& model);

class Family {
 public:
  /// The observers serve these rows. The model must outlive the family. Throws InputError if it has no completion.
  Family(const rs::Model& model, bool edges_are_optional, std::span<const Case> cases, Update update,
         const Budget& budget);

  Completions all() const { return all_; }
  Completions common(Completions one, Completions other) { return functions().both(one, other, budget_); }
  mpz_class count(Completions completions) { return count(completions, unknowns_); }

  /// Those in which every attractor agrees with the row, or with `some` any.
  Completions agreeing(const Case& row, bool some);
  /// For each combination of levels of the row's read-outs, those that have an attractor with it. The row has each
  /// read-out as one that keeps changing.
  std::map<std::vector<int>, Completions> phenotypes(const Case& row);

  /// How many rules the node has among these completions.
  mpz_class count_rules(Node node, Completions completions);
  /// Up to `most` of them, as sums of products.
  std::vector<std::string> rules_of(Node node, Completions completions, std::size_t most);

  /// The open nodes that can affect any of `nodes`.
  std::vector<Node> open_nodes_upstream_of(std::vector<Node> nodes);
  /// For each way to complete the rules of `nodes`: a network with those rules, and the completions that it stands
  /// for. Its other open rules are false. Throws LimitReached if there are more than `most` ways.
  void for_each_network(std::span<const Node> nodes, Completions within, std::size_t most,
                        const std::function<void(rs::Model, Completions)>& visit);

 private:
  /// By the values of the observers: the completions that have such an attractor.
  using Outcomes = std::map<std::vector<Value>, Completions>;
  using Unknowns = std::vector<engine::Variable>;

  Functions& functions() { return search_->network().functions; }
  Completions allowed_by(Function rule, const rs::BooleanNetwork::Regulation& regulation, bool may_be_idle);
  /// Where some values of the variables that are not `kept` make the function true.
  Function projected(Function function, const Unknowns& kept);
  Unknowns unknowns_in(Function rule);
  Unknowns unknowns_of(std::span<const Node> nodes);
  mpz_class count(Function function, const Unknowns& unknowns);
  /// Calls `visit` with each way to set these unknowns within the set, until it returns false.
  bool for_each_choice(Function set, std::span<const engine::Variable> unknowns, Facts& chosen,
                       const std::function<bool(const Facts&)>& visit);
  Function with(Function function, const Facts& facts);

  const Outcomes& outcomes_of(const Case& row);
  const Outcomes& outcomes_of(std::vector<Function> rules);
  void simplify(std::vector<Function>& rules);
  Outcomes branch(const std::vector<Function>& rules);

  const rs::Model& model_;
  const Budget& budget_;
  std::optional<Observers> observers_;
  std::optional<AttractorSearch> search_;
  std::vector<Function> rules_;
  /// The unknowns are the variables from this one on.
  engine::Variable first_unknown_ = 0;
  Unknowns unknowns_;
  /// By open node: its rule, whether it is held or not, and what its own regulations allow.
  std::map<Node, std::pair<Function, Completions>> open_;
  Completions all_ = Functions::constant(true);
  std::map<std::vector<Function>, Outcomes> known_;
};

}  // namespace microtome::boolean
