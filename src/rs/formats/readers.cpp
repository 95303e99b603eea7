#include "rs/formats/readers.hpp"

#include <fmt/core.h>

#include "rs/model/idle_names.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// What a bare name in a reaction is more likely meant as. Empty for an ordinary name.
std::string_view likelier_meaning(std::string_view name) {
  const std::size_t digits = name.find_first_not_of("0123456789");
  const std::string lowered = lower_case(name);
  if (name.find_first_not_of("+-.0123456789") == std::string_view::npos) return "a number";
  if (digits > 0 && is_word_character(name[digits])) return "a stoichiometry";
  if (name.find_first_of("\"'") != std::string_view::npos && !name.ends_with('\'')) return "quoted text";
  if (name.starts_with('\'')) return "quoted text";
  if (name.find_first_of("&|!^~=*<>;") != std::string_view::npos || lowered == "and" || lowered == "or" ||
      lowered == "not")
    return "a part of a formula";
  return {};
}

}  // namespace

void warn_of_doubtful_guess(const Model& model, std::string_view format, Warnings& warnings) {
  // The other formats allow no odd names, or have keywords that leave no doubt.
  if (format != "brsim" && format != "rxs") return;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    const Place& place = model.entity_places[entity];
    const std::string_view meaning = likelier_meaning(model.entities[entity]);
    const bool is_quoted = format == "rxs" && model.source->text().substr(place.span.offset).starts_with('"');
    if (meaning.empty() || is_quoted) continue;
    warnings.push_back(place.diagnose(
        fmt::format("'{}' looks like {}, and is read as the name of an entity", abbreviate(model.entities[entity]),
                    meaning),
        fmt::format(
            "the file was taken for a reaction system; {}, or confirm the guess with " OPTION("format") " {}",
            meaning == "a stoichiometry" ? "count molecules with " OPTION("format") " crn"
                                         : "name its format with " OPTION("format"),
            format)));
  }
}

void warn_of_idle_supplies(const Model& model, Warnings& warnings) {
  for (const auto& [entity, suggestions] : idle_names(model, {model.contexts.environment})) {
    const auto quoted = texts_of(suggestions, [&](EntityId near) { return "'" + model.entities[near] + "'"; });
    warnings.push_back(model.entity_places[entity].diagnose(
        fmt::format("the context supplies '{}', which no reaction mentions", model.entities[entity]),
        quoted.empty() ? "" : "did you mean " + prose_list(quoted, "or") + "?"));
  }
}

}  // namespace microtome::rs
