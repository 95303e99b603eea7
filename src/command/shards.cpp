#include "command/shards.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.hpp"

namespace microtome::command {
namespace {

/// Only a whole result has these forms.
constexpr std::array whole_forms{option::csv, option::html, option::dot, option::svg, option::junit};

command::Shard chosen_shard(const std::string& text) {
  const auto number = [](std::string_view digits) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    return error == std::errc() && end == digits.end() ? value : 0;
  };
  const auto parts = split(text, '/');
  command::Shard shard{.index = 0};
  if (parts.size() == 2) shard = {.index = number(parts[0]), .count = number(parts[1])};
  if (shard.index < 1 || shard.index > shard.count || shard.count > command::most_shards) {
    throw InputError(
        fmt::format("--shard takes I/N, with I from 1 to N, not '{}'", text),
        fmt::format("2/8 is the second of eight shards; N is at most {}", grouped(command::most_shards)));
  }
  return shard;
}

}  // namespace

bool leaves_result_alone(std::string_view flag) {
  constexpr std::array others{option::output,     option::json,         option::format, option::threads,
                              option::time_limit, option::memory_limit, option::shard};
  return std::ranges::count(others, flag, &Option::flag) + std::ranges::count(whole_forms, flag, &Option::flag) >
         0;
}

std::optional<std::vector<command::Record>> share_work(Invocation& invocation, std::size_t items,
                                                       const Work& work) {
  if (command::Shard* const merged = invocation.merged()) {
    if (merged->records.size() != items) {
      throw InputError("these shards do not hold the work that their command calls for", "run them again");
    }
    return std::move(merged->records);
  }
  const auto choice = invocation.text(option::shard);
  if (!choice) return work(command::items_of_shard(1, 1, items));

  for (const Option& form : whole_forms) {
    if (!invocation.has(form)) continue;
    throw InputError(fmt::format("a shard has no report for {}", form.flag),
                     fmt::format("give {} to 'microtome merge'", form.flag));
  }
  command::Shard shard = chosen_shard(*choice);
  shard.job = {.version = MICROTOME_VERSION,
               .command = invocation.command,
               .file = invocation.source().name(),
               .format = std::string(command::name_of(invocation.format())),
               .operands = invocation.operands,
               .options = invocation.given,
               .files = invocation.files_read(),
               .items = items};
  std::erase_if(shard.job.options, [](const auto& entry) { return leaves_result_alone(entry.first); });
  shard.records = work(command::items_of_shard(shard.index, shard.count, items));
  invocation.write_output([&](std::ostream& out) { command::write_shard(out, shard); });
  return std::nullopt;
}

}  // namespace microtome::command
