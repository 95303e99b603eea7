#include "command/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace microtome::command {
namespace {

[[noreturn]] void refuse_value(const Option& option, const std::string& value, std::string_view wanted) {
  throw InputError(fmt::format("{} takes {}, not '{}'", option_name(option.id), wanted, value));
}

/// Reads a number from the front of `text`, and leaves the rest there.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || !std::isfinite(number) || number < 0) return std::nullopt;
  text.remove_prefix(end - text.begin());
  return number;
}

/// Reads the values of one option into its field.
struct Assignment {
  const Option& option;
  const std::vector<std::string>& values;

  std::string only_value() const {
    if (values.empty() && option.value.starts_with('[')) return {};
    if (values.size() != 1)
      throw InputError(fmt::format("{} takes one value, and has {}", option_name(option.id), values.size()));
    return values[0];
  }

  void operator()(bool* field) const {
    if (!values.empty()) refuse_value(option, values[0], "no value");
    *field = true;
  }
  void operator()(std::string* field) const { *field = only_value(); }
  void operator()(std::vector<std::string>* field) const { *field = values; }
  void operator()(std::uint64_t* field) const {
    const std::string value = only_value();
    const Rules& rules = option.rules;
    const char* const last = value.data() + value.size();
    const auto [end, error] = std::from_chars(value.data(), last, *field);
    if (error == std::errc() && end == last && *field >= rules.least && *field <= rules.most) return;
    refuse_value(option, value,
                 fmt::format("a whole number from {} {}", rules.least,
                             rules.most >= INT64_MAX ? "up" : "to " + grouped(rules.most)));
  }
  void operator()(double* field) const {
    const std::string value = only_value();
    std::string_view rest = value;
    const auto number = take_number(rest);
    if (!number || !rest.empty()) refuse_value(option, value, "a number from 0 up");
    *field = *number;
  }
  void operator()(Size* field) const {
    const std::string value = only_value();
    std::string_view rest = value;
    const auto number = take_number(rest);
    const std::string unit = lower_case(trim(rest));
    double scale = 1;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
      if (number && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
        field->bytes = static_cast<std::uint64_t>(std::min(*number * scale, 0x1p62));
        return;
      }
      scale *= 1024;
    }
    refuse_value(option, value, "a size such as 500M or 4G");
  }
  void operator()(const Choice& choice) const {
    const std::string value = only_value();
    const auto found = std::ranges::find(choice.words, value);
    if (found == choice.words.end()) refuse_value(option, value, prose_list(choice.words, "or"));
    choice.choose(found - choice.words.begin());
  }
  template <class Value>
  void operator()(std::optional<Value>* field) const {
    (*this)(&field->emplace());
  }
};

/// Fills in what the type of a field says about its option.
struct Description {
  OptionInfo& info;

  void operator()(const bool* /*field*/) const { info.type = OptionInfo::Type::Switch; }
  void operator()(const std::optional<std::string>* /*field*/) const { info.type = OptionInfo::Type::Text; }
  void operator()(const std::vector<std::string>* /*field*/) const { info.type = OptionInfo::Type::Texts; }
  void operator()(const std::optional<std::uint64_t>* /*field*/) const { info.type = OptionInfo::Type::Count; }
  void operator()(const std::optional<double>* /*field*/) const { info.type = OptionInfo::Type::Number; }
  void operator()(const Size* /*field*/) const { info.type = OptionInfo::Type::Size; }
  void operator()(const std::uint64_t* field) const {
    info.type = OptionInfo::Type::Count;
    info.default_value = std::to_string(*field);
  }
  void operator()(const double* field) const {
    info.type = OptionInfo::Type::Number;
    info.default_value = fmt::format("{}", *field);
  }
  void operator()(const Choice& choice) const {
    info.type = OptionInfo::Type::Choice;
    info.choices = choice.words;
    info.value = join(choice.words, "|");
  }
};

}  // namespace

