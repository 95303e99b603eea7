// The only file that includes CLI11, which is slow to compile.

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "api/examples.hpp"
#include "command/options.hpp"
#include "microtome/manual.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::cli {
namespace {

std::string group_of(const Option& option, const std::vector<const Command*>& variants) {
  const auto offers = [&](const Command* command) {
    return std::ranges::count(command->options, option.flag, &Option::flag) > 0;
  };
  if (std::ranges::count_if(variants, offers) > 1 || variants.size() == 1) return "Options";
  return fmt::format("For {}", command::describe((*std::ranges::find_if(variants, offers))->kind));
}

void add_options(CLI::App& app, const std::vector<const Command*>& variants) {
  for (const Command* command : variants) {
    for (const Option& option : command->options) {
      const std::string flag(option.flag);
      const std::string help(option.help);
      if (CLI::Option* known = app.get_option_no_throw(flag)) {
        if (known->get_description().find(help) != std::string::npos) continue;
        known->description(
            fmt::format("{}\nFor {}: {}", known->get_description(), command::describe(command->kind), help));
        continue;
      }
      CLI::Option* added = option.value.empty() ? app.add_flag(flag, help) : app.add_option(flag, help);
      added->group(group_of(option, variants));
      if (option.value.empty()) added->disable_flag_override();
      if (!option.value.empty()) added->type_name(std::string(option.value));
      if (option.value.starts_with('[')) added->expected(0, 1);
      if (option.repeats) added->take_all();
    }
  }
}

void add_command(CLI::App& program, const std::vector<const Command*>& variants, Arguments& arguments) {
  const Command& first = *variants.front();
  CLI::App& app = *program.add_subcommand(std::string(first.name), std::string(first.summary));
  app.group("Commands")->allow_extras();
  app.add_option("FILE", arguments.file, "The file to read; its format is told from its name and content")
      ->type_name("")
      ->required();
  std::string examples = "Example:";
  for (const Command* command : variants) {
    examples += fmt::format("\n  microtome {} {}", command->name, command->example);
    const std::string operands(command->operands);
    if (!operands.empty() && app.get_option_no_throw(operands) == nullptr) {
      app.add_option(operands, arguments.operands)->type_name("");
    }
  }
  app.footer(examples);
  add_options(app, variants);
}

[[noreturn]] void refuse_extra(const CLI::App& app, const std::string& extra) {
  const auto flags = texts_of(app.get_options(), [](const CLI::Option* option) { return option->get_name(); });
  const std::string near = did_you_mean(extra.substr(0, extra.find('=')), flags);
  throw InputError(
      fmt::format("{} '{}'", extra.starts_with('-') ? "unknown option" : "unexpected argument", extra),
      near.empty() ? fmt::format("see 'microtome {} --help'", app.get_name()) : near);
}

}  // namespace

std::optional<Arguments> parse_command_line(int argc, const char* const* argv,
                                            const std::vector<Command>& commands) {
  Arguments arguments;
  CLI::App program("Microtome tells you why a reaction model did what it did.", "microtome");
  program.set_version_flag("--version", "microtome " MICROTOME_VERSION);
  const auto offer = [&](const std::string& flag, const std::string& help, std::function<std::string()> text) {
    program.add_flag_callback(
               flag, [text = std::move(text)] { throw CLI::CallForVersion(text(), 0); }, help)
        ->trigger_on_parse();
  };
  offer("--examples", "Print the folder of the bundled examples", [] { return examples_folder().string(); });
  offer("--completion", "Print a completion script for bash", [&] { return bash_completion(commands); });
  offer("--man", "Print the manual page", [&] { return manual_page(commands); });
  offer("--reference", "Print all commands and options as Markdown", [&] { return command_reference(commands); });
  program.footer(
      "Example:\n  microtome slice examples/lac-operon.rxs --mark lacZ\n\n"
      "'microtome COMMAND --help' lists a command's options.");
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");

  std::vector<std::string> names;
  for (auto first = commands.begin(); first != commands.end();) {
    std::vector<const Command*> variants;
    names.emplace_back(first->name);
    for (; first != commands.end() && first->name == names.back(); ++first) variants.push_back(&*first);
    add_command(program, variants, arguments);
  }
  if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names, argv[1]) == 0) {
    const std::string near = did_you_mean(argv[1], names);
    throw InputError(fmt::format("unknown command '{}'", argv[1]), near.empty() ? "see 'microtome --help'" : near);
  }

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    throw InputError(error.what(),
                     fmt::format("see 'microtome {}--help'", chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  if (program.get_subcommands().empty()) {
    throw InputError("no command was given", "the commands are " + prose_list(names) + "; see 'microtome --help'");
  }
  const CLI::App& app = *program.get_subcommands().front();
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") refuse_extra(app, extra);
  }
  arguments.command = app.get_name();
  arguments.file = own_or_bundled(arguments.file);
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0 && option->nonpositional()) arguments.given[option->get_name()] = option->results();
  }
  return arguments;
}

}  // namespace microtome::cli
