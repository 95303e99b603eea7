#include "csp/commands/reports/assertions.hpp"

#include <memory>

#include "output/abridged.hpp"
#include "output/state_graph.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_names_listed = 8;

std::string_view verdict_word(Verdict verdict) {
  return verdict == Verdict::Holds ? "holds" : verdict == Verdict::Fails ? "fails" : "unknown";
}

std::string_view kind_word(Witness::Kind kind) {
  constexpr std::array<std::string_view, 8> words{
      "forbidden event", "refusal",          "deadlock", "nondeterminism",
      "divergence",      "impossible event", "loop",     "halt"};
  return words[static_cast<std::size_t>(kind)];
}

std::string some_of(const std::vector<std::string>& names, std::string_view conjunction = "and") {
  return prose_list(names, conjunction, most_names_listed);
}

std::string witness_summary(const Witness& witness) {
  const std::vector<std::string> trace = witness.trace();
  const auto after = [](std::size_t events) {
    return events == 0 ? "At the start" : "After " + counted(events, "event");
  };
  const std::string when = after(trace.size());
  const std::string offer = witness.offered.empty() ? "nothing" : "only " + some_of(witness.offered);
  switch (witness.kind) {
    case Witness::Kind::ForbiddenEvent:
      return fmt::format("{} it can do {}{}.", after(trace.size() - 1), trace.back(),
                         witness.allowed.empty()
                             ? ", which is not allowed"
                             : ", where only " + some_of(witness.allowed, "or") + " is allowed");
    case Witness::Kind::Refusal:
      if (witness.refused.empty())
        return fmt::format("{} it can settle and offer {}, where the specification never settles.", when, offer);
      return fmt::format("{} it can refuse {}, and offer {}.", when, some_of(witness.refused), offer);
    case Witness::Kind::Deadlock: return when + " it can deadlock.";
    case Witness::Kind::Nondeterminism:
      return fmt::format("{} it can both accept and refuse {}.", when, some_of(witness.refused));
    case Witness::Kind::Divergence: return when + " it can take hidden steps for ever.";
    case Witness::Kind::ImpossibleEvent: return fmt::format("{} it cannot do {}.", when, witness.refused[0]);
    case Witness::Kind::Halt: return when + " it can stop, and that run breaks the formula.";
    case Witness::Kind::Loop: break;
  }
  return fmt::format(
      "A run that ends in a loop of {} breaks the formula.",
      counted(std::count_if(witness.steps.begin() + static_cast<std::ptrdiff_t>(*witness.loop_start),
                            witness.steps.end(), [](const Witness::Step& step) { return !step.hidden; }),
              "event"));
}

std::string search_summary(const Result& result) {
  return result.engine ? fmt::format("{}, {}", name_of(*result.engine), counted_decimal(result.states, "state"))
                       : "";
}

/// Whether a state is shown as a name with its arguments, as in "Flag(1, true)", and not as a piece of a process.
bool is_call(std::string_view state) {
  const std::string_view head = state.substr(0, state.find('('));
  return !head.empty() && head.find(' ') == std::string_view::npos &&
         (head.size() == state.size() || (state.ends_with(')') && state.find(") ") == std::string_view::npos));
}

/// What to call each component as a run goes on. A component is named after its first state, and "Flag(1, false)"
/// would mislead once the flag is true. So the name follows each call of the same process with other arguments.
class ComponentLabels {
 public:
  ComponentLabels(const Witness& witness, bool tells_other_calls)
      : labels_(witness.components), tells_other_calls_(tells_other_calls) {}

  /// Who takes part in a step, and what the step makes of them. Steps must be given in order.
  std::vector<std::string> take(const Witness::Step& step) {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < step.components.size(); ++i) {
      std::string& label = labels_[step.components[i]];
      const std::string& state = step.states[i];
      const std::size_t copy = std::min(label.rfind(" #"), label.size());
      const bool is_news = is_call(state) && state != label.substr(0, copy);
      const bool is_same_process = is_news && label.starts_with(state.substr(0, state.find('(')) + "(");
      texts.push_back(is_same_process || (is_news && tells_other_calls_) ? fmt::format("{} (now {})", label, state)
                                                                         : label);
      if (is_same_process) label.replace(0, copy, state);
    }
    return texts;
  }

 private:
  std::vector<std::string> labels_;
  bool tells_other_calls_;
};

void write_witness_steps(Terminal& out, const Witness& witness, const WitnessDetail& detail) {
  Rows rows;
  std::size_t events = 0;
  std::size_t concealed = 0;
  ComponentLabels labels(witness, detail.hidden_steps);
  for (std::size_t i = 0; i < witness.steps.size(); ++i) {
    const Witness::Step& step = witness.steps[i];
    if (i == witness.loop_start) rows.push_back({"and then for ever:"});
    events += step.hidden ? 0 : 1;
    const std::vector<std::string> who = labels.take(step);
    if (detail.only_slice && !step.needed) continue;
    const bool is_the_divergence = witness.kind == Witness::Kind::Divergence && i >= *witness.loop_start;
    if (step.hidden && !detail.hidden_steps && !is_the_divergence) {
      ++concealed;
      continue;
    }
    rows.push_back({step.hidden ? "" : std::to_string(events),
                    step.hidden ? "(" + step.event + ")" : out.paint(Tone::Strong, step.event),
                    out.paint(Tone::Faint, some_of(who) + (step.needed ? "" : "; not needed"))});
  }
  write_abridged(out, std::move(rows), detail.unabridged, "steps");
  if (concealed > 0)
    out.line("    {}",
             out.paint(Tone::Faint, fmt::format("--reveal shows {} as well", counted(concealed, "hidden step"))));
}

