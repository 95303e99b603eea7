#include "rs/commands/reports/attractors.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/explaining.hpp"
#include "rs/explain/backward.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/rules.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct AttractorsRequest {
  bool basins = false;
  std::optional<std::string> why;
  std::optional<std::uint64_t> in;
  std::uint64_t top = 50;
  ModelOptions model;
};

OptionTable attractors_options(AttractorsRequest& request) {
  return OptionTable{{"basins", &request.basins, "",
                      "Count the start states that reach each attractor (at most 30 entities)"},
                     {"why", &request.why, "FACT", "Explain an entity, or its absence, in an attractor"}} +
         command::also_named("attractor",
                             {"in",
                              &request.in,
                              "N",
                              "The attractor for " OPTION("why") " (default: the first that has the fact)",
                              {.least = 1, .needs = {"why"}}}) +
         OptionTable{
             {"top", &request.top, "N", "List at most N attractors as text", {.shapes_text = true}},
         } +
         options_of(request.model);
}

/// A state of an attractor, and the attractor's number and length.
struct PlaceInAttractor {
  State state;
  std::uint64_t number = 0;
  Step length = 0;
};

PlaceInAttractor find_state_with(const std::vector<Fact>& facts, const AttractorsRequest& request,
                                 const AttractorCursor& attractors, const Budget& budget) {
  std::optional<PlaceInAttractor> found;
  std::uint64_t number = 0;
  const auto has_facts = [&](const State& state) {
    return std::ranges::all_of(facts, [&](const Fact& fact) { return fact.holds_in(state.result); });
  };
  try {
    attractors.for_each(budget, [&](const Attractor& attractor) {
      ++number;
      const auto state = std::ranges::find_if(attractor.states, has_facts);
      if (!found && state != attractor.states.end() && request.in.value_or(number) == number)
        found = {*state, number, attractor.states.size()};
    });
  } catch (const LimitReached&) {
    if (!found) throw;
  }
  if (request.in > number)
    throw InputError(fmt::format("there is no attractor {}: the model has {}", *request.in, number));
  if (!found)
    throw InputError(fmt::format("'{}' holds in no state of {}", *request.why,
                                 request.in ? fmt::format("attractor {}", *request.in) : "any attractor"));
  return *found;
}

/// Starts in the attractor, and explains the facts after enough rounds to show what keeps them going.
Result explain_in_attractor(const AttractorsRequest& request, const AttractorCursor& attractors,
                            Context& context) {
  constexpr Step fewest_steps = 6;
  const auto report = std::make_shared<ExplanationReport>();
  const Model& model = report->model = attractors.model;
  if (is_timed(model)) throw InputError(OPTION("why") " needs a model without delays");
  const std::vector<Fact> facts = read_facts(model, command::option_text("why", *request.why));
  const auto [state, number, length] = find_state_with(facts, request, attractors, context.budget());
  context.budget().extend_for_report(context.budget().exhausted());

  const Step at = (fewest_steps + length - 1) / length * length;
  Pool supplied = pool_with(empty_pool(model), attractors.options.context);
  withhold(model, supplied);
  report->trace = replay(model, state, std::vector(at, supplied));
  report->explanation = explain(model, report->trace, marks_at(model, report->trace, at, facts), context.budget());
  report->style.occasion = fmt::format("This run starts in attractor {}, and is back where it started after {}.",
                                       number, counted(length, "step"));
  return explained(report, {}, Status::Done, context);
}

void warn_of_unused_options(const AttractorsRequest& request, const Model& model, const AttractorOptions& options,
                            Context& context) {
  const auto is_fixed = [&](Amount amount) { return std::ranges::count(options.fixed, amount.entity) > 0; };
  if (options.fixed.empty()) {
    context.warn_unused("init", "attractors are found from every start state");
  } else if (!request.model.init.empty() && !std::ranges::all_of(model.initial, is_fixed)) {
    context.warn(
        OPTION("init") " sets only the inputs: attractors are found from every start state of the other nodes");
  }
  if (!Levels(model).empty()) context.warn_unused("basins", "basins are not counted for multi-valued species");
  if (!request.why) return;
  for (const char* id : {"basins", "top"}) context.warn_unused(id, OPTION("why") " lists no attractors");
}

Result list_attractors(const AttractorsRequest& request, Context& context) {
  const auto report = std::make_shared<AttractorsReport>();
  AttractorCursor& attractors = report->attractors;
  const Model& model = attractors.model = load_model(request.model, context, {.takes_free_inputs = true});
  const auto supplied = constant_context(model);
  if (!supplied && request.model.context)
    throw InputError("attractors need the same context at every step", "as in: " OPTION("context") " '{a, b}'");
  require_finitely_many_starts(model);
  using Method = AttractorOptions::Method;
  attractors.options = {request.basins ? Method::Exhaustive : Method::Auto,
                        supplied.value_or(std::vector<Amount>())};
  const Inputs by_default = request.model.init.empty() ? Inputs::Free : Inputs::Init;
  if (request.model.inputs.value_or(by_default) == Inputs::Init && model.network)
    attractors.options.fixed = request.model.inputs ? inputs_of(model) : model.network->inputs;
  warn_of_unused_options(request, model, attractors.options, context);
  context.flush_warnings();
  if (request.why) return explain_in_attractor(request, attractors, context);

  report->top = request.top;
  // A network can have more attractors than memory would hold, so they are kept only if they are needed twice.
  return {.report = report, .limit = context.is_written_once() ? "" : attractors.keep_all(context.budget())};
}

}  // namespace

Command attractors_command() {
  return {.name = "attractors",
          .kind = model_kind,
          .chosen_by = "synchronous update, and without " OPTION("fixed-points") " or " OPTION("count"),
          .summary = "Find every fixed point and cycle",
          .example = "examples/heat-shock.rxs --context '{heat}'",
          .offers = {"csv", "html"},
          .new_request = command::requests(attractors_options, list_attractors)};
}

}  // namespace microtome::rs
