#include "rs/explain/marked_run.hpp"

#include <fmt/core.h>

#include "rs/explain/backward.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::string fact_argument(const Model& model, const Fact& fact, bool present) {
  return fmt::format("'{}{}'", present ? "" : "!", amount_text(model, fact.amount()));
}

Step steps_allowed(const Model& model, const Occasion& occasion, Step if_endless) {
  return occasion.steps.value_or(model.contexts.is_endless() ? if_endless : UINT64_MAX);
}

[[noreturn]] void fail_never(const Model& model, const std::vector<Fact>& facts, const Run& run,
                             const Occasion& occasion) {
  const std::string listed =
      prose_list(texts_of(facts, [&](const Fact& fact) { return fact_argument(model, fact, fact.present); }));
  const std::string scope = run.ending == Ending::Repeats
                                ? "in this run, which repeats itself for ever"
                                : "in the " + counted(run.steps, "step") + " of this run";
  const std::string message =
      fmt::format("{} never {} {}", listed, facts.size() == 1 ? "holds" : "hold together", scope);
  if (run.ending == Ending::Bound && !occasion.steps) throw LimitReached(message + "; raise " OPTION("steps"));
  if (run.made_choices)
    throw InputError(message, "the context has choices: try another " OPTION(
                                  "seed") ", or search them with " OPTION("monitor"));
  std::vector<std::string> hints;
  if (run.ending == Ending::Stopped && run.steps == 1)
    hints.emplace_back("a set in a context lasts one step, and '{a}^10.0' supplies a for ten");
  if (model.network)
    hints.emplace_back("this is one run from one start, which " OPTION("set") " and " OPTION(
        "init") " change, and " OPTION("long-run") " looks at all");
  if (facts.size() == 1)
    hints.push_back("ask why not: microtome why MODEL " + fact_argument(model, facts[0], false));
  throw InputError(message, join(hints, "; "));
}

/// An entity that reactions make is looked for where they make it, since a step at which the context merely
/// supplies it has nothing to explain. If they never do, such a step will serve.
Step first_step_with(const Simulator& start, const std::vector<Fact>& facts, const Occasion& occasion,
                     const Budget& budget) {
  const Model& model = start.model();
  const auto producers = producers_of(model);
  std::optional<Step> first_made;
  std::optional<Step> first_available;
  const auto look = [&](Step step, const Pool& result, const Pool& context) {
    bool all_made = true;
    for (const Fact& fact : facts) {
      if (fact.holds_in(result)) continue;
      if (!fact.present || !fact.holds_in(context)) return false;
      all_made = all_made && producers[fact.entity].empty();
    }
    if (!first_available) first_available = step;
    if (all_made) first_made = step;
    return all_made;
  };
  const RunOptions options{
      .steps = steps_allowed(model, occasion, endless_search),
      .seed = occasion.seed,
      .keeps_history = false,
      .stops_at_state = [&](Step step, const Pool& result) { return look(step, result, result); },
      .stops_after_step = look,
      .memory_of_tests = [] { return std::vector<std::uint32_t>(); }};
  const Run searched = run(start, options, budget);
  if (!first_available) fail_never(model, facts, searched, occasion);
  return first_made.value_or(*first_available);
}

}  // namespace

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

MarkedRun run_to_facts(const Model& model, const std::vector<Fact>& facts, Occasion occasion,
                       const Budget& budget) {
  const Simulator start(model);
  std::optional<Step>& at = occasion.at;
  if (!at && std::ranges::any_of(facts, &Fact::present)) at = first_step_with(start, facts, occasion, budget);

  RunOptions options{.steps = at ? std::min(*at, occasion.steps.value_or(UINT64_MAX))
                                 : steps_allowed(model, occasion, endless_run),
                     .seed = occasion.seed};
  Run found = run(start, options, budget);
  const Step step = found.steps;
  const bool could_go_on = found.ending == Ending::Bound;
  if (at && step < *at) {
    throw InputError(fmt::format("there is no step {}: the run ends at step {}", *at, step),
                     could_go_on ? "raise " OPTION("steps") : "give more contexts with " OPTION("context"));
  }
  // A fact may rest on the context of its own step, which is drawn only when that step is taken.
  const auto reads_context = [&](const Fact& fact) {
    return !fact.holds_in(found.last.result) || needs_context(model, fact);
  };
  if (std::ranges::any_of(facts, reads_context)) {
    options.steps = step + 1;
    found = run(start, options, budget);
  }
  std::vector<Mark> marks = marks_at(model, found.trace, step, facts);
  return {std::move(found.trace), std::move(marks), step, found.made_choices,
          !at && !occasion.steps && could_go_on};
}

}  // namespace microtome::rs
