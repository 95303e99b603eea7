#include "boolean/commands/case_options.hpp"

#include "boolean/formats/conditions.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/rules.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

void say_how_rows_are_judged(const LoadedCases& loaded, Context& context) {
  const rs::Model& model = loaded.model;
  const auto is_steady = [&](const Case& row) { return steady_holds(model, row).has_value(); };
  const std::string_view which = loaded.standard.some ? "some" : "every";
  std::vector<std::string>& lines = context.setting().lines;
  std::vector<Node> open;
  for (const Node input : rs::inputs_of(model)) {
    const auto leaves_open = [&](const Case& row) {
      return is_steady(row) && std::ranges::count(held_in(model, row.condition), input, &Fact::node) == 0;
    };
    if (!model.is_held(input) && std::ranges::any_of(loaded.cases, leaves_open)) open.push_back(input);
  }
  // The rows set the inputs, so the first line need not list them.
  if (const std::size_t at = lines.empty() ? std::string::npos : lines[0].find(" Inputs keep");
      at != std::string::npos)
    lines[0].resize(at);
  if (std::ranges::any_of(loaded.cases, is_steady))
    lines.push_back(fmt::format("In the long run, a row passes if {} attractor{} agrees with it.", which,
                                loaded.standard.start ? " that the start can reach" : ", from any start,"));
  if (!open.empty())
    lines.push_back("A row that does not set them covers all values of " +
                    prose_list(rs::shown_names(model, open), "and", 8) + ".");
  if (std::ranges::all_of(loaded.cases, is_steady)) return;
  lines.push_back(fmt::format(
      "At a step, or under a changing context, a row passes if {} run from the first state agrees with it.",
      which));
  say_if_all_start_off(model, context);
}

}  // namespace

OptionTable options_of(CaseOptions& options, bool needs_table) {
  return OptionTable{
             {"cases",
              &options.cases,
              "FILE",
              "A table of conditions and what was observed under them, plain or in MIDAS",
              {.setting = "Observations", .is_required = needs_table}},
             {"threshold",
              &options.threshold,
              "X",
              "A measured value is on from X up (default for MIDAS: 0.5)",
              {.needs = {"cases"}}},
             {"some",
              &options.some,
              "",
              "Let a row pass if one attractor or run agrees with it",
              {.needs = {"cases"}}},
         } +
         options_of(options.network);
}

LoadedCases load_cases(const CaseOptions& options, Context& context, bool takes_open_rules) {
  // The rows set inputs of their own, so "on", "off" and "init" must not hold the inputs of the model.
  rs::ModelOptions changes = options.network.model;
  const bool has_init = !changes.init.empty();
  const rs::Inputs choice = changes.inputs.value_or(has_init ? rs::Inputs::Init : rs::Inputs::Free);
  if (choice != rs::Inputs::Free) changes.inputs.reset();
  const Update update = update_asked(context.request(), context.file()).value_or(Update::Synchronous);
  LoadedCases loaded{.model = rs::load_model(changes, context,
                                             {.update = update,
                                              .lowering = std::nullopt,
                                              .takes_free_inputs = true,
                                              .takes_open_rules = takes_open_rules}),
                     .standard = {update, options.some}};
  rs::Model& model = loaded.model;
  if (!model.network) context.warn_unused("inputs", "only a network has inputs that keep their values");
  for (const Node input : rs::inputs_of(model)) {
    const bool is_on_at_first = std::ranges::count(model.initial, input, &rs::Amount::entity) > 0;
    if (choice != rs::Inputs::Free && !model.is_held(input))
      loaded.other_inputs.push_back(
          {input, choice == rs::Inputs::Init ? is_on_at_first : choice == rs::Inputs::On});
  }
  if (context.is_given("inputs") && (choice == rs::Inputs::On || choice == rs::Inputs::Off) &&
      !loaded.other_inputs.empty() && !model.set_inputs.empty())
    context.setting().lines.push_back(fmt::format("Open inputs: {}", choice == rs::Inputs::On ? "on" : "off"));
  if (!options.cases) return loaded;

  CaseTable table = read_cases(context.read(*options.cases), model, options.threshold, context.warnings());
  loaded.cases = std::move(table.cases);
  for (Case& row : loaded.cases) {
    const Facts held = held_in(model, row.condition);
    std::ranges::copy_if(loaded.other_inputs, std::back_inserter(row.condition.inputs),
                         [&](Fact input) { return std::ranges::count(held, input.node, &Fact::node) == 0; });
  }
  // As for `attractors`, a list of nothing but inputs sets them and is no start.
  const std::vector<Node> inputs = rs::inputs_of(model);
  const auto is_input = [&](rs::Amount one) { return std::ranges::binary_search(inputs, one.entity); };
  if (has_init && (model.initial.empty() || !std::ranges::all_of(model.initial, is_input)))
    loaded.standard.start = first_space(model);
  if (loaded.standard.start && update == Update::Synchronous &&
      std::ranges::count(*loaded.standard.start, Value::Free) > 0)
    throw InputError("under synchronous update, a start needs a value for every input",
                     "fix them with " OPTION("set"));

  say_how_rows_are_judged(loaded, context);
  if (table.threshold) {
    context.setting().values.emplace_back("threshold", fmt::format("{}", *table.threshold));
    context.setting().lines.push_back(fmt::format("A measured value counts as on from {} up.", *table.threshold));
  }
  if (!table.times.empty())
    context.setting().lines.push_back(fmt::format(
        "The last measurements, at time {}, stand for the long run{}.",
        prose_list(texts_of(table.times, [](double time) { return fmt::format("{}", time); }), "or", 5),
        table.earlier_values > 0
            ? fmt::format("; {} left out", counted(table.earlier_values, "earlier value is", "earlier values are"))
            : ""));
  return loaded;
}

}  // namespace microtome::boolean
