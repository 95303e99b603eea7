#include "boolean/commands/reports/why.hpp"

#include <set>

#include "boolean/commands/reports/mechanism.hpp"
#include "boolean/commands/reports/wiring.hpp"
#include "output/state_graph.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// Mechanisms that differ only in their chains have one outline.
void write_outlines(Terminal& out, const rs::Model& model, const std::vector<const Mechanism*>& mechanisms,
                    std::set<std::string> seen) {
  constexpr std::size_t most_outlines = 3;
  std::size_t count = 0;
  for (const Mechanism* mechanism : mechanisms) {
    const std::string outline = outline_of(model, *mechanism);
    if (seen.insert(outline).second && ++count <= most_outlines) out.wrapped("  - ", outline);
  }
  if (count > most_outlines) out.line("  - and {} more", count - most_outlines);
}

void write_mechanisms(Terminal& out, const rs::Model& model, const Mechanisms& mechanisms, std::string_view what,
                      std::size_t top) {
  const std::vector<Mechanism>& found = mechanisms.found;
  const std::string count = (mechanisms.is_complete ? "" : "over ") + grouped(found.size());
  std::set<std::string> shown;
  std::vector<const Mechanism*> others;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (i >= top) {
      if (!shown.contains(outline_of(model, found[i]))) others.push_back(&found[i]);
      continue;
    }
    const std::string place =
        mechanisms.is_complete && found.size() == 1
            ? ""
            : fmt::format(" ({} of {}{})", i + 1, count,
                          i + 1 == top && top < found.size() ? "; " OPTION("top") " shows more" : "");
    out.line("{}", out.paint(Tone::Strong, fmt::format("What {}, under every update order{}", what, place)));
    write_lines(out, lines_of(model, found[i]), "  ");
    shown.insert(outline_of(model, found[i]));
  }
  // The outlines of large mechanisms would be longer than the one that is shown in full.
  constexpr std::size_t most_outlined_facts = 10;
  if (others.empty() || others[0]->given.size() + others[0]->loop().size() > most_outlined_facts) return;
  out.line("Others rest on");
  write_outlines(out, model, others, shown);
}

void write_mechanism_list(JsonWriter& json, const char* key, const rs::Model& model,
                          const Mechanisms& mechanisms) {
  json.key(key).objects(mechanisms.found, [&](const Mechanism& one) { write_members(json, model, one); });
}

}  // namespace

bool draw_on(Wiring& wiring, const LongRunExplanation& explanation, const std::string& goal) {
  if (!explanation.mechanisms.found.empty()) {
    draw_on(wiring, explanation.mechanisms.found[0]);
    wiring.caption = fmt::format("What keeps '{}' true", goal);
  } else if (explanation.oscillation) {
    draw_on(wiring, *explanation.oscillation);
    wiring.caption = fmt::format("What makes '{}' come and go", goal);
  } else if (!explanation.blockers.found.empty()) {
    draw_on(wiring, explanation.blockers.found[0]);
    wiring.caption = fmt::format("What keeps '{}' false", goal);
  }
  return !wiring.caption.empty();
}

void WhyReport::draw(const Wiring& whole) {
  constexpr std::size_t most_drawn = 12;
  Wiring blank = whole;
  for (Wiring::Vertex& vertex : blank.vertices) vertex.mark = Wiring::Mark::None;
  for (const Side* side : {&own, other ? &*other : nullptr}) {
    if (side == nullptr) continue;
    const auto add = [&](const LongRunExplanation& one, const std::string& suffix) {
      Wiring picture = blank;
      if (!draw_on(picture, one, goal)) return;
      picture.keep_marked();
      picture.merge_levels(own.model);
      picture.caption += suffix + (side == &own ? "" : ", against " + other_title);
      pictures.push_back(std::move(picture));
    };
    const LongRunExplanation& all = side->explanation;
    for (std::size_t i = 0; i < std::min(all.mechanisms.found.size(), most_drawn); ++i)
      add({.mechanisms = {{all.mechanisms.found[i]}}},
          all.mechanisms.found.size() > 1 ? fmt::format(" ({})", i + 1) : "");
    if (!all.onsets.found.empty()) {
      add({.mechanisms = all.onsets}, "");
      pictures.back().caption =
          fmt::format("What can set '{}' off{}", goal, side == &own ? "" : ", against " + other_title);
    }
    add({.oscillation = all.oscillation}, "");
    add({.blockers = all.blockers}, "");
  }
}

