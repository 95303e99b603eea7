#include <fmt/core.h>

#include "boolean/repair/patches.hpp"
#include "rs/formats/name_lists.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// The line with letters in the place of all that is quoted, so that a search finds only the line's own signs.
std::string with_quotes_masked(std::string_view line) {
  std::string masked(line);
  bool is_quoted = false;
  for (std::size_t i = 0; i < masked.size(); ++i) {
    is_quoted = is_quoted != (masked[i] == '"');
    if (is_quoted && masked[i] == '\\' && i + 1 < masked.size()) masked[i++] = 'x';
    if (is_quoted) masked[i] = 'x';
  }
  return masked;
}

/// Where the three sides of a reaction stand in its line. A reaction with an arrow may have no inhibitors' side.
struct ReactionLine {
  std::string_view reactants;
  std::optional<std::string_view> inhibitors;
  std::string_view products;
  bool has_arrow = true;
};

ReactionLine layout_of(const Source& source, const rs::Reaction& reaction, bool is_rxs) {
  std::string_view line = is_rxs ? source.line(reaction.line) : rs::content_of_line(source, reaction.line);
  std::string masked = is_rxs ? with_quotes_masked(line) : std::string(line);
  const std::size_t arrow = masked.find("->");
  if (arrow == std::string::npos) {
    const std::size_t first = line.find(',');
    const std::size_t second = line.rfind(',');
    return {line.substr(0, first), line.substr(first + 1, second - first - 1), line.substr(second + 1), false};
  }
  std::size_t start = 0;
  if (is_rxs) {
    masked.resize(std::min(masked.find('#'), masked.size()));
    // The timing ends the line, and each of its words has a number after it.
    for (const std::string_view word : {"for", "after"}) {
      const std::vector<std::string_view> words = split_words(masked);
      if (words.size() > 2 && words.end()[-2] == word &&
          words.back().find_first_not_of("0123456789") == std::string_view::npos)
        masked.resize(words.end()[-2].data() - masked.data());
    }
    if (reaction.uncertain) start = masked.find("maybe") + std::string_view("maybe").size();
    if (!reaction.name.empty()) start = masked.find(':') + 1;
  }
  line = line.substr(0, masked.size());
  const std::size_t bar = std::min(masked.find('|', arrow), line.size());
  return {line.substr(start, arrow - start),
          bar < line.size() ? std::optional(line.substr(bar + 1)) : std::nullopt,
          line.substr(arrow + 2, bar - arrow - 2)};
}

class ReactionPatcher {
 public:
  ReactionPatcher(const rs::Model& model, bool is_rxs, Patch& patch)
      : model_(model), is_rxs_(is_rxs), patch_(patch) {}

  void change(const rs::Reaction& before, const rs::Reaction& after) {
    // A formula that counts on the reaction's name or number needs it to stay, though it makes nothing.
    const bool must_stay = std::ranges::any_of(model_.atoms, [](const rs::Atom& atom) {
      return atom.kind == rs::Atom::Kind::Fired || atom.set > rs::StepSet::W;
    });
    if (after.products.empty() && !must_stay)
      return patch_.splices.push_back({{patch_.source.span_of(patch_.source.line(before.line)).offset, 0}, "# "});
    const ReactionLine line = layout_of(patch_.source, before, is_rxs_);
    const std::string usual = line.has_arrow ? " + " : " ";
    change_side(line.reactants, before.reactants, after.reactants, usual);
    change_side(line.products, before.products, after.products, usual);
    const std::size_t end_of_products = end_of(trim(line.products));
    if (!line.inhibitors && !after.inhibitors.empty()) {
      patch_.splices.push_back({{end_of_products, 0}, " | " + text_of(after.inhibitors, usual)});
    } else if (line.inhibitors && line.has_arrow && after.inhibitors.empty() && !before.inhibitors.empty()) {
      patch_.splices.push_back({{end_of_products, end_of(trim(*line.inhibitors)) - end_of_products}, ""});
    } else if (line.inhibitors) {
      change_side(*line.inhibitors, before.inhibitors, after.inhibitors, usual);
    }
  }

 private:
  std::size_t end_of(std::string_view part) const { return patch_.source.span_of(part).offset + part.size(); }

  std::string text_of(const rs::Term& term) const {
    return is_rxs_ ? rs::written_term(model_, term) : model_.entities[term.entity];
  }
  std::string text_of(const std::vector<rs::Term>& terms, const std::string& separator) const {
    return terms.empty() ? "."
                         : join(texts_of(terms, [&](const rs::Term& term) { return text_of(term); }), separator);
  }

  void change_side(std::string_view side, const std::vector<rs::Term>& before, const std::vector<rs::Term>& after,
                   std::string separator) {
    if (before == after) return;
    const std::string_view written = trim(side).empty() ? side.substr(side.size()) : trim(side);
    if (before.size() > 1 && written.starts_with(text_of(before[0]))) {
      const std::string_view rest = written.substr(text_of(before[0]).size());
      if (const std::size_t length = rest.find_first_not_of(" \t+,"); length > 0)
        separator = rest.substr(0, length);
    }
    patch_.splices.push_back({patch_.source.span_of(written), text_of(after, separator)});
  }

  const rs::Model& model_;
  bool is_rxs_;
  Patch& patch_;
};

}  // namespace

void patch_reactions(const rs::Model& original, const Draft& draft, bool is_rxs, Patch& patch) {
  ReactionPatcher patcher(original, is_rxs, patch);
  for (const rs::ReactionId id : draft.reactions)
    patcher.change(original.reactions[id], draft.model.reactions[id]);
  if (!is_rxs) return;
  // An entity whose last mention goes would leave the model, and a property or table that names it would not fit.
  rs::Model left = draft.model;
  std::erase_if(left.reactions, [](const rs::Reaction& reaction) { return reaction.products.empty(); });
  BitSet lost = rs::mentioned_by_reactions(original);
  lost -= rs::mentioned_by_reactions(left);
  for (const Node entity : lost.members())
    patch.new_lines.push_back("entities " + rs::written_name(original.entities[entity]));
}

}  // namespace microtome::boolean
