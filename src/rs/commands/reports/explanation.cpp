#include "rs/commands/reports/explanation.hpp"

#include <map>

#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {

std::pair<Step, Step> shown_steps(const Explanation& explanation, const ExplanationStyle& style) {
  const Step start = explanation.sources.empty() ? 0 : std::ranges::min(explanation.sources).step;
  const Step first = std::min(start, explanation.at);
  const Step depth = std::min(style.depth, explanation.at - first);
  return explanation.sources.empty() ? std::pair(explanation.at - depth, explanation.at)
                                     : std::pair(first, first + depth);
}

Step page_depth(const Model& model) {
  constexpr std::size_t most_cells = 1'000'000;
  return std::clamp<Step>(most_cells / (model.entity_count() + 1), 20, 20'000);
}

std::string marks_sentence(const Model& model, std::span<const Mark> marks) {
  std::map<std::pair<Step, std::string>, std::vector<std::string>> groups;
  for (const auto& [step, fact, where] : marks) {
    std::string state = fact.present ? "present" : "absent";
    if (model.network) state = fact.present ? "on" : "off";
    if (!fact.present && fact.level > 1) state = "not reached";
    if (where == Where::Context) state = fact.present ? "supplied" : "not supplied";
    groups[{step, state}].push_back(shown_amount(model, fact.amount()));
  }
  return join(texts_of(groups,
                       [](const auto& group) {
                         return fmt::format("{} {} {} at step {}", prose_list(group.second, "and", 6),
                                            group.second.size() == 1 ? "is" : "are", group.first.second,
                                            group.first.first);
                       }),
              ", and ");
}

std::string headline_of(const Model& model, const Explanation& explanation) {
  if (!explanation.loop) return marks_sentence(model, explanation.marks);
  const auto [start, end] = std::pair(explanation.loop->start, explanation.loop->end);
  std::vector<Mark> before;
  std::vector<Mark> recurring;
  for (const Mark& mark : explanation.loop->marks) (mark.step > start ? recurring : before).push_back(mark);
  return fmt::format(
      "{}{}, and again {}", before.empty() ? "" : marks_sentence(model, before) + "; ",
      marks_sentence(model, recurring),
      end - start == 1 ? "at every later step" : fmt::format("every {} steps for ever", end - start));
}

void ExplanationReport::write_text(Terminal& out) const {
  write_explanation_text(out, {model, trace, explanation, leads}, style);
}

void ExplanationReport::write_json(JsonWriter& json) const {
  write_explanation_json(json, {model, trace, explanation, leads}, style);
}

void ExplanationReport::write_page_json(JsonWriter& json) const {
  write_explanation_json(json, {model, trace, explanation, leads},
                         {.whole = true, .depth = std::min(style.depth, page_depth(model))});
}

void ExplanationReport::write_dot(const Destination& to) const {
  write_explanation_dot(to, {model, trace, explanation, leads}, style);
}

void ExplanationReport::write_csv(const Destination& to) const {
  const std::pair shown = shown_steps(explanation, style);
  to.stream << explanation_header;
  for_each_kept_step(model, trace, explanation, to.budget,
                     [&](const KeptStep& kept, auto /*fired*/, auto /*due*/) {
                       if (style.depth != UINT64_MAX && (kept.step < shown.first || kept.step > shown.second))
                         return;
                       const auto write = [&](const std::vector<Amount>& amounts, std::string_view ending) {
                         for (const std::string& name : json_amounts(model, amounts))
                           to.stream << kept.step << ',' << csv_text(name) << ending;
                       };
                       write(kept.result.amounts(true), ",1,result\n");
                       write(kept.context.amounts(true), ",1,context\n");
                       write(kept.result.amounts(false), ",0,result\n");
                     });
}

}  // namespace microtome::rs
