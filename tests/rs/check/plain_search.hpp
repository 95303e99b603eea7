// The oracle: the whole state graph by the textbook semantics, and each logic straight from its definition.
#pragma once

#include <optional>

#include "rs/model/model.hpp"
#include "rs/model/moves.hpp"

namespace microtome::testing {

class PlainSearch {
 public:
  /// Uncertain parts are as in a run. The model must outlive it.
  explicit PlainSearch(const rs::Model& model);

  std::size_t states() const { return nodes_.size(); }
  std::size_t deadlocks() const;
  bool holds(const logic::Formula& property) const;
  /// The fewest steps that violate an sHML formula.
  std::optional<std::size_t> first_violation(const logic::Formula& monitored) const;
  /// The fewest steps to a state where an assertion holds.
  std::optional<std::size_t> distance_to(const logic::Formula& assertion) const;

 private:
  struct Edge {
    rs::Pool context;
    std::size_t target;
    bool stutters = false;
  };
  struct Node {
    rs::State state;
    rs::ProcessState position;
    std::size_t depth = 0;
    std::vector<Edge> edges;
  };

  bool holds_on(std::size_t source, const Edge& edge, const logic::Formula& assertion) const;
  bool look_alike(std::size_t one, std::size_t other, const std::vector<std::uint32_t>& agents) const;
  std::vector<bool> ctl(const logic::Formula& formula) const;
  std::vector<bool> quantified(const logic::Formula& formula) const;
  bool has_fair_run(const logic::Formula& formula) const;

  const rs::Model& model_;
  std::vector<Node> nodes_;
};

}  // namespace microtome::testing
