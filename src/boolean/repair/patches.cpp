#include "boolean/repair/patches.hpp"

#include "boolean/repair/rule_text.hpp"
#include "rs/model/notation.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// Replaces a name wherever it stands alone outside a comment.
void patch_name(const std::string& typed, const std::string& meant, Patch& patch) {
  const std::string_view text = patch.source.text();
  const auto goes_on = [&](std::size_t at, std::size_t further) {
    return at < text.size() &&
           (is_word_character(text[at]) || (rs::name_joiners.find(text[at]) != std::string_view::npos &&
                                            further < text.size() && is_word_character(text[further])));
  };
  for (std::size_t at = text.find(typed); at != std::string_view::npos; at = text.find(typed, at + 1)) {
    const std::size_t end = at + typed.size();
    const std::size_t mark = text.find_last_of("#\n", at);
    const bool is_comment =
        mark != std::string_view::npos && text[mark] == '#' && (mark == 0 || !is_word_character(text[mark - 1]));
    if (!is_comment && !goes_on(at - 1, at - 2) && !goes_on(end, end + 1))
      patch.splices.push_back({{at, typed.size()}, meant});
  }
}

}  // namespace

bool is_patchable(std::string_view format) {
  constexpr std::array<std::string_view, 6> formats{"rxs", "brsim", "bnet", "aeon", "booleannet", "rules"};
  return std::ranges::count(formats, format) > 0;
}

std::vector<Patch> patches_of(const rs::Model& original, const Draft& draft, std::string_view format,
                              const Budget& budget) {
  std::vector<Patch> patches{{*original.source}};
  if (original.network) {
    patch_rules(original, draft, format == "aeon", patches[0], budget);
  } else {
    patch_reactions(original, draft, format == "rxs", patches[0]);
  }
  for (const auto& [typed, meant] : draft.mends) {
    const Source source = original.entity_places[typed].source.value_or(*original.source);
    const auto is_its_file = [&](const Patch& patch) { return patch.source.name() == source.name(); };
    if (std::ranges::none_of(patches, is_its_file)) patches.push_back({source});
    patch_name(original.entities[typed], original.entities[meant], *std::ranges::find_if(patches, is_its_file));
  }
  return patches;
}

std::vector<ChangedLine> changes_in_own_notation(const rs::Model& original, const Draft& draft,
                                                 const Budget& budget) {
  std::vector<ChangedLine> lines;
  for (const Node node : original.network ? std::span(draft.changed) : std::span<const Node>()) {
    const std::string target = name_in_rule(original.entities[node]) + ", ";
    lines.push_back({original.network->rules.at(node).line,
                     target + RuleNotation(original, budget).rule_of(node).text,
                     target + draft.model.network->rules.at(node).text});
  }
  for (const rs::ReactionId id : draft.reactions) {
    const rs::Reaction& reaction = draft.model.reactions[id];
    lines.push_back({reaction.line, rs::written_reaction(original, original.reactions[id])});
    if (!reaction.products.empty()) lines.back().after = rs::written_reaction(original, reaction);
  }
  return lines;
}

bool reads_back(const rs::Model& read, const Draft& draft) {
  const rs::Model& model = draft.model;
  if (model.network) {
    return std::ranges::all_of(draft.changed, [&](Node node) {
      const std::optional<Node> same = read.entities.find(model.entities[node]);
      return same && read.network->rules.contains(*same) &&
             read.network->rules.at(*same).text.starts_with(model.network->rules.at(node).text);
    });
  }
  const auto reactions_of = [](const rs::Model& one) {
    std::vector<std::string> texts;
    for (const rs::Reaction& reaction : one.reactions) {
      if (!reaction.products.empty()) texts.push_back(rs::written_reaction(one, reaction));
    }
    return texts;
  };
  return reactions_of(read) == reactions_of(model);
}

}  // namespace microtome::boolean
