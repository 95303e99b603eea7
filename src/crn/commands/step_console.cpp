#include "crn/commands/step_console.hpp"

#include "crn/commands/reports/ensemble.hpp"
#include "crn/commands/reports/story.hpp"
#include "crn/formats/fact_reader.hpp"
#include "crn/sim/textbook.hpp"
#include "support/draws.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

constexpr std::size_t most_firings_shown = 10;

}  // namespace

const command::Verbs<StepConsole> StepConsole::verbs{{
    {{"fire", "R [N]", "Fire the reaction with this number or name, N times; R alone does the same"},
     &StepConsole::fire},
    {{"next", "[N]", "Let chance pick the next firings"}, &StepConsole::next},
    {{"until", "CONDITION", "Go on by chance until a condition such as A > 5 holds"}, &StepConsole::until},
    {{"back", "[N]", "Take back firings"}, &StepConsole::back},
    {{"history", "", "Show the firings so far"}, &StepConsole::list_history},
    {{"why", "A, B", "Explain the counts of these species"}, &StepConsole::why},
    {{"help", "", "Show this list"}, &StepConsole::help},
}};

StepConsole::StepConsole(const Network& network, std::uint64_t seed, Terminal& out)
    : network_(network),
      out_(out),
      random_(seed),
      history_{.initial = network.initial_state(), .last = network.initial_state()} {}

void StepConsole::perform(std::string_view line) {
  if (verbs.perform(*this, line)) return;
  const Source whole("fire", std::string(line));
  const bool is_named = std::ranges::count(network_.reactions, command::first_word(line), &Reaction::name) > 0;
  if (!is_named && !Scanner(whole).at_digit()) refuse_line(line, "a reaction");
  fire(whole);
}

std::vector<std::string> StepConsole::words() const {
  std::vector<std::string> names = network_.species_names();
  for (const Reaction& reaction : network_.reactions) {
    if (!reaction.name.empty()) names.push_back(reaction.name);
  }
  return verbs.with_names(names);
}

std::vector<StepConsole::Offer> StepConsole::offers() const {
  std::vector<Offer> found;
  double total = 0;
  for (std::uint32_t index = 0; index < network_.reactions.size(); ++index) {
    const Reaction& reaction = network_.reactions[index];
    const double propensity = textbook_propensity(network_, reaction, history_.last);
    if (propensity == 0) continue;
    const std::vector<Change> changes = changes_of(network_, reaction);
    const auto runs_short = [&](const Change& change) {
      return history_.last[change.species] + change.amount < 0;
    };
    if (!(propensity > 0 && propensity < forever))
      refuse_law(network_, reaction, fmt::format("gives {} here", propensity));
    if (std::ranges::any_of(changes, runs_short))
      refuse_law(network_, reaction, "is positive although its reactants have run out");
    if (changes.empty()) continue;
    found.push_back({index, propensity});
    total += propensity;
  }
  for (Offer& offer : found) offer.chance = offer.propensity / total;
  return found;
}

void StepConsole::show_state() {
  constexpr std::size_t most_offers_shown = 30;
  std::vector<std::string> counts;
  for (SpeciesId id = 0; id < network_.species.size(); ++id) {
    if (history_.last[id] != 0)
      counts.push_back(fmt::format("{}={}", network_.species[id].name, amount_text(history_.last[id])));
  }
  out_.wrapped(out_.paint(Tone::Strong, fmt::format("Step {}, time {}: ", history_.firings.size(),
                                                    amount_text(history_.end, 3))),
               counts.empty() ? "no molecules" : join(counts));
  std::vector<std::vector<std::string>> rows;
  const std::vector<Offer> all = offers();
  for (const Offer& offer : std::span(all).first(std::min(all.size(), most_offers_shown))) {
    rows.push_back(
        {fmt::format("{}: {}", offer.reaction + 1, equation_text(network_, network_.reactions[offer.reaction])),
         out_.paint(Tone::Faint, fmt::format("{:.3g}%", 100 * offer.chance))});
  }
  if (all.size() > rows.size()) rows.push_back({fmt::format("... and {} more", all.size() - rows.size())});
  if (all.empty()) rows.push_back({"Nothing more can happen."});
  out_.table(rows);
}

