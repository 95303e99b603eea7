#pragma once

#include <optional>
#include <vector>

#include "engine/explicit/digraph.hpp"
#include "support/budget.hpp"

namespace microtome::engine {

struct LabelledGraph {
  Digraph graph;
  /// By edge.
  std::vector<std::uint32_t> labels;
};

/// A formula of Hennessy-Milner logic, with its parts shared. The last part is the whole.
struct ModalFormula {
  /// <label>(and of operands), or [label](or of operands).
  struct Part {
    bool is_box = false;
    std::uint32_t label = 0;
    std::vector<std::uint32_t> operands;
  };
  std::vector<Part> parts;
};

/// Nothing if two nodes are bisimilar. Otherwise a formula of least depth that holds at the first and not at the
/// second, which has been evaluated on both.
std::optional<ModalFormula> distinguishing_formula(const LabelledGraph& system, std::uint32_t first,
                                                   std::uint32_t second, const Budget& budget);

struct DistinguishingRun {
  /// Whether it is the first node's run. The other node has none with the same labels.
  bool is_firsts = true;
  std::vector<std::uint64_t> edges;
};

/// A shortest one. Nothing if there is none, or none among the first `most_tries` pairs of a node and a set.
std::optional<DistinguishingRun> distinguishing_run(const LabelledGraph& system, std::uint32_t first,
                                                    std::uint32_t second, std::size_t most_tries,
                                                    const Budget& budget);

}  // namespace microtome::engine
