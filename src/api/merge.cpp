#include <algorithm>

#include "command/shards.hpp"

namespace microtome::api {
namespace {

command::Shard read_whole_job(command::Invocation& invocation) {
  std::vector<std::string> paths{invocation.source().name()};
  std::vector<command::Shard> shards;
  shards.push_back(command::read_shard(invocation.source()));
  for (const std::string& path : invocation.operands) {
    invocation.budget().check();
    invocation.refuse_to_overwrite(path);
    paths.push_back(path);
    shards.push_back(command::read_shard(Source::read(path)));
  }
  return command::merge_shards(paths, std::move(shards));
}

command::Exit run_merge(command::Invocation& invocation) {
  command::Shard whole = read_whole_job(invocation);
  const command::Job& job = whole.job;
  if (job.version != MICROTOME_VERSION) {
    throw InputError(
        fmt::format("these shards are from Microtome {}, and this is " MICROTOME_VERSION, job.version),
        "merge them with the version that wrote them");
  }
  command::Arguments arguments{
      .command = job.command, .file = job.file, .operands = job.operands, .given = job.options};
  // Where the output goes is for the one who merges to say, never for a shard.
  std::erase_if(arguments.given, [](const auto& entry) { return command::leaves_result_alone(entry.first); });
  arguments.given.insert(invocation.given.begin(), invocation.given.end());

  const command::Format format = command::format_named(job.format);
  const std::vector<command::Command> commands = command::registered_commands();
  const command::Command& command = command::command_for(commands, arguments, command::kind_of(format));
  if (std::ranges::count(command.options, option::shard.flag, &command::Option::flag) == 0) {
    throw InputError(fmt::format("'{}' makes no shards", job.command));
  }
  command::Invocation again(std::move(arguments), Source(job.file, job.files.at(job.file)), format,
                            invocation.budget(), &whole);
  return command.run(again);
}

const command::Registration merge_command({
    .name = "merge",
    .kind = command::ModelKind::Shard,
    .summary = "Join the shards of a command into its whole result",
    .example = "<(microtome test examples/crn/subtraction.tests --shard 1/2)"
               " <(microtome test examples/crn/subtraction.tests --shard 2/2)",
    .operands = "MORE",
    .options = {option::csv, option::html, option::junit},
    .run = run_merge,
});

}  // namespace
}  // namespace microtome::api
