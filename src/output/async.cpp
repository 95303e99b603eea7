#include "output/async.hpp"

#include <memory>
#include <ranges>

#include "output/abridged.hpp"
#include "output/state_graph.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

using engine::Amounts;
using engine::AsyncModel;
using engine::AsyncRun;
using engine::AsyncVerdict;

std::string_view async_verdict_word(const AsyncVerdict& verdict) {
  return !verdict.holds ? "unknown" : *verdict.holds ? "holds" : "fails";
}

/// The step that leads to state `to`.
std::string async_step_text(const AsyncModel& model, const AsyncRun& run, std::size_t to) {
  if (to == 0) return "start";
  const mdd::EventId event = run.events[to - 1];
  return model.event_text(event) + (!model.is_boolean() ? "" : run.states[to][event] != 0 ? " on" : " off");
}

std::string async_ending(const AsyncVerdict& verdict) {
  const AsyncRun& run = *verdict.run;
  if (!run.loop_start) return verdict.conclusion;
  if (*run.loop_start == run.events.size()) return "Nothing more can happen.";
  return fmt::format("This is state {} again, and the run can repeat for ever.", *run.loop_start);
}

/// A Boolean state is long, and follows from the first one and the steps.
void write_async_run(Terminal& out, const AsyncModel& model, const AsyncVerdict& verdict, bool unabridged) {
  const AsyncRun& run = *verdict.run;
  std::vector<std::vector<std::string>> rows;
  for (std::size_t i = 0; i < run.states.size(); ++i) {
    const std::size_t first = i;
    const auto repeats = [&] {
      return i > 0 && i + 1 < run.states.size() && run.events[i] == run.events[i - 1] && i != run.loop_start;
    };
    while (!unabridged && !model.is_boolean() && repeats()) ++i;
    const bool shows_state = !model.is_boolean() || i == 0 || i + 1 == run.states.size();
    rows.push_back({first == i ? std::to_string(i) : fmt::format("{}-{}", first, i),
                    async_step_text(model, run, i),
                    shows_state ? out.paint(Tone::Faint, model.state_text(run.states[i])) : ""});
  }
  write_abridged(out, std::move(rows), unabridged, "rows");
  if (const std::string ending = async_ending(verdict); !ending.empty()) out.wrapped("  ", ending);
}

std::vector<std::string> names_where(const std::vector<std::string>& names,
                                     const std::function<bool(std::size_t)>& chosen) {
  std::vector<std::string> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (chosen(i)) found.push_back(names[i]);
  }
  return found;
}

void write_async_run_json(JsonWriter& json, const AsyncModel& model, const AsyncVerdict& verdict) {
  const AsyncRun& run = *verdict.run;
  const std::vector<std::string> names = model.names();
  json.key("steps").objects(std::views::iota(std::size_t{0}, run.states.size()), [&](std::size_t i) {
    json.key("step").value(i);
    json.key("by").value(async_step_text(model, run, i));
    json.key("result").values(names_where(names, [&](std::size_t name) { return run.states[i][name] != 0; }));
    if (model.is_boolean()) return;
    json.key("fired").values(i < run.events.size() ? std::vector{run.events[i] + 1} : std::vector<mdd::EventId>());
    json.key("counts").object([&] {
      for (std::size_t name = 0; name < names.size(); ++name) json.key(names[name]).value(run.states[i][name]);
    });
  });
  json.key("loop").value(run.loop_start);
  json.key("ending").value(async_ending(verdict));
}

std::string attractors_summary(const engine::AsyncAttractors& found, bool from_anywhere) {
  return fmt::format(
      "{} and {}{} among {}{}{}", counted_decimal(found.fixed_points, "fixed point"),
      found.incomplete.empty() ? "" : "at least ", counted(found.cyclic, "cyclic attractor"),
      from_anywhere ? "" : "the ", counted_decimal(found.states, "state"),
      from_anywhere ? "" : " reachable from the given start; the network may have other attractors");
}

}  // namespace

