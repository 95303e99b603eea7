#include <algorithm>
#include <array>
#include <optional>

#include "formats/format.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::formats {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool contains_any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

/// The first lines that hold more than a comment, each cut short and with its quoted names emptied.
std::vector<std::string> sample_lines(const Source& source) {
  constexpr std::size_t most_lines = 400;
  constexpr std::size_t longest_line = 400;
  std::vector<std::string> lines;
  for (std::size_t number = 1; number <= source.line_count(); ++number) {
    if (lines.size() >= most_lines && number + most_lines < source.line_count()) continue;
    const std::string_view line = source.line(number).substr(0, longest_line);
    std::string bare;
    bool quoted = false;
    for (std::size_t i = 0; i < line.size() && (quoted || line[i] != '#'); ++i) {
      if (line[i] == '"') quoted = !quoted;
      if (!quoted || line[i] == '"') bare += line[i];
      if (quoted && line[i] == '\\') ++i;
    }
    if (!trim(bare).empty()) lines.emplace_back(trim(bare));
  }
  return lines;
}

/// Whether `line` is `keyword`, then a blank, then a name.
bool declares(std::string_view line, std::string_view keyword) {
  if (!line.starts_with(keyword) || line.size() < keyword.size() + 2) return false;
  const std::string_view rest = trim(line.substr(keyword.size()));
  return rest.size() < line.size() - keyword.size() && (is_word_character(rest[0]) || rest[0] == '"');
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

bool is_bnet_header(std::string_view line) {
  const std::string lowered = lower_case(line);
  const auto columns = split(lowered, ',');
  return columns.size() >= 2 && columns[0] == "targets" && (columns[1] == "factors" || columns[1] == "functions");
}

/// As in "2 A + B -> C".
bool has_coefficient(std::string_view line) {
  const auto words = split_words(line);
  return std::ranges::any_of(
      words, [](std::string_view word) { return word.find_first_not_of("0123456789") == std::string_view::npos; });
}

class Detector {
 public:
  explicit Detector(const Source& source) : source_(source), lines_(sample_lines(source)) {}

  Format detect() const {
    const std::string_view text = trim(source_.text());
    if (text.starts_with('<')) {
      if (!contains(text, "<sbml") && !contains(text, ":sbml")) fail("this XML or HTML file is not SBML", "");
      return contains(text, "qualitativeSpecies") ? Format::SbmlQual : Format::SbmlCore;
    }
    if (text.starts_with('{') && contains(text.substr(0, 40), R"("view":"shard")")) return Format::Shard;
    if (lines_.empty()) fail("the file holds no model", "a reaction reads: a + b -> c | d");
    if (const auto format = by_keyword()) return *format;
    return any([](auto line) { return contains(line, "->") && top_level_commas(line) < 2; }) ? by_arrows()
                                                                                             : by_columns();
  }

 private:
  template <class Test>
  bool any(Test test) const {
    return std::ranges::any_of(lines_, [&](const std::string& line) { return test(std::string_view(line)); });
  }
  bool named(std::string_view extension) const { return lower_case(source_.name()).ends_with(extension); }
  [[noreturn]] void fail(std::string message, std::string hint) const {
    throw InputError(Diagnostic{.message = std::move(message), .hint = std::move(hint), .file = source_.name()});
  }

  std::optional<Format> by_keyword() const {
    const auto is_plain = [](std::string_view line) { return !contains(line, "->") && !contains(line, ","); };
    if (is_bnet_header(lines_[0])) return Format::Bnet;
    if (any([](auto line) { return calls(line, "myreactions", '(') || calls(line, "react", '('); }) &&
        contains(source_.text(), "myreactions")) {
      return Format::BioResolve;
    }
    if (any([](auto line) { return calls(line, "reactions", '{') || line.starts_with("context-automaton"); })) {
      return Format::Reactics;
    }
    if (any([&](auto line) { return declares(line, "class") && is_plain(line); }) &&
        (named(".cspoz") || any([](auto line) { return declares(line, "chan") || line == "end"; }))) {
      return Format::CspOz;
    }
    if (any([](auto line) { return declares(line, "test") && contains(line, ":"); })) return Format::TestSuite;
    if (any([](auto line) { return declares(line, "Node") || declares(line, "node"); }) &&
        contains(source_.text(), "rate_up")) {
      fail("this is a MaBoSS model, whose rates and asynchronous timing cannot be kept",
           "export its logic as .bnet or SBML-qual, for example with bioLQM");
    }
    if (any([](auto line) { return declares(line, "context") && contains(line, "="); })) return Format::Rxs;
    if (named(".csp") || any([](auto line) {
          const bool declaration = declares(line, "channel") || declares(line, "datatype");
          return (declaration && !contains(line, "->") &&
                  (contains_any(line, ":=") || top_level_commas(line) != 2) && !contains(line, "---")) ||
                 (declares(line, "assert") && contains(line, "["));
        })) {
      return Format::Csp;
    }
    if (named(".aeon") || any([](auto line) {
          return (line.starts_with('$') && contains(line, ":")) || contains(line, " -| ") ||
                 contains(line, " -? ");
        })) {
      return Format::Aeon;
    }
    if (any([](auto line) { return contains(line, "*=") || contains(line, "* ="); })) return Format::BooleanNet;
    if (named(".tests")) return Format::TestSuite;
    return named(".cspoz") ? std::optional(Format::CspOz) : std::nullopt;
  }

  Format by_arrows() const {
    if (named(".crn")) return Format::Crn;
    if (named(".rxs")) return Format::Rxs;
    if (any([](auto line) { return line.starts_with("---"); })) return Format::Brsim;
    if (any([](auto line) {
          const bool timed_or_linear = contains(line, " after ") || contains(line, " for ") || contains(line, "(");
          return (declares(line, "init") && contains(line, "=")) || contains(line, "<->") ||
                 (contains(line, "->") && (contains(line, "@") || (has_coefficient(line) && !timed_or_linear)));
        })) {
      return Format::Crn;
    }
    const bool extended = any([](auto line) {
      return !contains(line, "->") || contains_any(line, "(\"") || contains(line, ": ") ||
             contains(line, " after ") || contains(line, " for ");
    });
    // Bare arrows mean the same in both, but only brsim allows any character in a name.
    return extended ? Format::Rxs : Format::Brsim;
  }

  Format by_columns() const {
    if (named(".rxs")) return Format::Rxs;
    if (named(".crn")) return Format::Crn;
    if (any([](auto line) { return line.starts_with("---"); })) return Format::Brsim;
    if (named(".bnet") || any([](auto line) { return contains(line, ",") && contains_any(line, "&|!"); })) {
      return Format::Bnet;
    }
    if (named(".rsy") || named(".rs") || any([](auto line) { return top_level_commas(line) == 2; })) {
      return Format::Brsim;
    }
    if (any([](auto line) { return top_level_commas(line) == 1; })) return Format::Bnet;
    fail("cannot tell the format: no line has an arrow (a -> b) or commas (a, b, c)", "name one with --format");
  }

  const Source& source_;
  std::vector<std::string> lines_;
};

}  // namespace

Format detect_format(const Source& source) {
  return Detector(source).detect();
}

}  // namespace microtome::formats
