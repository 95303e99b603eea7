// The commands of a Boolean network under asynchronous update.
#include "command/async.hpp"
#include "boolean/commands/commands.hpp"
#include "boolean/lowering/node_updates.hpp"
#include "output/async.hpp"
#include "rs/commands/properties.hpp"

namespace microtome::boolean {
namespace {

struct AsyncRequest {
  bool async = false;
  rs::ModelOptions model;
};

OptionTable async_options(AsyncRequest& request) {
  return OptionTable{
             {"async", &request.async, "", "Update one node of a Boolean network at a time, and saturate"}} +
         options_of(request.model);
}

Result count_states(const AsyncRequest& request, Context& context) {
  NodeUpdates updates(load_model(request.model, context, rs::Update::Asynchronous), false);
  context.flush_warnings();
  return command::count_async_states(updates, context);
}

struct AsyncCheckRequest : AsyncRequest {
  std::vector<std::string> properties;
  bool full = false;
};

OptionTable check_options(AsyncCheckRequest& request) {
  return OptionTable{rs::property_option(request.properties), command::full_option(request.full)} +
         async_options(request);
}

Result check_properties(const AsyncCheckRequest& request, Context& context) {
  rs::Model model = load_model(request.model, context, rs::Update::Asynchronous);
  if (!model.fairness.empty()) context.warn(OPTION("async") " passes over the model's fairness assumptions");
  std::vector<command::AsyncProperty> converted;
  for (const rs::Property& property : chosen_properties(request.properties, model, context)) {
    const bool is_in_file = property.place.source && property.place.source->name() == context.file().source.name();
    const Place place = property.place.source
                            ? property.place
                            : Place{command::option_text("property", property.name), {0, property.name.size()}};
    converted.push_back(
        {property.name, is_in_file ? property.place.line() : 0, engine::branching_form(property.formula, place)});
  }
  context.flush_warnings();
  return command::check_async_properties(std::make_shared<NodeUpdates>(model, false), converted, request.full,
                                         context);
}

struct AsyncAttractorsRequest : AsyncRequest {
  std::uint64_t most = 1000;
};

OptionTable attractors_options(AsyncAttractorsRequest& request) {
  return OptionTable{{"max", &request.most, "N", "List at most N fixed points and N others"}} +
         async_options(request);
}

Result list_attractors(const AsyncAttractorsRequest& request, Context& context) {
  const auto report = std::make_shared<AsyncAttractorsReport>();
  report->from_anywhere = request.model.init.empty();
  NodeUpdates updates(load_model(request.model, context, rs::Update::Asynchronous), report->from_anywhere);
  context.flush_warnings();
  report->nodes = updates.names();
  report->found = engine::find_async_attractors(updates, request.most, context.budget());
  return {.report = report, .limit = report->found.incomplete};
}

}  // namespace

Command async_check_command() {
  return {.name = "check",
          .kind = rs::model_kind,
          .selector = "async",
          .summary = "Decide properties over all orders of update",
          .example = "examples/stress-response.bnet --async --init damage --property 'EF p53'",
          .offers = {"html", "junit"},
          .new_request = command::requests(check_options, check_properties)};
}

Command async_states_command() {
  return {.name = "states",
          .kind = rs::model_kind,
          .selector = "async",
          .summary = "Count or draw the states that any order of update reaches",
          .example = "examples/stress-response.bnet --async --init damage",
          .offers = {"html", "dot", "svg"},
          .new_request = command::requests(async_options, count_states)};
}

Command async_attractors_command() {
  return {.name = "attractors",
          .kind = rs::model_kind,
          .selector = "async",
          .summary = "Find the attractors under asynchronous update",
          .example = "examples/stress-response.bnet --async",
          .offers = {"html"},
          .new_request = command::requests(attractors_options, list_attractors)};
}

}  // namespace microtome::boolean
