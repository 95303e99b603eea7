#pragma once

#include <sbml/SBMLTypes.h>

#include <string>

#include "support/sbml/document.hpp"

namespace microtome {

/// What one of libSBML's complaints means for the model that it hands over.
struct SbmlFault {
  enum class Effect {
    None,      ///< the model is as its author meant it
    Possible,  ///< a default stands in for something that the file leaves out
    Certain,   ///< something in the file was passed over or could not be read
  };
  Effect effect = Effect::Certain;
  std::string message;
  std::string hint;
};

SbmlFault judge_sbml_error(const libsbml::SBMLError& error);

}  // namespace microtome
