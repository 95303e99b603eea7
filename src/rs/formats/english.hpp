// What sentences in controlled English can say of a reaction system.
#pragma once

#include "rs/formats/phrases.hpp"

namespace microtome::rs {

/// Whether the rest of the line has a pair of words, such as "for all" or "is present", that no formula has.
bool at_sentence(Scanner& in);

/// Reads one sentence as CTL.
logic::Formula read_sentence(Scanner& in, Phrases& phrases);

}  // namespace microtome::rs
