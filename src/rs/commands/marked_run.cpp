#include "rs/commands/marked_run.hpp"

#include "rs/check/monitoring.hpp"
#include "rs/commands/reports/watch.hpp"
#include "rs/explain/backward.hpp"
#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// How far to look for something in a run that neither stops nor repeats itself.
constexpr Step endless_search = 1'000'000;

std::string fact_argument(const Model& model, const Fact& fact, bool present) {
  return fmt::format("'{}{}'", present ? "" : "!", amount_text(model, fact.amount()));
}

[[noreturn]] void fail_never(const command::Invocation& call, const Model& model, const std::vector<Fact>& facts,
                             const Run& run) {
  const std::string listed =
      prose_list(texts_of(facts, [&](const Fact& fact) { return fact_argument(model, fact, fact.present); }));
  const std::string message =
      fmt::format("{} never {} {}", listed, facts.size() == 1 ? "holds" : "hold together",
                  run.ending == Ending::Repeats ? "in this run, which repeats itself for ever"
                                                : "in the " + counted(run.steps, "step") + " of this run");
  if (run.ending == Ending::Bound && !call.has(rs_option::steps)) throw LimitReached(message + "; raise --steps");
  throw InputError(
      message, run.made_choices    ? "the context has choices: try another --seed, or search them with --monitor"
               : facts.size() == 1 ? "ask why not: microtome why MODEL " + fact_argument(model, facts[0], false)
                                   : "");
}

Step first_step_with(command::Invocation& call, const Simulator& start, const std::vector<Fact>& facts) {
  const Model& model = start.model();
  const auto producers = producers_of(model);
  // An entity that reactions make is marked where they make it. Failing that, the context's will do.
  std::optional<Step> found;
  std::optional<Step> supplied;
  const auto look = [&](Step step, const Pool& result, const Pool& context) {
    bool all_made = true;
    for (const Fact& fact : facts) {
      if (fact.holds_in(result)) continue;
      if (!fact.present || !fact.holds_in(context)) return false;
      all_made = all_made && producers[fact.entity].empty();
    }
    if (!supplied) supplied = step;
    if (all_made) found = step;
    return all_made;
  };
  const Run run =
      rs::run(start,
              {.steps = steps_to_run(call, model, endless_search),
               .seed = call.seed(),
               .keeps_history = false,
               .stops_at_state = [&](Step step, const Pool& result) { return look(step, result, result); },
               .stops_after_step = look,
               .memory_of_tests = [] { return std::vector<std::uint32_t>(); }},
              call.budget());
  if (!supplied) fail_never(call, model, facts, run);
  return found.value_or(*supplied);
}

}  // namespace

std::vector<Fact> read_facts(const Model& model, const Source& text) {
  std::vector<Fact> facts;
  for (const auto& [amount, present] : read_signed_amounts(model, text)) {
    facts.push_back({amount.entity, amount.level, present});
  }
  return facts;
}

std::vector<Mark> marks_at(const Model& model, const Trace& trace, Step step, const std::vector<Fact>& facts) {
  std::vector<Mark> marks;
  for (const Fact& fact : facts) {
    if (const auto mark = mark_on(model, trace, step, fact)) {
      marks.push_back(*mark);
      continue;
    }
    std::string hint =
        fmt::format("ask why: microtome why MODEL {} --at {}", fact_argument(model, fact, !fact.present), step);
    const bool reads_context = needs_context(model, fact);
    for (Step other = std::min(step + 2, trace.length() + 1); other-- > 0;) {
      if (!fact.holds_in(trace.result(other)) || (reads_context && !fact.holds_in(trace.context(other)))) continue;
      hint = fmt::format("it holds at step {}; or {}", other, hint);
      break;
    }
    throw InputError(fmt::format("{} does not hold at step {}", fact_argument(model, fact, fact.present), step),
                     hint);
  }
  return marks;
}

std::string chance_note(const command::Invocation& call, const Run& run) {
  return run.made_choices ? fmt::format("The context's choices were made at random, with --seed {}.", call.seed())
                          : "";
}

MarkedRun run_to_facts(command::Invocation& call, const Model& model, const std::vector<Fact>& facts,
                       std::optional<Step> at) {
  call.flush_warnings();
  const Simulator start(model);
  if (!at && std::ranges::any_of(facts, &Fact::present)) at = first_step_with(call, start, facts);
  RunOptions options{
      .steps = at ? std::min(*at, steps_to_run(call, model, UINT64_MAX)) : steps_to_run(call, model),
      .seed = call.seed()};
  Run run = rs::run(start, options, call.budget());
  if (at && run.steps < *at) {
    throw InputError(fmt::format("there is no step {}: the run ends at step {}", *at, run.steps),
                     run.ending == Ending::Bound ? "raise --steps" : "give more contexts with --context");
  }
  const Step step = run.steps;
  const bool could_go_on = run.ending == Ending::Bound;
  if (std::ranges::any_of(facts, [&](const Fact& fact) {
        return !fact.holds_in(run.last.result) || needs_context(model, fact);
      })) {
    // The step's own context may supply it.
    options.steps = step + 1;
    run = rs::run(start, options, call.budget());
  }
  if (!at && !call.has(rs_option::steps) && could_go_on) {
    call.warn(fmt::format("the run could go on, and this speaks only of step {}", step), "--at chooses the step");
  }
  std::vector<Mark> marks = marks_at(model, run.trace, step, facts);
  return {std::move(run.trace), std::move(marks), step, chance_note(call, run)};
}

logic::Formula read_monitor_option(const command::Arguments& arguments, Model& model) {
  const std::string text = arguments.text(rs_option::monitor).value_or("");
  const auto named = std::ranges::find(model.properties, text, &Property::name);
  if (named == model.properties.end()) return read_monitor(model, Source("--monitor", text));
  if (logic::logic_of(named->formula) != logic::Logic::Shml) {
    named->place.fail(fmt::format("'{}' is not sHML, so no monitor can watch it", text),
                      "decide it with 'microtome check'");
  }
  return named->formula;
}

std::variant<MarkedRun, command::Exit> run_to_violation(command::Invocation& call, Model& model) {
  call.exclude(rs_option::monitor, rs_option::at);
  const std::string text = call.text(rs_option::monitor).value_or("");
  const logic::Formula property = read_monitor_option(call, model);
  call.warn_unused(option::seed, "--monitor searches all runs");
  call.flush_warnings();
  const Step steps = steps_to_run(call, model, model.contexts.has_choices() ? UINT64_MAX : endless_search);
  Watch watch = rs::watch(model, property, steps, call.budget());
  if (watch.violation) {
    const Step step = watch.violation->step;
    return MarkedRun{std::move(watch.trace), std::move(watch.violation->marks), step,
                     fmt::format("The monitor '{}' is violated at step {}{}.", text, step,
                                 watch.searched ? ", on a shortest of the possible runs" : "")};
  }
  if (watch.last_state_would_violate) {
    call.warn(
        "the last state has no step, so no monitor sees it; under an empty context it would violate this one",
        "add an empty context at the end: {} in a process, or '.' on a line");
  }
  call.emit(unviolated_report(watch, text, steps));
  return watch.verdict == Watch::Verdict::Holds ? command::Exit::Done : command::Exit::Undecided;
}

void emit_explanation(command::Invocation& call, const Model& model, const MarkedRun& run,
                      const Explanation& explanation) {
  const ExplanationStyle style{run.occasion, call.has(rs_option::whole),
                               call.count(rs_option::depth).value_or(UINT64_MAX)};
  call.emit(explanation_report({model, run.trace, explanation, call.budget()}, style));
}

}  // namespace microtome::rs
