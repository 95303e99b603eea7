#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "rs/formats/name_lists.hpp"
#include "rs/formats/readers.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

class BrsimReader {
 public:
  explicit BrsimReader(const Source& source) : source_(source), model_{.source = source} {}

  Model read() {
    for (std::size_t number = 1; number <= source_.line_count(); ++number) {
      const std::string_view line = content_of_line(source_, number);
      if (line.empty()) continue;
      if (line.size() >= 3 && line.find_first_not_of('-') == std::string_view::npos) {
        const auto offers = read_context_lines(model_, source_, number + 1);
        if (!offers.empty()) model_.contexts.environment = model_.contexts.sequence(offers);
        break;
      }
      const bool has_arrow = line.find("->") != std::string_view::npos;
      model_.reactions.push_back(has_arrow ? arrow_reaction(line) : column_reaction(line));
      model_.reactions.back().line = number;
    }
    return std::move(model_);
  }

 private:
  void add_term(std::vector<Term>& terms, std::string_view name) {
    if (name != ".") terms.push_back({listed_entity(model_, source_, name)});
  }

  Reaction column_reaction(std::string_view line) {
    const auto columns = split(line, ',');
    if (columns.size() != 3) {
      source_.fail(source_.span_of(line), fmt::format("expected 3 columns, found {}", columns.size()),
                   "a reaction reads: reactants, inhibitors, products; write '.' for none, and put '---' before "
                   "the contexts");
    }
    const auto terms = [&](std::string_view column) {
      const auto names = split_words(column);
      std::vector<Term> found;
      found.reserve(names.size());
      for (const std::string_view name : names) add_term(found, name);
      return found;
    };
    return {.reactants = terms(columns[0]), .inhibitors = terms(columns[1]), .products = terms(columns[2])};
  }

  /// Any word is a name to brsim, but these are more likely meant as something else.
  void refuse_other_notation(std::string_view before, std::string_view name) const {
    const Span span = source_.span_of(name);
    if (name == "+") source_.fail(span, "expected an entity on each side of '+'");
    if (name != "." && (name[0] == '!' || std::ranges::none_of(name, is_word_character)))
      source_.fail(span, fmt::format("expected an entity, found '{}'", abbreviate(name)),
                   "a reaction reads: a + b -> c + d | inhibitor");
    if ((before == "after" || before == "for") && name.find_first_not_of("0123456789") == std::string_view::npos)
      source_.fail(span, "brsim's format has no delays or durations",
                   "in an .rxs file, give the contexts as: environment {a}.{b}.0");
  }

  /// A plus belongs to a name, as in "Ca2+ + CaM", unless another name comes right after it.
  std::vector<Term> summed_terms(std::string_view text) {
    std::vector<Term> found;
    for (const std::string_view part : split(text, ',')) {
      std::size_t start = 0;
      for (std::size_t i = 0; i <= part.size(); ++i) {
        const std::string_view after = i < part.size() ? trim(part.substr(i + 1)) : "";
        if (i < part.size() && (part[i] != '+' || after.empty() || after[0] == '+')) continue;
        std::string_view before;
        for (const std::string_view name : split_words(part.substr(start, i - start))) {
          refuse_other_notation(std::exchange(before, name), name);
          add_term(found, name);
        }
        start = i + 1;
      }
    }
    return found;
  }

  Reaction arrow_reaction(std::string_view line) {
    const std::size_t arrow = line.find("->");
    const std::size_t bar = line.find('|');
    for (const std::size_t stray : {line.find("->", arrow + 1), bar < arrow ? bar : line.find('|', bar + 1)}) {
      if (stray == std::string_view::npos) continue;
      source_.fail(source_.span_of(line.substr(stray, 1)), "this does not belong here",
                   "a reaction reads: a + b -> c + d | e f");
    }
    Reaction reaction{.reactants = summed_terms(line.substr(0, arrow))};
    reaction.products = summed_terms(line.substr(0, bar).substr(arrow + 2));
    if (bar != std::string_view::npos) reaction.inhibitors = summed_terms(line.substr(bar + 1));
    return reaction;
  }

  const Source& source_;
  Model model_;
};

}  // namespace

Model read_brsim(const Source& source) {
  return BrsimReader(source).read();
}

}  // namespace microtome::rs
