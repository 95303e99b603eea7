#include "rs/commands/reports/run.hpp"

#include <ostream>

#include "rs/commands/reports/explanation.hpp"
#include "rs/commands/reports/repeated_steps.hpp"
#include "rs/explain/backward.hpp"
#include "rs/model/names.hpp"
#include "rs/model/textbook.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

void write_step_json(JsonWriter& json, const Model& model, const StepRecord& record, bool labels) {
  json.object([&] {
    write_step_members(json, model, record);
    if (!labels) return;
    const auto label = textbook::label_of(model, united(record.state.result, record.context));
    json.key("reactants").values(json_amounts(model, label.reactants.amounts()));
    json.key("inhibitors").values(json_amounts(model, label.inhibitors.amounts()));
    json.key("products").values(json_amounts(model, label.products.amounts()));
  });
}

void write_state_text(Terminal& out, const Model& model, Step step, const State& state) {
  out.line("{}", out.paint(Tone::Strong, fmt::format("Step {}", step)));
  out.wrapped("  result:  ", shown_pool(model, state.result));
  const auto due = texts_of(state.pending, [&](const Pending& pending) {
    return fmt::format("{} at {}", shown_amount(model, pending.amount),
                       step_range(step + pending.first, step + pending.last));
  });
  if (!due.empty()) out.wrapped("  due:     ", join(due));
}

void write_ending(Terminal& out, const Run& run, RunStyle style) {
  out.line();
  if (run.ending == Ending::Bound) {
    out.line("Ran {}. The context could go on; --steps sets how far.", counted(run.steps, "step"));
  } else {
    out.line("The context stopped after {}.", counted(run.steps, "step"));
  }
  if (run.made_choices) out.line("Its choices were made at random, with --seed {}.", style.seed);
}

void write_run_csv(std::ostream& out, const Model& model, const Run& run, RunStyle style, const Budget& budget) {
  const auto supplied = supplied_by(model, {model.contexts.environment}).members();
  std::vector<std::string> row{"step"};
  for (const std::string& name : model.entities.names()) row.push_back(csv_text(name));
  for (const EntityId entity : supplied) row.push_back(csv_text("context:" + model.entities[entity]));
  // Even with no context the prefix is there, so that --context does not take the results for contexts.
  if (supplied.empty()) row.emplace_back("context:");
  write_csv_row(out, row);
  Pool result = run.last.result;
  Pool context = empty_pool(model);
  for (Step step = style.last_only ? run.steps : 0; step <= run.steps; ++step) {
    budget.poll({"steps written", step, run.steps});
    if (!style.last_only) run.trace.load(step, result, context);
    row = {std::to_string(step)};
    for (EntityId entity = 0; entity < model.entity_count(); ++entity)
      row.push_back(std::to_string(result.level(entity)));
    for (const EntityId entity : supplied) row.push_back(std::to_string(context.level(entity)));
    if (supplied.empty()) row.emplace_back();
    write_csv_row(out, row);
  }
}

}  // namespace

void write_step_members(JsonWriter& json, const Model& model, const StepRecord& record) {
  json.key("step").value(record.step);
  json.key("result").values(json_amounts(model, record.state.result.amounts(), record.state.pending));
  json.key("context").values(json_amounts(model, record.context.amounts()));
  json.key("fired").array([&] {
    for (const ReactionId reaction : record.fired) json.value(reaction + 1);
  });
}

void write_trace_json(JsonWriter& json, const Model& model, const Trace& trace, Step last, const Budget& budget,
                      bool labels) {
  json.array([&] {
    for_each_step(model, trace, last, budget, [&](const StepRecord& record) {
      write_step_json(json, model, record, labels && record.step < trace.length());
    });
  });
}

void write_trace_text(Terminal& out, const Model& model, const Trace& trace, const Budget& budget, bool labels) {
  Folder folder(out);
  for_each_step(model, trace, trace.length(), budget, [&](const StepRecord& record) {
    const bool is_last = record.step == trace.length();
    std::string signature = is_last ? "last" : "";
    sign(signature, record.state.result.amounts());
    sign(signature, record.state.pending);
    sign(signature, record.context.amounts());
    if (folder.folds(record.step, std::move(signature))) return;

    write_state_text(out, model, record.step, record.state);
    if (is_last) return;
    if (!model.network || !record.context.empty()) out.wrapped("  context: ", shown_pool(model, record.context));
    if (!model.network) {
      const auto fired = texts_of(record.fired, [&](ReactionId id) { return reaction_label(model, id); });
      out.wrapped("  fired:   ", fired.empty() ? "nothing" : join(fired));
    }
    if (!labels) return;
    const auto label = textbook::label_of(model, united(record.state.result, record.context));
    out.wrapped("  R:       ", shown_pool(model, label.reactants));
    out.wrapped("  I:       ", shown_pool(model, label.inhibitors));
    out.wrapped("  P:       ", shown_pool(model, label.products));
  });
}

void write_result_lines(std::ostream& out, const Model& model, const Run& run, RunStyle style,
                        const Budget& budget) {
  for (Step step = style.last_only ? run.steps : 1; step <= run.steps; ++step) {
    budget.poll({"steps written", step, run.steps});
    const Pool result = style.last_only ? run.last.result : run.trace.result(step);
    out << (result.empty() ? "." : join(json_amounts(model, result.amounts()), " ")) << '\n';
  }
}

Report run_report(const Model& model, const Run& run, RunStyle style, const Budget& budget) {
  Report report{.view = "run"};
  report.text = [&, style](Terminal& out) {
    write_setting(out, model);
    if (style.last_only) {
      write_state_text(out, model, run.steps, run.last);
    } else {
      write_trace_text(out, model, run.trace, budget, style.labels);
    }
    write_ending(out, run, style);
  };
  report.json = [&, style](JsonWriter& json) {
    json.key("stopped").value(run.ending == Ending::Stopped);
    json.key("steps");
    if (style.last_only) {
      json.array([&] { write_step_json(json, model, {run.steps, run.last, empty_pool(model), {}}, false); });
    } else {
      write_trace_json(json, model, run.trace, run.steps, budget, style.labels);
    }
    if (style.whole) write_whole_run_json(json, model, run.trace, 0, run.steps, budget);
  };
  report.page_json = [&](JsonWriter& json) {
    write_whole_run_json(json, model, run.trace, run.steps - std::min(run.steps, page_depth(model)), run.steps,
                         budget);
  };
  report.dot = [&](std::ostream& out) {
    std::vector<Mark> marks = all_facts(model, run.trace, 0, run.steps);
    std::erase_if(marks, [](const Mark& mark) { return !mark.fact.present; });
    write_explanation_dot(out, {model, run.trace, slice_back(model, run.trace, marks, budget), budget}, {});
  };
  report.csv = [&, style](std::ostream& out) { write_run_csv(out, model, run, style, budget); };
  return report;
}

}  // namespace microtome::rs
