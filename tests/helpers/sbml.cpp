#include "helpers/sbml.hpp"

#include <fmt/core.h>
#include <sbml/math/L3Parser.h>
#include <sbml/math/MathML.h>

#include <memory>

#include "support/sbml/document.hpp"

namespace microtome::testing {

std::string mathml(const std::string& formula) {
  if (formula.starts_with('<')) return "<math xmlns='http://www.w3.org/1998/Math/MathML'>" + formula + "</math>";
  const std::unique_ptr<libsbml::ASTNode> tree(libsbml::SBML_parseL3Formula(formula.c_str()));
  const std::string text = libsbml::writeMathMLToStdString(tree.get());
  return text.substr(text.find("<math"));
}

std::string core_sbml(const std::vector<std::string>& species, const std::string& rest) {
  std::string text =
      "<sbml xmlns='http://www.sbml.org/sbml/level3/version1/core' level='3' version='1'><model>\n"
      "<listOfCompartments><compartment id='c' size='1' constant='true'/></listOfCompartments><listOfSpecies>\n";
  for (const std::string& one : species) {
    text += fmt::format(
        "<species id='{}' initialAmount='{}' compartment='c' hasOnlySubstanceUnits='true' "
        "boundaryCondition='false' "
        "constant='false'/>\n",
        one.substr(0, one.find('=')), one.substr(one.find('=') + 1));
  }
  return text + "</listOfSpecies>" + rest + "</model></sbml>";
}

std::string sbml_reaction(const std::string& reactant, const std::string& product, const std::string& math,
                          bool is_reversible) {
  const auto side = [](const char* list, const std::string& name) {
    return name.empty()
               ? ""
               : fmt::format("<{0}><speciesReference species='{1}' stoichiometry='1' constant='true'/></{0}>",
                             list, name);
  };
  return fmt::format(
      "<listOfReactions><reaction id='r' reversible='{}' fast='false'>{}{}<kineticLaw>{}</kineticLaw></reaction>"
      "</listOfReactions>",
      is_reversible, side("listOfReactants", reactant), side("listOfProducts", product), mathml(math));
}

std::string qual_sbml(const std::vector<std::string>& species, const std::vector<QualTransition>& transitions) {
  std::string text =
      "<sbml xmlns='http://www.sbml.org/sbml/level3/version1/core' level='3' version='1' qual:required='true'\n"
      "xmlns:qual='http://www.sbml.org/sbml/level3/version1/qual/"
      "version1'><model><qual:listOfQualitativeSpecies>\n";
  for (const std::string& one : species)
    text += fmt::format("<qual:qualitativeSpecies {} qual:constant='false'/>\n", one);
  text += "</qual:listOfQualitativeSpecies><qual:listOfTransitions>\n";
  for (const auto& [output, terms, default_level, inputs] : transitions) {
    text += fmt::format(
        "<qual:transition><qual:listOfInputs>{}</qual:listOfInputs><qual:listOfOutputs>"
        "<qual:output qual:qualitativeSpecies='{}' "
        "qual:transitionEffect='assignmentLevel'/></qual:listOfOutputs>\n"
        "<qual:listOfFunctionTerms><qual:defaultTerm qual:resultLevel='{}'/>\n",
        inputs, output, default_level);
    for (const auto& [condition, level] : terms)
      text += fmt::format("<qual:functionTerm qual:resultLevel='{}'>{}</qual:functionTerm>\n", level,
                          mathml(condition));
    text += "</qual:listOfFunctionTerms></qual:transition>\n";
  }
  return text + "</qual:listOfTransitions></model></sbml>";
}

}  // namespace microtome::testing
