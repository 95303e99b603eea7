// `check` under most permissive update, which decides what can be reached.
#include "boolean/commands/network_options.hpp"
#include "boolean/traps/permissive.hpp"
#include "engine/async/check.hpp"
#include "output/abridged.hpp"
#include "rs/commands/properties.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

struct PermissiveRequest {
  std::vector<std::string> properties;
  NetworkOptions network;
};

OptionTable permissive_options(PermissiveRequest& request) {
  return OptionTable{rs::property_option(request.properties)} + options_of(request.network.model);
}

struct PermissiveResult : engine::PropertyResult {
  struct Step {
    std::string by;
    /// The nodes that are on, and not changing.
    std::vector<std::string> result;
  };
  std::string decided_as;
  std::vector<Step> steps;
  std::string ending;
};

struct PermissiveReport final : CheckReport {
  PermissiveReport() : CheckReport({.view = "async-runs", .verdict_first = true}) {}
  std::vector<PermissiveResult> results;

  std::vector<const engine::PropertyResult*> verdicts() const override { return verdicts_in(results); }
  std::vector<std::string> notes(std::size_t index) const override {
    if (results[index].decided_as == results[index].name) return {};
    return {"as " + results[index].decided_as};
  }
  void write_evidence(Terminal& out, std::size_t index) const override {
    const std::vector<PermissiveResult::Step>& steps = results[index].steps;
    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = 0; i < steps.size(); ++i)
      rows.push_back({std::to_string(i), steps[i].by,
                      i == 0 || i + 1 == steps.size() ? "{" + join(steps[i].result) + "}" : ""});
    if (!rows.empty()) write_abridged(out, std::move(rows), false, "rows");
    if (!results[index].ending.empty()) out.wrapped("  ", results[index].ending);
  }
  void write_evidence(JsonWriter& json, std::size_t index, bool /*for_page*/) const override {
    json.key("decided_as").value(results[index].decided_as);
    if (results[index].steps.empty()) return;
    std::size_t number = 0;
    json.key("steps").objects(results[index].steps, [&](const PermissiveResult::Step& step) {
      json.key("step").value(number++);
      json.key("by").value(step.by);
      json.key("result").values(step.result);
    });
    json.key("ending").value(results[index].ending);
  }
};

/// Extends `goal` along the paths of the function, and drops each path as soon as it is out of reach.
bool reaches(LoadedNetwork& loaded, const Space& start, Function target, Facts& goal, const Budget& budget) {
  Functions& functions = loaded.network.functions;
  budget.check();
  if (target == 0 || !permissive_way(functions, loaded.network.rules, start, goal)) return false;
  if (target == 1) return true;
  const Node node = functions[target].variable;
  for (const bool on : {start[node] == Value::On, start[node] != Value::On}) {
    if (std::ranges::count(goal, Fact{node, !on}) > 0) continue;
    goal.push_back({node, on});
    if (reaches(loaded, start, on ? functions[target].high : functions[target].low, goal, budget)) return true;
    goal.pop_back();
  }
  return false;
}

/// Whether a species with several levels is at one of them: no level is on without the one below.
Function has_a_level(LoadedNetwork& loaded, Node node, const Budget& budget) {
  Functions& functions = loaded.network.functions;
  const std::vector<Node> levels = rs::nodes_with(loaded.model, node);
  Function is_in_order = Functions::constant(true);
  for (std::size_t k = 1; k < levels.size(); ++k) {
    const Function is_below = functions.negation(functions.literal(levels[k]));
    const Function step = functions.either(is_below, functions.literal(levels[k - 1]), budget);
    is_in_order = functions.both(is_in_order, step, budget);
  }
  return is_in_order;
}

/// Leaves out the nodes that the way can do without, and checks each step against the definition.
std::vector<PermissiveResult::Step> steps_to(LoadedNetwork& loaded, const Space& start, const Facts& goal) {
  Functions& functions = loaded.network.functions;
  std::vector<Function> rules = loaded.network.rules;
  const std::vector<Node> all = permissive_way(functions, rules, start, goal).value();
  for (const Node node : all) {
    const Function own = std::exchange(rules[node], Functions::constant(start[node] == Value::On));
    if (!permissive_way(functions, rules, start, goal)) rules[node] = own;
  }
  const std::vector<Node> changing = permissive_way(functions, rules, start, goal).value();
  Space now = start;
  std::vector<PermissiveResult::Step> steps;
  const auto add_step = [&](std::string by) {
    steps.push_back({std::move(by)});
    for (const auto [node, on] : facts_in(now)) {
      if (on) steps.back().result.push_back(loaded.model.entities[node]);
    }
  };
  add_step("start");
  for (const Node node : changing) {
    ensure(functions.value_in(loaded.network.rules[node], now) != start[node],
           "a node changes only if its rule can say so");
    now[node] = Value::Free;
    add_step(rs::shown_name(loaded.model, node) +
             (start[node] == Value::On ? " begins to fall" : " begins to rise"));
  }
  Space last = start;
  for (const Node node : changing) last[node] = value_of(start[node] == Value::Off);
  for (const auto [node, on] : goal) last[node] = value_of(on);
  for (const Node node : changing)
    ensure(functions.value_in(loaded.network.rules[node], now) != value_of(last[node] == Value::Off),
           "a node settles only where its rule can take it");
  now = last;
  if (!changing.empty()) add_step("all settle");
  return steps;
}

