#include "command/command.hpp"

#include <algorithm>

#include "command/advice.hpp"
#include "support/text.hpp"

namespace microtome::command {
namespace {

/// Adds the options that are marked as a part of the setting. People are told only of those that were given.
void add_to_setting(const OptionTable& table, const Given& given, Setting& setting) {
  for (const Option& option : table) {
    if (option.rules.setting.empty()) continue;
    const auto entry = given.find(option.id);
    const bool is_given = entry != given.end();
    const bool is_switch = std::holds_alternative<bool*>(option.field);
    std::vector<std::string> values = is_given ? entry->second : std::vector<std::string>();
    std::erase(values, "");

    Setting::Value value = std::nullopt;
    if (is_switch) {
      value = is_given;
    } else if (const auto* number = std::get_if<std::uint64_t*>(&option.field)) {
      value = **number;
    } else if (std::holds_alternative<std::vector<std::string>*>(option.field)) {
      if (is_given || !option.rules.may_be_empty) value = values;
    } else if (is_given) {
      value = join(values);
    }
    std::string key(option.id);
    std::ranges::replace(key, '-', '_');
    setting.values.emplace_back(std::move(key), std::move(value));

    constexpr std::size_t longest_line = 300;
    const std::string all = join(values);
    const std::string shown =
        abbreviate(single_spaced(option.value == "a,b" ? join(texts_of(split(all, ','), std::identity())) : all),
                   longest_line);
    if (is_given)
      setting.lines.push_back(
          is_switch ? std::string(option.rules.setting)
                    : fmt::format("{}: {}", option.rules.setting, shown.empty() ? "nothing" : shown));
  }
}

/// The options of the request, with its operands under the id of their row.
Given with_operands(const OptionTable& table, const microtome::Request& request) {
  Given given = request.options;
  if (request.operands.empty()) return given;
  const auto row = std::ranges::find_if(table, [](const Option& option) { return option.rules.is_operand; });
  if (row == table.end()) {
    const std::string advice = argument_advice(table);
    throw InputError(fmt::format("unexpected argument '{}'", request.operands.front()),
                     advice.empty() ? fmt::format("see 'microtome {} --help'", request.command) : advice);
  }
  given[std::string(row->id)] = request.operands;
  return given;
}

}  // namespace

OptionTable common_options_of(const Command& command, CommonOptions& common) {
  constexpr std::array<std::string_view, 6> always{"json",    "output",     "format",
                                                   "threads", "time-limit", "memory-limit"};
  OptionTable table = options_of(common);
  std::erase_if(table, [&](const Option& option) {
    return std::ranges::count(always, option.id) + std::ranges::count(command.offers, option.id) == 0;
  });
  return table;
}

Result run_command(const Command& command, Context& context) {
  const BoundRequest request = command.new_request();
  CommonOptions unused;
  const OptionTable table = request.options + common_options_of(command, unused);
  const Given given = with_operands(table, context.request());
  assign(request.options, given);
  check_combinations(table, given);
  for (const Option& option : table) {
    if (option.rules.is_required && !given.contains(option.id)) {
      throw InputError(fmt::format("'{}' needs {} {}", command.name, option_name(option.id), option.value),
                       fmt::format("see 'microtome {} --help'", command.name));
    }
    if (option.rules.names_output_file) context.claim_output(option.id);
    if (option.rules.shapes_text && context.main_form() != Form::Text) {
      context.warn_unused(option.id, fmt::format("it shapes the text, and {} prints everything",
                                                 option_name(name_of(context.main_form()))));
    }
  }
  for (const Form form : context.request().forms) {
    if (form != Form::Text && find_option(table, name_of(form)) == nullptr)
      throw InputError(fmt::format("'{}' on {} has no form '{}'", command.name, command.kind, name_of(form)));
  }
  add_to_setting(table, given, context.setting());

  Result result;
  try {
    result = request.answer(context);
  } catch (const LimitReached& limit) {
    result.limit = limit.what();
  } catch (const std::bad_alloc&) {
    result.limit = "the machine ran out of memory";
  }
  // The result of `merge` has the setting and the warnings of the command that the shards hold.
  if (result.setting.model.empty()) {
    result.setting = context.setting();
    result.warnings = context.warnings();
  }
  return result;
}

}  // namespace microtome::command
