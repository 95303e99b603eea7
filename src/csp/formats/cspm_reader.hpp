#pragma once

#include "csp/model/syntax.hpp"

namespace microtome::formats {

/// Reads a CSPM script with the files that it includes, and resolves its names.
csp::Script read_cspm(const Source& source, Warnings& warnings);

// These read more text, such as the value of an option, in the scope of a script.

const csp::Expr& read_cspm_expression(csp::Script& script, const Source& source);
/// "a <- b, c <- d", as a sequence of pairs.
const csp::Expr& read_cspm_renaming(csp::Script& script, const Source& source);
/// What follows the word "assert".
csp::Assertion read_cspm_assertion(csp::Script& script, const Source& source);

}  // namespace microtome::formats
