#include "command/shard_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "support/random.hpp"
#include "support/text.hpp"

namespace microtome::command {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, version, command, file, format, operands, options, files, items)

namespace {

constexpr int shard_format = 1;

std::string shard_text(const nlohmann::json& json) {
  return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string checksum_of(const Shard& shard) {
  std::uint64_t sum = 0;
  const auto add = [&](std::uint64_t word) { sum = mix_bits(sum + word + 1); };
  for (const char c : shard_text(shard.job)) add(static_cast<unsigned char>(c));
  add(shard.index);
  add(shard.count);
  for (const Record& record : shard.records) {
    add(record.size());
    for (const std::uint64_t word : record) add(word);
  }
  return fmt::format("{:016x}", sum);
}

[[noreturn]] void refuse_shard(const std::string& path, std::string message, std::string hint) {
  throw InputError(Diagnostic{.message = std::move(message), .hint = std::move(hint), .file = path});
}

/// A key that only one of the maps has, or that has two values.
template <class Map>
std::optional<std::string> differing_key(const Map& one, const Map& other) {
  for (const Map* map : {&one, &other}) {
    for (const auto& [key, value] : *map) {
      if (!one.contains(key) || !other.contains(key) || one.at(key) != other.at(key)) return key;
    }
  }
  return std::nullopt;
}

/// Empty if the two are parts of one job.
std::string difference(const Shard& one, const Shard& other) {
  const Job& a = one.job;
  const Job& b = other.job;
  if (a.version != b.version) return "the version of Microtome";
  if (a.command != b.command || a.operands != b.operands) return "the command";
  if (one.count != other.count) return "the number of shards";
  if (a.file != b.file || a.format != b.format) return "the input file";
  if (const auto flag = differing_key(a.options, b.options)) return "the option " + *flag;
  if (const auto path = differing_key(a.files, b.files)) return fmt::format("the content of '{}'", *path);
  return a.items != b.items ? "the amount of work" : "";
}

}  // namespace

std::vector<std::size_t> items_of_shard(std::uint64_t index, std::uint64_t count, std::uint64_t items) {
  std::vector<std::size_t> share;
  for (std::uint64_t item = index - 1; item < items; item += count) share.push_back(item);
  return share;
}

void write_shard(std::ostream& out, const Shard& shard) {
  // "view" comes early, so that even a file that is cut off can be told for a shard.
  out << fmt::format(R"({{"format":{},"view":"shard","index":{},"count":{},)", shard_format, shard.index,
                     shard.count)
      << "\n\"job\":" << shard_text(shard.job) << ",\n\"records\":" << shard_text(shard.records)
      << ",\n\"checksum\":\"" << checksum_of(shard) << "\"}\n";
}

Shard read_shard(const Source& source) {
  constexpr const char* remedy = "run this shard again";
  constexpr int deepest = 8;
  const std::string_view text = trim(source.text());
  const auto shallow = [&](int depth, nlohmann::json::parse_event_t /*event*/, nlohmann::json& value) {
    if (depth > deepest)
      refuse_shard(source.name(), "this file is not a shard", OPTION("shard") " I/N writes one");
    // A shard has only whole numbers, and a real one may not convert to them.
    if (value.is_number_float())
      refuse_shard(source.name(), "this shard was changed after it was written", remedy);
    return true;
  };
  const auto json = nlohmann::json::parse(text, shallow, false);
  if (json.is_discarded() && (text.empty() || text.starts_with('{'))) {
    refuse_shard(source.name(), "this shard is cut off or damaged", remedy);
  }
  if (!json.contains("view") || json["view"] != "shard") {
    refuse_shard(source.name(), "this file is not a shard", OPTION("shard") " I/N writes one");
  }
  try {
    if (json.at("format") != shard_format) refuse_shard(source.name(), "this shard is in another format", remedy);
    Shard shard{json.at("job").get<Job>(), json.at("index").get<std::uint64_t>(),
                json.at("count").get<std::uint64_t>(), json.at("records").get<std::vector<Record>>()};
    const bool numbered = shard.index >= 1 && shard.index <= shard.count && shard.count <= most_shards;
    if (numbered && json.at("checksum") == checksum_of(shard) && shard.job.files.contains(shard.job.file) &&
        shard.records.size() ==
            shard.job.items / shard.count + (shard.index <= shard.job.items % shard.count ? 1 : 0)) {
      return shard;
    }
  } catch (const nlohmann::json::exception&) {
    refuse_shard(source.name(), "this shard lacks some of its parts", remedy);
  }
  refuse_shard(source.name(), "this shard was changed after it was written", remedy);
}

Shard merge_shards(std::span<const std::string> paths, std::vector<Shard> shards) {
  const std::uint64_t count = shards[0].count;
  std::map<std::uint64_t, std::size_t> place_of;
  for (std::size_t i = 0; i < shards.size(); ++i) {
    if (const std::string what = difference(shards[0], shards[i]); !what.empty()) {
      refuse_shard(paths[i], fmt::format("this shard differs from '{}' in {}", paths[0], what),
                   "all shards must come from one command, on the same files");
    }
    if (const auto [known, added] = place_of.emplace(shards[i].index, i); !added) {
      refuse_shard(
          paths[i],
          fmt::format("shard {}/{} is repeated: '{}' holds it too", known->first, count, paths[known->second]),
          "give each shard once");
    }
  }
  std::vector<std::string> missing;
  for (std::uint64_t index = 1; index <= count; ++index) {
    if (!place_of.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (!missing.empty()) {
    throw InputError(
        fmt::format(fmt::runtime(missing.size() == 1 ? "shard {} is missing" : "shards {} are missing"),
                    prose_list(missing, "and", 10)));
  }

  Shard whole{.job = std::move(shards[0].job)};
  for (std::uint64_t item = 0; item < whole.job.items; ++item) {
    whole.records.push_back(std::move(shards[place_of.at(item % count + 1)].records[item / count]));
  }
  return whole;
}

}  // namespace microtome::command
