// libSBML reads on after most errors, and leaves out what it could not read. So an error stops the reading here
// unless it is known to leave the model alone. Published models have many of those.
#include "support/sbml/errors.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/sample.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

using Effect = SbmlFault::Effect;

/// libSBML's message states the general rule, and then on its last line what is wrong in this file.
std::string detail_of(const libsbml::SBMLError& error) {
  const std::string_view message = trim(error.getMessage());
  const std::string_view last = trim(message.substr(message.rfind('\n') + 1));
  return std::string(last.starts_with("Reference:") ? error.getShortMessage() : last);
}

/// The first word in single quotes, which in a complaint about an attribute is its name.
std::string attribute_in(std::string_view detail) {
  const auto parts = split(detail, '\'');
  return parts.size() > 2 ? std::string(parts[1]) : "";
}

bool is_about_presentation(const libsbml::SBMLError& error, std::string_view detail) {
  const std::string lowered = lower_case(detail);
  const auto is_named = [&](std::string_view word) { return contains(lowered, word); };
  const std::string& package = error.getPackage();
  return package == "layout" || package == "render" || package == "groups" ||
         error.getCategory() == libsbml::LIBSBML_CAT_UNITS_CONSISTENCY ||
         std::ranges::any_of(split_words("annotation notes xhtml sboterm metaid units"), is_named);
}

bool is_harmless(const libsbml::SBMLError& error, std::string_view detail) {
  switch (error.getErrorId()) {
    case libsbml::IncorrectOrderInModel:
    case libsbml::IncorrectOrderInReaction:
    case libsbml::IncorrectOrderInKineticLaw:
    case libsbml::IncorrectOrderInEvent:
    case libsbml::EmptyListElement:
    case libsbml::EmptyListInReaction:
    case libsbml::EmptyListInKineticLaw:
    case libsbml::EmptyListOfUnits:
    // The readers take ids as they are, and name the packages that they do not support.
    case libsbml::InvalidIdSyntax:
    case libsbml::RequiredPackagePresent:
    case libsbml::UnrequiredPackagePresent: return true;
    default: return detail.ends_with("cannot be empty.");
  }
}

SbmlFault judge_missing_attribute(const std::string& attribute) {
  // A reader asks for each attribute that it cannot do without. These others have a default that may not be meant.
  const auto has_default = split_words(
      "hasOnlySubstanceUnits boundaryCondition initialValue persistent "
      "useValuesfromTriggerTime reversible");
  if (std::ranges::count(has_default, attribute) == 0) return {Effect::None};
  const bool is_false = attribute == "hasOnlySubstanceUnits" || attribute == "boundaryCondition";
  return {Effect::Possible,
          fmt::format("the attribute '{}' is missing, and is taken to be {}", attribute, !is_false)};
}

SbmlFault judge_unknown_attribute(const std::string& attribute, const std::string& detail) {
  // AEON marks the inputs that have an effect, which its rules say anyway.
  if (attribute == "essential") return {Effect::None};
  const auto meaningful = texts_of(
      split_words(
          "stoichiometry initialAmount initialConcentration hasOnlySubstanceUnits boundaryCondition constant "
          "value size volume reversible initialValue persistent useValuesFromTriggerTime conversionFactor "
          "denominator initialLevel maxLevel thresholdLevel resultLevel transitionEffect"),
      std::identity());
  const std::string near = did_you_mean(attribute, meaningful);
  const bool matters = !near.empty() || (std::ranges::count(meaningful, attribute) > 0 && attribute != "constant");
  if (matters) return {Effect::Certain, "this is not valid SBML: " + detail, near};
  return {Effect::Possible,
          fmt::format("the attribute '{}' is no part of SBML here, and is passed over", attribute)};
}

}  // namespace

SbmlFault judge_sbml_error(const libsbml::SBMLError& error) {
  if (!error.isError() && !error.isFatal()) return {Effect::None};
  if (error.getErrorId() < libsbml::XMLErrorCodesUpperBound)
    return {Effect::Certain, "this is not valid XML: " + error.getShortMessage()};
  std::string detail = detail_of(error);
  if (detail.ends_with('.') && !detail.ends_with("empty.")) detail.pop_back();
  const std::string attribute = attribute_in(detail);
  if (!error.isFatal()) {
    if (contains(detail, "ttribute") && contains(detail, "is missing")) return judge_missing_attribute(attribute);
    if (is_harmless(error, detail)) return {Effect::None};
    if (contains(detail, "is not part of the definition") && detail.starts_with("Attribute") &&
        error.getPackage() != "layout")
      return judge_unknown_attribute(attribute, detail);
    if (error.getCategory() != libsbml::LIBSBML_CAT_MATHML_CONSISTENCY &&
        !contains(lower_case(detail), "boolean") && is_about_presentation(error, detail))
      return {Effect::None};
  }
  return {Effect::Certain, "this is not valid SBML: " + detail};
}

}  // namespace microtome