std::string waits_text(const Witness& witness, const Witness::Culprit& culprit) {
  if (culprit.waits.empty()) return "offers nothing";
  return "waits for " + prose_list(texts_of(culprit.waits,
                                            [&](const Witness::Wait& wait) {
                                              return wait.event +
                                                     (wait.blocker ? " with " + witness.components[*wait.blocker]
                                                                   : " with no partner");
                                            }),
                                   "or", 3);
}

void write_witness(Terminal& out, const Witness& witness, const WitnessDetail& detail) {
  out.wrapped("  ", witness_summary(witness));
  write_witness_steps(out, witness, detail);
  if (witness.culprits.empty() || witness.components.size() == 1) return;
  out.line("  {}", witness.kind == Witness::Kind::Deadlock ? "Stuck for ever:" : "Refused by:");
  Rows rows;
  for (const Witness::Culprit& culprit : witness.culprits) {
    const bool is_ready = witness.kind != Witness::Kind::Deadlock && culprit.waits.empty();
    rows.push_back({witness.components[culprit.component],
                    is_ready ? "which is now " + culprit.state : waits_text(witness, culprit)});
  }
  write_abridged(out, std::move(rows), detail.unabridged, "components");
}

void write_witness_json(JsonWriter& json, const Witness& witness) {
  json.key("kind").value(kind_word(witness.kind));
  json.key("summary").value(witness_summary(witness));
  json.key("components").values(witness.components);
  json.key("steps").objects(witness.steps, [&](const Witness::Step& step) {
    json.key("event").value(step.event);
    json.key("hidden").value(step.hidden);
    json.key("components").values(step.components);
    json.key("states").values(step.states);
    json.key("needed").value(step.needed);
  });
  json.key("loop").value(witness.loop_start);
  json.key("offered").values(witness.offered);
  json.key("refused").values(witness.refused);
  json.key("allowed").values(witness.allowed);
  json.key("culprits").objects(witness.culprits, [&](const Witness::Culprit& culprit) {
    json.key("component").value(culprit.component);
    json.key("state").value(culprit.state);
    json.key("waits").objects(culprit.waits, [&](const Witness::Wait& wait) {
      json.key("event").value(wait.event);
      json.key("blocker").value(wait.blocker);
    });
  });
}

std::string verdict_tally(const std::vector<Result>& results) {
  std::vector<std::string> counts;
  const auto add = [&](Verdict verdict, std::string_view one, std::string_view many) {
    const auto count = std::ranges::count(results, verdict, &Result::verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
  };
  add(Verdict::Holds, "holds", "hold");
  add(Verdict::Fails, "fails", "fail");
  add(Verdict::Unknown, "is undecided", "are undecided");
  return fmt::format("{}: {}", counted(results.size(), "assertion"), join(counts));
}

}  // namespace

Report assertions_report(std::vector<Result> results, WitnessDetail detail, std::string preface,
                         std::string conclusion) {
  const bool concludes = results.size() > 1;
  if (conclusion.empty()) conclusion = verdict_tally(results);
  const auto shared = std::make_shared<const std::vector<Result>>(std::move(results));
  Report report{.view = "assertions"};
  report.text = [=](Terminal& out) {
    if (!preface.empty()) out.wrapped("", preface);
    for (const Result& result : *shared) {
      const Tone tone = result.verdict == Verdict::Holds   ? Tone::Good
                        : result.verdict == Verdict::Fails ? Tone::Bad
                                                           : Tone::Notice;
      std::vector<std::string> notes;
      if (result.line > 0) notes.push_back(fmt::format("line {}", result.line));
      if (result.engine) notes.push_back(search_summary(result));
      out.line("{}  {}  {}", out.paint(tone, verdict_word(result.verdict)), result.name,
               out.paint(Tone::Faint, notes.empty() ? "" : "(" + join(notes, "; ") + ")"));
      if (!result.reason.empty()) out.wrapped("  ", result.reason);
      if (result.witness) write_witness(out, *result.witness, detail);
    }
    if (concludes) out.line("{}", conclusion);
  };
  report.json = [=](JsonWriter& json) {
    json.key("summary").value(conclusion);
    if (!preface.empty()) json.key("preface").value(preface);
    json.key("results").objects(*shared, [&](const Result& result) {
      json.key("name").value(result.name);
      json.key("line").value(result.line > 0 ? std::optional(result.line) : std::nullopt);
      json.key("verdict").value(verdict_word(result.verdict));
      if (!result.reason.empty()) json.key("reason").value(result.reason);
      if (result.engine) {
        json.key("engine").value(name_of(*result.engine));
        json.key("states").value(result.states);
        json.key("search").value(search_summary(result));
      }
      if (!result.witness) return;
      json.key("trace").values(result.witness->trace());
      json.key("witness").object([&] { write_witness_json(json, *result.witness); });
    });
  };
  return report;
}

Report scenarios_report(std::vector<std::vector<std::string>> traces, std::size_t wanted) {
  const auto shared = std::make_shared<const std::vector<std::vector<std::string>>>(std::move(traces));
  Report report{.view = "scenarios"};
  report.text = [=](Terminal& out) {
    for (std::size_t i = 0; i < shared->size(); ++i)
      out.wrapped(fmt::format("{}  ", i + 1), "<" + join((*shared)[i]) + ">");
    if (shared->size() < wanted) out.line("No {}trace meets the purpose.", shared->empty() ? "" : "other ");
  };
  report.json = [=](JsonWriter& json) {
    json.key("traces").array([&] {
      for (const std::vector<std::string>& trace : *shared) json.values(trace);
    });
    json.key("exhausted").value(shared->size() < wanted);
  };
  return report;
}

}  // namespace microtome::csp
