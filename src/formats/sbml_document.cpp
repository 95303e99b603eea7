#include "formats/sbml_document.hpp"

#include <fmt/core.h>
#include <sbml/SBMLReader.h>

#include <algorithm>

#include "support/text.hpp"

namespace microtome::formats {
namespace {

/// The tag that starts on `line`, or else the line's text. libSBML's columns depend on its XML parser.
Span sbml_tag_on_line(const Source& source, std::size_t line, std::size_t column) {
  const std::string_view text = source.line(std::clamp<std::size_t>(line, 1, source.line_count()));
  const std::size_t open = text.rfind('<', column > 0 ? column - 1 : 0);
  if (open == std::string_view::npos) return source.span_of(trim(text).empty() ? text : trim(text));
  return source.span_of(text.substr(open, text.find_first_of(" \t>", open) - open));
}

/// The text with a declaration that says UTF-8, which a Source is, and with every line where it was.
std::string declared_as_utf8(std::string_view text) {
  std::size_t body = 0;
  if (trim(text).starts_with("<?xml ") && text.find("?>") != std::string_view::npos) body = text.find("?>") + 2;
  const std::string line_ends(std::ranges::count(text.substr(0, body), '\n'), '\n');
  return R"(<?xml version="1.0" encoding="UTF-8"?>)" + line_ends + std::string(text.substr(body));
}

/// libSBML reads by recursion, and would fetch or expand whatever a document type declares.
void refuse_unsafe_xml(const Source& source) {
  constexpr int deepest = 1000;
  const std::string_view text = source.text();
  int depth = 0;
  for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
    const std::string_view tag = text.substr(at);
    if (tag.starts_with("<!ENTITY")) source.fail({at, 8}, "XML entity declarations are not supported");
    const bool comment = tag.starts_with("<!--");
    at = text.find(comment ? "-->" : tag.starts_with("<![CDATA[") ? "]]>" : ">", at);
    if (at == std::string_view::npos) return;
    if (tag.starts_with("<!") || tag.starts_with("<?") || text[at - 1] == '/') continue;
    depth += tag.starts_with("</") ? -1 : 1;
    if (depth > deepest) source.fail({at}, fmt::format("this is nested deeper than the limit of {}", deepest));
  }
}

}  // namespace

std::unique_ptr<libsbml::SBMLDocument> read_sbml_document(const Source& source) {
  refuse_unsafe_xml(source);
  std::unique_ptr<libsbml::SBMLDocument> document(
      libsbml::SBMLReader().readSBMLFromString(declared_as_utf8(source.text())));
  for (unsigned i = 0; i < document->getNumErrors(); ++i) {
    const libsbml::SBMLError& error = *document->getError(i);
    // Published models often lack an attribute that the schema asks for; each reader checks what it needs.
    const bool broken_xml = error.getErrorId() < libsbml::XMLErrorCodesUpperBound;
    const bool broken_math = error.getCategory() == libsbml::LIBSBML_CAT_MATHML_CONSISTENCY;
    if (!error.isFatal() && !(error.isError() && (broken_xml || broken_math || !document->isSetModel()))) continue;
    source.fail(sbml_tag_on_line(source, error.getLine(), error.getColumn()),
                fmt::format("this is not valid {}: {}", broken_xml ? "XML" : "SBML", error.getShortMessage()));
  }
  if (!document->isSetModel()) source.fail({0}, "this SBML file has no model");
  return document;
}

Diagnostic diagnose_element(const Source& source, const libsbml::SBase& element, std::string message,
                            std::string hint) {
  return source.diagnose(sbml_tag_on_line(source, element.getLine(), element.getColumn()), std::move(message),
                         std::move(hint));
}

}  // namespace microtome::formats
