#include "rs/commands/model_options.hpp"

#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "rs/model/rules.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr std::size_t most_listed_inputs = 8;

Model read_as_written(const command::ModelFile& file, Warnings& warnings, const Budget& budget) {
  auto model = file.read<Model>(model_kind, warnings, budget);
  if (file.is_guessed) warn_of_doubtful_guess(model, file.format->name, warnings);
  return model;
}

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
  if (update == Update::Asynchronous) return "One node updates at a time, in any order (asynchronously).";
  if (update == Update::MostPermissive)
    return "Update is most permissive: a node that is changing may be read as on or as off.";
  std::vector<EntityId> open = model.network->inputs;
  std::erase_if(open, [&](EntityId input) { return model.is_held(input); });
  return "All nodes of this Boolean network update together (synchronously)." +
         (open.empty() ? ""
                       : " Inputs keep their values: " +
                             prose_list(shown_names(model, open), "and", most_listed_inputs) + ".");
}

Model read_file(const command::ModelFile& file, std::span<const std::string> new_rules, Context& context) {
  const command::Format& format = *file.format;
  if (format.read_for_request == nullptr)
    context.warn_unused("config", "only a MaBoSS model has configuration files");
  std::any model = format.read_for_request != nullptr
                       ? format.read_for_request(file, context)
                       : read_as_written(file, context.warnings(), context.budget());
  for (const std::string& rule : new_rules) {
    if (format.replace_rule == nullptr)
      throw InputError("a reaction system has no " OPTION("rule") " to replace",
                       "change the reaction in its text");
    format.replace_rule(model, command::option_text("rule", rule), context.warnings(), context.budget());
  }
  return std::any_cast<Model>(std::move(model));
}

/// "a=1,b=0" looks like a change to the file's start, and yet replaces all of it.
void warn_of_dropped_start(const Model& model, const std::vector<Amount>& own, std::string_view given,
                           Context& context) {
  if (!model.network || given.find('=') == std::string_view::npos) return;
  const std::vector<std::string> named = texts_of(
      split(given, ','), [](std::string_view item) { return trim(item.substr(0, item.find_first_of("=>"))); });
  std::vector<EntityId> dropped;
  for (const Amount amount : own) {
    if (std::ranges::count(model.initial, amount) +
            std::ranges::count(named, species_name(model, amount.entity)) ==
        0)
      dropped.push_back(amount.entity);
  }
  if (dropped.empty()) return;
  context.warn(fmt::format(OPTION("init") " replaces the file's whole start, and so turns off {}",
                           prose_list(shown_names(model, dropped), "and", most_listed_inputs)),
               "name those too, or change only an input with " OPTION("set"));
}

void apply_inputs(Model& model, Inputs choice, const Use& use, Context& context) {
  std::vector<EntityId> open = inputs_of(model);
  std::erase_if(open, [&](EntityId input) { return model.is_held(input); });
  if (open.empty())
    context.warn_unused("inputs", inputs_of(model).empty() ? "the model has no inputs" : "every input is set");
  if (choice == Inputs::Free && !use.takes_free_inputs)
    throw InputError(
        fmt::format("'{}' starts from one state, so its inputs cannot be free", context.request().command),
        "fix them with " OPTION("set"));
  for (const EntityId input : choice == Inputs::Init ? std::vector<EntityId>() : open) {
    std::erase(model.uncertain_initial, input);
    if (choice == Inputs::Free) {
      std::erase(model.initial, Amount{input});
      model.uncertain_initial.push_back(input);
    } else {
      set_input(model, input, choice == Inputs::On);
    }
  }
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
      {"rule",
       &options.rule,
       "RULE",
       "Replace a node's rule, as in 'a = b & !c'; may be repeated",
       {.setting = "New rules"}},
      {"set", &options.set, "a=1,b=0", "Fix these inputs of a network"},
      {"inputs",
       command::one_of(options.inputs,
                       {{"free", Inputs::Free}, {"on", Inputs::On}, {"off", Inputs::Off}, {"init", Inputs::Init}}),
       "",
       "The inputs that " OPTION("set") " leaves open: each value, all on, all off, or as they are at first",
       {.setting = "Open inputs"}},
      {"update",
       command::one_of(
           options.update,
           {{"sync", Update::Synchronous}, {"async", Update::Asynchronous}, {"mp", Update::MostPermissive}}),
       "",
       "Synchronous, asynchronous or most permissive update, for a question that has the choice (default: sync, "
       "but async for a MaBoSS file)"},
      {"config",
       &options.config,
       "FILE",
       "A further configuration of a MaBoSS model, after the .cfg file of its name",
       {.setting = "Configuration"}},
  };
}

OptionTable options_of(RunChoices& choices) {
  return {{"steps", &choices.steps, "N", "Take at most N steps"}, command::seed_option(choices.seed)};
}

