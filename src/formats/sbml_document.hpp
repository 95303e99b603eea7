#pragma once

#include <sbml/SBMLDocument.h>

#include <memory>
#include <string>

#include "support/source.hpp"

// libSBML has a namespace only in some builds. This makes `libsbml::` right in all of them.
#ifndef LIBSBML_USE_CPP_NAMESPACE
#define libsbml
#endif

namespace microtome::formats {

/// A document that has a model. Throws InputError, with the line, for broken XML or SBML.
std::unique_ptr<libsbml::SBMLDocument> read_sbml_document(const Source& source);

/// A message that points at the start tag of `element`.
Diagnostic diagnose_element(const Source& source, const libsbml::SBase& element, std::string message,
                            std::string hint = {});

}  // namespace microtome::formats
