#include "boolean/commands/async.hpp"

#include "boolean/lowering/node_updates.hpp"
#include "output/async.hpp"
#include "rs/commands/model_options.hpp"
#include "support/deep_stack.hpp"

namespace microtome::boolean {

command::Exit count_asynchronously(command::Invocation& call, const rs::Model& model) {
  boolean::NodeUpdates updates(model, false);
  return command::count_async_states(call, updates);
}

command::Exit check_asynchronously(command::Invocation& call, const rs::Model& model,
                                   std::span<const rs::Property> properties) {
  if (!model.fairness.empty()) call.warn("--async passes over the model's fairness assumptions");
  std::vector<command::AsyncProperty> converted;
  for (const rs::Property& property : properties) {
    const bool is_in_file = property.place.source && property.place.source->name() == call.source().name();
    const Place place = property.place.source
                            ? property.place
                            : Place{Source("--property", property.name), {0, property.name.size()}};
    converted.push_back(
        {property.name, is_in_file ? property.place.line() : 0, engine::branching_form(property.formula, place)});
  }
  boolean::NodeUpdates updates(model, false);
  return command::check_async_properties(call, updates, converted);
}

command::Exit list_asynchronous_attractors(command::Invocation& call, const rs::Model& model) {
  const std::size_t most = call.count(rs_option::most_attractors).value_or(1000);
  const bool from_anywhere = !call.has(rs_option::init);
  boolean::NodeUpdates updates(model, from_anywhere);
  engine::AsyncAttractors found;
  with_deep_stack([&] { found = engine::find_async_attractors(updates, most, call.budget()); });
  const command::Exit exit = found.incomplete.empty() ? command::Exit::Done : command::Exit::Undecided;
  call.emit(async_attractors_report(updates, std::move(found), from_anywhere));
  return exit;
}

}  // namespace microtome::boolean
