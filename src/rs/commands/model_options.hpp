#pragma once

#include "rs/commands/commands.hpp"
#include "rs/explain/marked_run.hpp"
#include "rs/model/rules.hpp"

namespace microtome::rs {

enum class Inputs : std::uint8_t { Free, On, Off, Init };

/// What every command that reads a reaction system may change about it.
struct ModelOptions {
  std::optional<std::string> context;
  std::vector<std::string> init;
  std::vector<std::string> knockout;
  std::vector<std::string> force;
  std::vector<std::string> rule;
  std::vector<std::string> set;
  std::optional<Inputs> inputs;
  std::optional<Update> update;
  std::vector<std::string> config;
};
OptionTable options_of(ModelOptions& options);

/// How far, and with which luck, one run goes.
struct RunChoices {
  std::optional<Step> steps;
  std::uint64_t seed = 1;

  /// Without `steps`, a context that can go on for ever gets `if_endless` of them.
  Step steps_for(const Model& model, Step if_endless = endless_run) const {
    return steps.value_or(model.contexts.is_endless() ? if_endless : UINT64_MAX);
  }
};
OptionTable options_of(RunChoices& choices);

/// The model as its file has it.
Model read_system(const command::ModelFile& file, Warnings& warnings, const Budget& budget);

/// The update that a request names, or else its file's own. It is for a command whose answer is the same under
/// all.
Update any_update(const ModelOptions& options, const Context& context);

/// What a command is going to do with the model.
struct Use {
  /// A request that asks for another is refused.
  Update update = Update::Synchronous;
  /// Nothing if the command needs no reactions.
  std::optional<LargeRules> lowering = LargeRules::Refuse;
  /// Whether it can consider every value of an input.
  bool takes_free_inputs = false;
  bool takes_open_rules = false;
  /// The id of the option that gave the contexts.
  std::string_view context_id = "context";
};

/// The same with the options applied.
Model read_model(const command::ModelFile& file, const ModelOptions& options, Context& context,
                 const Use& use = {});

/// Adds to the result's setting how the model is updated, and what it holds on or off. `held_in` says in which
/// run, if not in all.
void add_to_setting(const Model& model, Context& context, Update update = Update::Synchronous,
                    std::string_view held_in = {});

/// What most commands start with: the request's own model with the options applied. It warns of supplies that
/// nothing uses, and fills in the setting.
Model load_model(const ModelOptions& options, Context& context, const Use& use = {});

/// A verdict from the empty start is easily taken for one about every start, so the setting names it.
void say_if_all_start_off(const Model& model, Context& context);

/// Warns of a seed if the model leaves nothing to chance.
void warn_of_unused_seed(const Model& model, Context& context);

}  // namespace microtome::rs
