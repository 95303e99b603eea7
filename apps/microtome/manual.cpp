#include "microtome/manual.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "support/text.hpp"

namespace microtome::cli {
namespace {

constexpr std::array<std::pair<int, std::string_view>, 6> exit_meanings{{
    {0, "Done; every property holds"},
    {1, "A property is violated, a test fails, or two things compared differ"},
    {2, "Bad input or usage"},
    {3, "Undecided: a bound or limit was reached, and the message says which"},
    {4, "Internal error"},
    {130, "Stopped by Ctrl-C"},
}};

constexpr std::string_view introduction =
    "A file's format is told from its name and content. Results go to standard output; warnings and progress go "
    "to "
    "standard "
    "error. A path that starts with examples/ and names no file is looked up among the bundled examples.";

/// The command's options that every command has, or its others.
std::vector<Option> options_of(const Command& command, const std::vector<Command>& commands, bool universal) {
  std::vector<Option> options = command.options;
  std::erase_if(options, [&](const Option& option) {
    return universal != std::ranges::all_of(commands, [&](const Command& other) {
             return std::ranges::count(other.options, option.flag, &Option::flag) > 0;
           });
  });
  return options;
}

std::string usage_of(const Option& option) {
  return std::string(trim(fmt::format("{} {}", option.flag, option.value)));
}

std::string escaped(std::string_view text, std::string_view specials) {
  std::string safe;
  for (const char c : text)
    safe += specials.find(c) == std::string_view::npos ? std::string(1, c) : std::string{'\\', c};
  return safe;
}

std::string roff_options(const std::vector<Option>& options) {
  return join(texts_of(options,
                       [](const Option& option) {
                         return fmt::format(".TP\n\\fB{}\\fR\n\\&{}.\n", escaped(usage_of(option), "-\\"),
                                            escaped(option.help, "-\\"));
                       }),
              "");
}

std::string markdown_options(const std::vector<Option>& options) {
  const auto rows = texts_of(options, [](const Option& option) {
    return fmt::format("| `{}` | {} |\n", escaped(usage_of(option), "|"), escaped(option.help, "|<*"));
  });
  return options.empty() ? "" : "\n| Option | Meaning |\n|---|---|\n" + join(rows, "");
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      ".TH MICROTOME 1 \"\" \"Microtome {}\"\n.SH NAME\nmicrotome \\- why a reaction model did what it did\n"
      ".SH SYNOPSIS\n.B microtome\n.I command file\n.RI [ options ]\n.SH DESCRIPTION\n{}\n.SH OPTIONS OF EVERY "
      "COMMAND\n{}"
      ".SH COMMANDS\n",
      MICROTOME_VERSION, introduction, roff_options(options_of(commands[0], commands, true)));
  for (const Command& command : commands) {
    page += fmt::format(".SS {}, for {}\n{}.\n.PP\n.EX\nmicrotome {} {}\n.EE\n{}", command.name,
                        command::describe(command.kind), command.summary, command.name,
                        escaped(command.example, "-\\"), roff_options(options_of(command, commands, false)));
  }
  page += ".SH EXIT STATUS\n";
  for (const auto& [code, meaning] : exit_meanings) page += fmt::format(".TP\n.B {}\n{}.\n", code, meaning);
  return page +
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n.SH SEE ALSO\nThe manual in share/doc/microtome.";
}

std::string command_reference(const std::vector<Command>& commands) {
  std::string page = fmt::format(
      "# Commands\n\n`microtome --reference` prints this page.\n\n{}\n\n| Exit | Meaning |\n|---|---|\n",
      introduction);
  for (const auto& [code, meaning] : exit_meanings) page += fmt::format("| {} | {} |\n", code, meaning);
  page += "\n## Options of every command\n" + markdown_options(options_of(commands[0], commands, true));
  for (const Command& command : commands) {
    page += fmt::format("\n## `{}`, for {}\n\n{}.\n\n    microtome {} {}\n{}", command.name,
                        command::describe(command.kind), command.summary, command.name, command.example,
                        markdown_options(options_of(command, commands, false)));
  }
  page.pop_back();
  return page;
}

std::string bash_completion(const std::vector<Command>& commands) {
  std::map<std::string_view, std::set<std::string_view>> flags;
  for (const Command& command : commands) {
    for (const Option& option : command.options) flags[command.name].insert(option.flag);
  }
  const auto cases = texts_of(flags, [](const auto& entry) {
    return fmt::format("    {}) words='{} --help' ;;\n", entry.first,
                       join(texts_of(entry.second, std::identity()), " "));
  });
  return fmt::format(R"(_microtome() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{} --help --version --examples'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _microtome microtome)",
                     join(texts_of(flags, [](const auto& entry) { return entry.first; }), " "), join(cases, ""));
}

}  // namespace microtome::cli
