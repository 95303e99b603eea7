// MaBoSS's .cfg files: parameters, first states, and how to simulate.
#pragma once

#include <map>

#include "boolean/model/kinetics.hpp"
#include "support/scanner.hpp"

namespace microtome::boolean {

using Parameters = std::map<std::string, double, std::less<>>;

/// Applies one file, on top of those before it. `model` has its nodes already.
void read_maboss_config(const Source& source, const rs::Model& model, Parameters& parameters, Kinetics& kinetics,
                        Warnings& warnings);

inline constexpr Syntax maboss_syntax{
    .line_comment = "//", .block_comment_open = "/*", .block_comment_close = "*/", .skips_newlines = true};
/// A "#" at the start of a line makes a comment too. The result has blanks in their place.
Source without_hash_comments(const Source& source);

}  // namespace microtome::boolean
