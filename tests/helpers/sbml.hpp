// Small SBML files, with their math in libSBML's infix notation.
#pragma once

#include <string>
#include <vector>

namespace microtome::testing {

std::string mathml(const std::string& formula);

/// A model with these species, each given as "A=10", and then `rest`.
std::string core_sbml(const std::vector<std::string>& species, const std::string& rest);
/// A list of one reaction. An empty name leaves its side empty.
std::string sbml_reaction(const std::string& reactant, const std::string& product, const std::string& math,
                          bool is_reversible = false);

struct QualTransition {
  std::string output;
  /// Each condition with its level.
  std::vector<std::pair<std::string, int>> terms;
  int default_level = 0;
  /// The text of listOfInputs.
  std::string inputs;
};
/// `species` are the attributes of each, as in "qual:id='A' qual:maxLevel='2'".
std::string qual_sbml(const std::vector<std::string>& species, const std::vector<QualTransition>& transitions);

}  // namespace microtome::testing
