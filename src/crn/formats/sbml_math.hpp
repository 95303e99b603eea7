#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/expression.hpp"
#include "support/sbml/document.hpp"

namespace microtome::crn {

/// Turns MathML into expressions, with calls of function definitions written out.
class SbmlMath {
 public:
  /// The value of an identifier that stands in the math of `owner`.
  using Lookup = std::function<Expression(const std::string& id, const libsbml::SBase& owner)>;

  SbmlMath(const Source& source, const libsbml::Model& model) : source_(source), model_(model) {}

  /// Errors point at `owner`.
  Expression convert(const libsbml::ASTNode* math, const libsbml::SBase& owner, const Lookup& lookup);

 private:
  Expression convert_node(const libsbml::ASTNode& node, const libsbml::SBase& owner, const Lookup& lookup);
  Expression call(const std::string& name, const std::vector<Expression>& arguments, const libsbml::SBase& owner);
  [[noreturn]] void fail(const libsbml::SBase& owner, std::string message) const;

  const Source& source_;
  const libsbml::Model& model_;
  int depth_ = 0;
  std::size_t nodes_ = 0;
};

}  // namespace microtome::crn
