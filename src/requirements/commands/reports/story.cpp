#include "requirements/commands/reports/story.hpp"

#include <ranges>

#include "requirements/model/words.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::requirements {
namespace {

void write_steps(Terminal& out, const Model& model, const Run& run, std::string_view indent, bool unabridged) {
  constexpr std::size_t kept = 10;
  const std::size_t count = run.states.size();
  for (std::size_t step = 0; step < count; ++step) {
    out.budget().poll({"steps written", step, count});
    if (!unabridged && step == kept && count > 3 * kept) {
      out.line("{}... {} more steps; " OPTION("full") " shows them", indent, grouped(count - 2 * kept));
      step = count - kept;
    }
    out.wrapped(fmt::format("{}{:>{}}  ", indent, step, std::to_string(count - 1).size()),
                step_text(model, run.states, step));
  }
}

void write_steps(JsonWriter& json, const Model& model, const Run& run) {
  json.key("steps").objects(std::views::iota(std::size_t{0}, run.states.size()), [&](std::size_t step) {
    json.budget().poll({"steps written", step, run.states.size()});
    json.key("step").value(step);
    json.key("by").value(step_text(model, run.states, step));
    json.key("values").object([&] {
      for (VariableId id = 0; id < model.variables.size(); ++id) {
        const Constant& value = model.variables[id].domain[run.states[step].now[id]];
        json.key(model.variables[id].name);
        if (value.number) {
          json.value(*value.number);
        } else {
          json.value(value.words);
        }
      }
    });
  });
}

std::string cause_text(const Model& model, const Run& run, Cause cause) {
  const auto [step, variable] = cause;
  const Requirement* const requirement =
      step > 0 ? requirement_for(model, variable, run.states[step - 1]) : nullptr;
  std::string text = fmt::format("T{}, {}", fact_text(model, variable, run.states[step].now[variable]).substr(1),
                                 reason_text(model, run.states, step, variable));
  if (requirement != nullptr)
    text +=
        fmt::format(": at step {} {}", step - 1,
                    facts_text(model, deciding_comparisons(model, requirement->condition, run.states[step - 1]),
                               run.states[step - 1]));
  return text + ".";
}

std::string ending_of(const Model& model, const CheckResult& result) {
  const Run& run = *result.run;
  std::vector<std::string> sentences;
  for (const auto& [step, assertion] : result.findings) {
    const std::string facts =
        facts_text(model, deciding_comparisons(model, assertion, run.states[step]), run.states[step]);
    sentences.push_back(fmt::format("At step {} {}.", step, facts));
  }
  if (run.loop_start)
    sentences.push_back(
        fmt::format("The last state is that of step {}, and the run can repeat for ever.", *run.loop_start));
  if (!run.loop_start && result.verdict == Verdict::Fails && result.findings.empty())
    sentences.emplace_back("From here, no run does what the sentence asks for.");
  return join(sentences, " ");
}

}  // namespace

void StoryReport::write_text(Terminal& out) const {
  if (!headline.empty()) out.wrapped("", headline);
  if (causes.empty()) return write_steps(out, model, run, "", true);
  out.line();
  for (const Cause cause : causes) {
    // A value that is merely kept says nothing new.
    const bool is_kept = cause.step > 0 && model.variables[cause.variable].keeps_its_value == true &&
                         requirement_for(model, cause.variable, run.states[cause.step - 1]) == nullptr;
    if (!is_kept) out.wrapped(fmt::format("Step {}: ", cause.step), cause_text(model, run, cause));
  }
}

void StoryReport::write_json(JsonWriter& json) const {
  json.key("summary").value(headline.empty() ? "A run of " + counted(run.states.size() - 1, "step") : headline);
  write_steps(json, model, run);
  if (causes.empty()) return;
  json.key("causes").objects(causes, [&](Cause cause) {
    json.key("step").value(cause.step);
    json.key("variable").value(model.variables[cause.variable].name);
    json.key("text").value(cause_text(model, run, cause));
  });
}

void StoryReport::write_csv(const Destination& to) const {
  std::vector<std::string> row{"step"};
  for (const Variable& variable : model.variables) row.push_back(csv_text(variable.name));
  write_csv_row(to.stream, row);
  for (std::size_t step = 0; step < run.states.size(); ++step) {
    row = {std::to_string(step)};
    for (VariableId id = 0; id < model.variables.size(); ++id) {
      const Constant& value = model.variables[id].domain[run.states[step].now[id]];
      row.push_back(value.number ? value.text() : csv_text(value.words));
    }
    write_csv_row(to.stream, row);
  }
}

void VerdictsReport::write_evidence(Terminal& out, std::size_t index) const {
  const CheckResult& result = results[index];
  out.wrapped("  read as ", formula_text(model, result.formula));
  if (!result.limit.empty()) out.wrapped("  ", result.limit);
  if (!result.run) return;
  write_steps(out, model, *result.run, "    ", unabridged);
  out.wrapped("  ", ending_of(model, result));
}

void VerdictsReport::write_evidence(JsonWriter& json, std::size_t index, bool /*for_page*/) const {
  const CheckResult& result = results[index];
  json.key("decided_as").value(formula_text(model, result.formula));
  if (!result.run) return;
  write_steps(json, model, *result.run);
  write_loop_start(json, result.run->loop_start);
  json.key("ending").value(ending_of(model, result));
}

}  // namespace microtome::requirements
