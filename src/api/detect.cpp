// A format is told in three stages: by an opening that no other format has, by a known extension, and last by a
// guess from the lines.
#include "api/foreign.hpp"
#include "boolean/formats/rule_table.hpp"
#include "command/format.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"
#include "support/xml_tags.hpp"

namespace microtome::api {
namespace {

[[noreturn]] void fail_to_detect(const Source& source, std::string message, std::string hint) {
  throw InputError(Diagnostic{.message = std::move(message), .hint = std::move(hint), .file = source.name()});
}

command::Format format_of_xml(const Source& source) {
  std::optional<std::string_view> root;
  bool is_qualitative = false;
  for_each_xml_tag(source.text(), [&](const XmlTag& tag) {
    if (!root && tag.kind != XmlTag::Kind::Declaration && !tag.name.empty()) root = tag.name;
    is_qualitative = tag.name == "qualitativeSpecies";
    return !is_qualitative && root.value_or("sbml") == "sbml";
  });
  // libSBML says best what is wrong with a file that has no root.
  if (root && *root != "sbml" && !root->starts_with('<')) refuse_foreign_xml(source, *root);
  return is_qualitative ? command::Format::SbmlQual : command::Format::SbmlCore;
}

bool calls(std::string_view line, std::string_view word, char bracket) {
  return line.starts_with(word) && trim(line.substr(word.size())).starts_with(bracket);
}

std::size_t top_level_commas(std::string_view line) {
  std::size_t commas = 0;
  int depth = 0;
  for (const char c : line) {
    depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    commas += c == ',' && depth <= 0 ? 1 : 0;
  }
  return commas;
}

/// Formats whose keywords or header could not stand in a file of another format.
std::optional<command::Format> by_signature(const Source& source, const Sample& sample) {
  if (boolean::has_rule_header(source)) return command::Format::Bnet;
  if (sample.any([](auto line) { return calls(line, "myreactions", '('); })) return command::Format::BioResolve;
  if (sample.any([](auto line) { return calls(line, "reactions", '{'); }) || sample.has_line("context-automaton"))
    return command::Format::Reactics;
  return std::nullopt;
}

bool is_csp_declaration(std::string_view line) {
  if (declares(line, "assert")) return contains(line, "[");
  // A brsim reaction may start with an entity named "channel".
  return (declares(line, "channel") || declares(line, "datatype")) && !contains(line, "->") &&
         (contains_any(line, ":=") || top_level_commas(line) != 2);
}

/// As in "A&^B -> C" or "A -| B".
bool is_boolsim_line(std::string_view line) {
  const auto words = split_words(line);
  return words.size() == 3 && (words[1] == "->" || words[1] == "-|") && !contains_any(words[0], ",|(:");
}

/// As in "A = B AND C", "A: B & C" or "A <- B".
bool is_rule_line(std::string_view line) {
  const std::size_t sign = std::min(line.find_first_of("=:"), line.find("<-"));
  if (sign == std::string_view::npos || contains(line, "->") || line.substr(sign).starts_with("=>")) return false;
  const std::string_view target = trim(line.substr(0, sign));
  return !target.empty() && !contains_any(target, ",<") && !declares(line, "init") && !declares(line, "const");
}

std::optional<command::Format> by_keyword(const Source& source, const Sample& sample) {
  const auto opens_class = [](auto line) {
    return declares(line, "class") && !contains(line, "->") && !contains(line, ",");
  };
  if (sample.any(opens_class) && sample.any([](auto line) { return declares(line, "chan") || line == "end"; }))
    return command::Format::CspOz;
  if (sample.any([](auto line) { return declares(line, "test") && contains(line, ":"); }))
    return command::Format::TestSuite;
  if (sample.any([](auto line) { return declares(line, "context") && contains(line, "="); }))
    return command::Format::Rxs;
  if (sample.any(is_csp_declaration)) return command::Format::Csp;
  if (sample.has_line(".v ") && sample.has_line(".n ")) return command::Format::Cnet;
  if (sample.any([](auto line) { return line.starts_with('$') && contains(line, ":"); }))
    return command::Format::Aeon;
  if (sample.all(is_boolsim_line) && ((lower_case(source.name()).ends_with(".net") && sample.has(" -| ")) ||
                                      sample.any([](auto line) { return contains_any(line, "&^"); })))
    return command::Format::BoolSim;
  if (sample.has(" -| ") || sample.has(" -? ")) return command::Format::Aeon;
  if (sample.has("*=") || sample.has("* =")) return command::Format::BooleanNet;
  if (is_rule_line(sample.first()) && !sample.has("->")) return command::Format::Rules;
  return std::nullopt;
}

/// As in "2 A + B -> C".
bool has_coefficient(std::string_view line) {
  return std::ranges::any_of(split_words(line), [](std::string_view word) {
    return word.find_first_not_of("0123456789") == std::string_view::npos;
  });
}

bool has_reaction_arrow(std::string_view line) {
  // In a BoolNet rule, "<=>" is an equivalence.
  return (contains(line, "->") && top_level_commas(line) < 2) ||
         (contains(line, "<=>") && top_level_commas(line.substr(0, line.find("<=>"))) == 0);
}

command::Format by_arrows(const Sample& sample) {
  if (sample.has_line("---")) return command::Format::Brsim;
  if (sample.any([](auto line) {
        const bool timed_or_linear = contains(line, " after ") || contains(line, " for ") || contains(line, "(");
        return (declares(line, "init") && contains(line, "=")) || contains(line, "<->") || contains(line, "<=>") ||
               (contains(line, "->") &&
                (contains(line, "@") || contains(line, "[k") || (has_coefficient(line) && !timed_or_linear)));
      })) {
    return command::Format::Crn;
  }
  const bool extended = sample.any([](auto line) {
    return !contains(line, "->") || contains_any(line, "(\"") || contains(line, ": ") ||
           contains(line, " after ") || contains(line, " for ");
  });
  // Bare arrows mean the same in both, but only brsim allows any character in a name.
  return extended ? command::Format::Rxs : command::Format::Brsim;
}

std::optional<command::Format> by_columns(const Sample& sample) {
  if (sample.has_line("---")) return command::Format::Brsim;
  if (sample.any([](auto line) { return contains_any(line, ",;\t") && contains_any(line, "&|!"); }))
    return command::Format::Bnet;
  if (sample.any([](auto line) { return top_level_commas(line) == 2; })) return command::Format::Brsim;
  if (sample.any([](auto line) { return top_level_commas(line) == 1; })) return command::Format::Bnet;
  return std::nullopt;
}

std::optional<command::Format> guess(const Source& source, const Sample& sample) {
  if (const auto format = by_keyword(source, sample)) return format;
  return sample.any(has_reaction_arrow) ? by_arrows(sample) : by_columns(sample);
}

}  // namespace

command::Format detect_format(const Source& source) {
  const std::string_view text = trim(source.text());
  if (text.starts_with('<') && !text.starts_with("<=>")) return format_of_xml(source);
  if (text.starts_with('{') && contains(text.substr(0, 40), R"("view":"shard")")) return command::Format::Shard;
  const Sample sample(source);
  if (sample.empty()) fail_to_detect(source, "the file holds no model", "a reaction reads: a + b -> c | d");
  if (const auto format = by_signature(source, sample)) return *format;

  const std::vector<command::Format> named = command::formats_of_extension(source.name());
  // A file named .xml or .sbml that is no XML has been misnamed.
  if (!named.empty() && named[0] != command::Format::SbmlQual) {
    const std::optional<command::Format> dialect = named.size() > 1 ? guess(source, sample) : std::nullopt;
    return dialect && std::ranges::count(named, *dialect) > 0 ? *dialect : named[0];
  }
  const std::optional<command::Format> guessed = guess(source, sample);
  // A CSP script may hold any line at all, such as "a -> P; Q".
  if (guessed != command::Format::Csp && guessed != command::Format::CspOz) refuse_foreign_text(source, sample);
  if (guessed) return *guessed;
  fail_to_detect(source,
                 "cannot tell the format: no line has an arrow (a -> b), a rule (a = b) or commas (a, b, c)",
                 "name one with --format");
}

}  // namespace microtome::api
