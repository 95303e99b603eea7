#include "cspoz/slice/class_slicer.hpp"

#include <algorithm>

#include "cspoz/check/failures.hpp"
#include "cspoz/slice/class_writer.hpp"

namespace microtome::cspoz {

ClassSlicer::ClassSlicer(const Class& spec, const ProofOptions& options, ClassReader read, const Budget& budget,
                         Warnings& warnings)
    : spec_(spec),
      read_(std::move(read)),
      budget_(budget),
      blocking_(analyse_blocking(spec, options, budget, warnings)),
      graph_(dependence_graph(spec, blocking_, budget)) {}

bool ClassSlicer::try_removing(const std::vector<bool>& removed, std::span<const Property> properties,
                               ClassSlice& slice) const {
  std::string text = sliced_text(spec_, slice.kept, removed, properties);
  Class sliced;
  try {
    sliced = read_(text, std::min(most_control_points, 100 + 10 * spec_.control.points.size()));
  } catch (const InputError&) {
    // The cut left a recursion unguarded or without end, or a channel that a renaming names undeclared.
    return false;
  }
  std::vector<ChannelId> numbers;
  numbers.reserve(removed.size());
  ChannelId next = 0;
  for (const bool goes : removed) numbers.push_back(goes ? internal : next++);
  const bool is_copy = next == removed.size() && sliced.control.points.size() == spec_.control.points.size();
  if (!is_copy && !same_failures(spec_.control, sliced.control, numbers, budget_)) return false;
  slice.removed = removed;
  slice.text = std::move(text);
  slice.sliced = std::move(sliced);
  return true;
}

ClassSlice ClassSlicer::slice(std::span<const Property> properties) const {
  ClassSlice slice{select(spec_, blocking_, graph_, properties, budget_)};
  std::vector<bool> spare(spec_.operations.size());
  for (ChannelId channel = 0; channel < spare.size(); ++channel) spare[channel] = !slice.kept.needs(channel);
  if (try_removing(spare, properties, slice)) return slice;

  ensure(try_removing(std::vector<bool>(spare.size()), properties, slice), "a sliced class can be read back");
  for (ChannelId channel = 0; channel < spare.size(); ++channel) {
    std::vector<bool> more = slice.removed;
    more[channel] = true;
    if (spare[channel]) try_removing(more, properties, slice);
  }
  return slice;
}

std::vector<std::string> removed_events(const Class& spec, const ClassSlice& slice) {
  std::vector<std::string> names;
  for (ChannelId channel = 0; channel < spec.operations.size(); ++channel) {
    if (slice.removed[channel]) names.push_back(spec.operations[channel].name);
  }
  return names;
}

std::vector<std::string> removed_variables(const Class& spec, const ClassSlice& slice) {
  std::vector<std::string> names;
  for (VariableId variable = 0; variable < spec.variables.size(); ++variable) {
    if (!slice.kept.variables[variable]) names.push_back(spec.variables[variable].name);
  }
  return names;
}

}  // namespace microtome::cspoz
