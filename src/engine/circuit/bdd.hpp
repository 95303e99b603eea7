// Binary decision diagrams. BuDDy keeps its tables in global variables, so only bdd.cpp speaks to it.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine/effort.hpp"

namespace microtome::engine {

/// A variable's number is also its place in the order.
using BddVariable = int;

/// A Boolean function, or the set of the assignments that satisfy it. It must not outlive the BddManager.
class Bdd {
 public:
  /// The empty set.
  Bdd() = default;
  Bdd(const Bdd& other) : Bdd(other.node_) {}
  Bdd(Bdd&& other) noexcept : node_(std::exchange(other.node_, 0)) {}
  Bdd& operator=(Bdd other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Bdd();

  static Bdd everything() { return Bdd(1); }
  static Bdd literal(BddVariable variable, bool value = true);
  /// The conjunction of variables, which is how a set of them is passed.
  static Bdd set_of(std::vector<BddVariable> variables);

  bool empty() const { return node_ == 0; }
  bool operator==(const Bdd&) const = default;
  Bdd operator!() const;
  Bdd operator&(const Bdd& other) const;
  Bdd operator|(const Bdd& other) const;
  Bdd operator-(const Bdd& other) const;
  Bdd& operator&=(const Bdd& other) { return *this = *this & other; }
  Bdd& operator|=(const Bdd& other) { return *this = *this | other; }
  Bdd& operator-=(const Bdd& other) { return *this = *this - other; }
  Bdd equals(const Bdd& other) const;

  Bdd exists(const Bdd& variables) const;
  /// (*this & other).exists(variables), without building the conjunction.
  Bdd and_exists(const Bdd& other, const Bdd& variables) const;
  /// The generalised cofactor (Coudert and Madre): it agrees with this function on `care`, and distributes over
  /// gates.
  Bdd constrained(const Bdd& care) const;
  /// One member as a conjunction that fixes all of `variables`. It prefers false.
  Bdd pick(const Bdd& variables) const;
  /// The variables that a conjunction of literals makes true.
  std::vector<BddVariable> true_variables() const;

  std::size_t size() const;
  /// In rising order.
  std::vector<BddVariable> support() const;
  /// The exact number of members, in decimal. `variables` is sorted and holds the support.
  std::string count(std::span<const BddVariable> variables) const;

 private:
  friend class BddManager;
  explicit Bdd(int node);

  int node_ = 0;
};

/// Holds the library for as long as it lives; a manager on another thread waits. An operation throws when the
/// budget is spent or more than `most_nodes` nodes have been made, after which diagrams may only be destroyed.
class BddManager {
 public:
  BddManager(std::size_t variables, const Budget& budget, std::uint64_t most_nodes = UINT64_MAX);
  BddManager(const BddManager&) = delete;
  BddManager& operator=(const BddManager&) = delete;
  ~BddManager();

  /// Returns a number for `renamed`.
  std::size_t add_renaming(std::span<const std::pair<BddVariable, BddVariable>> pairs);
  Bdd renamed(const Bdd& function, std::size_t renaming) const;

 private:
  std::unique_lock<std::timed_mutex> lock_;
};

}  // namespace microtome::engine
