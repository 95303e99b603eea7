#include "api/foreign.hpp"

#include <fmt/core.h>

#include <array>

#include "support/text.hpp"

namespace microtome::api {
namespace {

struct ForeignFormat {
  std::string_view what;
  std::string_view way_out;
  /// Extensions for a text format, and root elements for XML, with blanks between.
  std::string_view signs;
  /// Whether the lines are in this format, whatever the file is called. May be null.
  bool (*fits)(const Sample&) = nullptr;
};

/// Antimony writes a reaction's law after a semicolon, where .crn has another statement.
bool is_antimony(const Sample& sample) {
  return sample.any([](std::string_view line) {
    const auto statements = split(line, ';');
    if (statements.size() < 2 || !(contains(statements[0], "->") || contains(statements[0], "=>"))) return false;
    const std::string_view law = statements[1];
    return !law.empty() && !contains(law, "->") && !contains(law, "=") && !contains_any(statements[0], "{,") &&
           !declares(law, "init");
  });
}

constexpr std::array<ForeignFormat, 7> foreign_text{{
    {"an Antimony model", "convert it to SBML, for example with Tellurium's antimonyToSBML", ".ant .antimony",
     is_antimony},
    {"SBML-shorthand", "convert it to SBML with mod2sbml", "",
     [](const Sample& sample) { return sample.has_line("@model:"); }},
    {"a BioNetGen model", "write its network as SBML with BioNetGen's writeSBML()", ".bngl",
     [](const Sample& sample) { return sample.has_line("begin reaction"); }},
    {"a table of BioModelAnalyzer's target functions, which compute with levels",
     "write the model as multi-valued SBML-qual", "",
     [](const Sample& sample) { return !sample.has("->") && sample.has("var(") && sample.has("*var("); }},
    {"a Kappa model", "write its network as SBML with KaDE", ".ka"},
    {"a PRISM model", "write its reactions as a .crn file: A + B -> C @ 0.5", ".prism .sm"},
    {"a JSON file", "export the model as SBML, SBML-qual or .bnet", ".json"},
}};

constexpr std::array<ForeignFormat, 5> foreign_xml{{
    {"a SED-ML file, which describes simulations", "give the SBML file that it names or holds", "sedML"},
    {"a COPASI file", "export it from COPASI as SBML", "COPASI"},
    {"an SBGN map, which has no rules or rates", "derive a Boolean network from it, for example with CaSQ",
     "sbgn"},
    {"a graph (GraphML), which has no rules", "say how each node's regulators combine, as in a .bnet file",
     "graphml"},
    {"a web page", "download the model's raw file, not the page that shows it", "html HTML"},
}};

[[noreturn]] void refuse(const Source& source, std::string_view what, std::string_view way_out) {
  throw InputError(
      Diagnostic{.message = fmt::format("this is {}", what), .hint = std::string(way_out), .file = source.name()});
}

}  // namespace

void refuse_foreign_text(const Source& source, const Sample& sample) {
  const std::string name = lower_case(source.name());
  for (const ForeignFormat& format : foreign_text) {
    const auto is_its_ending = [&](std::string_view extension) { return name.ends_with(extension); };
    if (std::ranges::none_of(split_words(format.signs), is_its_ending) &&
        (format.fits == nullptr || !format.fits(sample))) {
      continue;
    }
    refuse(source, fmt::format("{}{}", format.what, contains(format.what, ",") ? "" : ", which is not read"),
           format.way_out);
  }
}

void refuse_foreign_xml(const Source& source, std::string_view root) {
  for (const ForeignFormat& format : foreign_xml) {
    if (std::ranges::count(split_words(format.signs), root) > 0)
      refuse(source, fmt::format("{}, and not SBML", format.what), format.way_out);
  }
  refuse(source, fmt::format("XML whose root element is <{}>, and not SBML", abbreviate(root)),
         "export the model as SBML from the tool that wrote it");
}

}  // namespace microtome::api
