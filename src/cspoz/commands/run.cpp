#include "cspoz/check/kripke.hpp"
#include "cspoz/commands/class_options.hpp"
#include "cspoz/commands/reports/runs.hpp"

namespace microtome::cspoz {
namespace {

struct RunRequest {
  std::optional<std::string> name;
  std::uint64_t steps = 20;
  bool last = false;
  std::uint64_t seed = 1;
};

OptionTable run_options(RunRequest& request) {
  return {
      class_option(request.name),
      {"steps", &request.steps, "N", "Perform N events"},
      {"last", &request.last, "", "Print only the final state, and keep no history"},
      command::seed_option(request.seed),
  };
}

Result run_class(const RunRequest& request, Context& context) {
  const auto report = std::make_shared<ClassRunReport>();
  const Class& spec = report->spec = load_class(request.name, {}, context);
  report->run = random_run(spec, request.steps, request.seed, context.budget(), !request.last);
  ensure(request.last || is_run(spec, report->run), "the simulated run is a run of the class");
  // Without its history, a run that stopped early does not know how many events it had.
  if (request.last) report->first_step = report->run.stops ? std::nullopt : std::optional(request.steps);
  return {report};
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .kind = class_kind,
          .summary = "Simulate a model",
          .example = "examples/cspoz/elevator.cspoz --steps 10",
          .offers = {"html"},
          .new_request = command::requests(run_options, run_class)};
}

}  // namespace microtome::cspoz
