#include "cspoz/commands/class_options.hpp"
#include "cspoz/commands/reports/reduction.hpp"

namespace microtome::cspoz {
namespace {

struct ReduceRequest {
  SlicingOptions slicing;
  ClassGraphKind graph = ClassGraphKind::Dependence;
};

OptionTable reduce_options(ReduceRequest& request) {
  return options_of(request.slicing) +
         OptionTable{{"graph",
                      command::one_of(request.graph, {{"dependence", ClassGraphKind::Dependence},
                                                      {"flow", ClassGraphKind::Flow}}),
                      "", "The graph for " OPTION("dot") " and " OPTION("svg")}};
}

Result reduce_class(const ReduceRequest& request, Context& context) {
  const auto report = std::make_shared<ClassReductionReport>();
  const Class& spec = report->spec = load_class(request.slicing, context);
  for (const Property& property : spec.properties) {
    if (!logic::uses(property.formula, logic::Op::Next)) continue;
    property.place.fail("a property with 'next' (X) counts steps, so it cannot be used to remove any",
                        "'check' can still decide it");
  }
  if (!context.wants(Form::Dot) && !context.wants(Form::Svg))
    context.warn_unused("graph", "it chooses the graph for " OPTION("dot") " and " OPTION("svg"));
  const ClassSlicer slicer = slicer_for(spec, request.slicing, true, context);
  context.flush_warnings();

  report->slice = slicer.slice(spec.properties);
  report->blocking = slicer.blocking();
  report->flow_graph = flow_picture(spec, report->slice);
  report->dependence_graph = dependence_picture(slicer, report->slice);
  report->drawn = request.graph;
  report->written = context.common().output;
  if (report->written) context.write_model(report->slice.text);
  return {report};
}

}  // namespace

Command reduce_command() {
  return {.name = "reduce",
          .kind = class_kind,
          .summary = "Cut a model down to what a property depends on",
          .example = "examples/cspoz/elevator.cspoz --property served -o small.cspoz",
          .offers = {"html", "dot", "svg"},
          .writes_model = true,
          .new_request = command::requests(reduce_options, reduce_class)};
}

}  // namespace microtome::cspoz
