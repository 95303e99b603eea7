#include "command/catalogue.hpp"

#include <algorithm>

#include "command/advice.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::command {
namespace {

OptionTable all_options_of(const Command& command) {
  CommonOptions common;
  return command.new_request().options + common_options_of(command, common);
}

/// `entries` are all those of the command's name, and `chosen` is one of them.
void refuse_foreign_options(const Given& given, const Command& chosen,
                            const std::vector<const Command*>& entries) {
  const OptionTable own = all_options_of(chosen);
  for (const auto& [id, values] : given) {
    if (find_option(own, id) != nullptr) continue;
    const std::string advice = option_advice(id, own);
    for (const Command* other : entries) {
      if (other->kind != chosen.kind || find_option(all_options_of(*other), id) == nullptr) continue;
      if (!other->chosen_by.empty())
        throw InputError(fmt::format("{} applies only with {}", option_name(id), other->chosen_by), advice);
      if (chosen.selector.empty())
        throw InputError(fmt::format("{} needs {}", option_name(id), option_name(other->selector)), advice);
      if (given.contains(chosen.selector) && chosen.selector != "update") refuse_combination(chosen.selector, id);
      throw InputError(
          fmt::format("{} does not apply with {}", option_name(id),
                      chosen.chosen_by.empty() ? option_name(chosen.selector) : std::string(chosen.chosen_by)),
          advice);
    }
    throw InputError(fmt::format("{} does not apply to {}", option_name(id), chosen.kind),
                     advice.empty() ? fmt::format("see 'microtome {} --help'", chosen.name) : advice);
  }
}

/// What can be asked of a file that the command of this name does not take.
std::string advice_on_kind(std::span<const Command> commands, std::string_view name, const ModelFile& file) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.kind != file.format->kind) continue;
    if (find_option(all_options_of(command), name) != nullptr && command.name == "check")
      return fmt::format("use 'check' with {}", option_name(name));
    if (names.empty() || names.back() != command.name) names.emplace_back(command.name);
  }
  return fmt::format("it has {}; if the format was misjudged, name it with " OPTION("format"), prose_list(names));
}

}  // namespace

bool lists(std::string_view list, std::string_view item) {
  return std::ranges::count(split_words(list), item) > 0;
}

Catalogue::Catalogue(const std::vector<Notation>& notations, std::span<const std::string_view> order,
                     Detector detect)
    : detect_(detect) {
  for (const Notation& notation : notations) {
    formats_.insert(formats_.end(), notation.formats.begin(), notation.formats.end());
    commands_.insert(commands_.end(), notation.commands.begin(), notation.commands.end());
  }
  std::ranges::stable_sort(commands_, {}, [&](const Command& command) {
    return std::pair(std::ranges::find(order, command.name), command.name);
  });
}

void Catalogue::refuse_unknown_names(const microtome::Request& request, const Spelling& spelling) const {
  const auto unquoted = [&](std::string_view id) {
    std::string name = spelling(id);
    std::erase(name, '`');
    return name;
  };
  std::vector<std::string> names;
  OptionTable table;
  for (const Command& command : commands_) {
    if (names.empty() || names.back() != command.name) names.emplace_back(command.name);
    if (command.name == request.command) table = std::move(table) + all_options_of(command);
  }
  std::vector<std::string> options = texts_of(table, [&](const Option& option) { return unquoted(option.id); });
  if (options.empty()) {
    const std::string near = command_advice(request.command, names);
    throw InputError(fmt::format("unknown command '{}'", request.command),
                     near.empty() ? "the commands are " + prose_list(names) : near);
  }
  sort_unique(options);
  for (const auto& [id, values] : request.options) {
    if (std::ranges::binary_search(options, unquoted(id))) continue;
    std::string near = option_advice(id, table);
    if (near.empty()) near = did_you_mean(unquoted(id), options);
    throw InputError(fmt::format("unknown option '{}'", unquoted(id)),
                     near.empty() ? fmt::format("see 'microtome {} --help'", request.command) : near);
  }
}

microtome::Request Catalogue::without_empty_lists(microtome::Request request) const {
  for (const Command& command : commands_) {
    if (command.name != request.command) continue;
    for (const Option& option : all_options_of(command)) {
      const auto entry = request.options.find(option.id);
      if (entry == request.options.end() || !entry->second.empty() ||
          !std::holds_alternative<std::vector<std::string>*>(option.field))
        continue;
      if (option.rules.narrows)
        throw InputError(option_name(option.id) + " lists nothing", "leave it out to take all");
      if (option.rules.may_be_empty || option.value.starts_with('[')) {
        entry->second.emplace_back();
      } else {
        request.options.erase(entry);
      }
    }
  }
  return request;
}

const Command& Catalogue::command_for(const microtome::Request& request, const ModelFile& file) const {
  std::vector<const Command*> entries;
  std::vector<std::string> kinds;
  const Command* chosen = nullptr;
  for (const Command& command : commands_) {
    if (command.name != request.command) continue;
    entries.push_back(&command);
    if (command.selector.empty()) kinds.emplace_back(command.kind);
    bool fits = command.selector.empty() ? chosen == nullptr : request.options.contains(command.selector);
    if (command.is_selected != nullptr) fits = command.is_selected(request, file);
    if (fits && command.kind == file.format->kind) chosen = &command;
  }
  if (chosen == nullptr) {
    throw InputError(Diagnostic{.message = fmt::format("'{}' takes {}, and this is {}", request.command,
                                                       prose_list(kinds, "or"), file.format->kind),
                                .hint = advice_on_kind(commands_, request.command, file),
                                .file = file.source.name()});
  }
  refuse_foreign_options(request.options, *chosen, entries);
  return *chosen;
}

const Format& Catalogue::format_named(std::string_view name) const {
  const std::string lowered = lower_case(name);
  for (const Format& format : formats_) {
    if (format.name == lowered || lists(format.other_names, lowered)) return format;
  }
  throw InputError(
      fmt::format("unknown format '{}'", name),
      "the formats are " + prose_list(texts_of(formats_, [](const Format& format) { return format.name; })));
}

const Format* Catalogue::format_of_extension(std::string_view path) const {
  const std::string extension = lower_case(path.substr(std::min(path.rfind('.'), path.size())));
  const auto found =
      std::ranges::find_if(formats_, [&](const Format& format) { return lists(format.extensions, extension); });
  return found == formats_.end() ? nullptr : &*found;
}

ModelFile Catalogue::open(Source source, const std::optional<std::string>& format_name) const {
  // People call both kinds of SBML by the one name, so the content has to tell which is meant.
  const bool is_named = format_name && lower_case(*format_name) != "sbml";
  const Format& format = format_named(is_named ? *format_name : detect_(source, *this));
  const Format* const usual = format_of_extension(source.name());
  const bool is_vouched_for = format_name || usual == &format || format.recognises != nullptr ||
                              (usual != nullptr && lists(usual->dialects, format.name));
  return {std::move(source), &format, !is_vouched_for};
}

}  // namespace microtome::command
