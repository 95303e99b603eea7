#include <fmt/core.h>

#include "rs/formats/writers.hpp"
#include "rs/model/moves.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// The environment as a list of contexts, if it is one.
std::optional<std::vector<Offer>> listed_contexts(const Contexts& contexts) {
  constexpr std::size_t most_lines = 1'000'000;
  std::vector<Offer> offers;
  ProcessState position = start_of(contexts, contexts.environment);
  while (offers.size() < most_lines) {
    std::vector<Move> moves = moves_of(contexts, position, [](GuardId /*guard*/) { return true; });
    if (moves.empty()) return offers.empty() ? std::nullopt : std::optional(std::move(offers));
    offers.push_back(offer_of(contexts, moves[0]));
    if (moves.size() > 1 || !moves[0].guards.empty() || !offers.back().optional.empty()) break;
    position = std::move(moves[0].next);
  }
  return std::nullopt;
}

}  // namespace

void write_brsim(const Model& model, Conversion& conversion) {
  const auto is_allowed = [](EntityId /*entity*/, std::string_view name) {
    return name != "." && name.find_first_of(" \t,#\"$*") == std::string_view::npos &&
           name.find("->") == std::string_view::npos && !name.starts_with("---") && !name.starts_with('<');
  };
  const std::vector<std::string> names = allowed_names(model, is_allowed, conversion.losses);
  const auto listed = [&](const auto& items) {
    return items.empty() ? "." : join(texts_of(items, [&](const auto& item) { return names[item.entity]; }), " ");
  };
  for (const Reaction& reaction : model.reactions) {
    conversion.text += fmt::format("{}, {}, {}\n", listed(reaction.reactants), listed(reaction.inhibitors),
                                   listed(reaction.products));
  }
  conversion.text += "---\n";

  const Contexts& contexts = model.contexts;
  auto offers = contexts.is_endless() ? std::nullopt : listed_contexts(contexts);
  if (!offers) {
    if (contexts.environment != Contexts::idle)
      conversion.losses.emplace_back("the contexts, which are not a finite list");
    if (!model.initial.empty()) conversion.losses.emplace_back("the initial entities");
    return;
  }
  if (!model.initial.empty()) {
    std::vector<Amount>& first = offers->front().supplied;
    first.insert(first.end(), model.initial.begin(), model.initial.end());
    sort_unique(first);
    conversion.remarks.emplace_back("the first result, which joins the first context");
  }
  for (const Offer& offer : *offers) conversion.text += listed(offer.supplied) + "\n";
}

}  // namespace microtome::rs