OptionTable operator+(OptionTable first, const OptionTable& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

const Option* find_option(const OptionTable& table, std::string_view id) {
  const auto found = std::ranges::find(table, id, &Option::id);
  return found == table.end() ? nullptr : &*found;
}

OptionTable also_named(std::string_view id, const Option& option) {
  return {option,
          {id,
           option.field,
           option.value,
           "",
           {.least = option.rules.least,
            .most = option.rules.most,
            .may_be_empty = option.rules.may_be_empty,
            .narrows = option.rules.narrows,
            .same_as = option.id}}};
}

void use_first_names(const OptionTable& table, Given& given) {
  for (const Option& option : table) {
    const auto entry = given.find(option.id);
    if (option.rules.same_as.empty() || entry == given.end()) continue;
    if (!given.emplace(option.rules.same_as, entry->second).second)
      refuse_combination(option.id, option.rules.same_as);
    given.erase(entry);
  }
}

void assign(const OptionTable& table, const Given& given) {
  for (const Option& option : table) {
    if (const auto entry = given.find(option.id); entry != given.end())
      std::visit(Assignment{option, entry->second}, option.field);
  }
}

void refuse_combination(std::string_view one, std::string_view other) {
  throw InputError(fmt::format("{} and {} cannot be used together", option_name(one), option_name(other)));
}

void check_combinations(const OptionTable& table, const Given& given) {
  for (const Option& option : table) {
    if (!given.contains(option.id)) continue;
    for (const std::string& other : option.rules.needs) {
      if (!given.contains(other))
        throw InputError(fmt::format("{} needs {}", option_name(option.id), option_name(other)));
    }
    for (const std::string& other : option.rules.excludes) {
      if (given.contains(other)) refuse_combination(option.id, other);
    }
  }
}

OptionInfo describe(const Option& option) {
  OptionInfo info{.id = std::string(option.id),
                  .flag = flag_of(option.id),
                  .value = std::string(option.value),
                  .help = spelled(option.help),
                  .least = option.rules.least,
                  .most = option.rules.most,
                  .needs = option.rules.needs,
                  .excludes = option.rules.excludes,
                  .names_output_file = option.rules.names_output_file,
                  .is_required = option.rules.is_required,
                  .same_as = std::string(option.rules.same_as)};
  std::visit(Description{info}, option.field);
  if (info.default_value) info.help += fmt::format(" (default {})", *info.default_value);
  if (!info.same_as.empty()) info.help = "The same as " + flag_of(info.same_as);
  return info;
}

Source option_text(std::string_view id, std::string text) {
  return {option_name(id), std::move(text)};
}

std::optional<Source> option_list(std::string_view id, std::span<const std::string> values) {
  if (values.empty()) return std::nullopt;
  return option_text(id, join(values, ","));
}

OptionTable options_of(CommonOptions& common) {
  const Rules file{.names_output_file = true};
  return {
      {"csv", &common.csv, "", "Print a CSV table"},
      {"html", &common.html, "FILE", "Also write a report to explore in a browser", file},
      {"dot", &common.dot, "FILE", "Also write the graph for Graphviz", file},
      {"svg", &common.svg, "FILE", "Also draw the chart, or the graph (which needs Graphviz)", file},
      {"junit", &common.junit, "FILE", "Also write the verdicts as JUnit XML", file},
      {"shard", &common.shard, "I/N", "Do only the Ith of N parts, and write it for 'merge'"},
      {"json", &common.json, "", "Print one JSON object", {.excludes = {"csv"}}},
      {"output", &common.output, "FILE", "Write the result to a file", file},
      {"format", &common.format, "NAME", "The file's format, if its name or content misleads"},
      {"threads", &common.threads, "N", "Use at most N threads (default: all cores)", {.least = 1, .most = 4096}},
      {"time-limit", &common.time_limit, "SECONDS", "Stop after this long, and report what was found"},
      {"memory-limit", &common.memory_limit, "SIZE", "The same at this much memory, such as 500M or 4G"},
  };
}

Option seed_option(std::uint64_t& seed) {
  return {"seed", &seed, "N", "The seed of all random choices", {.most = UINT64_MAX, .setting = "Seed"}};
}

}  // namespace microtome::command
