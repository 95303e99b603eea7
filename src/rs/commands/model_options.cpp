#include "rs/commands/model_options.hpp"

#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

void apply_context(Model& model, const std::string& text, std::string_view id, Context& context) {
  const bool is_defined = std::ranges::count(model.contexts.definitions, text, &Definition::name) > 0;
  // A process has no dot or slash unless it also has a bracket, so such a text can only name a file.
  const bool looks_like_path =
      text.find_first_of("./") != std::string::npos && text.find_first_of("{[(<") == std::string::npos;
  const bool is_file =
      !is_defined && (text == "-" || (looks_like_path && context.caller().reads_disk) || context.has_file(text));
  const Warnings found =
      read_environment(model, is_file ? context.read(text) : command::option_text(id, text), is_file);
  context.warnings().insert(context.warnings().end(), found.begin(), found.end());
}

std::string update_sentence(const Model& model, Update update) {
  constexpr std::size_t most_listed = 8;
  if (update == Update::Asynchronous) return "One node updates at a time, in any order (asynchronously).";
  const auto inputs = shown_names(model, model.network->inputs);
  return "All nodes of this Boolean network update together (synchronously)." +
         (inputs.empty() ? "" : " Inputs keep their values: " + prose_list(inputs, "and", most_listed) + ".");
}

}  // namespace

OptionTable options_of(ModelOptions& options) {
  return {
      {"context",
       &options.context,
       "FILE-OR-EXPRESSION",
       "The contexts, in place of the model's: a file, or a process such as '{a}^5.0'",
       {.setting = "Context"}},
      {"init",
       &options.init,
       "a,b",
       "The first result set, in place of the model's",
       {.setting = "At first", .may_be_empty = true}},
      {"knockout", &options.knockout, "a,b", "Entities that are never present"},
      {"force", &options.force, "a,b", "Entities that are always present"},
  };
}

OptionTable options_of(RunChoices& choices) {
  return {{"steps", &choices.steps, "N", "Take at most N steps"}, command::seed_option(choices.seed)};
}

Model read_system(const command::ModelFile& file, Warnings& warnings, const Budget& budget) {
  auto model = file.read<Model>(model_kind, warnings, budget);
  if (file.is_guessed) warn_of_doubtful_guess(model, file.format->name, warnings);
  return model;
}

Model read_model(const command::ModelFile& file, const ModelOptions& options, Context& context,
                 std::string_view context_id) {
  Model model = read_system(file, context.warnings(), context.budget());
  if (options.context) apply_context(model, *options.context, context_id, context);
  if (const auto text = command::option_list("init", options.init)) {
    model.initial = read_amounts(model, *text);
    model.uncertain_initial.clear();
  }
  read_holds(model, command::option_list("knockout", options.knockout),
             command::option_list("force", options.force));
  return model;
}

void add_to_setting(const Model& model, Context& context, Update update, std::string_view held_in) {
  command::Setting& setting = context.setting();
  setting.values.emplace_back("update", std::string(update == Update::Synchronous ? "sync" : "async"));
  if (model.network && !model.network->multi_valued.empty())
    setting.lines.insert(setting.lines.begin(),
                         "Species with several levels are made Boolean: X_b2 says that X is at level 2 or above.");
  if (model.network || update == Update::Asynchronous)
    setting.lines.insert(setting.lines.begin(), update_sentence(model, update));

  const auto add_held = [&](const char* key, std::string_view label, const std::vector<EntityId>& held) {
    setting.values.emplace_back(key, texts_of(held, [&](EntityId entity) { return model.entities[entity]; }));
    if (!held.empty())
      setting.lines.push_back(fmt::format("{}{}: {}", label, held_in, join(shown_names(model, held))));
  };
  add_held("knockout", "Knocked out", model.knocked_out);
  add_held("force", "Forced", model.forced);
}

Model load_model(const ModelOptions& options, Context& context, Update update) {
  Model model = read_model(context.file(), options, context);
  warn_of_idle_supplies(model, context.warnings());
  add_to_setting(model, context, update);
  return model;
}

void warn_of_unused_seed(const Model& model, Context& context) {
  if (!model.contexts.has_choices()) context.warn_unused("seed", "the context has no choices to make");
}

}  // namespace microtome::rs
