#include "cspoz/commands/reports/runs.hpp"

#include <algorithm>

#include "output/junit.hpp"
#include "support/text.hpp"

namespace microtome::cspoz {
namespace {

/// The first state, and each one that an event leads to.
std::vector<std::size_t> shown_states(const Run& run) {
  std::vector<std::size_t> shown{0};
  for (std::size_t i = 0; i < run.actions.size(); ++i) {
    if (run.actions[i].channel != internal) shown.push_back(i + 1);
  }
  return shown;
}

std::optional<std::size_t> events_before_loop(const Run& run) {
  if (!run.loop_start) return std::nullopt;
  return std::ranges::count_if(shown_states(run), [&](std::size_t state) { return state <= *run.loop_start; }) - 1;
}

std::vector<std::string> drifting_names(const Class& spec, const Run& run) {
  return texts_of(run.drifting, [&](VariableId variable) { return spec.variables[variable].name; });
}

std::string ending_of(const Class& spec, const Run& run) {
  if (run.stops) {
    return run.states.back().point == spec.control.halt()
               ? "The CSP part then runs internally for ever, and no event follows."
               : "The run stops here: no event can follow.";
  }
  if (!run.loop_start) return {};
  const std::size_t first = *events_before_loop(run) + 1;
  const std::size_t last = shown_states(run).size() - 1;
  const std::string steps =
      first == last ? fmt::format("Step {} repeats", first) : fmt::format("Steps {} to {} repeat", first, last);
  if (run.drifting.empty()) return steps + " for ever.";
  return fmt::format("{} for ever, with other values of {}, which the property does not depend on.", steps,
                     prose_list(drifting_names(spec, run)));
}

void print_class_run(Terminal& out, const Class& spec, const Run& run) {
  std::vector<std::vector<std::string>> rows;
  for (const std::size_t index : shown_states(run)) {
    rows.push_back(
        {std::to_string(rows.size()), index == 0 ? "(start)" : action_text(spec, run.actions[index - 1])});
    std::string values = values_text(spec, run.states[index], index == 0 ? nullptr : &run.states[index - 1]);
    if (!values.empty()) rows.back().push_back(std::move(values));
  }
  out.table(rows);
  if (const std::string ending = ending_of(spec, run); !ending.empty()) out.wrapped("  ", ending);
}

const char* word_for(const ClassVerdict& verdict) {
  return verdict.counterexample ? "fails" : verdict.obstacle.empty() ? "holds" : "unknown";
}

void print_class_verdict(Terminal& out, const Class& spec, const Property& property, const ClassVerdict& verdict) {
  const Tone tone = verdict.counterexample ? Tone::Bad : verdict.obstacle.empty() ? Tone::Good : Tone::Notice;
  out.line("{}: {}", property.name, out.paint(tone, word_for(verdict)));
  std::vector<std::string> removed = verdict.removed_events;
  removed.insert(removed.end(), verdict.removed_variables.begin(), verdict.removed_variables.end());
  if (!removed.empty()) out.wrapped("  ", fmt::format("It does not depend on {}.", prose_list(removed, "or", 12)));
  if (!verdict.obstacle.empty()) out.wrapped("  ", verdict.obstacle);
  if (verdict.counterexample) print_class_run(out, spec, *verdict.counterexample);
}

}  // namespace

std::vector<std::string> events_of(const Class& spec, const Run& run) {
  std::vector<std::string> events;
  for (const Action& action : run.actions) {
    if (action.channel != internal) events.push_back(action_text(spec, action));
  }
  return events;
}

void write_class_run(JsonWriter& json, const Class& spec, const Run& run,
                     std::optional<std::uint64_t> first_step) {
  json.key("trace").values(events_of(spec, run));
  json.key("steps").objects(shown_states(run), [&](std::size_t index) {
    json.key("step").value(first_step);
    if (first_step) ++*first_step;
    json.key("event").value(index == 0 ? std::nullopt : std::optional(action_text(spec, run.actions[index - 1])));
    json.key("process").value(spec.control.points[run.states[index].point].text);
    json.key("state").object([&] {
      for (std::size_t i = 0; i < spec.variables.size(); ++i) {
        const Number value = run.states[index].values[i];
        const Sort sort = spec.variables[i].type.sort;
        json.key(spec.variables[i].name);
        sort == integer_sort   ? json.value(value)
        : sort == boolean_sort ? json.value(value != 0)
                               : json.value(spec.enumerations[sort][value]);
      }
    });
  });
  json.key("stops").value(run.stops);
  json.key("loop_start").value(events_before_loop(run));
  json.key("drifting").values(drifting_names(spec, run));
  json.key("ending").value(ending_of(spec, run));
}

Report class_run_report(const Class& spec, const Run& run, std::optional<std::uint64_t> first_step) {
  return {
      .view = "class_run",
      .text =
          [&spec, &run, first_step](Terminal& out) {
            if (first_step == 0U) return print_class_run(out, spec, run);
            out.line("{}", values_text(spec, run.states.back()));
            if (run.stops) out.line("{}", ending_of(spec, run));
          },
      .json = [&spec, &run, first_step](JsonWriter& json) { write_class_run(json, spec, run, first_step); },
  };
}

Report class_check_report(const Class& spec, const std::vector<ClassVerdict>& verdicts) {
  const auto property_of = [&spec, &verdicts](const ClassVerdict& verdict) -> const Property& {
    return spec.properties[&verdict - verdicts.data()];
  };
  Report report{.view = "class_check"};
  report.text = [&spec, &verdicts, property_of](Terminal& out) {
    for (const ClassVerdict& verdict : verdicts) print_class_verdict(out, spec, property_of(verdict), verdict);
  };
  report.json = [&spec, &verdicts, property_of](JsonWriter& json) {
    json.key("results").objects(verdicts, [&](const ClassVerdict& verdict) {
      json.key("name").value(property_of(verdict).name);
      json.key("line").value(property_of(verdict).line);
      json.key("formula").value(property_of(verdict).text);
      json.key("verdict").value(word_for(verdict));
      json.key("states").value(std::to_string(verdict.states));
      json.key("removed").object([&] {
        json.key("events").values(verdict.removed_events);
        json.key("variables").values(verdict.removed_variables);
      });
      if (!verdict.obstacle.empty()) json.key("reason").value(verdict.obstacle);
      if (verdict.counterexample) write_class_run(json, spec, *verdict.counterexample);
    });
  };
  report.junit = [&spec, &verdicts, property_of](std::ostream& out) {
    JunitSuite suite{spec.name};
    for (const ClassVerdict& verdict : verdicts) {
      JunitCase& added =
          suite.cases.emplace_back(JunitCase{.name = property_of(verdict).name, .message = verdict.obstacle});
      if (!verdict.obstacle.empty()) added.state = JunitCase::State::Skipped;
      if (!verdict.counterexample) continue;
      added.state = JunitCase::State::Failed;
      added.message = ending_of(spec, *verdict.counterexample);
      added.details = join(events_of(spec, *verdict.counterexample));
    }
    write_junit(out, spec.name, {&suite, 1});
  };
  return report;
}

}  // namespace microtome::cspoz
