#include "rs/commands/step_console.hpp"

#include <filesystem>

#include "rs/commands/explaining.hpp"
#include "rs/commands/reports/run.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/watch.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "rs/model/step_view.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::uint64_t count_in(const Source& text) {
  Scanner in(text);
  const std::uint64_t count = in.at_end() ? 1 : in.integer("a number");
  in.expect_end();
  return count;
}

}  // namespace

const command::Verbs<StepConsole> StepConsole::verbs{{
    {{"give", "a, b", "Take a step with this context; {a, b} and {} do the same"}, &StepConsole::give},
    {{"next", "[N]", "Take steps with the model's own context, up to its next choice"}, &StepConsole::next},
    {{"branches", "", "List what the model's context can supply now"}, &StepConsole::branches},
    {{"pick", "N [a, b]", "Take branch N, with these of its optional entities"}, &StepConsole::pick},
    {{"until", "FORMULA", "Go on, choosing at random, until an assertion holds or a monitor fires"},
     &StepConsole::until},
    {{"back", "[N]", "Take back steps"}, &StepConsole::back},
    {{"watch", "[a, b]", "Show only these entities; with none, show all"}, &StepConsole::watch},
    {{"history", "", "Show the run so far"}, &StepConsole::history},
    {{"why", "FACT [at N]", "Explain a or !a"}, &StepConsole::why},
    {{"slice", "a, b [at N]", "Slice back from these entities"}, &StepConsole::slice_from},
    {{"save", "FILE", "Save the contexts, for " OPTION("context")}, &StepConsole::save},
    {{"help", "", "Show this list"}, &StepConsole::help},
}};

void StepConsole::perform(std::string_view line) {
  if (verbs.perform(*this, line)) return;
  if (!line.starts_with('{') && line != "." && !model_.entities.find(split(line, ',')[0]))
    refuse_line(line, "an entity");
  give(Source("give", std::string(line)));
}

std::vector<std::string> StepConsole::words() const {
  return verbs.with_names({model_.entities.names().begin(), model_.entities.names().end()});
}

void StepConsole::show_state() {
  const Pool& result = stepper_.state().result;
  const auto states = texts_of(watched_, [&](EntityId entity) {
    return result.contains(entity) ? shown_amount(model_, {entity, result.level(entity)})
                                   : "no " + shown_name(model_, entity);
  });
  out_.wrapped(out_.paint(Tone::Strong, fmt::format("Step {}: ", now())),
               watched_.empty() ? shown_pool(model_, result) : join(states));
}

void StepConsole::take(const Move& move, const std::function<bool(EntityId)>& takes_optional) {
  context_.budget().check({"steps taken", now()});
  Offer offer = offer_of(model_.contexts, move);
  for (const EntityId entity : offer.optional) {
    if (takes_optional(entity)) offer.supplied.push_back({entity});
  }
  stepper_.give(offer.supplied, move.next);
}

void StepConsole::give(const Source& text) {
  stepper_.give(read_amounts(model_, text));
  show_state();
}

void StepConsole::next(const Source& text) {
  std::uint64_t left = count_in(text);
  for (; left > 0; --left) {
    const std::vector<Move> moves = stepper_.moves();
    if (moves.size() != 1 || !offer_of(model_.contexts, moves[0]).optional.empty()) break;
    take(moves[0], {});
  }
  if (left < count_in(text)) show_state();
  if (left > 0) branches(text);
}

void StepConsole::branches(const Source& /*text*/) {
  constexpr std::size_t most_listed = 40;
  const std::vector<Move> moves = stepper_.moves();
  out_.line("{}", moves.empty() ? "The context has stopped. You can still give one, as in {}."
                                : "The context can supply (choose with 'pick'):");
  for (std::size_t i = 0; i < std::min(moves.size(), most_listed); ++i) {
    const Offer offer = offer_of(model_.contexts, moves[i]);
    const std::string any =
        offer.optional.empty() ? "" : " and any of " + join(shown_names(model_, offer.optional));
    out_.wrapped(fmt::format("  {}: ", i + 1), written_set(model_, offer.supplied) + any);
  }
  if (moves.size() > most_listed) out_.line("  and {} more", grouped(moves.size() - most_listed));
}

void StepConsole::pick(const Source& text) {
  const std::vector<Move> moves = stepper_.moves();
  Scanner in(text);
  const std::uint64_t number = in.integer("the number of a branch");
  if (number < 1 || number > moves.size())
    throw InputError(fmt::format("there is no branch {}", number), "'branches' lists them");
  const auto chosen = read_entities(model_, Source("pick", std::string(in.rest())));
  if (!std::ranges::includes(offer_of(model_.contexts, moves[number - 1]).optional, chosen)) {
    throw InputError("this branch does not leave all of those open", "'branches' lists what it does");
  }
  take(moves[number - 1], [&](EntityId entity) { return std::ranges::binary_search(chosen, entity); });
  show_state();
}

