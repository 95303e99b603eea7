#include <sstream>

#include "rs/commands/commands.hpp"
#include "rs/commands/reports/run.hpp"
#include "rs/commands/step_console.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct StepRequest {
  std::vector<std::string> lines;
  bool last = false;
  RunChoices run;
  ModelOptions model;
};

OptionTable step_options(StepRequest& request) {
  return OptionTable{
             {"do", &request.lines, "LINE",
              "Carry out this line, in place of reading standard input; may be repeated"},
             {"last", &request.last, "", "Give only the last reply and the last state", {.needs = {"do"}}}} +
         options_of(request.run) + options_of(request.model);
}

struct DialogueReport final : Report {
  struct Reply {
    std::string line;
    std::string text;
  };

  Model model;
  Run run;
  /// What the context can supply in the last state.
  std::vector<Offer> branches;
  bool last_only = false;
  /// The first is the state at the start, and answers no line.
  std::vector<Reply> replies;
  /// Whether the text was shown as the lines came, so that none is left to write.
  bool was_shown = false;

  std::string_view view() const override { return "step"; }
  bool is_document(Form form) const override { return was_shown && form == Form::Text; }
  void write_text(Terminal& out) const override {
    for (const Reply& reply : replies) out.stream() << reply.text;
  }
  void write_csv(const Destination& to) const override {
    BitSet given(model.entity_count());
    for (Step step = 0; step < run.steps && !last_only; ++step) {
      for (const Amount amount : run.trace.context(step).amounts()) given.insert(amount.entity);
    }
    write_run_csv(to, model, run, {.last_only = last_only}, given.members());
  }
  void write_json(JsonWriter& json) const override {
    json.key("replies").objects(replies, [&](const Reply& reply) {
      json.key("line").value(reply.line);
      json.key("text").value(reply.text);
    });
    json.key("branches").objects(branches, [&](const Offer& offer) {
      json.key("supplied").values(json_amounts(model, offer.supplied));
      json.key("optional").values(texts_of(offer.optional, [&](EntityId entity) {
        return model.entities[entity];
      }));
    });
    if (!last_only) return write_trace_json(json.key("steps"), model, run.trace, run.steps);
    json.key("steps").array([&] {
      json.object([&] { write_step_members(json, model, {run.steps, run.last, empty_pool(model), {}}); });
    });
  }
};

/// Gives the lines of the request, or else those that the caller reads.
class Script {
 public:
  Script(const StepRequest& request, const Context& context) : given_(request.lines), caller_(context.caller()) {}

  bool is_interactive() const { return given_.empty() && caller_.is_interactive; }

  /// The next line that is no comment. Nothing at the end.
  std::optional<std::string> next(const std::vector<std::string>& words) {
    while (const std::optional<std::string> typed = read(words)) {
      const std::string line(trim(plain_spelling(*typed)));
      if (line == "quit" || line == "exit") break;
      if (!line.empty() && !line.starts_with('#')) return line;
    }
    return std::nullopt;
  }

 private:
  std::optional<std::string> read(const std::vector<std::string>& words) {
    if (!given_.empty()) return next_ < given_.size() ? std::optional(given_[next_++]) : std::nullopt;
    return caller_.read_line ? caller_.read_line(words) : std::nullopt;
  }

  const std::vector<std::string>& given_;
  const microtome::Context& caller_;
  std::size_t next_ = 0;
};

Result step_through(const StepRequest& request, Context& context) {
  const auto report = std::make_shared<DialogueReport>();
  Model& model = report->model = load_model(request.model, context);
  warn_of_unused_seed(model, context);
  context.flush_warnings();
  if (request.lines.empty()) context.parts().watch.is_on = false;

  std::ostringstream kept;
  const std::optional<Terminal> live = request.last ? std::nullopt : context.live_text();
  Terminal out = live.value_or(Terminal({kept, context.budget(), command::spelling_of(context.caller())}));
  const auto finish_reply = [&](const std::string& line) {
    out.stream().flush();
    if (request.last) report->replies.clear();
    if (!live) report->replies.push_back({line, std::exchange(kept, {}).str()});
  };
  report->was_shown = live.has_value();
  Script script(request, context);
  StepConsole console(model, request.run, out, context);
  if (live) command::write_setting(out, context.setting());
  if (script.is_interactive()) out.line("Type 'help' for the commands. Tab completes names.");
  console.show_state();
  finish_reply("");

  Result result{report};
  const std::vector<std::string> words = console.words();
  while (result.limit.empty()) {
    const std::optional<std::string> line = script.next(words);
    if (!line) break;
    context.budget().restart();
    try {
      console.perform(Source("input", *line).text());
    } catch (const InputError& error) {
      // Without a terminal to show it on, a mistake in one line would go unseen among the replies to the others.
      if (!live) throw;
      out.stream().flush();
      context.tell("error", error.diagnostic());
      if (!script.is_interactive()) result.status = Status::BadInput;
    } catch (const LimitReached& limit) {
      // A limit or Ctrl-C ends one line. Only a script has to end with it.
      if (script.is_interactive()) {
        context.tell("stopped", {.message = limit.what()});
        console.show_state();
      } else {
        result.limit = limit.what();
      }
    }
    finish_reply(*line);
  }
  report->run.trace = console.trace();
  report->run.steps = console.trace().length();
  report->run.last = console.stepper().state();
  report->last_only = request.last;
  for (const Move& move : console.stepper().moves()) report->branches.push_back(offer_of(model.contexts, move));
  return result;
}

}  // namespace

Command step_command() {
  return {.name = "step",
          .kind = model_kind,
          .summary = "Step through a model by hand",
          .example = "examples/lac-operon.rxs",
          .offers = {"csv"},
          .new_request = command::requests(step_options, step_through)};
}

}  // namespace microtome::rs
