// The only file that includes CLI11, which is slow to compile.
#include "command_line.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <span>

#include "manual.hpp"

namespace microtome::cli {
namespace {

using Entries = std::vector<const CommandInfo*>;

constexpr std::string_view front_ends_heading = "How else can I ask?";

/// CLI11 ends each heading with a colon, which a question does not want.
class HelpFormatter final : public CLI::Formatter {
 public:
  std::string make_subcommands(const CLI::App* app, CLI::AppFormatMode mode) const override {
    return CLI::detail::find_and_replace(CLI::Formatter::make_subcommands(app, mode), "?:\n", "?\n");
  }
};

/// In the help, an option that only one kind of model has stands under that kind.
std::string group_of(const OptionInfo& option, const Entries& entries) {
  std::set<std::string> kinds;
  std::set<std::string> offering;
  for (const CommandInfo* entry : entries) {
    kinds.insert(entry->kind);
    if (std::ranges::count(entry->options, option.id, &OptionInfo::id) > 0) offering.insert(entry->kind);
  }
  return offering.size() > 1 || kinds.size() == 1 ? "Options" : "For " + *offering.begin();
}

void add_option(CLI::App& app, const OptionInfo& option, const CommandInfo& entry, const Entries& entries) {
  if (CLI::Option* known = app.get_option_no_throw(option.flag)) {
    // Each kind of model may have its own words to choose from.
    const std::string help = option.choices.empty() || option.value == known->get_type_name()
                                 ? option.help
                                 : fmt::format("{} ({})", option.help, option.value);
    if (known->get_description().find(help) == std::string::npos)
      known->description(fmt::format("{}\nFor {}: {}", known->get_description(), entry.kind, help));
    return;
  }
  const bool is_switch = option.type == OptionInfo::Type::Switch;
  CLI::Option* added = is_switch ? app.add_flag(option.flag, option.help)->disable_flag_override()
                                 : app.add_option(option.flag, option.help)->type_name(option.value);
  added->group(group_of(option, entries));
  if (option.value.starts_with('[')) added->expected(0, 1);
  if (option.type == OptionInfo::Type::Texts) added->take_all();
}

void add_arguments(CLI::App& app, const Entries& entries, CommandLine& line) {
  app.add_option("FILE", line.file, "The file to read; its format is told from its name and content")
      ->type_name("")
      ->required();
  std::string examples = "Example:";
  for (const CommandInfo* entry : entries) {
    examples += fmt::format("\n  microtome {} {}", entry->name, entry->example);
    if (!entry->operands.empty() && app.get_option_no_throw(entry->operands) == nullptr)
      app.add_option(entry->operands, line.request.operands)->type_name("");
    for (const OptionInfo& option : entry->options) add_option(app, option, *entry, entries);
  }
  app.footer(examples);
}

/// In "COMMAND FILE --help", leaves only the entries for the file's kind. A file that cannot be read narrows
/// nothing.
void narrow_help_to_file(Entries& entries, std::span<const char* const> arguments) {
  if (arguments.size() != 4 ||
      (arguments[3] != std::string_view("--help") && arguments[3] != std::string_view("-h")) ||
      arguments[2][0] == '-')
    return;
  try {
    const std::string kind = Model::load(arguments[2]).kind();
    if (std::ranges::count(entries, kind, &CommandInfo::kind) > 0)
      std::erase_if(entries, [&](const CommandInfo* entry) { return entry->kind != kind; });
  } catch (const Error&) {
    return;
  }
}

void add_serve_command(CLI::App& program, workbench::Options& options) {
  CLI::App& app = *program.add_subcommand(std::string(serve_command), std::string(serve_summary));
  app.group(std::string(front_ends_heading))->footer("Example:\n  microtome serve examples/apoptosis.rxs");
  app.add_option("MODEL-OR-FOLDER", options.place,
                 "What to open (default: this folder); of a model, its folder is served")
      ->type_name("");
  const std::vector<OptionInfo> rows = serve_options();
  app.add_option(rows[0].flag, options.port, rows[0].help)
      ->type_name(rows[0].value)
      ->check(CLI::Range(0, UINT16_MAX).description(""));
  app.add_flag_callback(rows[1].flag, [&] { options.opens_browser = false; }, rows[1].help);
}

void add_informative_flags(CLI::App& program, const std::vector<CommandInfo>& all) {
  program.set_version_flag("--version", "microtome " + version());
  const auto offer = [&](const std::string& flag, const std::string& help, std::function<std::string()> text) {
    program.add_flag_callback(
               flag, [text = std::move(text)] { throw CLI::CallForVersion(text(), 0); }, help)
        ->trigger_on_parse();
  };
  offer("--examples", "Print the folder of the bundled examples", examples_folder);
  offer("--completion", "Print a completion script for bash", [&] { return bash_completion(all); });
  offer("--man", "Print the manual page", [&] { return manual_page(all); });
  offer("--reference", "Print all commands and options as Markdown", [&] { return command_reference(all); });
}

/// An option or an argument that the command does not have goes into the request too, since the library knows what
/// to suggest.
void gather_options(const CLI::App& app, const Entries& entries, Request& request) {
  for (const CommandInfo* entry : entries) {
    for (const OptionInfo& option : entry->options) {
      const CLI::Option* parsed = app.get_option(option.flag);
      if (parsed->count() > 0)
        request.options[option.id] =
            option.type == OptionInfo::Type::Switch ? std::vector<std::string>() : parsed->results();
    }
  }
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    if (!extra.starts_with('-')) {
      request.operands.push_back(extra);
      continue;
    }
    if (!extra.starts_with("--"))
      throw UsageError{fmt::format("unknown option '{}'", extra),
                       fmt::format("see 'microtome {} --help'", request.command)};
    const std::string id = extra.substr(2, extra.find('=') - 2);
    if (id == "output") throw UsageError{"unknown option '--output'", "did you mean '-o'?"};
    request.options[id] = {};
    return;
  }
}

}  // namespace

