#include "boolean/commands/network_options.hpp"

#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

void fix_inputs_as_at_first(rs::Model& model) {
  for (const Node input : rs::inputs_of(model)) {
    if (std::ranges::count(model.uncertain_initial, input) == 0)
      rs::set_input(model, input, std::ranges::count(model.initial, input, &rs::Amount::entity) > 0);
  }
}

}  // namespace

OptionTable options_of(NetworkOptions& options) {
  return OptionTable{
             {"async", &options.async, "", "The same as " OPTION("update") " async", {.excludes = {"update"}}}} +
         options_of(options.model);
}

std::optional<Update> update_asked(const Request& request, const command::ModelFile& file) {
  if (const auto given = request.options.find("update");
      given != request.options.end() && given->second.size() == 1) {
    if (given->second[0] == "async") return Update::Asynchronous;
    if (!request.options.contains("async"))
      return given->second[0] == "mp" ? Update::MostPermissive : Update::Synchronous;
  }
  if (request.options.contains("async") || file.format->name == "maboss") return Update::Asynchronous;
  return std::nullopt;
}

Space first_space(const rs::Model& model) {
  Space space = initial_state_of(model, model.entity_count());
  for (const Node node : model.uncertain_initial) {
    if (!model.is_held(node)) space[node] = Value::Free;
  }
  return space;
}

LoadedNetwork load_network(const NetworkOptions& options, Context& context, InitGives init, Update by_default) {
  LoadedNetwork loaded{.update = update_asked(context.request(), context.file()).value_or(by_default)};
  rs::Model& model = loaded.model =
      rs::read_model(context.file(), options.model, context,
                     {.update = loaded.update, .lowering = std::nullopt, .takes_free_inputs = true});
  rs::warn_of_idle_supplies(model, context.warnings());
  const bool has_init = !options.model.init.empty();
  if (options.model.inputs.value_or(has_init ? rs::Inputs::Init : rs::Inputs::Free) == rs::Inputs::Init)
    fix_inputs_as_at_first(model);
  rs::add_to_setting(model, context, loaded.update);
  const Network& network = loaded.network = network_of(model, context.budget());

  const bool names_only_inputs =
      std::ranges::all_of(model.initial, [&](rs::Amount one) { return network.is_input(one.entity); });
  if (has_init && (init == InitGives::Start ||
                   (init == InitGives::StartOrInputs && (!names_only_inputs || model.initial.empty()))))
    loaded.start = first_space(model);
  if (has_init && init == InitGives::Inputs && !names_only_inputs)
    context.warn(
        OPTION("init") " sets only the inputs: this question is about every start state of the other nodes");
  if (loaded.start && loaded.update == Update::Synchronous && std::ranges::count(*loaded.start, Value::Free) > 0)
    throw InputError("under synchronous update, a start needs a value for every input",
                     "fix them with " OPTION("set"));
  return loaded;
}

Starts starts_of(const LoadedNetwork& loaded, Context& context) {
  if (kinetics_of(loaded.model) != nullptr && context.request().options.contains("context"))
    throw InputError("the rates of a MaBoSS model read no context", "hold a node with " OPTION("force"));
  if (loaded.start) return {*loaded.start};
  const rs::Model& model = loaded.model;
  Starts starts{Space(loaded.network.size(), Value::Free)};
  for (Node node = 0; node < loaded.network.size(); ++node) {
    if (loaded.network.is_held[node]) starts.space[node] = value_of(loaded.network.rules[node] == 1);
  }
  if (const Kinetics* kinetics = kinetics_of(model)) {
    const auto inputs = context.request().options.find("inputs");
    const bool frees_inputs = inputs != context.request().options.end() && inputs->second[0] == "free";
    context.setting().lines.emplace_back(
        "Runs start as the configuration says, and at random where it says nothing.");
    for (StartGroup group : kinetics->starts) {
      for (auto i = std::ssize(group.nodes); frees_inputs && i-- > 0;) {
        if (!loaded.network.is_input(group.nodes[i])) continue;
        group.nodes.erase(group.nodes.begin() + i);
        for (StartGroup::Choice& choice : group.choices) choice.values.erase(choice.values.begin() + i);
      }
      if (group.choices.size() > 1) starts.groups.push_back(group);
      for (std::size_t i = 0; i < group.nodes.size() && group.choices.size() == 1; ++i) {
        if (!loaded.network.is_held[group.nodes[i]])
          starts.space[group.nodes[i]] = value_of(group.choices[0].values[i]);
      }
    }
    return starts;
  }
  context.setting().lines.emplace_back("Runs start in random states; " OPTION("init") " gives a start.");
  for (Node node = 0; node < model.entity_count(); ++node) {
    const auto level = rs::level_of_node(model, node);
    if (!level || level->level > 1) continue;
    // Each level of a species is as likely as any other, and none comes without those below it.
    StartGroup& group = starts.groups.emplace_back(StartGroup{rs::nodes_of_species(model, level->species)});
    for (std::size_t reached = 0; reached <= group.nodes.size(); ++reached) {
      std::vector<bool> values(reached, true);
      values.resize(group.nodes.size());
      group.choices.push_back({1, values});
    }
  }
  return starts;
}

command::Option readouts_option(std::vector<std::string>& names) {
  return {"readouts", &names, "a,b", "The nodes or species to report (default: the outputs)"};
}

command::Option long_run_option(bool& long_run) {
  return {"long-run", &long_run, "", "Speak of attractors, and not of one step of one run"};
}

std::vector<Readout> read_readouts(const std::vector<std::string>& names, LoadedNetwork& loaded,
                                   std::string_view id) {
  const std::optional<Source> text = command::option_list(id, names);
  if (!text) return default_readouts(loaded.model, loaded.network);
  std::vector<Readout> readouts;
  for (std::string_view name : split(text->text(), ',')) {
    const Place place{*text, text->span_of(name)};
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    Readout readout = readout_named(loaded.model, name, place);
    if (std::ranges::count(readouts, readout.name, &Readout::name) == 0) readouts.push_back(std::move(readout));
  }
  return readouts;
}

logic::Formula read_facts_or_assertion(rs::Model& model, const Source& text) {
  if (text.text().find_first_of("&|(") != std::string_view::npos && !model.entities.find(text.text())) {
    logic::Formula assertion = rs::read_assertion(model, text);
    rs::require_state_atoms(model, assertion, {text, {0, text.text().size()}}, "this");
    return assertion;
  }
  std::vector<logic::Formula> facts;
  for (const auto& [amount, is_on] : rs::read_signed_amounts(model, text)) {
    if (amount.level > 1) text.fail({0, text.text().size()}, "a node of a network is 0 or 1");
    facts.push_back(is_on ? model.presence(amount.entity) : logic::negation(model.presence(amount.entity)));
  }
  return logic::junction(logic::Op::And, std::move(facts));
}

}  // namespace microtome::boolean
