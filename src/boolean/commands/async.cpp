// `states` and `check` for a Boolean network under asynchronous update.
#include "command/async.hpp"
#include "boolean/commands/network_options.hpp"
#include "boolean/lowering/node_updates.hpp"
#include "rs/commands/properties.hpp"

namespace microtome::boolean {
namespace {

constexpr rs::Use asynchronous{.update = Update::Asynchronous, .takes_free_inputs = true};

bool is_asynchronous(const Request& request, const command::ModelFile& file) {
  return update_asked(request, file) == Update::Asynchronous;
}

OptionTable async_options(NetworkOptions& request) {
  return options_of(request);
}

Result count_states(const NetworkOptions& request, Context& context) {
  const rs::Model model = load_model(request.model, context, asynchronous);
  say_if_all_start_off(model, context);
  NodeUpdates updates(model);
  context.flush_warnings();
  return command::count_async_states(updates, context);
}

struct AsyncCheckRequest : NetworkOptions {
  std::vector<std::string> properties;
  bool full = false;
};

OptionTable check_options(AsyncCheckRequest& request) {
  return OptionTable{rs::property_option(request.properties), command::full_option(request.full)} +
         async_options(request);
}

/// Whether the branching form of an LTL formula asks that something stays possible.
bool awaits(const logic::Formula& formula) {
  return formula.op == logic::Op::Exists || std::ranges::any_of(formula.operands, awaits);
}

Result check_properties(const AsyncCheckRequest& request, Context& context) {
  rs::Model model = load_model(request.model, context, asynchronous);
  say_if_all_start_off(model, context);
  if (!model.fairness.empty()) context.warn("asynchronous update passes over the model's fairness assumptions");
  std::vector<command::AsyncProperty> converted;
  bool assumes_fairness = false;
  for (const rs::Property& property : chosen_properties(request.properties, model, context)) {
    const bool is_in_file = property.place.source && property.place.source->name() == context.file().source.name();
    const Place place = property.place.source
                            ? property.place
                            : Place{command::option_text("property", property.name), {0, property.name.size()}};
    converted.push_back(
        {property.name, is_in_file ? property.place.line() : 0, engine::branching_form(property.formula, place)});
    assumes_fairness = assumes_fairness || (logic::logic_of(property.formula) == logic::Logic::Ltl &&
                                            awaits(converted.back().formula));
  }
  if (assumes_fairness)
    context.setting().lines.emplace_back(
        "LTL speaks of fair runs, on which whatever stays possible happens in the end. CTL speaks of all runs.");
  context.flush_warnings();
  return command::check_async_properties(std::make_shared<NodeUpdates>(model), converted, request.full, context);
}

}  // namespace

Command async_check_command() {
  return {.name = "check",
          .kind = rs::model_kind,
          .selector = "async",
          .is_selected = is_asynchronous,
          .chosen_by = "asynchronous update",
          .summary = "Decide properties over all orders of update",
          .example = "examples/stress-response.bnet --async --init damage --property 'EF p53'",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(check_options, check_properties)};
}

Command async_states_command() {
  return {.name = "states",
          .kind = rs::model_kind,
          .selector = "async",
          .is_selected = is_asynchronous,
          .chosen_by = "asynchronous update",
          .summary = "Count or draw the states that any order of update reaches",
          .example = "examples/stress-response.bnet --async --init damage",
          .offers = {"html", "dot", "svg"},
          .new_request = command::requests(async_options, count_states)};
}

}  // namespace microtome::boolean
