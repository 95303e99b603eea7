#pragma once

#include <span>
#include <vector>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// All that makes one amount with one timing, as a Boolean function of its regulators: an "or" of rows.
/// A linear reaction stands here at the least multiplicity that makes the amount.
struct Rule {
  struct Literal {
    /// A place in `regulators`.
    std::uint32_t regulator = 0;
    bool present = true;
    auto operator<=>(const Literal&) const = default;
  };
  struct Row {
    ReactionId reaction = 0;
    std::vector<Literal> literals;
  };

  Amount product;
  Timing timing;
  std::vector<Amount> regulators;
  std::vector<Row> rows;
};

/// One rule for each timing among `producers`. Reactions that contradict themselves are left out.
std::vector<Rule> rules_for(const Model& model, Amount product, std::span<const ReactionId> producers);

}  // namespace microtome::rs