std::vector<OptionInfo> serve_options() {
  return {{.flag = "--port",
           .value = "N",
           .help = fmt::format("Listen on this port; 0 picks a free one (default: {}, if it is free)",
                               workbench::usual_port)},
          {.flag = "--no-open", .help = "Start no browser"}};
}

std::optional<CommandLine> parse_command_line(int argc, const char* const* argv) {
  const std::vector<CommandInfo> all = commands();
  CommandLine line{.request = {argc > 1 ? argv[1] : ""}};
  CLI::App program("Microtome tells you why a reaction model did what it did.", "microtome");
  program.formatter(std::make_shared<HelpFormatter>());
  add_informative_flags(program, all);
  program.footer(
      "Example:\n  microtome slice examples/lac-operon.rxs --mark lacZ\n\n'microtome COMMAND --help' lists a "
      "command's options, and 'microtome COMMAND FILE --help' those for one file.");
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");

  std::vector<std::string> names;
  Entries entries;
  for (const CommandInfo& entry : all) {
    if (entry.name == line.request.command) entries.push_back(&entry);
    if (!names.empty() && names.back() == entry.name) continue;
    program.add_subcommand(names.emplace_back(entry.name), entry.summary)->group(entry.question)->allow_extras();
  }
  add_serve_command(program, line.workbench);
  program.add_subcommand(std::string(worker_command), std::string(worker_summary))
      ->group(std::string(front_ends_heading))
      ->footer(
          "Example:\n  microtome worker <<< '{\"command\": \"lint\", \"file\": \"examples/lac-operon.rxs\"}'");
  if (!entries.empty()) {
    narrow_help_to_file(entries, {argv, argv + argc});
    add_arguments(*program.get_subcommand(line.request.command), entries, line);
  } else if (argc > 1 && argv[1][0] != '-' && argv[1] != worker_command && argv[1] != serve_command) {
    // The library knows which command to suggest.
    return line;
  }

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError{
        error.what(),
        fmt::format("see 'microtome {}--help'",
                    entries.empty() && line.request.command != serve_command ? "" : line.request.command + " ")};
  }
  if (program.get_subcommands().empty() || program.get_subcommands()[0]->get_name() != line.request.command) {
    throw UsageError{"no command was given",
                     fmt::format("the commands are {}; see 'microtome --help'", fmt::join(names, ", "))};
  }
  gather_options(*program.get_subcommands()[0], entries, line.request);
  return line;
}

}  // namespace microtome::cli
