#include "boolean/commands/reports/repair.hpp"
#include "boolean/commands/case_options.hpp"
#include "boolean/repair/patches.hpp"
#include "rs/commands/properties.hpp"
#include "rs/formats/writers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/rules.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

struct RepairRequest {
  CaseOptions table;
  std::vector<std::string> properties;
  std::optional<std::uint64_t> size;
  std::uint64_t most = 5;
  std::uint64_t pick = 1;
};

OptionTable repair_options(RepairRequest& request) {
  OptionTable table =
      OptionTable{
          rs::property_option(request.properties),
          {"size",
           &request.size,
           "N",
           "Try every repair of up to N edits, however long that takes (default: up to 3, for some seconds)",
           {.least = 1, .most = 8}},
      } +
      command::also_named("max", {"top", &request.most, "N", "List at most N repairs", {.least = 1}}) +
      OptionTable{
          {"pick", &request.pick, "N", "Write the Nth repair of the list", {.least = 1, .needs = {"output"}}},
      } +
      options_of(request.table, false);
  // A repair is a change to the file's own rules.
  std::erase_if(table, [](const command::Option& option) { return option.id == "rule"; });
  return table;
}

/// No model agrees with two rows that see different things in one experiment.
void refuse_contradictions(std::span<const Case> cases) {
  std::map<std::tuple<Facts, rs::Changes, std::string, std::optional<std::pair<rs::Step, rs::Step>>, Node>,
           std::pair<int, std::size_t>>
      seen;
  for (const Case& row : cases) {
    for (const Observation& one : row.observed) {
      const auto [level, earlier] = seen.try_emplace({row.condition.inputs, row.condition.changes,
                                                      row.context_text, row.steps, one.readout.nodes[0]},
                                                     one.level, row.row)
                                        .first->second;
      if (level != one.level)
        row.place.fail(fmt::format("rows {} and {} have the same condition, and disagree on {}", earlier, row.row,
                                   one.readout.name),
                       "leave one of the cells blank, or let each fit another attractor with " OPTION("some"));
    }
  }
}

Goals goals_of(const RepairRequest& request, LoadedCases& loaded, Context& context) {
  if (!loaded.standard.some) refuse_contradictions(loaded.cases);
  Goals goals{std::move(loaded.cases), loaded.standard, {}, loaded.other_inputs};
  if (request.properties.empty() && loaded.model.properties.empty()) {
    if (goals.cases.empty())
      throw InputError("say what the model is to do",
                       "give a table with " OPTION("cases") ", or a formula with " OPTION("property"));
    return goals;
  }
  if (goals.standard.update == Update::MostPermissive)
    throw InputError("a repair cannot aim at properties under most permissive update",
                     "give observations alone, or another " OPTION("update"));
  goals.properties = rs::chosen_properties(request.properties, loaded.model, context);
  for (rs::Property& property : goals.properties) {
    if (!property.place.source)
      property.place = {command::option_text("property", property.name), {0, property.name.size()}};
  }
  if (std::ranges::none_of(context.setting().lines,
                           [](const std::string& line) { return line.starts_with("At first"); }))
    say_if_all_start_off(loaded.model, context);
  return goals;
}

rs::Model reread(const Source& source, Context& context) {
  Warnings told_already;
  return command::ModelFile{source, context.file().format}.read<rs::Model>(rs::model_kind, told_already,
                                                                           context.budget());
}

/// The repaired model in the format that the output's name asks for.
std::string converted(const Draft& draft, const command::Format& format, Context& context) {
  // The draft also has what the request holds and supplies, which is no part of the model.
  rs::Model model = reread(context.file().source, context);
  for (const Node node : model.network ? std::span(draft.changed) : std::span<const Node>())
    model.network->rules.at(node) = draft.model.network->rules.at(node);
  if (!model.network) {
    model.entities = draft.model.entities;
    model.entity_places = draft.model.entity_places;
    model.reactions = draft.model.reactions;
    if (!draft.mends.empty() && !context.is_given("context")) model.contexts = draft.model.contexts;
  }
  rs::multiply_out(model, context.budget());
  const std::string_view name = format.name == "sbml" ? "sbml-qual" : format.name;
  rs::Conversion conversion = rs::convert(std::move(model), name, context.budget());
  conversion.losses.insert(conversion.losses.end(), conversion.remarks.begin(), conversion.remarks.end());
  context.warn(
      fmt::format("the repaired model is written anew as {}, without the file's own layout{}", name,
                  conversion.losses.empty() ? "" : " and " + prose_list(conversion.losses)),
      context.file().format->name == "maboss"
          ? "only a MaBoSS file is asynchronous by default, so give the new one " OPTION("update") " async"
          : "");
  return std::move(conversion.text);
}

/// Null if the output is the model's own file with some lines changed.
const command::Format* format_to_write(const RepairReport& report, const Context& context) {
  const command::Catalogue& catalogue = context.catalogue();
  const command::Format* const asked = catalogue.format_of_extension(*context.common().output);
  const bool keeps_format = asked == nullptr || asked == context.file().format ||
                            asked == catalogue.format_of_extension(context.file().source.name());
  if (keeps_format && !report.is_retold) return nullptr;
  if (asked == nullptr) return &catalogue.format_named(report.model.network ? "bnet" : "rxs");
  if (!command::lists("rxs brsim bnet sbml sbml-qual bioresolve", asked->name))
    throw InputError(fmt::format("the repaired model cannot be written as {}", asked->name),
                     "end the name of " OPTION("output") " with .bnet, .sbml or .rxs");
  return asked;
}