std::string WhyReport::summary_of(const Side& side) const {
  const LongRunExplanation& explanation = side.explanation;
  if (!explanation.attractors)
    return fmt::format(fmt::runtime(explanation.mechanisms.found.empty() ? "No trap space holds '{}'."
                                                                         : "'{}' can hold for good."),
                       goal);
  const auto& [always, never, sometimes] = *explanation.attractors;
  const mpz_class total = always + never + sometimes;
  const std::string_view noun = counts_trap_spaces ? "minimal trap space" : "attractor";
  const std::string all = counted_decimal(total.get_str(), noun);
  std::vector<std::string> parts;
  for (const auto& [count, words] :
       {std::pair(&always, "holds throughout"), std::pair(&sometimes, "comes and goes in"),
        std::pair(&never, "never holds in")}) {
    if (*count == total && total == 1) return fmt::format("'{}' {} the only {}.", goal, words, noun);
    if (*count == total)
      return fmt::format("'{}' {} {} of the {}.", goal, words, count == &never ? "any" : "each", all);
    if (*count > 0) parts.push_back(fmt::format("{} {}", words, grouped_decimal(count->get_str())));
  }
  return fmt::format("Of {}, '{}' {}.", all, goal, prose_list(parts));
}

void WhyReport::write_side(Terminal& out, const Side& side) const {
  const LongRunExplanation& explanation = side.explanation;
  out.wrapped("", summary_of(side));
  write_mechanisms(out, side.model, explanation.mechanisms, "keeps it true", top);
  write_mechanisms(out, side.model, explanation.onsets, "can set it off", top);
  if (explanation.oscillation) {
    out.line("{}", out.paint(Tone::Strong, "What makes it come and go"));
    write_lines(out, lines_of(side.model, *explanation.oscillation), "  ");
  }
  write_mechanisms(out, side.model, explanation.blockers, "keeps it false", top);
}

void WhyReport::write_text(Terminal& out) const {
  write_side(out, own);
  if (!other) return;
  out.line();
  out.line("{}", out.paint(Tone::Strong, "Against: " + other_title));
  write_side(out, *other);
  if (!lost.empty() || !gained.empty()) out.line();
  for (const auto& [found, verb] : {std::pair(&lost, "lost"), std::pair(&gained, "gained")}) {
    std::vector<const Mechanism*> mechanisms;
    for (const Mechanism& mechanism : *found) mechanisms.push_back(&mechanism);
    if (mechanisms.empty()) continue;
    out.line("{}", out.paint(Tone::Strong, fmt::format("The mutant has {} what rests on", verb)));
    write_outlines(out, side_of(found == &gained).model, mechanisms, {});
  }
}

void WhyReport::write_side(JsonWriter& json, const Side& side) const {
  const LongRunExplanation& explanation = side.explanation;
  json.key("summary").value(summary_of(side));
  if (explanation.attractors) {
    json.key("attractors").object([&] {
      for (std::size_t i = 0; i < 3; ++i)
        json.key(std::array{"always", "never", "sometimes"}[i]).value((*explanation.attractors)[i].get_str());
    });
  }
  write_mechanism_list(json, "mechanisms", side.model, explanation.mechanisms);
  json.key("all_mechanisms").value(explanation.mechanisms.is_complete);
  write_mechanism_list(json, "onsets", side.model, explanation.onsets);
  write_mechanism_list(json, "blockers", side.model, explanation.blockers);
  if (explanation.oscillation)
    json.key("oscillation").object([&] { write_members(json, side.model, *explanation.oscillation); });
}

void WhyReport::write_json(JsonWriter& json) const {
  write_side(json, own);
  if (!other) return;
  json.key("against").object([&] {
    json.key("changes").value(other_title);
    write_side(json, *other);
    for (const auto& [found, key] : {std::pair(&lost, "lost"), std::pair(&gained, "gained")}) {
      const rs::Model& model = side_of(found == &gained).model;
      json.key(key).objects(*found, [&](const Mechanism& one) { write_members(json, model, one); });
    }
  });
}

void WhyReport::write_page_json(JsonWriter& json) const {
  write_json(json);
  json.key("pictures").objects(pictures, [&](const Wiring& picture) {
    write_wiring_json(json, own.model, picture);
  });
}

void WhyReport::write_dot(const Destination& to) const {
  if (pictures.empty()) return Report::write_dot(to);
  write_wiring_dot(to, own.model, pictures[0]);
}

void WhyReport::write_csv(const Destination& to) const {
  to.stream << "model,keeps,mechanism,part,entity,present\n";
  const auto write_rows = [&](const Side& side, const std::string& title) {
    for (const auto& [keeps, list] :
         {std::pair("true", &side.explanation.mechanisms), std::pair("false", &side.explanation.blockers)}) {
      std::size_t number = 0;
      for (const Mechanism& mechanism : list->found) {
        ++number;
        for (const auto& [part, facts] : {std::pair("given", mechanism.given), std::pair("loop", mechanism.loop()),
                                          std::pair("chain", mechanism.chain)}) {
          for (const Fact fact : facts)
            to.stream << fmt::format("{},{},{},{},{},{:d}\n", csv_text(title), keeps, number, part,
                                     csv_text(side.model.entities[fact.node]), fact.on);
        }
      }
    }
  };
  write_rows(own, "own");
  if (other) write_rows(*other, other_title);
}

}  // namespace microtome::boolean
