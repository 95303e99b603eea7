#include "csp/commands/step_console.hpp"

#include "support/random.hpp"
#include "support/scanner.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

constexpr std::size_t most_rows_shown = 30;

struct StepReport final : command::DialogueReport {
  WalkText walk;

  std::string_view view() const override { return "process-step"; }
  void write_json(JsonWriter& json) const override {
    DialogueReport::write_json(json);
    const auto write_step = [&](const WalkText::Step& step) {
      json.key("event").value(step.event);
      json.key("hidden").value(step.is_hidden);
      if (!step.effect.empty()) json.key("effect").value(step.effect);
    };
    json.key("steps").objects(walk.steps, write_step);
    json.key("branches").objects(walk.offers, write_step);
    json.key("branch_count").value(walk.offer_count);
    json.key("components").objects(walk.components, [&](const WalkText::Component& component) {
      json.key("name").value(component.name);
      json.key("state").value(component.state);
    });
    json.key("ending").value(walk.ending.empty() ? std::nullopt : std::optional(walk.ending));
    if (!walk.caveat.empty()) json.key("caveat").value(walk.caveat);
  }
};

/// The language of `step` for a process or a class.
class StepConsole final : public command::Console {
 public:
  StepConsole(Steppable& run, std::uint64_t seed, Terminal& out) : run_(run), out_(out), random_(seed) {}

  void perform(std::string_view line) override;
  void show_state() override;
  std::vector<std::string> words() const override;

 private:
  static const command::Verbs<StepConsole> verbs;

  void pick(const Source& text);
  void next(const Source& text);
  void back(const Source& text);
  void start(const Source& text);
  void list_offers(const Source& text);
  void list_history(const Source& text);
  void evaluate(const Source& text) { out_.line("{}", run_.value_of(text)); }
  void tell_type(const Source& text) { out_.line("{}", run_.type_of(text)); }
  void help(const Source& /*text*/) { verbs.write_help(out_); }
  void show_offers(const WalkText& walk);

  Steppable& run_;
  Terminal& out_;
  Random random_;
};

const command::Verbs<StepConsole> StepConsole::verbs{{
    {{"pick", "N-OR-EVENT", "Take the offer with this number or event; either alone does the same"},
     &StepConsole::pick},
    {{"next", "[N]", "Let chance pick the next steps"}, &StepConsole::next},
    {{"back", "[N]", "Take back steps"}, &StepConsole::back},
    {{"start", "[PROCESS]", "Begin again, or with another process"}, &StepConsole::start},
    {{"offers", "", "List all that can happen now"}, &StepConsole::list_offers},
    {{"history", "", "Show the steps so far"}, &StepConsole::list_history},
    {{"eval", "EXPRESSION", "Give the value of an expression"}, &StepConsole::evaluate},
    {{"type", "EXPRESSION", "Give its type"}, &StepConsole::tell_type},
    {{"help", "", "Show this list"}, &StepConsole::help},
}};

void StepConsole::perform(std::string_view line) {
  const std::size_t length = run_.length();
  try {
    // An event may have the name of a verb that needs more words, or of one that would only begin again.
    const bool is_event =
        (line == "start" || line == "type") && std::ranges::count(run_.offered_events(), line) > 0;
    if (is_event || !verbs.perform(*this, line)) pick(Source("pick", std::string(line)));
  } catch (...) {
    // A state whose offers cannot be worked out is no place to stay in.
    if (run_.length() > length) run_.take_back(run_.length() - length);
    throw;
  }
}

std::vector<std::string> StepConsole::words() const {
  return verbs.with_names(run_.names());
}

void StepConsole::show_offers(const WalkText& walk) {
  std::vector<std::vector<std::string>> rows;
  for (const WalkText::Step& offer : walk.offers)
    rows.push_back({fmt::format("{}: {}", rows.size() + 1, offer.shown()), out_.paint(Tone::Faint, offer.effect)});
  if (walk.offer_count > rows.size())
    rows.push_back({fmt::format("... and {} more, which 'offers' lists", walk.offer_count - rows.size())});
  if (!walk.ending.empty()) rows.push_back({walk.ending});
  out_.table(rows);
  if (!walk.caveat.empty()) out_.wrapped("", walk.caveat);
}