bool StepConsole::take_step(std::optional<std::uint32_t> reaction) {
  out_.budget().poll({"firings", history_.firings.size()});
  const std::vector<Offer> all = offers();
  auto chosen = reaction ? std::ranges::find(all, *reaction, &Offer::reaction) : all.begin();
  if (chosen == all.end()) return false;
  for (double share = random_.uniform(); !reaction && chosen + 1 != all.end() && share >= chosen->chance;)
    share -= chosen++->chance;
  history_.end += draws::exponential(random_.bits()) * chosen->chance / chosen->propensity;
  history_.firings.push_back({chosen->reaction, history_.end});
  fire_textbook_reaction(network_, network_.reactions[chosen->reaction], history_.last);
  return true;
}

void StepConsole::take_back(std::size_t firings) {
  for (; firings > 0; --firings) {
    for (const Change& change : changes_of(network_, network_.reactions[history_.firings.back().reaction]))
      history_.last[change.species] -= change.amount;
    history_.firings.pop_back();
  }
  history_.end = history_.firings.empty() ? 0 : history_.firings.back().time;
}

void StepConsole::show_firings_since(std::size_t first, std::size_t most) {
  const std::size_t count = history_.firings.size() - first;
  if (count > most) out_.line("... {} before these", counted(count - most, "firing"));
  for (std::size_t i = history_.firings.size() - std::min(count, most); i < history_.firings.size(); ++i) {
    const auto [reaction, time] = history_.firings[i];
    out_.line("At {} fired {}: {}", amount_text(time, 3), reaction + 1,
              equation_text(network_, network_.reactions[reaction]));
  }
}

void StepConsole::fire(const Source& text) {
  Scanner in(text);
  std::size_t reaction = network_.reactions.size();
  if (in.at_digit()) {
    reaction = in.integer("the number of a reaction") - 1;
  } else {
    reaction =
        std::ranges::find(network_.reactions, in.name("the number or name of a reaction"), &Reaction::name) -
        network_.reactions.begin();
  }
  if (reaction >= network_.reactions.size())
    in.place_from(0).fail("there is no such reaction",
                          fmt::format("they are numbered 1 to {}", network_.reactions.size()));
  const std::uint64_t repeats = command::read_repeats(in, "a number of firings");
  for (std::uint64_t done = 0; done < repeats; ++done) {
    if (take_step(reaction)) continue;
    take_back(done);
    throw InputError(fmt::format("'{}' can{} here", equation_text(network_, network_.reactions[reaction]),
                                 done == 0 ? "not fire" : " fire only " + counted(done, "time")));
  }
  show_state();
}

void StepConsole::next(const Source& text) {
  const std::size_t first = history_.firings.size();
  for (std::uint64_t left = command::read_repeats(Scanner(text), "a number of firings");
       left > 0 && take_step(std::nullopt);)
    --left;
  show_firings_since(first, most_firings_shown);
  show_state();
}

void StepConsole::until(const Source& text) {
  const Expression condition = read_condition(text, network_);
  const std::size_t first = history_.firings.size();
  for (std::uint64_t left = command::most_repeats;
       left > 0 && !holds(condition, history_.last) && take_step(std::nullopt);)
    --left;
  show_firings_since(first, most_firings_shown);
  if (!holds(condition, history_.last))
    out_.line("It does not hold after {}.", counted(history_.firings.size() - first, "firing"));
  show_state();
}

void StepConsole::back(const Source& text) {
  const std::uint64_t firings = command::read_repeats(Scanner(text), "a number of firings");
  if (firings > history_.firings.size())
    throw InputError(fmt::format("the run has only {}", counted(history_.firings.size(), "firing")));
  take_back(firings);
  show_state();
}

void StepConsole::list_history(const Source& text) {
  Scanner(text).expect_end();
  if (history_.firings.empty()) out_.line("Nothing has fired yet.");
  show_firings_since(0, SIZE_MAX);
}

void StepConsole::why(const Source& text) {
  SliceReport report;
  report.network = network_;
  report.history = history_;
  report.slice = slice_back(network_, history_, read_facts(text, network_).species, out_.budget());
  report.write_text(out_);
}

void StepConsole::help(const Source& /*text*/) {
  verbs.write_help(out_);
}

}  // namespace microtome::crn
