// A reaction system as a Boolean network: each entity's rule is the "or" of its producers.

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include <array>
#include <utility>

#include "rs/formats/writers.hpp"
#include "rs/model/notation.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::vector<const Reaction*> reactions_of(const Model& model, const std::vector<ReactionId>& ids) {
  std::vector<const Reaction*> reactions;
  reactions.reserve(ids.size());
  for (const ReactionId id : ids) reactions.push_back(&model.reactions[id]);
  return reactions;
}

/// BoolNet reserves these words, in SBML too.
bool suits_boolnet(EntityId /*entity*/, std::string_view name) {
  constexpr std::array<std::string_view, 11> reserved{"true",  "false", "all",    "any",    "maj",   "sumgt",
                                                      "sumlt", "sumis", "timegt", "timelt", "timeis"};
  return is_identifier(name) && std::ranges::count(reserved, lower_case(name)) == 0;
}

pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                           std::initializer_list<std::pair<const char*, std::string>> attributes = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) element.append_attribute(key) = value.c_str();
  return element;
}

/// The element to put `count` operands of "and" or "or" into. A single operand needs no operator.
pugi::xml_node add_junction(pugi::xml_node parent, const char* op, std::size_t count) {
  if (count == 0) parent.append_child("true");
  if (count <= 1) return parent;
  pugi::xml_node apply = parent.append_child("apply");
  apply.append_child(op);
  return apply;
}

void add_rule(pugi::xml_node math, const std::vector<const Reaction*>& reactions,
              const std::vector<std::string>& ids) {
  const pugi::xml_node terms = add_junction(math, "or", reactions.size());
  for (const Reaction* reaction : reactions) {
    pugi::xml_node tests = add_junction(terms, "and", reaction->reactants.size() + reaction->inhibitors.size());
    for (const auto* side : {&reaction->reactants, &reaction->inhibitors}) {
      for (const rs::Term& term : *side) {
        pugi::xml_node test = tests.append_child("apply");
        test.append_child("eq");
        test.append_child("ci").text() = ids[term.entity].c_str();
        add_element(test, "cn", {{"type", "integer"}}).text() = side == &reaction->reactants ? 1 : 0;
      }
    }
  }
}

void add_transition(pugi::xml_node list, const std::vector<const Reaction*>& reactions,
                    const std::vector<std::string>& ids, EntityId target) {
  std::vector<EntityId> regulators;
  for (const Reaction* reaction : reactions) {
    for (const rs::Term& term : reaction->reactants) regulators.push_back(term.entity);
    for (const rs::Term& term : reaction->inhibitors) regulators.push_back(term.entity);
  }
  sort_unique(regulators);

  pugi::xml_node transition = list.append_child("qual:transition");
  if (!regulators.empty()) {
    const pugi::xml_node inputs = transition.append_child("qual:listOfInputs");
    for (const EntityId regulator : regulators)
      add_element(inputs, "qual:input",
                  {{"qual:qualitativeSpecies", ids[regulator]}, {"qual:transitionEffect", "none"}});
  }
  add_element(transition.append_child("qual:listOfOutputs"), "qual:output",
              {{"qual:qualitativeSpecies", ids[target]}, {"qual:transitionEffect", "assignmentLevel"}});
  const pugi::xml_node terms = transition.append_child("qual:listOfFunctionTerms");
  const bool is_always_on = regulators.empty() && !reactions.empty();
  add_element(terms, "qual:defaultTerm", {{"qual:resultLevel", is_always_on ? "1" : "0"}});
  if (regulators.empty()) return;
  const pugi::xml_node when_on = add_element(terms, "qual:functionTerm", {{"qual:resultLevel", "1"}});
  add_rule(add_element(when_on, "math", {{"xmlns", "http://www.w3.org/1998/Math/MathML"}}), reactions, ids);
}

}  // namespace

void write_bnet(const Model& model, Conversion& conversion) {
  const std::vector<std::string> names = allowed_names(model, suits_boolnet, conversion.losses);
  if (!model.initial.empty()) conversion.losses.emplace_back("the initial entities");
  const auto producers = producers_of(model);
  conversion.text = "targets, factors\n";
  for (EntityId entity = 0; entity < names.size(); ++entity) {
    conversion.text +=
        fmt::format("{}, {}\n", names[entity], rule_text(reactions_of(model, producers[entity]), names));
  }
}

void write_sbml_qual(const Model& model, Conversion& conversion) {
  // A name that is no id stays as the species' name, so it is not lost. But results will show the id.
  const std::vector<std::string> ids = allowed_names(model, suits_boolnet, conversion.remarks);
  std::string compartment = "cell";
  while (std::ranges::count(ids, compartment) > 0) compartment += '_';
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  pugi::xml_node body = add_element(document, "sbml",
                                    {{"xmlns", "http://www.sbml.org/sbml/level3/version1/core"},
                                     {"level", "3"},
                                     {"version", "1"},
                                     {"xmlns:qual", "http://www.sbml.org/sbml/level3/version1/qual/version1"},
                                     {"qual:required", "true"}})
                            .append_child("model");
  add_element(body.append_child("listOfCompartments"), "compartment", {{"id", compartment}, {"constant", "true"}});
  const pugi::xml_node species = body.append_child("qual:listOfQualitativeSpecies");
  const Pool initial = initial_state(model).result;
  for (EntityId entity = 0; entity < ids.size(); ++entity) {
    const bool has_own = model.network && model.network->display_names.contains(entity);
    std::string name = has_own ? model.network->display_names.at(entity) : model.entities[entity];
    if (std::string written = with_only_xml_characters(name); written != name) {
      conversion.remarks.push_back(
          fmt::format("a character in the name of {}, which XML does not allow", ids[entity]));
      name = std::move(written);
    }
    // BoolNet goes by a species' name, not its id.
    if (is_identifier(name) && !suits_boolnet(entity, name)) {
      conversion.remarks.push_back(
          fmt::format("the name '{}', which BoolNet reserves", std::exchange(name, ids[entity])));
    }
    add_element(species, "qual:qualitativeSpecies",
                {{"qual:id", ids[entity]},
                 {"qual:name", name},
                 {"qual:compartment", compartment},
                 {"qual:constant", "false"},
                 {"qual:maxLevel", "1"},
                 {"qual:initialLevel", initial.contains(entity) ? "1" : "0"}});
  }
  const pugi::xml_node transitions = body.append_child("qual:listOfTransitions");
  const auto producers = producers_of(model);
  for (EntityId entity = 0; entity < ids.size(); ++entity)
    add_transition(transitions, reactions_of(model, producers[entity]), ids, entity);
  std::ostringstream text;
  document.save(text, " ");
  conversion.text = std::move(text).str();
}

}  // namespace microtome::rs
