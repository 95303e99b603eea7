#include "command/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/text.hpp"

namespace microtome::command {
namespace {

[[noreturn]] void refuse_value(const Option& option, const std::string& value, std::string_view wanted) {
  throw InputError(fmt::format("{} takes {}, not '{}'", option.flag, wanted, value));
}

/// Reads a number from the front of `text`, and leaves the rest there.
std::optional<double> take_number(std::string_view& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || !std::isfinite(number) || number < 0) return std::nullopt;
  text.remove_prefix(end - text.begin());
  return number;
}

}  // namespace

std::vector<std::string> Arguments::texts(const Option& option) const {
  const auto entry = given.find(option.flag);
  return entry == given.end() ? std::vector<std::string>{} : entry->second;
}

std::optional<std::string> Arguments::text(const Option& option) const {
  const auto values = texts(option);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<std::uint64_t> Arguments::count(const Option& option, std::uint64_t least,
                                              std::uint64_t most) const {
  const auto value = text(option);
  if (!value) return std::nullopt;
  std::uint64_t number = 0;
  const char* const last = value->data() + value->size();
  const auto [end, error] = std::from_chars(value->data(), last, number);
  if (error != std::errc() || end != last || number < least || number > most) {
    refuse_value(option, *value,
                 most >= INT64_MAX ? fmt::format("a whole number from {} up", least)
                                   : fmt::format("a whole number from {} to {}", least, grouped(most)));
  }
  return number;
}

std::optional<double> Arguments::real(const Option& option) const {
  const auto value = text(option);
  if (!value) return std::nullopt;
  std::string_view rest = *value;
  const auto number = take_number(rest);
  if (!number || !rest.empty()) refuse_value(option, *value, "a number from 0 up");
  return number;
}

std::optional<std::uint64_t> Arguments::size(const Option& option) const {
  const auto value = text(option);
  if (!value) return std::nullopt;
  std::string_view rest = *value;
  const auto number = take_number(rest);
  const std::string unit = lower_case(trim(rest));
  double scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if (number && (unit == prefix || unit == prefix + "b" || unit == prefix + "ib")) {
      return static_cast<std::uint64_t>(std::min(*number * scale, 0x1p62));
    }
    scale *= 1024;
  }
  refuse_value(option, *value, "a size such as 500M or 4G");
}

std::size_t Arguments::choice(const Option& option) const {
  const auto value = text(option);
  if (!value) return 0;
  const auto words = texts_of(split(option.value, '|'), std::identity());
  const auto found = std::ranges::find(words, *value);
  if (found == words.end()) refuse_value(option, *value, prose_list(words, "or"));
  return found - words.begin();
}

void Arguments::require(const Option& option, const Option& needed) const {
  if (has(option) && !has(needed)) throw InputError(fmt::format("{} needs {}", option.flag, needed.flag));
}

void Arguments::exclude(const Option& one, const Option& other) const {
  if (has(one) && has(other))
    throw InputError(fmt::format("{} and {} cannot be used together", one.flag, other.flag));
}

}  // namespace microtome::command
