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

bool is_shown(EntityId entity, const RunStyle& style) {
  return style.readouts.empty() || std::ranges::binary_search(style.readouts, entity);
}

State shown_part(const Model& model, State state, const RunStyle& style) {
  if (style.readouts.empty()) return state;
  std::vector<Amount> amounts = state.result.amounts();
  std::erase_if(amounts, [&](Amount amount) { return !is_shown(amount.entity, style); });
  state.result = pool_with(empty_pool(model), amounts);
  std::erase_if(state.pending, [&](const Pending& due) { return !is_shown(due.amount.entity, style); });
  return state;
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

void write_ending(Terminal& out, const Run& run, const RunStyle& style) {
  out.line();
  if (run.ending == Ending::Bound) {
    out.line("Ran {}. The context could go on; " OPTION("steps") " sets how far.", counted(run.steps, "step"));
  } else if (run.ending == Ending::CutShort) {
    out.line("Ran {}.", counted(run.steps, "step"));
  } else {
    out.line("The context stopped after {}.", counted(run.steps, "step"));
  }
  if (run.made_choices) out.line("Its choices were made at random, with " OPTION("seed") " {}.", style.seed);
}

void write_result_lines(std::ostream& out, const Model& model, const Run& run, const RunStyle& style,
                        const Budget& budget) {
  for (Step step = style.last_only ? run.steps : 1; step <= run.steps; ++step) {
    budget.poll({"steps written", step, run.steps});
    const Pool result = style.last_only ? run.last.result : run.trace.result(step);
    out << (result.empty() ? "." : join(json_amounts(model, result.amounts()), " ")) << '\n';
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

void write_trace_json(JsonWriter& json, const Model& model, const Trace& trace, Step last, bool labels) {
  json.array([&] {
    for_each_step(model, trace, last, json.budget(), [&](const StepRecord& record) {
      write_step_json(json, model, record, labels && record.step < trace.length());
    });
  });
}

void write_trace_text(Terminal& out, const Model& model, const Trace& trace, const RunStyle& style) {
  RepeatedSteps repeated(out);
  for_each_step(model, trace, trace.length(), out.budget(), [&](const StepRecord& record) {
    const bool is_last = record.step == trace.length();
    std::string signature = is_last ? "last" : "";
    const State shown = shown_part(model, record.state, style);
    // The reactions and the labels of a step follow from its whole state.
    const State& compared = model.network && !style.labels ? shown : record.state;
    sign(signature, compared.result.amounts());
    sign(signature, compared.pending);
    sign(signature, record.context.amounts());
    if (repeated.folds(record.step, std::move(signature))) return;

    write_state_text(out, model, record.step, shown);
    if (is_last) return;
    if (!model.network || !record.context.empty()) out.wrapped("  context: ", shown_pool(model, record.context));
    if (!model.network) {
      const auto fired = texts_of(record.fired, [&](ReactionId id) { return reaction_label(model, id); });
      out.wrapped("  fired:   ", fired.empty() ? "nothing" : join(fired));
    }
    if (!style.labels) return;
    const auto label = textbook::label_of(model, united(record.state.result, record.context));
    out.wrapped("  R:       ", shown_pool(model, label.reactants));
    out.wrapped("  I:       ", shown_pool(model, label.inhibitors));
    out.wrapped("  P:       ", shown_pool(model, label.products));
  });
}

void write_run_csv(const Destination& to, const Model& model, const Run& run, const RunStyle& style,
                   std::span<const EntityId> also_supplied) {
  BitSet ever_supplied = supplied_by(model, {model.contexts.environment});
  for (const EntityId entity : also_supplied) ever_supplied.insert(entity);
  const std::vector<EntityId> supplied = ever_supplied.members();
  std::vector<std::string> row{"step"};
  std::vector<EntityId> shown;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (is_shown(entity, style)) shown.push_back(entity);
  }
  for (const EntityId entity : shown) row.push_back(csv_text(model.entities[entity]));
  for (const EntityId entity : supplied) row.push_back(csv_text("context:" + model.entities[entity]));
  // Even with no context the prefix is there, so that --context does not take the results for contexts.
  if (supplied.empty()) row.emplace_back("context:");
  write_csv_row(to.stream, row);
  Pool result = run.last.result;
  Pool context = empty_pool(model);
  for (Step step = style.last_only ? run.steps : 0; step <= run.steps; ++step) {
    to.budget.poll({"steps written", step, run.steps});
    if (!style.last_only) run.trace.load(step, result, context);
    row = {std::to_string(step)};
    for (const EntityId entity : shown) row.push_back(std::to_string(result.level(entity)));
    for (const EntityId entity : supplied) row.push_back(std::to_string(context.level(entity)));
    if (supplied.empty()) row.emplace_back();
    write_csv_row(to.stream, row);
  }
}

void RunReport::write_text(Terminal& out) const {
  if (style.result_lines) return write_result_lines(out.stream(), model, run, style, out.budget());
  if (style.last_only) {
    write_state_text(out, model, run.steps, shown_part(model, run.last, style));
  } else {
    write_trace_text(out, model, run.trace, style);
  }
  write_ending(out, run, style);
}

void RunReport::write_json(JsonWriter& json) const {
  json.key("stopped").value(run.ending == Ending::Stopped);
  json.key("steps");
  if (style.last_only) {
    json.array([&] { write_step_json(json, model, {run.steps, run.last, empty_pool(model), {}}, false); });
  } else {
    write_trace_json(json, model, run.trace, run.steps, style.labels);
  }
  if (style.whole) write_whole_run_json(json, model, run.trace, 0, run.steps);
}

void RunReport::write_page_json(JsonWriter& json) const {
  // After a limit there is little time left, so the page shows only the end of the run.
  constexpr Step depth_after_limit = 100;
  const Step depth = run.limit.empty() ? page_depth(model) : std::min(page_depth(model), depth_after_limit);
  write_whole_run_json(json, model, run.trace, run.steps - std::min(run.steps, depth), run.steps);
}

void RunReport::write_csv(const Destination& to) const {
  write_run_csv(to, model, run, style);
}

void RunReport::write_dot(const Destination& to) const {
  if (!causal_graph) return Report::write_dot(to);
  write_explanation_dot(to, {model, run.trace, *causal_graph, std::nullopt}, {});
}

}  // namespace microtome::rs
