// Option tables. A request is a plain struct, and a function beside it lists its options, one row for each member.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "microtome/terms.hpp"
#include "support/source.hpp"

namespace microtome::command {

/// The options that a request was given: each one's values, by its id.
using Given = std::map<std::string, std::vector<std::string>, std::less<>>;

/// An option whose value is one of a few words.
struct Choice {
  std::vector<std::string> words;
  std::function<void(std::size_t place)> choose;
};

/// Pairs each word with the value that it gives to `field`.
template <class Value>
Choice one_of(Value& field, std::initializer_list<std::pair<const char*, std::type_identity_t<Value>>> meanings) {
  Choice choice;
  std::vector<Value> values;
  for (const auto& [word, value] : meanings) {
    choice.words.emplace_back(word);
    values.push_back(value);
  }
  choice.choose = [&field, values](std::size_t place) { field = values[place]; };
  return choice;
}

/// A number of bytes, written with an optional K, M, G or T.
struct Size {
  std::optional<std::uint64_t> bytes;
};

/// The member of a request that an option sets. Its type is the option's type, and its first value the default.
/// An option that sets a vector may be repeated.
using Field = std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*, std::uint64_t*,
                           std::optional<std::uint64_t>*, double*, std::optional<double>*, Size*, Choice>;

struct Rules {
  /// The range of a whole number.
  std::uint64_t least = 0;
  std::uint64_t most = INT64_MAX;
  /// The ids of the options that must, and that must not, be given with this one.
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
  /// If this is not empty, the option is a part of the result's setting, and people see it under this label.
  std::string_view setting;
  bool is_required = false;
  /// Whether an empty list differs from leaving the option out.
  bool may_be_empty = false;
  /// Whether it narrows a choice, so that an empty list must not pass for leaving it out.
  bool narrows = false;
  /// Whether it changes only the text, so that it draws a warning beside JSON or CSV.
  bool shapes_text = false;
  bool names_output_file = false;
  /// Whether its values follow the model on a command line, with no flag.
  bool is_operand = false;
  /// If this is not empty, the row is only a second name for the option with this id.
  std::string_view same_as;
};

/// One row of a table. Parsing, help, the reference and every front end's view of the option come from it.
struct Option {
  std::string_view id;
  Field field;
  /// What a value looks like, such as "N". It is in square brackets if it may be left out, and empty for a switch
  /// or a Choice.
  std::string_view value;
  std::string_view help;
  Rules rules = {};
};

using OptionTable = std::vector<Option>;

OptionTable operator+(OptionTable first, const OptionTable& second);
const Option* find_option(const OptionTable& table, std::string_view id);

/// Lets an option also go by `id`, the name that other commands have for the same idea.
OptionTable also_named(std::string_view id, const Option& option);
/// Puts each option that was given by a second name under its first. Throws InputError if it has both.
void use_first_names(const OptionTable& table, Given& given);

/// Sets the fields of those options that `given` has. Throws InputError for a value of the wrong form.
void assign(const OptionTable& table, const Given& given);
/// Throws InputError unless every `needs` and `excludes` is met.
void check_combinations(const OptionTable& table, const Given& given);
[[noreturn]] void refuse_combination(std::string_view one, std::string_view other);

OptionInfo describe(const Option& option);

/// The value of an option as text to parse. It is named after the option, so that an error points into it.
Source option_text(std::string_view id, std::string text);
/// The same for the values of a repeated option, joined by commas. Nothing if there are none.
std::optional<Source> option_list(std::string_view id, std::span<const std::string> values);

/// The options that mean the same for every command that offers them.
struct CommonOptions {
  bool json = false;
  bool csv = false;
  std::optional<std::string> output;
  std::optional<std::string> html;
  std::optional<std::string> dot;
  std::optional<std::string> svg;
  std::optional<std::string> junit;
  std::optional<std::string> shard;
  std::optional<std::string> format;
  std::optional<std::uint64_t> threads;
  std::optional<double> time_limit;
  Size memory_limit;
};
OptionTable options_of(CommonOptions& common);

/// The row of a request's member `seed`, which is 1 by default.
Option seed_option(std::uint64_t& seed);

}  // namespace microtome::command
