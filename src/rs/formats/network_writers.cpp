// A reaction system as a Boolean network: each entity's rule is the "or" of its producers.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "boolean/formats/network_builder.hpp"
#include "rs/formats/writers.hpp"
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

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_special = std::string_view("<>&\"").find(c) != std::string_view::npos;
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string mathml_junction(std::string_view op, const std::vector<std::string>& operands,
                            std::string_view separator = "") {
  if (operands.empty()) return "<true/>";
  return operands.size() == 1 ? operands[0] : fmt::format("<apply><{}/>{}</apply>", op, join(operands, separator));
}

std::string qual_transition(const std::vector<const Reaction*>& reactions, const std::vector<std::string>& ids,
                            EntityId target) {
  std::vector<EntityId> regulators;
  const auto terms = texts_of(reactions, [&](const Reaction* reaction) {
    std::vector<std::string> tests;
    for (const auto* side : {&reaction->reactants, &reaction->inhibitors}) {
      for (const Term& term : *side) {
        regulators.push_back(term.entity);
        tests.push_back(fmt::format(R"(<apply><eq/><ci>{}</ci><cn type="integer">{}</cn></apply>)",
                                    ids[term.entity], side == &reaction->reactants ? 1 : 0));
      }
    }
    return mathml_junction("and", tests);
  });
  sort_unique(regulators);

  std::string text = "      <qual:transition>\n";
  if (!regulators.empty()) text += "        <qual:listOfInputs>\n";
  for (const EntityId regulator : regulators) {
    text += fmt::format("          <qual:input qual:qualitativeSpecies=\"{}\" qual:transitionEffect=\"none\"/>\n",
                        ids[regulator]);
  }
  if (!regulators.empty()) text += "        </qual:listOfInputs>\n";
  text += fmt::format(R"(        <qual:listOfOutputs>
          <qual:output qual:qualitativeSpecies="{}" qual:transitionEffect="assignmentLevel"/>
        </qual:listOfOutputs>
        <qual:listOfFunctionTerms>
          <qual:defaultTerm qual:resultLevel="{}"/>
)",
                      ids[target], regulators.empty() && !terms.empty() ? 1 : 0);
  if (!regulators.empty()) {
    text += fmt::format(R"(          <qual:functionTerm qual:resultLevel="1">
            <math xmlns="http://www.w3.org/1998/Math/MathML">
              {}
            </math>
          </qual:functionTerm>
)",
                        mathml_junction("or", terms, "\n              "));
  }
  return text + "        </qual:listOfFunctionTerms>\n      </qual:transition>\n";
}

}  // namespace

void write_bnet(const Model& model, Conversion& conversion) {
  const std::vector<std::string> names = allowed_names(model, suits_boolnet, conversion.losses);
  if (!model.initial.empty()) conversion.losses.emplace_back("the initial entities");
  const auto producers = producers_of(model);
  conversion.text = "targets, factors\n";
  for (EntityId entity = 0; entity < names.size(); ++entity) {
    conversion.text +=
        fmt::format("{}, {}\n", names[entity], boolean::rule_text(reactions_of(model, producers[entity]), names));
  }
}

void write_sbml_qual(const Model& model, Conversion& conversion) {
  // A name that is no id stays as the species' name, so it is not lost. But results will show the id.
  const std::vector<std::string> ids = allowed_names(model, suits_boolnet, conversion.remarks);
  std::string compartment = "cell";
  while (std::ranges::count(ids, compartment) > 0) compartment += '_';
  std::string& text = conversion.text;
  text = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1"
      xmlns:qual="http://www.sbml.org/sbml/level3/version1/qual/version1" qual:required="true">
  <model>
    <listOfCompartments>
      <compartment id="{}" constant="true"/>
    </listOfCompartments>
    <qual:listOfQualitativeSpecies>
)",
                     compartment);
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
    text += fmt::format(R"(      <qual:qualitativeSpecies qual:id="{}" qual:name="{}" qual:compartment="{}")"
                        R"( qual:constant="false" qual:maxLevel="1" qual:initialLevel="{}"/>)"
                        "\n",
                        ids[entity], xml_text(name), compartment, initial.contains(entity) ? 1 : 0);
  }
  text += "    </qual:listOfQualitativeSpecies>\n    <qual:listOfTransitions>\n";
  const auto producers = producers_of(model);
  for (EntityId entity = 0; entity < ids.size(); ++entity)
    text += qual_transition(reactions_of(model, producers[entity]), ids, entity);
  text += "    </qual:listOfTransitions>\n  </model>\n</sbml>\n";
}

}  // namespace microtome::rs
