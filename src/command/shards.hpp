#pragma once

// Splitting a command among machines. A command takes part by listing option::shard, reading every further file
// through Invocation::read, and getting its costly results from share_work. `merge` runs the command again on the
// files that the shards hold, and share_work then hands it their records. The report is therefore made by the
// same code from the same numbers as without shards.

#include <functional>
#include <optional>
#include <span>

#include "command/context.hpp"
#include "command/shard.hpp"

namespace microtome::command {

/// Gives a record for each of `items`, which are in rising order. A record must depend on its item alone, and
/// not on which others are asked for.
using Work = std::function<std::vector<command::Record>(std::span<const std::size_t> items)>;

/// The records of the items 0 to `items` - 1. With --shard, does only that share, writes the shard as the
/// command's output and returns nothing: the command then ends with Exit::Done.
std::optional<std::vector<command::Record>> share_work(Invocation& invocation, std::size_t items,
                                                       const Work& work);

/// Whether an option says only how a result is computed or shown. A shard does not keep such an option.
bool leaves_result_alone(std::string_view flag);

}  // namespace microtome::command
