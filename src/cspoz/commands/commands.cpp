// run, states, check and reduce for a CSP-OZ class.

#include <algorithm>
#include <ostream>

#include "command/context.hpp"
#include "cspoz/check/kripke.hpp"
#include "cspoz/commands/reports/reduction.hpp"
#include "cspoz/commands/reports/runs.hpp"
#include "cspoz/formats/class_reader.hpp"
#include "output/state_graph.hpp"
#include "support/deep_stack.hpp"

namespace microtome::cspoz {
namespace {

constexpr command::Option class_name{"--class", "NAME", "The class to use, if the file has several"};
constexpr command::Option class_property{"--property", "FORMULA",
                                         "LTL over states and events, or a property's name", true};
constexpr command::Option class_steps{"--steps", "N", "Perform N events (default 20)"};
constexpr command::Option class_last{"--last", "", "Print only the final state, and keep no history"};
constexpr command::Option no_reduce{"--no-reduce", "", "Check the whole class, without slicing it first"};
constexpr command::Option no_proofs{"--no-proofs", "", "Do not try to prove that events never block"};
constexpr command::Option proof_time{"--proof-time", "SECONDS",
                                     "Give up on one proof after this long (default 5)"};
constexpr command::Option graph_kind{"--graph", "dependence|flow", "The graph for --dot and --svg"};

template <command::Exit (*command)(command::Invocation&, const Class&)>
command::Exit on_class(command::Invocation& call) {
  ClassChoice choice{call.text(class_name)};
  for (const std::string& text : call.texts(class_property))
    choice.properties.emplace_back(std::string(class_property.flag), text);
  command::Exit exit = command::Exit::Done;
  with_deep_stack([&] {
    const Class spec = read_class(call.source(), call.budget(), call.warnings(), choice);
    call.flush_warnings();
    exit = command(call, spec);
  });
  return exit;
}

void require_properties(const command::Invocation& call, const Class& spec) {
  if (!spec.properties.empty()) return;
  throw InputError(Diagnostic{.message = "this class has no properties",
                              .hint = "give one with --property, such as 'G F done'",
                              .file = call.file});
}

ClassSlicer slicer_for(command::Invocation& call, const Class& spec, bool is_for_reading) {
  ProofOptions options{.invariants = !call.has(no_proofs), .runs = is_for_reading, .is_thorough = is_for_reading};
  if (call.has(no_proofs)) call.warn_unused(proof_time, "--no-proofs tries no proof");
  options.seconds = call.real(proof_time).value_or(options.seconds);
  const auto read = [&call](const std::string& text, std::size_t most_points) {
    Warnings repeated;
    return read_class(Source("the slice", text), call.budget(), repeated, {.most_points = most_points});
  };
  return {spec, options, read, call.budget(), call.warnings()};
}

command::Exit run_class(command::Invocation& call, const Class& spec) {
  const std::uint64_t events = call.count(class_steps).value_or(20);
  const bool history = !call.has(class_last);
  const Run run = random_run(spec, events, call.seed(), call.budget(), history);
  ensure(!history || is_run(spec, run), "the simulated run is a run of the class");
  const auto last_step = run.stops ? std::nullopt : std::optional(events);
  call.emit(class_run_report(spec, run, history ? 0 : last_step));
  return command::Exit::Done;
}

command::Exit count_class_states(command::Invocation& call, const Class& spec) {
  Kripke system(spec, call.budget(), Purpose::Count);
  const engine::StateCount count = engine::count_states(system, call.budget());
  StatesResult result{std::to_string(count.states), std::to_string(count.transitions),
                      std::to_string(count.deadlocks), "explicit"};
  if (call.has(option::html) || call.has(option::dot) || call.has(option::svg)) {
    const auto state_text = [&](engine::PackedState packed) {
      const State state = system.unpack(packed);
      return spec.control.points[state.point].text + (state.values.empty() ? "" : ": ") + values_text(spec, state);
    };
    const auto step_text = [&](engine::PackedState /*source*/, engine::StepLabel label) {
      return action_text(spec, system.action_of(label));
    };
    result.picture = picture_of(engine::explore(system, call.budget(), most_drawn_states, most_drawn_transitions),
                                state_text, step_text);
  }
  call.emit(states_report(std::move(result)));
  return command::Exit::Done;
}

command::Exit check_class_properties(command::Invocation& call, const Class& spec) {
  require_properties(call, spec);
  std::optional<ClassSlicer> slicer;
  if (call.has(no_reduce)) {
    for (const command::Option& option : {no_proofs, proof_time})
      call.warn_unused(option, "proofs serve only to slice the class");
  } else {
    slicer.emplace(slicer_for(call, spec, false));
  }
  call.flush_warnings();
  std::vector<ClassVerdict> verdicts;
  command::Exit exit = command::Exit::Done;
  for (const Property& property : spec.properties) {
    verdicts.push_back(check_class(spec, property, slicer ? &*slicer : nullptr, call.budget()));
    if (verdicts.back().counterexample) exit = command::Exit::Violated;
    if (!verdicts.back().obstacle.empty() && exit == command::Exit::Done) exit = command::Exit::Undecided;
  }
  call.emit(class_check_report(spec, verdicts));
  return exit;
}

command::Exit reduce_class(command::Invocation& call, const Class& spec) {
  require_properties(call, spec);
  for (const Property& property : spec.properties) {
    if (!logic::uses(property.formula, logic::Op::Next)) continue;
    property.place.fail("a property with 'next' (X) counts steps, so it cannot be used to remove any",
                        "'check' can still decide it");
  }
  const auto drawn = static_cast<ClassGraphKind>(call.choice(graph_kind));
  if (!call.has(option::dot) && !call.has(option::svg))
    call.warn_unused(graph_kind, "it chooses the graph for --dot and --svg");
  const ClassSlicer slicer = slicer_for(call, spec, true);
  call.flush_warnings();
  const ClassSlice slice = slicer.slice(spec.properties);
  const auto path = call.text(option::output);
  if (path) call.write_output([&](std::ostream& out) { out << slice.text; });
  call.print(class_reduction_report(slicer, slice, path, drawn));
  return command::Exit::Done;
}

const command::Registration run_cspoz({
    .name = "run",
    .kind = command::ModelKind::CspOz,
    .summary = "Simulate a model",
    .example = "examples/cspoz/elevator.cspoz --steps 10",
    .options = {class_name, class_steps, class_last, option::seed, option::html},
    .run = on_class<run_class>,
});

const command::Registration states_cspoz({
    .name = "states",
    .kind = command::ModelKind::CspOz,
    .summary = "Count or draw the reachable states",
    .example = "examples/cspoz/elevator.cspoz",
    .options = {class_name, option::html, option::dot, option::svg},
    .run = on_class<count_class_states>,
});

const command::Registration check_cspoz({
    .name = "check",
    .kind = command::ModelKind::CspOz,
    .summary = "Decide properties over all runs",
    .example = "examples/cspoz/elevator.cspoz",
    .options = {class_name, class_property, no_reduce, no_proofs, proof_time, option::html, option::junit},
    .run = on_class<check_class_properties>,
});

const command::Registration reduce_cspoz({
    .name = "reduce",
    .kind = command::ModelKind::CspOz,
    .summary = "Cut a model down to what a property depends on",
    .example = "examples/cspoz/elevator.cspoz --property served -o small.cspoz",
    .options = {class_name, class_property, no_proofs, proof_time, graph_kind, option::html, option::dot,
                option::svg},
    .run = on_class<reduce_class>,
});

}  // namespace
}  // namespace microtome::cspoz
