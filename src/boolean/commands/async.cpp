#include "boolean/commands/async.hpp"

#include "boolean/lowering/node_updates.hpp"
#include "rs/commands/model_options.hpp"
#include "output/async.hpp"
#include "support/deep_stack.hpp"

namespace microtome::cli {

Exit count_asynchronously(Invocation& call, const rs::Model& model) {
  analysis::NodeUpdates updates(model, false);
  return count_async_states(call, updates);
}

Exit check_asynchronously(Invocation& call, const rs::Model& model, std::span<const rs::Property> properties) {
  if (!model.fairness.empty()) call.warn("--async passes over the model's fairness assumptions");
  std::vector<AsyncProperty> converted;
  for (const rs::Property& property : properties) {
    const bool is_in_file = property.place.source && property.place.source->name() == call.source().name();
    const Place place = property.place.source
                            ? property.place
                            : Place{Source("--property", property.name), {0, property.name.size()}};
    converted.push_back({property.name, is_in_file ? property.place.line() : 0,
                         analysis::branching_form(property.formula, place)});
  }
  analysis::NodeUpdates updates(model, false);
  return check_async_properties(call, updates, converted);
}

Exit list_asynchronous_attractors(Invocation& call, const rs::Model& model) {
  const std::size_t most = call.count(rs_option::most_attractors).value_or(1000);
  const bool from_anywhere = !call.has(rs_option::init);
  analysis::NodeUpdates updates(model, from_anywhere);
  analysis::AsyncAttractors found;
  with_deep_stack([&] { found = analysis::find_async_attractors(updates, most, call.budget()); });
  const Exit exit = found.incomplete.empty() ? Exit::Done : Exit::Undecided;
  call.emit(report::async_attractors_report(updates, std::move(found), from_anywhere));
  return exit;
}

}  // namespace microtome::cli
