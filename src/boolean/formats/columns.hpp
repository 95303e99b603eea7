// What the headings of a table of experiments mean.
#pragma once

#include "boolean/model/readouts.hpp"

namespace microtome::boolean {

struct Column {
  enum class Role : std::uint8_t {
    Name,
    Knockout,
    Force,
    Step,
    Context,
    Input,
    Observation,
    /// The rest are MIDAS's. A 1 in this column knocks the node out.
    Inhibitor,
    /// When the node was measured. It has no node if all were measured together.
    Time,
    /// A label, such as the cell line.
    Label,
    Unknown,
  };

  Role role = Role::Unknown;
  /// For an unknown column, `readout.name` is the name that it seems to ask for.
  Readout readout;
  /// "TR", "DA", "DV" or "ID" in a MIDAS file, and otherwise empty.
  std::string prefix;
};

/// The node in any letter case, or the nodes of a species. Empty for an unknown name.
std::vector<Node> nodes_named(const rs::Model& model, std::string_view name);

Column column_named(std::string_view heading, const rs::Model& model, const std::vector<bool>& is_input);

}  // namespace microtome::boolean
