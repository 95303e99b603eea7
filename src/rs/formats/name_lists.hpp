// The lists of bare names that brsim files and context files are made of.
#pragma once

#include <string_view>

#include "rs/model/model.hpp"

namespace microtome::rs {

/// A line without its comment and outer blanks. A "#" inside a name, as in c#1, starts no comment. Throws
/// InputError for a spreadsheet's error, which looks like a comment.
std::string_view content_of_line(const Source& source, std::size_t number);

/// The entity with this name, or else the only one whose name differs from it by letter case alone.
std::optional<EntityId> entity_in_any_case(const Model& model, std::string_view name);

/// A new name is added to a reaction system, and is an error in a network.
EntityId named_or_new_entity(Model& model, std::string_view name, const Place& place);

/// The entity that `name`, a view into the source's text, stands for. A new name is added, except to a network.
EntityId listed_entity(Model& model, const Source& source, std::string_view name);

/// One context for each line from `first_line` on that is not blank; "." is the empty context.
std::vector<OfferId> read_context_lines(Model& model, const Source& source, std::size_t first_line);

}  // namespace microtome::rs