Model read_system(const command::ModelFile& file, Warnings& warnings, const Budget& budget) {
  Model model = read_as_written(file, warnings, budget);
  require_known_rules(model);
  multiply_out(model, budget);
  return model;
}

Update any_update(const ModelOptions& options, const Context& context) {
  return options.update.value_or(context.file().format->name == "maboss" ? Update::Asynchronous
                                                                         : Update::Synchronous);
}

Model read_model(const command::ModelFile& file, const ModelOptions& options, Context& context, const Use& use) {
  if (options.update.value_or(use.update) != use.update) {
    throw InputError(fmt::format("'{}' has no " OPTION("update") " {} here", context.request().command,
                                 context.request().options.at("update")[0]),
                     "check, attractors, phenotypes and " OPTION(
                         "long-run") " take every update, and run and states take async too");
  }
  Model model = read_file(file, options.rule, context);
  if (!use.takes_open_rules) require_known_rules(model);
  if (use.lowering) multiply_out(model, context.budget(), *use.lowering);
  if (options.context) apply_context(model, *options.context, use.context_id, context);
  if (const auto text = command::option_list("init", options.init)) {
    const std::vector<Amount> own = std::exchange(model.initial, read_amounts(model, *text));
    model.uncertain_initial.clear();
    warn_of_dropped_start(model, own, text->text(), context);
  }
  read_holds(model, command::option_list("knockout", options.knockout),
             command::option_list("force", options.force));
  if (const auto text = command::option_list("set", options.set))
    read_input_values(model, *text, context.warnings());
  if (options.inputs) apply_inputs(model, *options.inputs, use, context);
  return model;
}

void add_to_setting(const Model& model, Context& context, Update update, std::string_view held_in) {
  command::Setting& setting = context.setting();
  setting.values.emplace_back("update", std::string(std::array{"sync", "async", "mp"}[static_cast<int>(update)]));
  if (model.network || update != Update::Synchronous)
    setting.lines.insert(setting.lines.begin(), update_sentence(model, update));
  if (update == Update::Synchronous && context.file().format->name == "maboss" &&
      !context.request().options.contains("update"))
    setting.lines.front() += " MaBoSS would update one node at a time, which this question cannot follow.";

  const auto add_held = [&](const char* key, std::string_view label, std::vector<EntityId> held) {
    std::erase_if(held, [&](EntityId entity) { return std::ranges::count(model.set_inputs, entity) > 0; });
    setting.values.emplace_back(key, texts_of(held, [&](EntityId entity) { return model.entities[entity]; }));
    if (!held.empty())
      setting.lines.push_back(fmt::format("{}{}: {}", label, held_in, join(shown_names(model, held))));
  };
  setting.values.emplace_back("set", texts_of(model.set_inputs, [&](EntityId input) {
                                return fmt::format("{}={}", model.entities[input],
                                                   model.is_knocked_out(input) ? 0 : 1);
                              }));
  // The lines that follow name the inputs, which says more than how they were chosen.
  if (!model.set_inputs.empty())
    std::erase_if(setting.lines,
                  [](const std::string& line) { return line == "Open inputs: on" || line == "Open inputs: off"; });
  std::vector<EntityId> on = model.set_inputs;
  std::vector<EntityId> off = model.set_inputs;
  std::erase_if(on, [&](EntityId input) { return model.is_knocked_out(input); });
  std::erase_if(off, [&](EntityId input) { return !model.is_knocked_out(input); });
  for (const auto& [label, inputs] : {std::pair("Set on", &on), std::pair("Set off", &off)}) {
    if (!inputs->empty())
      setting.lines.push_back(
          fmt::format("{}: {}", label, prose_list(shown_names(model, *inputs), "and", most_listed_inputs)));
  }
  add_held("knockout", "Knocked out", model.knocked_out);
  add_held("force", "Forced", model.forced);
}

Model load_model(const ModelOptions& options, Context& context, const Use& use) {
  Model model = read_model(context.file(), options, context, use);
  warn_of_idle_supplies(model, context.warnings());
  add_to_setting(model, context, use.update);
  return model;
}

void say_if_all_start_off(const Model& model, Context& context) {
  if (!model.network || !model.initial.empty() || !model.uncertain_initial.empty() ||
      context.request().options.contains("init"))
    return;
  const bool has_open_input =
      std::ranges::any_of(inputs_of(model), [&](EntityId input) { return !model.is_held(input); });
  context.setting().lines.emplace_back(
      has_open_input
          ? "At first every node and open input is off; " OPTION("init") " gives another start, and " OPTION(
                "inputs") " free covers all values of the inputs."
          : "At first every node is off; " OPTION("init") " gives another start.");
}

void warn_of_unused_seed(const Model& model, Context& context) {
  if (!model.contexts.has_choices()) context.warn_unused("seed", "the context has no choices to make");
}

}  // namespace microtome::rs
