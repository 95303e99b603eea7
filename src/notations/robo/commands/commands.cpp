// The formats, and the commands that need little more than the machine.

#include "notations/robo/commands/commands.hpp"

#include "command/conversion.hpp"
#include "notations/robo/commands/narration.hpp"
#include "notations/robo/cspm.hpp"
#include "output/inventory.hpp"
#include "support/text.hpp"

namespace microtome::robo {
namespace {

Result describe_program(Context& context) {
  const auto program = context.file().read<Program>(program_kind, context.warnings(), context.budget());
  const auto report = std::make_shared<InventoryReport>();
  report->summary = fmt::format("A program with {} and {}", counted(program.procedures.size(), "procedure"),
                                counted(program.globals.size(), "variable"));
  report->lists = {{"procedures", texts_of(program.procedures, [](const Procedure& one) { return one.name; })},
                   {"variables", program.globals}};
  return {report};
}

Result describe_map(Context& context) {
  const auto map = context.file().read<Map>(map_kind, context.warnings(), context.budget());
  const Robot robot{map.start};
  const auto report = std::make_shared<SectionsReport>();
  report->summary = fmt::format("A map from ({},{}) to ({},{}), with {}, {} and {}. The robot starts at {}.",
                                map.least.x, map.least.y, map.most.x, map.most.y,
                                counted(map.walls.size(), "wall"), counted(map.beacons.size(), "beacon"),
                                counted(map.paint.size(), "painted cell"), robot.pose_text());
  if (context.wants_drawing()) report->sections = {{.drawing = draw_map(map, {robot}, std::nullopt)}};
  report->members = [robot, beacons = map.beacons](JsonWriter& json) {
    json.key("start").object([&] { write_pose(json, robot); });
    json.key("beacons").objects(beacons, [&](Cell cell) {
      json.key("x").value(cell.x);
      json.key("y").value(cell.y);
    });
  };
  return {report};
}

struct RunRequest {
  std::optional<std::string> map;
  std::uint64_t steps = 200;
  std::uint64_t seed = 1;
};

OptionTable run_options(RunRequest& request) {
  return {map_option(request.map),
          {"steps", &request.steps, "N", "Take at most N steps", {.most = 100'000}},
          command::seed_option(request.seed)};
}

Result run_program(const RunRequest& request, Context& context) {
  const auto [program, map] = load_program(request.map, context);
  Machine machine(program, map);
  const engine::Path path = machine.simulate(request.steps, request.seed, context.budget());
  if (std::ranges::all_of(path.labels, [](engine::StepLabel label) { return label == 1; })) {
    context.warn_unused("seed", "this run flips no coin");
  } else {
    context.setting().lines.push_back(fmt::format("The coins fall at random, with the seed {}.", request.seed));
  }
  const Configuration last = machine.unpack(path.states.back());
  const std::string bound = machine.bound_at(path.states.back());
  std::string cut_short = bound.empty() ? "" : fmt::format("The run is cut short, since {}.", bound);
  if (last.status == Configuration::Status::Running)
    cut_short = fmt::format("The program is still going after {}; " OPTION("steps") " allows more.",
                            counted(request.steps, "step"));
  const auto report = std::make_shared<SectionsReport>();
  Section& run = report->sections.emplace_back(section_of(machine, map, {path}, "One run", spelled(cut_short)));
  run.text.clear();
  report->summary = cut_short + ending_text(last);
  report->unabridged = true;
  report->members = [run, more = members_of(machine, path),
                     is_done = last.status == Configuration::Status::Done](JsonWriter& json) {
    run.write_json(json, false);
    more(json);
    json.key("done").value(is_done);
  };
  return {report};
}

struct StatesRequest {
  std::optional<std::string> map;
  engine::KripkeChecker::Options search;
};

OptionTable states_options(StatesRequest& request) {
  return OptionTable{map_option(request.map)} + command::options_of(request.search, false);
}

Result count_configurations(const StatesRequest& request, Context& context) {
  const auto [program, map] = load_program(request.map, context);
  Machine machine(program, map);
  return command::count_kripke_states(machine, request.search, logic::atom(Machine::done_atom),
                                      wording_of(machine), context);
}

struct ConvertRequest {
  std::optional<std::string> map;
  std::optional<std::string> to;
};

OptionTable convert_options(ConvertRequest& request) {
  return {map_option(request.map),
          command::target_option(request.to, "csp (default: if " OPTION("output") " ends in .csp)")};
}

Result export_program(const ConvertRequest& request, Context& context) {
  command::require_target(request.to, "csp", ".csp", context);
  const auto [program, map] = load_program(request.map, context);
  return command::result_of_conversion(cspm_of(program, map), {}, context);
}

std::string map_beside(const Source& program) {
  return std::filesystem::path(program.name()).replace_extension(".map");
}

}  // namespace

command::Option map_option(std::optional<std::string>& path) {
  return {"map", &path, "FILE", "The map (default: the .map file of the program's name)", {.setting = "Map"}};
}

ProgramOnMap load_program(const std::optional<std::string>& path, Context& context) {
  auto program = context.file().read<Program>(program_kind, context.warnings(), context.budget());
  const std::optional<Source> map =
      path ? context.read(*path) : context.read_companion(context.file(), map_beside(program.source));
  if (!map) throw InputError("a program needs a map to run on", "name one with " OPTION("map"));
  if (!path) context.setting().lines.push_back("Map: " + std::filesystem::path(map->name()).filename().string());
  return {std::move(program), read_map(*map)};
}

command::Notation notation() {
  return {{{.name = "robo",
            .kind = program_kind,
            .extensions = ".irobo .robo",
            .other_names = "irobo",
            .read = command::read_with<read_program>,
            .read_companions = [](const Source& program, const FileReader& read) { read(map_beside(program)); }},
           {.name = "map", .kind = map_kind, .extensions = ".map", .read = command::read_with<read_map>}},
          {{.name = "info",
            .kind = program_kind,
            .summary = "List the procedures and the variables",
            .example = "examples/notations/courier.irobo",
            .new_request = command::requests(describe_program)},
           {.name = "info",
            .kind = map_kind,
            .summary = "Describe or draw a map",
            .example = "examples/notations/courier.map",
            .offers = {"html", "svg"},
            .new_request = command::requests(describe_map)},
           {.name = "run",
            .kind = program_kind,
            .summary = "Run a program on a map",
            .example = "examples/notations/courier.irobo",
            .offers = {"html", "svg"},
            .new_request = command::requests(run_options, run_program)},
           {.name = "states",
            .kind = program_kind,
            .summary = "Count or draw the reachable states",
            .example = "examples/notations/courier.irobo",
            .offers = {"html", "dot", "svg"},
            .new_request = command::requests(states_options, count_configurations)},
           {.name = "convert",
            .kind = program_kind,
            .summary = "Write a program and its map as CSP",
            .example = "examples/notations/courier.irobo --to csp",
            .writes_model = true,
            .new_request = command::requests(convert_options, export_program)},
           check_command()}};
}

}  // namespace microtome::robo
