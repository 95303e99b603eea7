// The lists of bare names that brsim files and context files are made of.
#pragma once

#include <string_view>

#include "rs/model.hpp"

namespace microtome::formats {

/// A line without its comment and outer blanks.
std::string_view content_of_line(const Source& source, std::size_t number);

/// The entity that `name`, a view into the source's text, stands for. A new name is added, except to a network.
rs::EntityId listed_entity(rs::Model& model, const Source& source, std::string_view name);

/// One context for each line from `first_line` on that is not blank; "." is the empty context.
std::vector<rs::OfferId> read_context_lines(rs::Model& model, const Source& source, std::size_t first_line);

}  // namespace microtome::formats
