#include "output/async.hpp"

#include <cmath>
#include <memory>
#include <ranges>

#include "output/abridged.hpp"
#include "output/state_graph.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

using engine::Amounts;
using engine::AsyncModel;
using engine::AsyncResult;
using engine::AsyncRun;

/// The step that leads to state `to`.
std::string async_step_text(const AsyncModel& model, const AsyncRun& run, std::size_t to) {
  if (to == 0) return "start";
  const mdd::EventId event = run.events[to - 1];
  return model.event_text(event) + (!model.is_boolean() ? "" : run.states[to][event] != 0 ? " on" : " off");
}

std::string async_ending(const AsyncResult& verdict) {
  const AsyncRun& run = *verdict.run;
  if (!run.loop_start) return verdict.conclusion;
  const std::string ending =
      *run.loop_start == run.events.size()
          ? "Nothing more can happen."
          : fmt::format("This is state {} again, and the run can repeat for ever.", *run.loop_start);
  return verdict.conclusion.empty() ? ending : ending + " " + verdict.conclusion;
}

/// A Boolean state is long, and follows from the first one and the steps.
void write_async_run(Terminal& out, const AsyncModel& model, const AsyncResult& verdict, bool unabridged) {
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

void write_async_run_json(JsonWriter& json, const AsyncModel& model, const AsyncResult& verdict) {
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
  write_loop_start(json, run.loop_start);
  json.key("ending").value(async_ending(verdict));
}

}  // namespace

std::vector<std::string> AsyncCheckReport::notes(std::size_t index) const {
  std::vector<std::string> notes;
  if (!results[index].decided_as.empty() && results[index].decided_as != results[index].name)
    notes.push_back("as " + results[index].decided_as);
  if (const auto& quantity = results[index].quantity)
    notes.push_back(quantity->error == 0
                        ? "exactly"
                        : fmt::format("error below {:.0e}", std::pow(10, std::ceil(std::log10(quantity->error)))));
  if (!results[index].inputs_checked.empty())
    notes.push_back(counted_decimal(results[index].inputs_checked, "input"));
  if (!results[index].states.empty()) notes.push_back(counted_decimal(results[index].states, "state"));
  return notes;
}

void AsyncCheckReport::write_evidence(Terminal& out, std::size_t index) const {
  const AsyncResult& result = results[index];
  if (!result.limit.empty()) out.wrapped("  ", result.limit);
  if (!result.inputs.empty()) {
    const auto counts =
        texts_of(result.inputs, [](const auto& input) { return fmt::format("{}={}", input.first, input.second); });
    const std::string number =
        result.inputs_failing.empty()
            ? ""
            : fmt::format("It fails for {}. ", counted_decimal(result.inputs_failing, "input"));
    out.wrapped("  ", fmt::format("{}The smallest that fails is {}:", number, join(counts)));
  }
  if (result.run) return write_async_run(out, *result.model, result, unabridged);
  if (!result.conclusion.empty()) out.wrapped("  ", result.conclusion);
}

void AsyncCheckReport::write_evidence(JsonWriter& json, std::size_t index, bool /*for_page*/) const {
  const AsyncResult& result = results[index];
  json.key("decided_as").value(result.decided_as);
  if (!result.inputs_checked.empty()) json.key("inputs_checked").value(result.inputs_checked);
  if (!result.inputs_failing.empty()) json.key("inputs_failing").value(result.inputs_failing);
  if (!result.inputs.empty()) {
    json.key("inputs").object([&] {
      for (const auto& [name, count] : result.inputs) json.key(name).value(count);
    });
  }
  if (result.run) return write_async_run_json(json, *result.model, result);
  if (!result.conclusion.empty()) json.key("proof").value(result.conclusion);
}

}  // namespace microtome
