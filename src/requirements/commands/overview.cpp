// `info`, `lint` and `states`, which take a list of requirements as it is.
#include "command/lint.hpp"
#include "output/state_graph.hpp"
#include "requirements/check/check.hpp"
#include "requirements/commands/commands.hpp"
#include "requirements/model/words.hpp"
#include "support/text.hpp"

namespace microtome::requirements {
namespace {

std::vector<std::string> values_of(const Variable& variable) {
  return texts_of(variable.domain, [](const Constant& value) { return value.text(); });
}

struct OverviewReport final : Report {
  Model model;

  std::string summary() const {
    return fmt::format("{} on {}", counted(model.requirements.size(), "requirement"),
                       counted(model.variables.size(), "variable"));
  }

  std::string_view view() const override { return "info"; }

  void write_text(Terminal& out) const override {
    out.line("{}", out.paint(Tone::Strong, summary()));
    std::vector<std::vector<std::string>> rows{{"variable", "at first", "otherwise", "values"}};
    for (const Variable& variable : model.variables) {
      constexpr std::size_t most_listed = 8;
      const std::vector<std::string> values = values_of(variable);
      rows.push_back({variable.name, variable.initial ? values[*variable.initial] : "any",
                      variable.keeps_its_value == true ? "keeps its value"
                      : variable.is_input              ? "an input"
                                                       : "any value",
                      values.size() <= most_listed ? join(values)
                                                   : fmt::format("{}, {}, ..., {} ({})", values[0], values[1],
                                                                 values.back(), counted(values.size(), "value"))});
    }
    out.table(rows);
  }

  void write_json(JsonWriter& json) const override {
    json.key("summary").value(summary());
    json.key("variables").objects(model.variables, [&](const Variable& variable) {
      json.key("name").value(variable.name);
      json.key("values").values(values_of(variable));
      json.key("input").value(variable.is_input);
      json.key("initial").value(variable.initial ? std::optional(variable.domain[*variable.initial].text())
                                                 : std::nullopt);
      json.key("keeps").value(variable.keeps_its_value == true);
    });
    json.key("properties").objects(model.properties, [&](const Property& property) {
      json.key("name").value(property.name);
      json.key("formula").value(formula_text(model, property.formula));
    });
  }
};

Result describe(Context& context) {
  const auto report = std::make_shared<OverviewReport>();
  report->model = load_model(context, false);
  return {report};
}

struct LintRequest {
  command::LintOptions lint;
};

OptionTable lint_options(LintRequest& request) {
  return options_of(request.lint);
}

Result lint_requirements(const LintRequest& request, Context& context) {
  const Model model = load_model(context, false);
  std::vector<LintFinding> findings;
  for (const auto& [rule, variable, found] : lint(model, context.budget())) {
    findings.push_back({rule,
                        found.line,
                        model.variables[variable].name,
                        fmt::format("{}; {}", found.message, found.hint),
                        {found.hint}});
  }
  std::ranges::stable_sort(findings, {}, [](const LintFinding& finding) { return finding.rule->name; });
  return command::result_of_lint(std::move(findings), request.lint);
}

Result count_reachable(Context& context) {
  const auto report = std::make_shared<StatesReport>();
  report->engine = engine::Engine::Dd;
  report->states = count_states(load_model(context), context.budget());
  return {report};
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .kind = model_kind,
          .summary = "List the variables, with the values that they were found to have",
          .example = "examples/requirements/gate.req",
          .new_request = command::requests(describe)};
}

Command lint_command() {
  return {.name = "lint",
          .kind = model_kind,
          .summary = "List requirements that overlap, overflow or never apply, and cases that none covers",
          .example = "examples/requirements/gate.req",
          .offers = {"csv"},
          .new_request = command::requests(lint_options, lint_requirements)};
}

Command states_command() {
  return {.name = "states",
          .kind = model_kind,
          .summary = "Count the reachable states",
          .example = "examples/requirements/gate.req",
          .new_request = command::requests(count_reachable)};
}

}  // namespace microtome::requirements
