// BoolNet's table of targets and rules, as R and spreadsheets save it.
#pragma once

#include "support/scanner.hpp"

namespace microtome::boolean {

class NetworkBuilder;

/// Whether one of the first lines is such a header as "targets, factors" or "Gene<tab>Rule".
bool has_rule_header(const Source& source);

/// Whether the rules stand in the cells of a table, where quotes mark a cell. In BoolNet's own text they mark a
/// name.
bool is_rule_table(const Source& source);

void read_rule_table(const Source& source, NetworkBuilder& builder);

/// Reads the probability of a rule. Throws InputError unless it is 1.
void read_certain_probability(Scanner& in);

}  // namespace microtome::boolean
