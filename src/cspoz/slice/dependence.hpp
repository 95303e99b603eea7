#pragma once

#include "cspoz/prove/blocking.hpp"
#include "cspoz/slice/flow_graph.hpp"

namespace microtome::cspoz {

struct Dependence {
  enum class Kind {
    /// The source may block, or is a choice, and so decides whether the target is reached.
    Control,
    /// The target may read what the source wrote.
    Data,
    /// As Data, between branches of a parallel operator.
    Interference,
    /// The two happen as one event. It holds in both directions.
    Synchronisation,
  };
  Kind kind = Kind::Control;
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  VariableId variable = 0;
  auto operator<=>(const Dependence&) const = default;

  bool carries_data() const { return kind == Kind::Data || kind == Kind::Interference; }
};

/// Its vertices are the occurrences of events, and then the choices. Paths are those of the CSP part's transition
/// system, so every operator is covered by one rule.
struct DependenceGraph {
  std::vector<NodeId> choices;
  std::vector<Dependence> edges;
};

DependenceGraph dependence_graph(const Class& spec, const Blocking& blocking, const Budget& budget);

}  // namespace microtome::cspoz
