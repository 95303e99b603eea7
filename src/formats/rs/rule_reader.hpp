#pragma once

#include "formats/rs/network_builder.hpp"
#include "support/scanner.hpp"

namespace microtome::formats {

/// The characters that may stand inside a node's name, as in IL-2, NF.kB and A/B.
inline constexpr std::string_view node_name_joiners = "-./";

/// Reads the name of a node that is being defined.
rs::EntityId read_node(Scanner& in, NetworkBuilder& builder);

/// Reads a rule for `target` up to the end of the line, or to a comma outside brackets.
/// With `has_word_operators`, "and", "or" and "not" are operators and no names.
void read_rule(Scanner& in, NetworkBuilder& builder, rs::EntityId target, bool has_word_operators = false);

}  // namespace microtome::formats
