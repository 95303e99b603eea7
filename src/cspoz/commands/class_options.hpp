#pragma once

#include "cspoz/commands/commands.hpp"
#include "cspoz/slice/class_slicer.hpp"

namespace microtome::cspoz {

command::Option class_option(std::optional<std::string>& name);

/// What the commands that slice a class share.
struct SlicingOptions {
  std::optional<std::string> name;
  std::vector<std::string> properties;
  bool no_proofs = false;
  double proof_time = ProofOptions().seconds;
};
OptionTable options_of(SlicingOptions& options);

/// The class with this name in the request's file. Any `properties` replace its own.
Class load_class(const std::optional<std::string>& name, const std::vector<std::string>& properties,
                 Context& context);
/// The same, and throws InputError if the class then has no properties.
Class load_class(const SlicingOptions& options, Context& context);

/// A slice that `is_for_reading` gets the most thorough proofs, and a run for each event that can block.
ClassSlicer slicer_for(const Class& spec, const SlicingOptions& options, bool is_for_reading, Context& context);

}  // namespace microtome::cspoz