Report async_verdicts_report(const AsyncModel& model, std::vector<AsyncVerdict> verdicts, bool unabridged) {
  const auto shared = std::make_shared<const std::vector<AsyncVerdict>>(std::move(verdicts));
  Report report{.view = "async-runs"};
  report.text = [&model, shared, unabridged](Terminal& out) {
    for (const AsyncVerdict& verdict : *shared) {
      const Tone tone = !verdict.holds ? Tone::Notice : *verdict.holds ? Tone::Good : Tone::Bad;
      const std::string size = verdict.states.empty() ? "" : "; " + counted_decimal(verdict.states, "state");
      out.line("{}  {}  {}", out.paint(tone, async_verdict_word(verdict)), verdict.name,
               out.paint(Tone::Faint, fmt::format("(as {}{})", verdict.decided_as, size)));
      if (!verdict.reason.empty()) out.wrapped("  ", verdict.reason);
      if (verdict.run) write_async_run(out, model, verdict, unabridged);
    }
  };
  report.json = [&model, shared](JsonWriter& json) {
    json.key("results").objects(*shared, [&](const AsyncVerdict& verdict) {
      json.key("name").value(verdict.name);
      json.key("line").value(verdict.line > 0 ? std::optional(verdict.line) : std::nullopt);
      json.key("verdict").value(async_verdict_word(verdict));
      json.key("decided_as").value(verdict.decided_as);
      if (!verdict.reason.empty()) json.key("reason").value(verdict.reason);
      if (!verdict.states.empty()) json.key("states").value(verdict.states);
      if (verdict.run) write_async_run_json(json, model, verdict);
    });
  };
  return report;
}

Report async_attractors_report(const AsyncModel& model, engine::AsyncAttractors found, bool from_anywhere) {
  const auto shared = std::make_shared<const engine::AsyncAttractors>(std::move(found));
  const std::vector<std::string> names = model.names();
  const auto always_on = [names](const engine::AsyncAttractor& one) {
    return names_where(names, [&](std::size_t i) { return one.constants[i] == 1.0; });
  };
  const auto changing = [names](const engine::AsyncAttractor& one) {
    return names_where(names, [&](std::size_t i) { return !one.constants[i]; });
  };
  Report report{.view = "async-attractors"};
  report.text = [=](Terminal& out) {
    out.wrapped("", out.paint(Tone::Strong, attractors_summary(*shared, from_anywhere)));
    for (const engine::AsyncAttractor& one : shared->attractors) {
      const std::string on = "{" + join(always_on(one)) + "}";
      out.wrapped(one.size == "1" ? "  fixed point  " : fmt::format("  {}  ", counted_decimal(one.size, "state")),
                  one.size == "1" ? on : fmt::format("always {}, changing {{{}}}", on, join(changing(one))));
    }
    if (const std::size_t listed = shared->attractors.size() - shared->cyclic;
        std::to_string(listed) != shared->fixed_points) {
      out.line("The list has only the first {}.", counted(listed, "fixed point"));
    }
    if (!shared->incomplete.empty())
      out.line("{}: {}.", out.paint(Tone::Notice, "Incomplete"), shared->incomplete);
  };
  report.json = [=](JsonWriter& json) {
    json.key("summary").value(attractors_summary(*shared, from_anywhere));
    json.key("from").value(from_anywhere ? "anywhere" : "init");
    json.key("nodes").values(names);
    json.key("fixed_points").value(shared->fixed_points);
    json.key("complete").value(shared->incomplete.empty());
    json.key("attractors").objects(shared->attractors, [&](const engine::AsyncAttractor& one) {
      json.key("length").value(std::strtod(one.size.c_str(), nullptr));
      json.key("size").value(one.size);
      json.key("always").values(always_on(one));
      json.key("changing").values(changing(one));
      json.key("states").array([&] {
        for (const Amounts& state : one.states)
          json.values(names_where(names, [&](std::size_t i) { return state[i] != 0; }));
      });
    });
  };
  return report;
}

}  // namespace microtome
