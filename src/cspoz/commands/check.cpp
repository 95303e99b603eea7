#include "cspoz/commands/class_options.hpp"
#include "cspoz/commands/reports/runs.hpp"

namespace microtome::cspoz {
namespace {

struct CheckRequest {
  SlicingOptions slicing;
  bool no_reduce = false;
};

OptionTable check_options(CheckRequest& request) {
  return options_of(request.slicing) +
         OptionTable{{"no-reduce", &request.no_reduce, "", "Check the whole class, without slicing it first"}};
}

Result check_class_properties(const CheckRequest& request, Context& context) {
  const auto report = std::make_shared<ClassCheckReport>();
  const Class& spec = report->spec = load_class(request.slicing, context);
  std::optional<ClassSlicer> slicer;
  if (request.no_reduce) {
    for (const char* id : {"no-proofs", "proof-time"})
      context.warn_unused(id, "proofs serve only to slice the class");
  } else {
    slicer.emplace(slicer_for(spec, request.slicing, false, context));
  }
  context.flush_warnings();
  for (const Property& property : spec.properties)
    report->results.push_back(check_class(spec, property, slicer ? &*slicer : nullptr, context.budget()));
  return command::result_of_checks(report);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .kind = class_kind,
          .summary = "Decide properties over all runs",
          .example = "examples/cspoz/elevator.cspoz",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(check_options, check_class_properties)};
}

}  // namespace microtome::cspoz
