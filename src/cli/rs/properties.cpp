#include "cli/rs/properties.hpp"

#include "formats/reactics/reader.hpp"
#include "formats/rs/phrases.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::cli {
namespace {

/// A ReactICS model takes its own language too. If neither fits, the fault that comes later is the likelier.
logic::Formula read_either_language(Invocation& call, rs::Model& model, const Source& text) {
  if (call.format() != formats::Format::Reactics) return formats::read_property(model, text);
  try {
    return formats::read_reactics_property(model, text, call.warnings());
  } catch (const InputError& first) {
    try {
      return formats::read_property(model, text);
    } catch (const InputError& second) {
      throw InputError((second.diagnostic().column > first.diagnostic().column ? second : first).diagnostic());
    }
  }
}

}  // namespace

std::vector<rs::Property> chosen_properties(Invocation& call, rs::Model& model) {
  std::vector<rs::Property> chosen;
  const std::vector<std::string> names =
      texts_of(model.properties, [](const rs::Property& one) { return one.name; });
  for (const std::string& text : call.texts(rs_option::property)) {
    const auto named = std::ranges::find(model.properties, text, &rs::Property::name);
    if (named != model.properties.end()) {
      chosen.push_back(*named);
      continue;
    }
    const Source source(std::string(rs_option::property.flag), text);
    const std::string near = did_you_mean(text, names);
    if (!near.empty() && std::ranges::all_of(text, is_word_character) && !model.entities.find(text)) {
      source.fail({0, text.size()}, fmt::format("the file has no property '{}'", text), near);
    }
    chosen.push_back({std::string(trim(source.text())), read_either_language(call, model, source)});
  }
  if (chosen.empty()) chosen = model.properties;
  if (!chosen.empty()) return chosen;
  throw InputError("the model has no properties",
                   "give one, as in --property 'AG !a' or --property 'a is never produced'");
}

}  // namespace microtome::cli
