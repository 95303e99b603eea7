#include "command/advice.hpp"

#include <fmt/core.h>

#include <array>

#include "command/catalogue.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::command {
namespace {

/// Each command is followed by other tools' words for its job.
constexpr std::array<std::string_view, 8> other_words{
    "run simulate sim trace",
    "attractors trapspaces trap-spaces fixed-points fixpoints steady-states stable-states basins",
    "check verify prove refine",
    "why explain causes",
    "convert export translate",
    "screen knockout knockouts perturb sweep",
    "intervene control",
    "graph draw wiring"};

/// The options in one list answer much the same question of a user, each for the commands that have it.
constexpr std::string_view subjects = "facts mark target reach prevent why property monitor";
constexpr std::array<std::string_view, 9> related_options{subjects,
                                                          "other against coarse detailed",
                                                          "size knockouts forced",
                                                          "top max count",
                                                          "score measure",
                                                          "attractor in from",
                                                          "full whole all",
                                                          "readouts on",
                                                          "steps time"};

std::string advice_from(std::string_view ids, const OptionTable& table) {
  std::vector<std::string> ways;
  for (const std::string_view id : split_words(ids)) {
    const Option* const option = find_option(table, id);
    if (option == nullptr || !option->rules.same_as.empty()) continue;
    ways.push_back(option->rules.is_operand ? fmt::format("{} as a plain argument", option->value)
                                            : option_name(id));
  }
  return ways.empty() ? "" : "this command takes " + prose_list(ways, "or");
}

}  // namespace

std::string command_advice(std::string_view typed, std::span<const std::string> names) {
  if (typed == "help") return "see 'microtome --help', or 'microtome COMMAND --help'";
  for (const std::string_view words : other_words) {
    if (lists(words, typed)) return fmt::format("did you mean '{}'?", split_words(words)[0]);
  }
  return did_you_mean(typed, names);
}

std::string option_advice(std::string_view id, const OptionTable& table) {
  const auto* const related =
      std::ranges::find_if(related_options, [&](std::string_view ids) { return lists(ids, id); });
  return related == related_options.end() ? "" : advice_from(*related, table);
}

std::string argument_advice(const OptionTable& table) {
  return advice_from(fmt::format("{} coarse detailed", subjects), table);
}

}  // namespace microtome::command
