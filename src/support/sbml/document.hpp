#pragma once

#include <sbml/SBMLDocument.h>

#include <memory>
#include <string>

#include "support/source.hpp"

// libSBML has a namespace only in some builds. This makes `libsbml::` right in all of them.
#ifndef LIBSBML_USE_CPP_NAMESPACE
#define libsbml
#endif

namespace microtome {

/// A document that has a model. Throws InputError, with the line, for broken XML and for any error that
/// may have changed the model.
std::unique_ptr<libsbml::SBMLDocument> read_sbml_document(const Source& source, Warnings& warnings);

/// Whether a node of a document from read_sbml_document is <implies/> with its two operands.
bool is_implication(const libsbml::ASTNode& math);

/// A message that points at the start tag of `element`.
Diagnostic diagnose_element(const Source& source, const libsbml::SBase& element, std::string message,
                            std::string hint = {});

}  // namespace microtome
