#include "boolean/commands/reports/intervene.hpp"

#include "boolean/commands/reports/mechanism.hpp"
#include "rs/commands/reports/changes.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {

std::string ControlReport::summary() const {
  std::string scope = query.starts.empty() ? "every attractor" : "every attractor that can follow";
  if (has_open_inputs) scope += ", whatever the open inputs are";
  const std::string effect = fmt::format("'{}' {} throughout {}", goal, prevents ? "false" : "true", scope);
  if (is_needless()) return fmt::format("No change is needed: the network keeps {}.", effect);
  const std::string kind = query.is_temporary ? "temporary " : "";
  if (!answer.sets.empty())
    return fmt::format(
        "{} to keep {}:",
        counted(answer.sets.size(), fmt::format("{} {}way", query.all_sizes ? "minimal" : "smallest", kind)),
        effect);
  if (answer.tried_up_to.value_or(0) == 0 && !query.levers.empty())
    return fmt::format("It is not yet known what it takes to keep {}.", effect);
  return fmt::format(
      "No set of up to {} can keep {}.{}",
      counted(query.levers.empty() ? query.most_levers : *answer.tried_up_to, kind + "change"), effect,
      spares_goal ? " The goal's own nodes were left alone; " OPTION("allow-goal") " changes them too." : "");
}

rs::Changes ControlReport::changes_in(const LeverSet& set) const {
  rs::Changes changes;
  for (const std::uint64_t place : set) {
    const Facts& held = query.levers[place].held;
    if (!held.empty())
      changes.push_back({held[0].on ? rs::Change::Kind::Force : rs::Change::Kind::KnockOut, held[0].node});
  }
  return changes;
}

std::vector<std::string> ControlReport::blocks_in(const LeverSet& set) const {
  std::vector<std::string> blocks;
  for (const std::uint64_t place : set) {
    const Lever& lever = query.levers[place];
    if (lever.held.empty())
      blocks.push_back(fmt::format("{} on {}", rs::shown_species(model, lever.sources[0]),
                                   rs::shown_species(model, lever.targets[0])));
  }
  return blocks;
}

rs::Model ControlReport::model_under(const LeverSet& set) const {
  return rs::changed(model, changes_in(set));
}

void ControlReport::write_text(Terminal& out) const {
  // Beyond this many, the mechanisms would bury the list.
  constexpr std::size_t most_explained = 12;
  out.wrapped("", out.paint(Tone::Strong, summary()));
  for (std::size_t i = 0; i < answer.sets.size(); ++i) {
    const LeverSet& set = answer.sets[i];
    std::vector<std::string> parts;
    if (!changes_in(set).empty()) parts.push_back(rs::changes_text(model, changes_in(set)));
    if (!blocks_in(set).empty()) parts.push_back("block the effect of " + prose_list(blocks_in(set)));
    if (i <= most_explained && !set.empty()) out.line();
    if (!set.empty()) out.wrapped("  ", out.paint(Tone::Good, join(parts)));
    if (i >= most_explained || i >= accounts.size()) continue;
    if (const auto& [mechanism, onset] = accounts[i]; onset) {
      write_lines(out, lines_of(model_under(set), *onset), "    ");
      write_lines(out, {{"then", outline_of(model, *mechanism) + " keeps it so"}}, "    ");
    } else if (mechanism) {
      write_lines(out, lines_of(model_under(set), *mechanism), "    ");
    } else {
      out.wrapped("    ", "No trap space holds the goal, which rests on the timing of this kind of update.");
    }
  }
  if (answer.sets.size() > most_explained)
    out.line(OPTION("html") " and " OPTION("json") " have the mechanism of each.");
}

void ControlReport::write_json(JsonWriter& json) const {
  json.key("summary").value(summary());
  json.key("needless").value(is_needless());
  json.key("temporary").value(query.is_temporary);
  json.key("tried_up_to").value(answer.tried_up_to);
  std::size_t place = 0;
  json.key("interventions")
      .objects(is_needless() ? std::vector<LeverSet>() : answer.sets, [&](const LeverSet& set) {
        rs::write_changes(json, model, changes_in(set));
        std::vector<Lever> blocks;
        for (const std::uint64_t lever : set) {
          if (query.levers[lever].held.empty()) blocks.push_back(query.levers[lever]);
        }
        if (!blocks.empty()) {
          json.key("block").objects(blocks, [&](const Lever& lever) {
            json.key("from").value(rs::species_name(model, lever.sources[0]));
            json.key("to").value(rs::species_name(model, lever.targets[0]));
          });
        }
        const Account account = place < accounts.size() ? accounts[place] : Account();
        const std::optional<Mechanism>& mechanism = account.mechanism;
        ++place;
        json.key("reason").objects(mechanism ? mechanism->all() : Facts(), [&](Fact fact) {
          json.key("entity").value(model.entities[fact.node]);
          json.key("present").value(fact.on);
        });
        if (mechanism) json.key("mechanism").object([&] { write_members(json, model_under(set), *mechanism); });
        if (account.onset)
          json.key("onset").object([&] { write_members(json, model_under(set), *account.onset); });
      });
}

void ControlReport::write_csv(const Destination& to) const {
  to.stream << "knockout,force,block\n";
  for (const LeverSet& set : answer.sets) {
    std::vector<std::string> cells;
    for (const auto kind : {rs::Change::Kind::KnockOut, rs::Change::Kind::Force})
      cells.push_back(csv_text(join(rs::names_changed_so(model, changes_in(set), kind), " ")));
    cells.push_back(csv_text(join(blocks_in(set), "; ")));
    write_csv_row(to.stream, cells);
  }
}

}  // namespace microtome::boolean
