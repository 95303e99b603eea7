#include "support/sbml/document.hpp"

#include <fmt/core.h>
#include <sbml/SBMLReader.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "support/sbml/errors.hpp"
#include "support/text.hpp"
#include "support/xml_tags.hpp"

namespace microtome {
namespace {

constexpr std::string_view implication_call = "logical-implication";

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

/// libSBML reads by recursion, and would fetch or expand whatever a document type declares. It also nests a sum or
/// a product two operands at a time, so that each operand is one more level.
void refuse_unsafe_xml(const Source& source) {
  constexpr std::size_t deepest = 1000;
  constexpr std::size_t most_nested_operands = 2000;
  struct OpenElement {
    bool nests_operands = false;
    std::size_t operands = 0;
  };
  std::vector<OpenElement> open(1);
  std::size_t nested_operands = 0;
  for_each_xml_tag(source.text(), [&](const XmlTag& tag) {
    const auto fail = [&](std::string message) { source.fail(source.span_of(tag.text), std::move(message)); };
    if (tag.kind == XmlTag::Kind::Declaration) {
      if (tag.name == "ENTITY") fail("XML entity declarations are not supported");
    } else if (tag.kind == XmlTag::Kind::End) {
      nested_operands -= std::exchange(open.back().operands, 0);
      if (open.size() > 1) open.pop_back();
    } else {
      if (open.back().nests_operands) {
        ++open.back().operands;
        ++nested_operands;
      }
      if (tag.name == "plus" || tag.name == "times") open.back().nests_operands = true;
      if (tag.kind == XmlTag::Kind::Start) open.emplace_back();
    }
    if (open.size() > deepest + 1) fail(fmt::format("this is nested deeper than the limit of {}", deepest));
    if (nested_operands > most_nested_operands)
      fail(fmt::format("this sum or product passes the limit of {} terms", most_nested_operands));
    return true;
  });
}

/// AEON writes <implies/> into Level 3 Version 1, where libSBML would drop it. Giving it the name of a function
/// that no file can define lets it through with its operands.
std::string with_implications_as_calls(std::string text) {
  std::string changed;
  std::size_t copied = 0;
  for_each_xml_tag(text, [&](const XmlTag& tag) {
    if (tag.text != "<implies/>" && tag.text != "<implies />") return true;
    const auto at = static_cast<std::size_t>(tag.text.data() - text.data());
    changed.append(text, copied, at - copied).append(fmt::format("<ci>{}</ci>", implication_call));
    copied = at + tag.text.size();
    return true;
  });
  return copied == 0 ? std::move(text) : changed.append(text, copied);
}

/// libSBML fills its registries on first use and takes no lock, so one thread parses at a time.
std::unique_ptr<libsbml::SBMLDocument> parse_sbml(const std::string& text) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  return std::unique_ptr<libsbml::SBMLDocument>(libsbml::SBMLReader().readSBMLFromString(text));
}

}  // namespace

std::unique_ptr<libsbml::SBMLDocument> read_sbml_document(const Source& source, Warnings& warnings) {
  refuse_unsafe_xml(source);
  std::unique_ptr<libsbml::SBMLDocument> document =
      parse_sbml(with_implications_as_calls(declared_as_utf8(source.verbatim())));
  std::set<std::string> warned;
  for (unsigned i = 0; i < document->getNumErrors(); ++i) {
    const libsbml::SBMLError& error = *document->getError(i);
    SbmlFault fault = judge_sbml_error(error);
    if (fault.effect == SbmlFault::Effect::None) continue;
    const Span tag = sbml_tag_on_line(source, error.getLine(), error.getColumn());
    if (fault.effect == SbmlFault::Effect::Certain) source.fail(tag, fault.message, fault.hint);
    if (warned.insert(fault.message).second) warnings.push_back(source.diagnose(tag, fault.message, fault.hint));
  }
  if (!document->isSetModel()) source.fail({0}, "this SBML file has no model");
  return document;
}

bool is_implication(const libsbml::ASTNode& math) {
  const bool is_call = math.getType() == libsbml::AST_FUNCTION && math.getName() == implication_call;
  return (is_call || math.getType() == libsbml::AST_LOGICAL_IMPLIES) && math.getNumChildren() == 2;
}

Diagnostic diagnose_element(const Source& source, const libsbml::SBase& element, std::string message,
                            std::string hint) {
  return source.diagnose(sbml_tag_on_line(source, element.getLine(), element.getColumn()), std::move(message),
                         std::move(hint));
}

}  // namespace microtome
