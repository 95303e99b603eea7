#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/items.hpp"
#include "support/source.hpp"

namespace microtome::command {

using engine::Record;

inline constexpr std::uint64_t most_shards = 1'000'000;

/// A command with all that it read, which is enough to run it again anywhere.
struct Job {
  std::string version;
  std::string command;
  std::string file;
  std::string format;
  std::vector<std::string> operands;
  /// The options that bear on the result, by their flags.
  std::map<std::string, std::vector<std::string>, std::less<>> options;
  /// The text of each file, by the path that it was read from.
  std::map<std::string, std::string> files;
  /// How many items the work falls into.
  std::uint64_t items = 0;
};

/// One machine's part of a job.
struct Shard {
  Job job;
  /// From 1 to `count`.
  std::uint64_t index = 1;
  std::uint64_t count = 1;
  /// One for each of items_of_shard.
  std::vector<Record> records;
};

/// Items are dealt out in turn, since neighbours tend to cost about the same.
std::vector<std::size_t> items_of_shard(std::uint64_t index, std::uint64_t count, std::uint64_t items);

void write_shard(std::ostream& out, const Shard& shard);
/// Throws InputError for a file that is no shard, is cut off, or was changed.
Shard read_shard(const Source& source);

/// The whole job, as shard 1 of 1. Throws InputError if a shard is missing, repeated or from another job.
Shard merge_shards(std::span<const std::string> paths, std::vector<Shard> shards);

}  // namespace microtome::command
