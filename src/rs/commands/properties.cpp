#include "rs/commands/properties.hpp"

#include "rs/formats/phrases.hpp"
#include "rs/formats/reactics/reader.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// A ReactICS model takes its own language too. If neither fits, the fault that comes later is the likelier.
logic::Formula read_either_language(Context& context, Model& model, const Source& text) {
  if (context.file().format->name != "reactics") return read_property(model, text);
  try {
    return read_reactics_property(model, text, context.warnings());
  } catch (const InputError& first) {
    try {
      return read_property(model, text);
    } catch (const InputError& second) {
      Diagnostic fault = (second.diagnostic().column > first.diagnostic().column ? second : first).diagnostic();
      if (fault.hint.empty())
        fault.hint = "knowledge and restricted paths are written as in the file: AG(p.a IMPLIES K[p](q.b))";
      throw InputError(std::move(fault));
    }
  }
}

/// CTL reads the result, which never holds an entity that only the context supplies.
void warn_of_unseen_supplies(const Model& model, std::span<const Property> properties, Warnings& warnings) {
  // The ReactICS reader has a warning of its own.
  if (!model.agents.empty()) return;
  BitSet unseen = only_supplied(model);
  for (const Property& property : properties) {
    if (logic::logic_of(property.formula) != logic::Logic::Ctl) continue;
    for (const logic::AtomId id : logic::atoms_of(property.formula)) {
      for (const Amount amount : model.atoms[id].amounts) {
        if (!unseen.contains(amount.entity)) continue;
        unseen.erase(amount.entity);
        warnings.push_back(property.place.diagnose(
            fmt::format("only the context supplies '{}', so CTL and sentences never see it",
                        model.entities[amount.entity]),
            "they read the result alone; LTL and sHML, as in G !a or never a, see the context too"));
      }
    }
  }
}

}  // namespace

BitSet only_supplied(const Model& model) {
  BitSet unseen = supplied_by(model, {model.contexts.environment});
  for (const Reaction& reaction : model.reactions) {
    for (const Term& product : reaction.products) unseen.erase(product.entity);
  }
  for (const Amount amount : model.initial) unseen.erase(amount.entity);
  for (const auto* list : {&model.uncertain_initial, &model.knocked_out, &model.forced}) {
    for (const EntityId entity : *list) unseen.erase(entity);
  }
  return unseen;
}

void warn_of_unseen_goal(const Model& model, const logic::Formula& goal, Context& context) {
  BitSet unseen = only_supplied(model);
  for (const logic::AtomId id : logic::atoms_of(goal)) {
    for (const Amount amount : model.atoms[id].amounts) {
      if (!unseen.contains(amount.entity)) continue;
      unseen.erase(amount.entity);
      context.warn(
          fmt::format("only the context supplies '{}', so it is in no result", model.entities[amount.entity]),
          "a goal reads the result alone; name what it leads to");
    }
  }
}

command::Option property_option(std::vector<std::string>& properties) {
  return {"property", &properties, "FORMULA",
          "A formula, a sentence, or the name of a property in the file (default: all there)"};
}

std::vector<Property> chosen_properties(const std::vector<std::string>& texts, Model& model, Context& context) {
  std::vector<Property> chosen;
  const std::vector<std::string> names = texts_of(model.properties, [](const Property& one) { return one.name; });
  for (const std::string& text : texts) {
    const auto named = std::ranges::find(model.properties, text, &Property::name);
    if (named != model.properties.end()) {
      chosen.push_back(*named);
      continue;
    }
    const Source source = command::option_text("property", text);
    const std::string near = did_you_mean(text, names);
    if (!near.empty() && std::ranges::all_of(text, [](char c) { return is_word_character(c) || c == '-'; }) &&
        !model.entities.find(text)) {
      source.fail({0, text.size()}, fmt::format("the file has no property '{}'", text), near);
    }
    chosen.push_back({std::string(trim(source.text())), read_either_language(context, model, source)});
  }
  if (chosen.empty()) chosen = model.properties;
  warn_of_unseen_supplies(model, chosen, context.warnings());
  if (!chosen.empty()) return chosen;
  throw InputError("the model has no properties", "give one, as in " OPTION("property") " 'AG !a' or " OPTION(
                                                      "property") " 'a is never produced'");
}

}  // namespace microtome::rs
