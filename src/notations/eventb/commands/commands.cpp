// The format, what the commands share, and the commands that only list or rewrite what was read.

#include "notations/eventb/commands/commands.hpp"

#include "command/conversion.hpp"
#include "command/lint.hpp"
#include "notations/eventb/constants.hpp"
#include "support/text.hpp"

namespace microtome::eventb {
namespace {

std::vector<std::string> names_of(const std::vector<maths::Symbol>& symbols) {
  return texts_of(symbols, [](const maths::Symbol& symbol) { return symbol.name; });
}

OptionTable machine_options(MachineOptions& options) {
  return options_of(options);
}

Result describe_machine(const MachineOptions& options, command::Context& context) {
  const LoadedMachine machine(options, context);
  const maths::Specification& spec = machine.spec;
  const auto report = std::make_shared<SectionsReport>();
  report->summary =
      fmt::format("{}: {}, {} and {}", spec.name, counted(spec.variables.size(), "variable"),
                  counted(machine.flat.invariants.size(), "invariant"), counted(spec.operations.size(), "event"));
  Section constants{.headings = {"constant without a value", "type"}};
  Section variables{.headings = {"variable", "type"}};
  Section events{.headings = {"event", "parameters", "changes"}};
  for (const maths::Symbol& symbol : spec.constants) constants.rows.push_back({symbol.name, text_of(symbol.type)});
  for (const maths::Symbol& symbol : spec.variables) variables.rows.push_back({symbol.name, text_of(symbol.type)});
  for (const maths::Operation& operation : spec.operations)
    events.rows.push_back({operation.name, join(names_of(operation.inputs)), join(operation.changes)});
  report->sections = {constants, variables, events};
  report->members = [spec](JsonWriter& json) {
    json.key("machine").value(spec.name);
    json.key("constants").values(names_of(spec.constants));
    json.key("variables").values(names_of(spec.variables));
    json.key("events").values(texts_of(spec.operations, [](const maths::Operation& one) { return one.name; }));
  };
  return {report};
}

struct RunRequest {
  MachineOptions machine;
  std::uint64_t steps = 20;
  std::uint64_t seed = 1;
};

OptionTable run_options(RunRequest& request) {
  return options_of(request.machine) +
         OptionTable{{"steps", &request.steps, "N", "Take at most N steps", {.most = 1'000'000}},
                     command::seed_option(request.seed)};
}

Result run_machine(const RunRequest& request, command::Context& context) {
  const LoadedMachine machine(request.machine, context);
  Structure structure(machine.spec, context.budget());
  const engine::Path path = engine::random_path(structure, request.steps, request.seed, context.budget());
  const auto report = std::make_shared<SectionsReport>();
  report->summary =
      fmt::format("One random run of {}, with the seed {}.", counted(path.labels.size(), "step"), request.seed);
  if (const std::string obstacle = structure.bound_at(path.states.back()); path.labels.size() < request.steps)
    report->summary +=
        obstacle.empty() ? " After it no event is enabled." : fmt::format(" After it, {}.", obstacle);
  for (const std::string& name : {structure.sampled_at_start, structure.sampled_in_step}) {
    if (!name.empty())
      context.warn(fmt::format("'{}' has infinitely many values, and only small ones are tried", name));
  }
  report->sections = {section_of({path}, structure)};
  report->unabridged = true;
  report->members = [run = report->sections[0]](JsonWriter& json) { run.write_json(json, false); };
  return {report};
}

struct StatesRequest {
  MachineOptions machine;
  engine::KripkeChecker::Options search;
};

OptionTable states_options(StatesRequest& request) {
  return options_of(request.machine) + command::options_of(request.search, false);
}

Result count_machine_states(const StatesRequest& request, command::Context& context) {
  const LoadedMachine machine(request.machine, context);
  warn_of_calls(machine, context);
  Structure structure(machine.spec, context.budget());
  const auto refuse_samples = [&] {
    const std::string& name =
        structure.sampled_at_start.empty() ? structure.sampled_in_step : structure.sampled_at_start;
    if (std::ranges::count(machine.spec.constants, name, &maths::Symbol::name) > 0)
      throw InputError(fmt::format("the constant '{}' has infinitely many possible values", name),
                       fmt::format("give it one with " OPTION("set") " {}=...", name));
    if (!name.empty())
      throw LimitReached(
          fmt::format("'{}' has infinitely many possible values, so the states cannot be counted", name));
  };
  structure.initial_states([](engine::PackedState /*state*/) {});
  refuse_samples();
  const command::Wording wording{
      [&](engine::PackedState state) { return structure.state_text(state); },
      [&](engine::PackedState /*source*/, engine::StepLabel label) { return structure.step_text(label); }};
  Result result =
      command::count_kripke_states(structure, request.search, logic::constant(false), wording, context);
  refuse_samples();
  return result;
}

struct LintRequest {
  MachineOptions machine;
  command::LintOptions lint;
};

OptionTable lint_options(LintRequest& request) {
  return options_of(request.machine) + command::options_of(request.lint);
}

Result lint_machine(const LintRequest& request, command::Context& context) {
  const LoadedMachine machine(request.machine, context);
  return command::result_of_lint(blocking_calls(machine.flat, machine.spec, context.budget()), request.lint);
}

struct ConvertRequest {
  MachineOptions machine;
  std::optional<std::string> to;
};

OptionTable convert_options(ConvertRequest& request) {
  return OptionTable{
      options_of(request.machine)[0],
      command::target_option(request.to, "eventb (default: if " OPTION("output") " ends in .eventb)")};
}

Result export_machine(const ConvertRequest& request, command::Context& context) {
  command::require_target(request.to, "eventb", ".eventb", context);
  const LoadedMachine machine(request.machine, context);
  warn_of_calls(machine, context);
  std::vector<std::string> losses;
  if (machine.flat.abstract != nullptr) losses.push_back("that it refines " + machine.flat.abstract->name.text);
  return command::result_of_conversion(text_of(machine.contexts, machine.flat), std::move(losses), context);
}

void read_named_components(const Source& source, const FileReader& read) {
  Warnings repeated;
  Development(source, read_components(source, repeated), read, repeated).all_contexts();
}

maths::Scope read_definitions(const command::ModelFile& file, const std::vector<std::string>& settings,
                              command::Context& context) {
  Development development = open_development(file, context);
  maths::Specification constants = load_constants(development.all_contexts(), {.set = settings}, context);
  for (const maths::Symbol& open : constants.constants) constants.scope.forget(open.name);
  return constants.scope;
}

}  // namespace

OptionTable options_of(MachineOptions& options) {
  return {{"machine", &options.name, "NAME", "The machine to use, if the file has several (default: the last)"},
          {"set",
           &options.set,
           "n=3,S=4",
           "Values of constants, and sizes of carrier sets",
           {.setting = "Constants"}}};
}

Development open_development(const command::ModelFile& file, command::Context& context) {
  return {file.source, file.read<Components>(machine_kind, context.warnings(), context.budget()),
          [file, &context](const std::string& path) { return context.read_companion(file, path); },
          context.warnings()};
}

maths::Specification load_constants(const std::vector<const Context*>& contexts, const MachineOptions& options,
                                    command::Context& context) {
  Constants constants = read_constants(contexts, command::option_list("set", options.set), context.budget());
  std::ranges::move(constants.warnings, std::back_inserter(context.warnings()));
  if (!constants.guessed.empty())
    context.warn(
        fmt::format("{} {} given {} elements, and each answer is about that size", prose_list(constants.guessed),
                    constants.guessed.size() == 1 ? "is" : "are each", usual_carrier_size),
        fmt::format("choose another with " OPTION("set") " {}=3", constants.guessed[0]));
  return std::move(constants.spec);
}

LoadedMachine::LoadedMachine(const MachineOptions& options, command::Context& context)
    : development(open_development(context.file(), context)),
      flat(development.flat(development.machine_in_file(options.name).name)),
      contexts(development.contexts_of(flat)),
      spec(specification_of(flat, load_constants(contexts, options, context), context.warnings())) {
  context.setting().lines.insert(context.setting().lines.begin(), "Machine: " + spec.name);
  context.setting().values.emplace_back("machine", spec.name);
  context.flush_warnings();
}

void say_how_gluing_is_checked(const LoadedMachine& machine, command::Context& context) {
  if (machine.flat.gluing.empty()) return;
  context.setting().lines.push_back(
      fmt::format("The gluing invariants are read with any fitting values for the variables of {}; 'compare' "
                  "proves them in full.",
                  machine.flat.abstract->name.text));
}

void warn_of_calls(const LoadedMachine& machine, command::Context& context) {
  command::warn_of(blocking_calls(machine.flat, machine.spec, context.budget()), context.file().source, context);
}

Section section_of(const engine::Demonstration& run, const Structure& structure) {
  const auto& [states, labels] = run.path;
  Section section{.steps = {{"start", structure.state_text(states[0])}}, .loop_start = run.loop_start};
  for (std::size_t step = 0; step < labels.size(); ++step)
    section.steps.push_back(
        {structure.step_text(labels[step]), structure.state_text(states[step + 1], states[step])});
  return section;
}

command::Notation notation() {
  return {{{.name = "eventb",
            .kind = machine_kind,
            .extensions = ".eventb .bum .buc .bumx .bucx",
            .other_names = "event-b bum rodin",
            .read = command::read_with<read_components>,
            .read_companions = read_named_components,
            .recognises = is_event_b,
            .read_definitions = read_definitions}},
          {{.name = "info",
            .kind = machine_kind,
            .summary = "List the constants, variables and events",
            .example = "examples/notations/incubator.eventb",
            .offers = {"html"},
            .new_request = command::requests(machine_options, describe_machine)},
           {.name = "run",
            .kind = machine_kind,
            .summary = "Tell one random run",
            .example = "examples/notations/incubator.eventb --set slots=3",
            .offers = {"html"},
            .new_request = command::requests(run_options, run_machine)},
           {.name = "states",
            .kind = machine_kind,
            .summary = "Count or draw the reachable states",
            .example = "examples/notations/incubator.eventb --set slots=3",
            .offers = {"html", "dot", "svg"},
            .new_request = command::requests(states_options, count_machine_states)},
           {.name = "lint",
            .kind = machine_kind,
            .summary = "List the calls that can block their caller",
            .example = "examples/notations/dispenser.eventb",
            .offers = {"csv"},
            .new_request = command::requests(lint_options, lint_machine)},
           {.name = "convert",
            .kind = machine_kind,
            .summary = "Write one machine with all that it inherits, includes and calls",
            .example = "examples/notations/dispenser.eventb --to eventb",
            .writes_model = true,
            .new_request = command::requests(convert_options, export_machine)},
           check_command(),
           one_step_command(),
           compare_command(),
           reduce_command()}};
}

}  // namespace microtome::eventb
