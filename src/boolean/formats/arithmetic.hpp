// MaBoSS's expressions, which also serve for scores.
#pragma once

#include "support/expression.hpp"
#include "support/scanner.hpp"

namespace microtome::boolean {

/// Reads the node, $parameter or @attribute at the scanner.
using NameReader = std::function<Expression(Scanner&)>;

/// From tight to loose: ! NOT + -; * /; + -; < <= > >=; == !=; & AND; | OR; ^ XOR; ?:
Expression read_arithmetic(Scanner& in, const NameReader& read_name);

/// Takes the word in any letter case.
bool accept_keyword(Scanner& in, std::string_view lower_case_word);

/// The branch itself if the condition is constant.
Expression choice(Expression condition, Expression then, Expression otherwise);

}  // namespace microtome::boolean
