#pragma once

#include "boolean/formats/network_builder.hpp"
#include "support/scanner.hpp"

namespace microtome::boolean {

/// Where the notations of rules differ.
enum class RuleDialect {
  BoolNet,     ///< has functions such as maj(a, b, c), and a node may be named "and", "or" or "not"
  Aeon,        ///< as BoolNet, but every function is an unknown one
  BooleanNet,  ///< "and", "or" and "not" are reserved, and so is "Random"
  Paper,       ///< "and", "or" and "not" are reserved, and a node may be followed by "(t)"
};

/// The name that starts at the scanner, or nothing. Besides letters and digits it may hold - + . and /, as IL-2,
/// Ca2+c, NF.kB and Na+/K+ do.
std::string_view peek_node_name(Scanner& in);

/// The name as a rule has it: in quotes if it could be misread.
std::string name_in_rule(const std::string& name);

/// Reads the name of a node that is being defined.
rs::EntityId read_node(Scanner& in, NetworkBuilder& builder);

/// A part of an expression as it is written.
struct RulePart {
  enum class Kind : std::uint8_t { Name, Constant, Not, And, Or, Brackets, Other };
  Kind kind = Kind::Name;
  Span span;
  /// Where its operator is.
  Span sign;
  rs::EntityId node = 0;
  /// The places of its operands among the parts, which are before its own.
  std::vector<std::size_t> operands;
};

/// Reads an expression into the builder's graph, up to the end of the line or to a comma outside brackets. `parts`
/// gets its parts, with the whole last.
rs::RuleGraph::Ref read_rule_expression(Scanner& in, NetworkBuilder& builder, RuleDialect dialect,
                                        std::vector<RulePart>* parts = nullptr);

/// Reads an expression, and makes it the rule of `target`.
void read_rule(Scanner& in, NetworkBuilder& builder, rs::EntityId target, RuleDialect dialect);

}  // namespace microtome::boolean
