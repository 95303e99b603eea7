#include "slice/leads.hpp"

#include <map>

#include "report/rs/explanation.hpp"
#include "report/rs/names.hpp"
#include "support/text.hpp"

namespace microtome::report {
namespace {

/// "not supplied at steps 0 to 3 and 7".
std::string circumstance(const rs::Model& model, const slice::RootCause& cause) {
  if (cause.where == slice::Where::Result) {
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

/// Entities in the same circumstance share a line. What was there comes before what was not.
void write_causes(Terminal& out, const rs::Model& model, std::vector<slice::RootCause> causes,
                  std::string_view title, std::size_t most_lines, std::size_t most_names) {
  if (causes.empty()) return;
  std::ranges::stable_sort(causes, {}, [](const slice::RootCause& cause) {
    return std::tuple(!cause.fact.present, cause.where != slice::Where::Context, ~cause.steps.back().second);
  });
  std::vector<std::pair<std::string, std::vector<rs::Amount>>> lines;
  std::map<std::string, std::size_t> places;
  std::size_t left_out = 0;
  for (const slice::RootCause& cause : causes) {
    const auto [place, is_new] = places.try_emplace(circumstance(model, cause), lines.size());
    if (is_new) lines.push_back({place->first, {}});
    lines[place->second].second.push_back(cause.fact.amount());
    left_out += place->second >= most_lines ? 1 : 0;
  }
  lines.resize(std::min(lines.size(), most_lines));
  out.line();
  out.line("{}", out.paint(Tone::Strong, title));
  for (const auto& [words, amounts] : lines) {
    out.wrapped("  - ",
                fmt::format("{}: {}", words, prose_list(shown_amounts(model, amounts), "and", most_names)));
  }
  if (left_out > 0) out.line("  - and {} more; --json lists them all", grouped(left_out));
}

}  // namespace

void write_leads(Terminal& out, const Explained& explained) {
  const auto& [model, trace, why, budget] = explained;
  const slice::Leads leads = slice::find_leads(model, trace, why, budget);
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

  std::vector<slice::RootCause> decisive;
  std::vector<slice::RootCause> others;
  for (const slice::RootCause& cause : leads.causes) (cause.decisive ? decisive : others).push_back(cause);
  // Minimal causes were asked for one by one, so none is left out.
  const bool all = why.minimal_causes.has_value();
  write_causes(out, model, decisive, "Root causes: the opposite of any one changes the outcome",
               all ? SIZE_MAX : 8, all ? SIZE_MAX : 12);
  write_causes(out, model, others, decisive.empty() ? "Root causes" : "It also rests on", all ? SIZE_MAX : 5,
               all ? SIZE_MAX : 6);
  if (all && !leads.causes.empty()) out.line("  None of these causes can be dropped.");
  if (leads.causes.empty()) {
    out.line();
    out.line("This is so whatever is there at first, and whatever the contexts supply.");
  }
}

}  // namespace microtome::report
