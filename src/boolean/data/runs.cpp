#include "boolean/data/runs.hpp"

#include <fmt/core.h>

#include "rs/explain/backward.hpp"
#include "rs/sim/run.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

using logic::Formula;
using logic::Op;

/// A step is a nest of "next" operators for the checker.
constexpr rs::Step latest_checked_step = 200;

Formula throughout(const Formula& assertion, const Case& row) {
  if (!row.steps) return logic::unary(Op::Finally, logic::unary(Op::Globally, assertion));
  const auto [first, last] = *row.steps;
  if (last > latest_checked_step)
    row.place.fail(fmt::format("a model with several runs can be tested up to step {}", latest_checked_step),
                   "leave the step blank for the long run, or give a context with no choices");
  Formula formula = assertion;
  for (rs::Step step = last; step-- > 0;) {
    formula = logic::unary(Op::Next, std::move(formula));
    if (step >= first) formula = logic::binary(Op::And, assertion, std::move(formula));
  }
  return formula;
}

rs::Trace only_run_for(const rs::Model& model, const Case& row, const Budget& budget) {
  const rs::Step last = row.steps->second;
  // The context of the last step is a part of what is there at that step.
  rs::Trace trace = rs::run(model, {.steps = last + 1}, budget).trace;
  if (trace.length() < last)
    row.place.fail(
        fmt::format("the run of this row ends after {}, before step {}", counted(trace.length(), "step"), last),
        "give a longer context");
  return trace;
}

/// The facts of the run that go against the row. There are none if it agrees.
std::vector<rs::Mark> marks_against(const rs::Model& model, const rs::Trace& trace, const Case& row) {
  std::vector<rs::Mark> marks;
  const auto [first, last] = *row.steps;
  const auto mark_of = [&](rs::Step step, Node node) {
    const bool is_made = trace.result(step).contains(node);
    const bool is_supplied = trace.context(step).contains(node);
    return rs::Mark{
        step, {node, 1, is_made || is_supplied}, is_supplied && !is_made ? rs::Where::Context : rs::Where::Result};
  };
  for (const Observation& one : row.observed) {
    bool changes = false;
    for (rs::Step step = first; step <= last && marks.empty(); ++step) {
      for (const auto [node, on] : one.facts()) {
        if (mark_of(step, node).fact.present != on) marks.push_back(mark_of(step, node));
      }
      for (const Node node : one.readout.nodes)
        changes = changes || mark_of(step, node).fact != mark_of(first, node).fact;
    }
    for (rs::Step step = first; one.level == Readout::changing && !changes && step <= last; ++step) {
      for (const Node node : one.readout.nodes) marks.push_back(mark_of(step, node));
    }
    if (!marks.empty()) break;
  }
  for (rs::Mark& mark : marks) {
    if (rs::needs_context(model, mark.fact)) mark.where = rs::Where::Available;
  }
  return marks;
}

}  // namespace

bool has_one_run(const rs::Model& model) {
  return !model.contexts.has_choices() && rs::uncertain_parts(model).empty();
}

Formula assertion_of(std::span<const Observation> observed, rs::Model& model) {
  std::vector<Formula> parts;
  for (const Observation& one : observed) {
    for (const auto [node, on] : one.facts())
      parts.push_back(on ? model.presence(node) : logic::negation(model.presence(node)));
  }
  return logic::junction(Op::And, std::move(parts));
}

Formula formula_of(const Case& row, rs::Model& model) {
  std::vector<Formula> parts{throughout(assertion_of(row.observed, model), row)};
  for (const Observation& one : row.observed) {
    for (int level = 0; one.level == Readout::changing && level <= std::ssize(one.readout.nodes); ++level) {
      const Observation steady{one.readout, level};
      parts.push_back(logic::negation(throughout(assertion_of({&steady, 1}, model), row)));
    }
  }
  return logic::junction(Op::And, std::move(parts));
}

rs::CheckResult decided(const rs::Model& model, const Formula& property, bool explains, const Budget& budget) {
  rs::CheckResult result = rs::check(model, {.formula = property}, {.explains = explains}, budget);
  if (!result.limit.empty()) throw LimitReached(result.limit);
  return result;
}

bool runs_agree(rs::Model model, const Case& row, bool some, const Budget& budget) {
  if (row.steps && has_one_run(model)) return marks_against(model, only_run_for(model, row, budget), row).empty();
  const Formula agrees = formula_of(row, model);
  // A verdict that depends on the uncertain parts means that the runs of some completions agree.
  if (some) return decided(model, logic::negation(agrees), false, budget).verdict != Verdict::Holds;
  return decided(model, agrees, false, budget).verdict == Verdict::Holds;
}

RunAgainst run_against(rs::Model& model, const Case& row, const Budget& budget) {
  if (row.steps && has_one_run(model)) {
    rs::Trace trace = only_run_for(model, row, budget);
    rs::Explanation why = rs::explain(model, trace, marks_against(model, trace, row), budget);
    return {std::move(trace), std::move(why)};
  }
  const Formula agrees = formula_of(row, model);
  rs::CheckResult result = decided(model, agrees, true, budget);
  if (!result.run) return {};
  if (result.run->completion) model = *result.run->completion;
  return {std::move(result.run->explained_trace), std::move(result.run->why), std::move(result.run->witness)};
}

}  // namespace microtome::boolean
