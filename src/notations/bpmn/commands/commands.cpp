// The format, and the commands that need little more than the token game.

#include "notations/bpmn/commands/commands.hpp"

#include "command/conversion.hpp"
#include "notations/bpmn/assertions.hpp"
#include "notations/bpmn/commands/narration.hpp"
#include "notations/bpmn/uppaal.hpp"
#include "support/text.hpp"
#include "support/xml.hpp"

namespace microtome::bpmn {
namespace {

Result describe_process(Context& context) {
  const auto diagram = context.file().read<Diagram>(process_kind, context.warnings(), context.budget());
  Section tasks{.headings = {"task", "worker", "duration"}};
  std::vector<std::string> names;
  std::vector<std::string> ends;
  for (const Node& node : diagram.nodes) {
    if (node.kind == Kind::End) ends.push_back(node.label());
    if (!node.is_activity()) continue;
    names.push_back(node.label());
    tasks.rows.push_back({node.label(), node.worker ? diagram.workers[*node.worker] : "",
                          node.duration ? diagram.units.text(*node.duration) : ""});
  }
  const auto report = std::make_shared<SectionsReport>();
  const auto pools = std::ranges::count(diagram.nodes, Kind::Process, &Node::kind);
  report->summary = fmt::format("{}, {} and {}, in {} with {}", counted(names.size(), "activity", "activities"),
                                counted(diagram.flows.size(), "sequence flow"), counted(ends.size(), "end event"),
                                counted(pools, "pool"), counted(diagram.workers.size(), "worker"));
  if (context.wants_drawing()) tasks.drawing = draw_diagram(diagram, geometry_of(diagram), {});
  report->sections = {std::move(tasks)};
  report->members = [names, ends, workers = diagram.workers](JsonWriter& json) {
    json.key("tasks").values(names);
    json.key("end_events").values(ends);
    json.key("workers").values(workers);
  };
  return {report};
}

struct RunRequest {
  std::uint64_t steps = 10'000;
  std::uint64_t seed = 1;
  bool untimed = false;
};

OptionTable run_options(RunRequest& request) {
  return {{"steps", &request.steps, "N", "Take at most N steps and ticks", {.most = 1'000'000}},
          command::seed_option(request.seed),
          untimed_option(request.untimed)};
}

Result run_process(const RunRequest& request, Context& context) {
  const auto [diagram, is_timed] = load_diagram(request.untimed, context);
  TokenGame game(net_of(diagram, is_timed, {}), 0);
  const engine::Path path = engine::random_path(game, request.steps, request.seed, context.budget());
  const auto report = std::make_shared<SectionsReport>();
  report->summary = fmt::format("One random run, with the seed {}. ", request.seed);
  const engine::PackedState last = path.states.back();
  if (logic::evaluate(finished(game), [&](logic::AtomId atom) { return game.holds(atom, last); })) {
    report->summary += "It finishes.";
  } else if (const std::string bound = game.bound_at(last); !bound.empty()) {
    report->summary += fmt::format("It is cut short, since {}.", bound);
  } else {
    report->summary +=
        path.labels.size() < request.steps ? "It gets stuck." : "It has not finished by the last step.";
  }
  report->sections = {Narrator(diagram, game, context.wants_drawing()).section({path}, "A random run", "")};
  report->members = [run = report->sections[0]](JsonWriter& json) { run.write_json(json, false); };
  report->unabridged = true;
  return {report};
}

struct StatesRequest {
  engine::KripkeChecker::Options search;
  bool untimed = false;
};

OptionTable states_options(StatesRequest& request) {
  return OptionTable{untimed_option(request.untimed)} + command::options_of(request.search, true);
}

Result count_markings(const StatesRequest& request, Context& context) {
  const auto [diagram, is_timed] = load_diagram(request.untimed, context);
  TokenGame game(net_of(diagram, is_timed, {}), 0);
  const Narrator narrator(diagram, game, false);
  return command::count_kripke_states(game, request.search, finished(game), narrator.wording(), context);
}

struct ConvertRequest {
  std::optional<std::string> to;
  bool untimed = false;
};

OptionTable convert_options(ConvertRequest& request) {
  return {command::target_option(request.to, "uppaal (default: if " OPTION("output") " ends in .xml)"),
          untimed_option(request.untimed)};
}

Result export_process(const ConvertRequest& request, Context& context) {
  command::require_target(request.to, "uppaal", ".xml", context);
  const auto [diagram, is_timed] = load_diagram(request.untimed, context);
  context.warn("the export has not been validated in UPPAAL");
  return command::result_of_conversion(uppaal_text(diagram, TokenGame(net_of(diagram, is_timed, {}), 0)), {},
                                       context);
}

/// A timed answer is easy to misread when some tasks have no duration, so the user is told what they were given.
void warn_of_missing_durations(const Diagram& diagram, Context& context) {
  std::vector<std::string> instant;
  std::vector<std::string> open_ended;
  for (NodeId id = 0; id < diagram.nodes.size(); ++id) {
    const Node& node = diagram.nodes[id];
    if (node.kind == Kind::Task && !node.duration && !node.receives())
      (node.boundaries.empty() ? instant : open_ended).push_back(diagram.mention(id));
  }
  const std::string hint = "annotate a task with min=2h max=5h, or give " OPTION("untimed");
  if (!instant.empty())
    context.warn("with no duration given, no time is taken by " + prose_list(instant, "or", 5), hint);
  if (!open_ended.empty())
    context.warn(
        "with a boundary event and no duration, any time may be taken by " + prose_list(open_ended, "and", 5),
        hint);
}

}  // namespace

command::Option untimed_option(bool& untimed) {
  return {"untimed",
          &untimed,
          "",
          "Ignore durations and workers, and let timers fire at any time",
          {.setting = "Without time"}};
}

LoadedDiagram load_diagram(bool untimed, Context& context) {
  LoadedDiagram loaded{context.file().read<Diagram>(process_kind, context.warnings(), context.budget())};
  loaded.is_timed = loaded.diagram.has_times() && !untimed;
  if (!loaded.diagram.has_times()) context.warn_unused("untimed", "the diagram has no times");
  if (loaded.is_timed) {
    context.setting().lines.emplace_back(
        "With time: work begins as soon as it can, and a lane does one task at a time.");
    warn_of_missing_durations(loaded.diagram, context);
  }
  context.flush_warnings();
  return loaded;
}

command::Notation notation() {
  return {{{.name = "bpmn",
            .kind = process_kind,
            .extensions = ".bpmn .bpmn2",
            .read = command::read_with<read_diagram>,
            .recognises = [](const Source& source) { return xml_root_name(source) == "definitions"; }}},
          {{.name = "info",
            .kind = process_kind,
            .summary = "List the tasks with their workers and durations, or draw the diagram",
            .example = "examples/notations/sample-analysis.bpmn",
            .offers = {"html", "svg"},
            .new_request = command::requests(describe_process)},
           {.name = "run",
            .kind = process_kind,
            .summary = "Tell one random run",
            .example = "examples/notations/sample-analysis.bpmn",
            .offers = {"html", "svg"},
            .new_request = command::requests(run_options, run_process)},
           {.name = "states",
            .kind = process_kind,
            .summary = "Count or draw the reachable states",
            .example = "examples/notations/sample-analysis.bpmn --untimed",
            .offers = {"html", "dot", "svg"},
            .new_request = command::requests(states_options, count_markings)},
           {.name = "convert",
            .kind = process_kind,
            .summary = "Write a process for UPPAAL",
            .example = "examples/notations/sample-analysis.bpmn --to uppaal",
            .writes_model = true,
            .new_request = command::requests(convert_options, export_process)},
           check_command()}};
}

}  // namespace microtome::bpmn
