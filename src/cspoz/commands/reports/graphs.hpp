#pragma once

#include "cspoz/slice/class_slicer.hpp"
#include "output/json_writer.hpp"

namespace microtome::cspoz {

/// A class's control-flow graph or dependence graph, with its slice marked.
struct ClassGraph {
  struct Vertex {
    std::string label;
    std::size_t line = 0;
    int depth = 0;
    bool is_event = false;
    bool in_slice = true;
  };
  struct Edge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// "flow", "control", "data", "interference" or "synchronisation".
    std::string kind;
    /// The variables that it carries.
    std::string label;
  };
  std::vector<Vertex> vertices;
  std::vector<Edge> edges;
};

ClassGraph flow_picture(const Class& spec, const ClassSlice& slice);
ClassGraph dependence_picture(const ClassSlicer& slicer, const ClassSlice& slice);

void write_class_graph(JsonWriter& json, const ClassGraph& graph);
void write_class_dot(const Destination& to, const ClassGraph& graph);

}  // namespace microtome::cspoz
