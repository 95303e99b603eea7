#include "rs/explain/leads.hpp"

#include <map>

#include "rs/commands/reports/explanation.hpp"
#include "rs/model/names.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::rs {
std::string circumstance(const Model& model, const RootCause& cause) {
  if (cause.where == Where::Held) return cause.fact.present ? "forced" : "knocked out";
  if (cause.where == Where::Result) {
    if (model.network) return cause.fact.present ? "on at first" : "off at first";
    return cause.fact.present ? "present at first" : "absent at first";
  }
  constexpr std::size_t most_stretches = 4;
  const auto stretches = texts_of(cause.steps, [](const auto& steps) {
    return steps.first == steps.second ? std::to_string(steps.first)
                                       : fmt::format("{} to {}", steps.first, steps.second);
  });
  return fmt::format("{} at {} {}", cause.fact.present ? "supplied" : "not supplied",
                     cause.steps.front().first == cause.steps.back().second ? "step" : "steps",
                     prose_list(stretches, "and", most_stretches));
}

namespace {

/// Entities in the same circumstance share a line. Mutations come first, and what was there
/// comes before what was not.
void write_causes(Terminal& out, const Model& model, std::vector<RootCause> causes, std::string_view title,
                  std::size_t most_lines, std::size_t most_names) {
  if (causes.empty()) return;
  std::ranges::stable_sort(causes, {}, [](const RootCause& cause) {
    return std::tuple(cause.where != Where::Held, !cause.fact.present, cause.where != Where::Context,
                      ~cause.steps.back().second);
  });
  std::vector<std::pair<std::string, std::vector<Amount>>> lines;
  std::map<std::string, std::size_t> places;
  std::vector<Amount> left_out;
  for (const RootCause& cause : causes) {
    const auto [place, is_new] = places.try_emplace(circumstance(model, cause), lines.size());
    if (is_new) lines.push_back({place->first, {}});
    lines[place->second].second.push_back(cause.fact.amount());
    if (place->second >= most_lines) left_out.push_back(cause.fact.amount());
  }
  lines.resize(std::min(lines.size(), most_lines));
  out.line();
  out.line("{}", out.paint(Tone::Strong, title));
  for (const auto& [words, amounts] : lines) {
    out.wrapped("  - ",
                fmt::format("{}: {}", words, prose_list(shown_amounts(model, amounts), "and", most_names)));
  }
  if (left_out.empty()) return;
  constexpr std::size_t most_further_names = 20;
  const std::size_t count = left_out.size();
  sort_unique(left_out);
  out.wrapped("  - ", fmt::format("and {} more, which " OPTION("json") " lists: {}", grouped(count),
                                  prose_list(shown_amounts(model, left_out), "and", most_further_names)));
}

void write_loop(Terminal& out, const Model& model, const Loop& loop) {
  constexpr std::size_t most_names = 20;
  if (loop.sustained.empty()) return;
  out.line();
  out.line(
      "{}",
      out.paint(
          Tone::Strong,
          fmt::format("What keeps the loop going: each round, from step {} to step {}, needs this and restores it",
                      loop.start, loop.end)));
  for (const bool present : {true, false}) {
    std::vector<Amount> amounts;
    for (const Fact& fact : loop.sustained) {
      if (fact.present == present) amounts.push_back(fact.amount());
    }
    if (amounts.empty()) continue;
    const std::string_view state = model.network ? (present ? "on" : "off") : (present ? "present" : "absent");
    out.wrapped("  - ",
                fmt::format("{}: {}", state, prose_list(shown_amounts(model, amounts), "and", most_names)));
  }
}

bool is_initial_absence(const RootCause& cause) {
  return cause.where == Where::Result && !cause.fact.present;
}

}  // namespace

void write_leads(Terminal& out, const Explained& explained) {
  const Model& model = explained.model;
  const Explanation& why = explained.explanation;
  const Leads& leads = *explained.leads;
  if (!leads.mends.empty()) {
    out.line();
    out.line("{}", out.paint(Tone::Notice, leads.mends.size() == 1 ? "Likely mistake" : "Likely mistakes"));
  }
  for (const auto& [typed, meant] : leads.mends) {
    const std::size_t line = model.entity_places[typed].line();
    out.wrapped("  - ",
                fmt::format("The context supplies '{}'{}, which no reaction mentions. With '{}' in its place, "
                            "the outcome changes.",
                            model.entities[typed], line > 1 ? fmt::format(" (line {})", line) : "",
                            model.entities[meant]));
  }

  if (why.loop) write_loop(out, model, *why.loop);
  // What was done to the model is what a reader looks for, so it comes before any absence in the first state.
  const bool has_lesser_input = std::ranges::any_of(
      leads.causes, [](const RootCause& cause) { return !cause.decisive && cause.where != Where::Result; });
  std::vector<RootCause> decisive;
  std::vector<RootCause> others;
  std::vector<RootCause> decisive_absences;
  for (const RootCause& cause : leads.causes) {
    if (!cause.decisive) {
      others.push_back(cause);
    } else {
      (has_lesser_input && is_initial_absence(cause) ? decisive_absences : decisive).push_back(cause);
    }
  }
  // Minimal causes were asked for one by one, so none is left out.
  const bool all = why.minimal_causes.has_value();
  const auto at_most = [&](std::size_t count) { return all ? SIZE_MAX : count; };
  const bool follows_other_causes = !decisive.empty() || (why.loop && !why.loop->sustained.empty());
  write_causes(out, model, decisive, "Root causes: the opposite of any one changes the outcome", at_most(8),
               at_most(12));
  write_causes(out, model, others, follows_other_causes ? "It also rests on" : "Root causes", at_most(5),
               at_most(6));
  write_causes(out, model, decisive_absences, "In the first state: the opposite of any one changes the outcome", 1,
               at_most(12));
  if (all && !leads.causes.empty()) out.line("  None of these causes can be dropped.");
  if (leads.causes.empty() && !why.loop) {
    out.line();
    out.line("This is so whatever is there at first, and whatever the contexts supply.");
  }
}

}  // namespace microtome::rs