PermissiveResult decide(const rs::Property& property, LoadedNetwork& loaded, Context& context) {
  using logic::Op;
  const Place place = property.place.source
                          ? property.place
                          : Place{command::option_text("property", property.name), {0, property.name.size()}};
  const logic::Formula formula = engine::branching_form(property.formula, place);
  const bool is_invariant = formula.op == Op::ForAll && formula.operands[0].op == Op::Globally;
  if ((!is_invariant && (formula.op != Op::Exists || formula.operands[0].op != Op::Finally)) ||
      formula.operands.size() > 1 || logic::has_window(formula) ||
      logic::logic_of(formula.operands[0].operands[0]) != logic::Logic::Assertion) {
    place.fail("under most permissive update, only what can be reached is decided", "write EF p, AG p or never p");
  }
  const logic::Formula sought =
      is_invariant ? logic::negation(formula.operands[0].operands[0]) : formula.operands[0].operands[0];
  Functions& functions = loaded.network.functions;
  Function target = function_of(sought, loaded.model, functions, context.budget());
  for (const Node node : std::vector(functions.support(target)))
    target = functions.both(target, has_a_level(loaded, node, context.budget()), context.budget());
  const std::string text = rs::written_formula(loaded.model, sought);

  PermissiveResult result;
  result.name = property.name;
  result.line = property.place.source && property.place.source->name() == context.file().source.name()
                    ? property.place.line()
                    : 0;
  result.decided_as = rs::written_formula(loaded.model, formula);
  result.verdict = Verdict::Holds;
  // The property has to hold from every start, so the starts are counted through like the digits of a number.
  Space first = initial_state_of(loaded.model, loaded.network.size());
  const rs::Levels levels(loaded.model);
  std::vector<Node> open = loaded.model.uncertain_initial;
  std::erase_if(open, [&](Node node) { return loaded.model.is_held(node); });
  for (bool has_more = true; has_more && result.verdict == Verdict::Holds;) {
    Facts goal;
    const bool is_reached = reaches(loaded, first, target, goal, context.budget());
    if (is_reached == is_invariant) result.verdict = Verdict::Fails;
    if (is_reached && (is_invariant || result.steps.empty())) {
      // The witness is to end with the other species at a level too.
      for (const auto& step : levels.steps())
        reaches(loaded, first, has_a_level(loaded, step.first, context.budget()), goal, context.budget());
      result.steps = steps_to(loaded, first, goal);
      result.ending = fmt::format("Here {} is true.", text);
    } else if (!is_reached && !is_invariant) {
      result.steps = steps_to(loaded, first, {});
      result.ending = fmt::format("From here {} cannot be reached.", text);
    }
    has_more = std::ranges::any_of(
        open, [&](Node node) { return (first[node] = value_of(first[node] == Value::Off)) == Value::On; });
  }
  return result;
}

Result check_reachability(const PermissiveRequest& request, Context& context) {
  LoadedNetwork loaded{
      rs::load_model(request.network.model, context,
                     {.update = Update::MostPermissive, .lowering = std::nullopt, .takes_free_inputs = true})};
  say_if_all_start_off(loaded.model, context);
  loaded.network = network_of(loaded.model, context.budget());
  const auto report = std::make_shared<PermissiveReport>();
  for (const rs::Property& property : chosen_properties(request.properties, loaded.model, context)) {
    try {
      report->results.push_back(decide(property, loaded, context));
    } catch (const LimitReached& limit) {
      PermissiveResult& open = report->results.emplace_back();
      open.name = open.decided_as = property.name;
      open.verdict = Verdict::Unknown;
      open.limit = open.ending = limit.what();
    }
  }
  return command::result_of_checks(report);
}

}  // namespace

Command permissive_check_command() {
  return {.name = "check",
          .kind = rs::model_kind,
          .selector = "update",
          .is_selected =
              [](const Request& request, const command::ModelFile& file) {
                return update_asked(request, file) == Update::MostPermissive;
              },
          .chosen_by = "most permissive update",
          .summary = "Decide what can be reached under most permissive update",
          .example = "examples/stress-response.bnet --update mp --init damage --property 'EF (p53 & Mdm2)'",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(permissive_options, check_reachability)};
}

}  // namespace microtome::boolean
