// The long run of small networks by their definitions, with every state and every subspace written out.
#pragma once

#include <set>

#include "boolean/model/network.hpp"

namespace microtome::testing {

/// Nodes n0, n1 and so on, of which a few may be inputs.
std::string random_network_text(std::uint64_t seed, unsigned nodes);

class Enumeration {
 public:
  using Spaces = std::multiset<boolean::Space>;
  /// Bit i says whether node i is on.
  using States = std::set<unsigned>;

  /// Steps the reactions of the model, and so shares nothing with the engines but the reader.
  explicit Enumeration(const rs::Model& model);

  void hold(boolean::Fact fact);
  /// The rule of `target` reads `source` as off.
  void block(unsigned source, unsigned target);

  unsigned size() const { return size_; }
  unsigned next(unsigned state) const { return next_[state]; }
  States states_in(const boolean::Space& space) const;
  boolean::Space span_of(const States& states) const;
  std::vector<boolean::Space> trap_spaces() const;
  std::vector<States> attractors(rs::Update update) const;
  Spaces spans(const std::vector<States>& attractors) const;
  /// Under most permissive update, only the states in which no node is still changing.
  States reachable(unsigned start, rs::Update update) const;

 private:
  States permissively_reachable(unsigned start) const;

  unsigned size_;
  std::vector<unsigned> next_;
};

}  // namespace microtome::testing
