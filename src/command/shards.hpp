// Splitting a command among machines. A command takes part by offering the option "shard", reading every further
// file through Context::read, and getting its costly results from share_work. `merge` runs the command again on
// the files that the shards hold, and share_work then hands it their records. The report is therefore made by the
// same code from the same numbers as without shards.
#pragma once

#include "command/catalogue.hpp"
#include "engine/items.hpp"

namespace microtome::command {

/// Gives a record for each of `items`, which are in rising order. A record must depend on its item alone, and
/// not on which others are asked for.
using Work = std::function<engine::Records(std::span<const std::size_t> items)>;

/// The records of the items 0 to `items` - 1. If the request is for one shard, this does only that share, and
/// gives the shard as the result for the command to return.
std::variant<engine::Records, Result> share_work(Context& context, std::size_t items, const Work& work);

/// The format of shards, and the command `merge`.
Notation shard_notation();

}  // namespace microtome::command