void StepConsole::back(const Source& text) {
  stepper_.back(count_in(text));
  show_state();
}

void StepConsole::watch(const Source& text) {
  watched_ = read_entities(model_, text);
  show_state();
}

void StepConsole::history(const Source& /*text*/) {
  write_trace_text(out_, model_, stepper_.trace());
}

void StepConsole::until(const Source& text) {
  const logic::Formula formula = read_property(model_, text);
  const logic::Logic kind = logic::logic_of(formula);
  if (kind != logic::Logic::Assertion && kind != logic::Logic::Shml)
    throw InputError("'until' takes an assertion or an sHML monitor");
  const logic::Monitor monitor(kind == logic::Logic::Shml ? formula : logic::never(formula));
  logic::Monitor::State waiting = monitor.start().waiting;
  const Step bound = choices_.steps.value_or(10'000);
  std::string ending = fmt::format("It did not fire in {}.", counted(bound, "step"));
  for (Step taken = 0; taken < bound; ++taken) {
    const std::vector<Move> moves = stepper_.moves();
    if (moves.empty()) {
      const Pool nothing = empty_pool(model_);
      const bool fires =
          !monitor.advance(waiting, StepView(model_, stepper_.state().result, nothing).valuation()).empty();
      ending = fires ? fmt::format("The context has stopped. Under an empty one, it fires at step {}.", now())
                     : "The context stopped first.";
      break;
    }
    take(moves[random_.below(moves.size())], [&](EntityId /*entity*/) { return random_.chance(0.5); });
    const Pool result = stepper_.trace().result(now() - 1);
    const Pool context = stepper_.trace().context(now() - 1);
    if (monitor.advance(waiting, StepView(model_, result, context).valuation()).empty()) continue;
    ending = fmt::format("It fires at step {}, under the context {}.", now() - 1,
                         written_set(model_, context.amounts()));
    stepper_.back(1);
    break;
  }
  out_.wrapped("", ending);
  show_state();
}

void StepConsole::account(const Source& text, bool is_why) {
  const std::size_t at = text.text().rfind(" at ");
  const Step step =
      at == std::string_view::npos ? now() : count_in(Source("at", std::string(text.text().substr(at + 4))));
  if (step > now()) throw InputError(fmt::format("there is no step {} yet", step));
  const auto facts = read_facts(model_, Source(text.name(), std::string(text.text().substr(0, at))));
  const Trace& trace = stepper_.trace();
  const std::vector<Mark> marks = marks_at(model_, trace, step, facts);
  const Explanation explanation = is_why ? explain(model_, trace, marks, context_.budget())
                                         : slice_back(model_, trace, marks, context_.budget());
  std::optional<Leads> leads;
  if (is_why) leads = find_leads(model_, trace, explanation, context_.budget());
  write_explanation_text(out_, {model_, trace, explanation, leads}, {});
}
void StepConsole::why(const Source& text) {
  account(text, true);
}
void StepConsole::slice_from(const Source& text) {
  account(text, false);
}

void StepConsole::save(const Source& text) {
  const std::string path(text.text());
  std::error_code missing;
  if (path.empty() || std::filesystem::equivalent(path, context_.file().source.name(), missing))
    throw InputError("name a new file to save the contexts in");
  const Trace& trace = stepper_.trace();
  // An input that a context schedules no longer keeps its value, so the file has to keep it.
  std::vector<EntityId> kept_inputs;
  for (const EntityId input : nodes_that_keep_their_value(model_).members()) {
    bool is_given = false;
    for (Step step = 0; step < now(); ++step) is_given = is_given || trace.context(step).contains(input);
    if (is_given) kept_inputs.push_back(input);
  }
  // One that --context has scheduled must be named, even if it is never given, or it would keep its value again.
  std::vector<Amount> scheduled;
  const auto producers = producers_of(model_);
  for (EntityId entity = 0; model_.network && entity < producers.size(); ++entity) {
    if (producers[entity].empty() && !model_.network->rules.contains(entity)) scheduled.push_back({entity});
  }
  context_.write(path, [&](std::ostream& file) {
    for (Step step = 0; step < now(); ++step) {
      Pool context = trace.context(step);
      for (const EntityId input : kept_inputs) {
        if (trace.result(step).contains(input)) context.add(Amount{input});
      }
      file << written_set(model_, context.amounts()) << ".\n";
    }
    if (!scheduled.empty()) file << "[false] " << written_set(model_, scheduled) << ".\n";
    file << (now() == 0 ? "(0)\n" : "0\n");
  });
  out_.line("Saved {}. 'microtome run' replays them with " OPTION("context") " {}.", counted(now(), "context"),
            path);
}

void StepConsole::help(const Source& /*text*/) {
  verbs.write_help(out_);
}

}  // namespace microtome::rs