void StepConsole::show_state() {
  const WalkText walk = run_.described(most_rows_shown, false);
  const std::size_t steps = run_.length();
  out_.line("{}",
            out_.paint(Tone::Strong,
                       steps == 0 ? "Step 0" : fmt::format("Step {}, after {}", steps, run_.last_step().shown())));
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, state] :
       std::span(walk.components).first(std::min(walk.components.size(), most_rows_shown)))
    rows.push_back({name, name == state ? "at its start" : "at " + state});
  if (walk.components.size() > rows.size())
    rows.push_back({fmt::format("... and {} more", walk.components.size() - rows.size())});
  out_.table(rows);
  if (walk.ending.empty()) out_.line("It offers:");
  show_offers(walk);
}

void StepConsole::pick(const Source& text) {
  const std::vector<std::string> events = run_.offered_events();
  Scanner in(text);
  std::vector<std::size_t> matching;
  if (in.at_digit()) {
    matching.push_back(in.integer("the number of an offer") - 1);
    in.expect_end();
    if (matching[0] >= events.size())
      in.place_from(0).fail(fmt::format("there is no such offer, among {}", events.size()));
  }
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i] == text.text() || "(" + events[i] + ")" == text.text()) matching.push_back(i);
  }
  if (matching.empty() && run_.take_unlisted(text)) return show_state();
  if (matching.empty()) {
    const std::string near = did_you_mean(text.text(), events);
    throw InputError(fmt::format("'{}' is neither on offer nor a command", abbreviate(text.text())),
                     near.empty() ? "try 'offers' or 'help'" : near);
  }
  if (matching.size() > 1) {
    throw InputError(
        fmt::format("'{}' can lead to {} states", abbreviate(text.text()), matching.size()),
        "pick " + prose_list(texts_of(matching, [](std::size_t i) { return std::to_string(i + 1); }), "or", 8));
  }
  run_.take(matching[0]);
  show_state();
}

void StepConsole::next(const Source& text) {
  std::vector<std::string> taken;
  for (std::uint64_t left = command::read_repeats(Scanner(text), "a number of steps"); left > 0; --left) {
    out_.budget().poll({"steps", taken.size()});
    const std::size_t offers = run_.offer_count();
    if (offers == 0) break;
    run_.take(random_.below(offers));
    taken.push_back(run_.last_step().shown());
  }
  if (taken.size() > 1) out_.wrapped("Took ", prose_list(taken, "and", most_rows_shown) + ".");
  show_state();
}

void StepConsole::back(const Source& text) {
  const std::uint64_t count = command::read_repeats(Scanner(text), "a number of steps");
  if (count > run_.length()) throw InputError(fmt::format("the run has only {}", counted(run_.length(), "step")));
  run_.take_back(count);
  show_state();
}

void StepConsole::list_offers(const Source& text) {
  Scanner(text).expect_end();
  show_offers(run_.described(SIZE_MAX, false));
}

void StepConsole::list_history(const Source& text) {
  Scanner(text).expect_end();
  const std::vector<WalkText::Step> steps = run_.described(0, true).steps;
  out_.wrapped(
      "", steps.empty() ? "No step has been taken." : join(texts_of(steps, std::mem_fn(&WalkText::Step::shown))));
}

void StepConsole::start(const Source& text) {
  run_.restart(text);
  show_state();
}

}  // namespace

command::Result step_through(Steppable& run, const command::DialogueOptions& options, std::uint64_t seed,
                             command::Context& context) {
  constexpr std::size_t most_offers_listed = 1000;
  const auto report = std::make_shared<StepReport>();
  command::Dialogue dialogue(options, context);
  StepConsole console(run, seed, dialogue.out());
  command::Result result = dialogue.hold(console, report);
  context.budget().extend_for_report(!result.limit.empty());
  report->walk = run.described(most_offers_listed, !options.last);
  return result;
}

}  // namespace microtome::csp
