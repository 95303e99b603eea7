#pragma once

#include "rs/formats/phrases.hpp"

namespace microtome::rs {

/// Reads a context process, such as "{a, b}.{a}^20.0 | rec X. any{c}.X". It goes on over a line end that
/// stands before or after an operator. The caller validates the model's contexts once all are read.
ProcessId read_process(Scanner& in, Phrases& phrases);

}  // namespace microtome::rs