void write_repaired(const RepairReport& report, Context& context) {
  const command::ModelFile& file = context.file();
  const Draft draft = report.answer.found.empty() ? Draft{report.model} : report.answer.found[report.picked].draft;
  if (const command::Format* const format = format_to_write(report, context))
    return context.write_model(converted(draft, *format, context));
  const std::vector<Patch> patches = patches_of(report.model, draft, file.format->name, context.budget());
  const std::string text = patches[0].text();
  ensure(reads_back(reread(Source(file.source.name(), text), context), draft),
         "a repaired file reads back as the repair");
  for (const Patch& other : std::span(patches).subspan(1))
    context.warn(
        fmt::format("{} also changes {}, which is left as it is", report.picked_text(), other.source.name()));
  context.write_model(text);
}

std::vector<RepairReport::Diff> diffs_of(const RepairReport& report, const Draft& draft, Context& context) {
  if (report.is_retold)
    return {{context.file().source.name(), changes_in_own_notation(report.model, draft, context.budget())}};
  std::vector<RepairReport::Diff> diffs;
  for (const Patch& patch : patches_of(report.model, draft, context.file().format->name, context.budget()))
    diffs.push_back({patch.source.name(), patch.changed_lines()});
  return diffs;
}

Result repair_model(const RepairRequest& request, Context& context) {
  // Some ten seconds of search.
  constexpr std::uint64_t usual_allowance = 5'000'000'000;
  LoadedCases loaded = load_cases(request.table, context, true);
  if (loaded.model.network && !loaded.model.network->open_rules.empty())
    loaded.model.network->open_rules.begin()->second.place.fail(
        "this rule is open, so there is no one network to repair",
        "'test' says which rules the observations leave");
  const auto report = std::make_shared<RepairReport>();
  report->goals = goals_of(request, loaded, context);
  rs::Model& model = report->model = std::move(loaded.model);
  const auto lacks_text = [](const auto& rule) { return rule.second.text.empty(); };
  report->is_retold = !is_patchable(context.file().format->name) ||
                      (model.network && std::ranges::any_of(model.network->rules, lacks_text));
  // Such a text as MaBoSS's is in a language that rules cannot be edited in.
  if (model.network && report->is_retold) {
    for (auto& [node, rule] : model.network->rules) rule.text.clear();
  }
  // A name that cannot be written is refused before the search.
  if (context.common().output) format_to_write(*report, context);
  context.flush_warnings();

  const Repairs& answer = report->answer = find_repairs(
      model, report->goals, {request.size.value_or(3), request.most, request.size ? UINT64_MAX : usual_allowance},
      context.budget());
  Result result{.report = report, .limit = answer.limit};
  try {
    if (answer.limit.empty())
      report->experiment = separating_experiment(answer.found, report->goals, context.budget());
  } catch (const LimitReached& limit) {
    result.limit = report->answer.limit = limit.what();
  }
  context.budget().extend_for_report(!result.limit.empty());
  if (answer.found.empty() && answer.gave_up)
    result.limit = fmt::format("the search gave up at {}", counted(answer.none_up_to + 1, "edit"));
  if (answer.found.empty() && !answer.unmet.empty() && result.limit.empty()) result.status = Status::Violated;
  if (!answer.long_rules.empty())
    context.warn(fmt::format(
        "the rules for {} are so long that only whole regulators are flipped in them, or added to them",
        prose_list(rs::shown_names(model, answer.long_rules), "and", 5)));
  for (const Repair& repair : answer.found) report->diffs.push_back(diffs_of(*report, repair.draft, context));
  report->picked = request.pick - 1;
  if (request.pick > std::max<std::size_t>(answer.found.size(), 1))
    throw InputError(
        fmt::format(OPTION("pick") " asks for repair {}, and the list has {}", request.pick, answer.found.size()));
  for (const Doubt& doubt :
       answer.found.empty() ? std::span<const Doubt>() : std::span(answer.found[report->picked].doubts))
    context.warn(fmt::format("after {}, {}", report->picked_text(), report->doubt_text(doubt)),
                 "add an observation or a property that says what is still to happen");

  if (!context.common().output) return result;
  if (answer.found.empty() && !answer.unmet.empty()) {
    context.warn(fmt::format("there is no repair, so {} was not written", *context.common().output));
    return result;
  }
  write_repaired(*report, context);
  report->is_silent = context.common().output == "-";
  if (!report->is_silent) report->written = context.common().output;
  return result;
}

}  // namespace

Command repair_command() {
  return {.name = "repair",
          .kind = rs::model_kind,
          .summary = "Find the fewest edits that make the observations and properties hold",
          .example = "examples/apoptosis.rxs --cases examples/apoptosis.csv -o mended.rxs",
          .offers = {"csv", "html"},
          .writes_model = true,
          .new_request = command::requests(repair_options, repair_model)};
}

}  // namespace microtome::boolean
