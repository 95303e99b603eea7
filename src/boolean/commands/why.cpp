#include "boolean/commands/reports/why.hpp"
#include "boolean/commands/network_options.hpp"
#include "rs/commands/reports/changes.hpp"
#include "rs/formats/change_list.hpp"
#include "rs/formats/option_readers.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

constexpr std::string_view wild_type = "the wild type";

struct WhyRequest {
  std::vector<std::string> facts;
  bool long_run = false;
  std::optional<std::string> against;
  std::uint64_t most = 100;
  std::uint64_t top = 1;
  NetworkOptions network;
};

OptionTable why_options(WhyRequest& request) {
  return OptionTable{
             {"facts", &request.facts, "FACT", "A node, or its absence, as in '!a'", {.is_operand = true}},
             long_run_option(request.long_run),
             {"against", &request.against, "CHANGES",
              "Contrast with a mutant, such as 'a, force b' or 'a=0, b=1', or with 'wild-type'"},
             {"max", &request.most, "N", "Find at most N mechanisms", {.least = 1}},
             {"top", &request.top, "N", "Show N mechanisms in full as text", {.least = 1, .shapes_text = true}},
         } +
         options_of(request.network);
}

/// The model with other nodes held. A change takes the place of what the request holds.
rs::Model other_model(const std::string& text, const rs::Model& model, std::string& title, Context& context) {
  rs::Model other = model;
  const auto release = [&](const auto& is_released) {
    for (auto* held : {&other.knocked_out, &other.forced, &other.set_inputs}) std::erase_if(*held, is_released);
  };
  if ((text == "wild-type" || text == "wildtype") && !model.entities.find(text)) {
    title = wild_type;
    release([&](Node node) { return std::ranges::count(model.set_inputs, node) == 0; });
    if (other.knocked_out == model.knocked_out && other.forced == model.forced)
      throw InputError("this is the wild type already",
                       "make a mutant with " OPTION("knockout") " or " OPTION("force"));
    return other;
  }
  rs::Model blank = model;
  blank.knocked_out = blank.forced = blank.set_inputs = {};
  const Source source = command::option_text("against", text);
  rs::Changes changes;
  if (text.find('=') != std::string::npos && text.find(">=") == std::string::npos) {
    Warnings of_no_input;
    rs::read_input_values(blank, source, of_no_input);
    for (const Node node : blank.set_inputs)
      changes.push_back({blank.is_knocked_out(node) ? rs::Change::Kind::KnockOut : rs::Change::Kind::Force, node});
    blank.knocked_out = blank.forced = {};
  } else {
    for (const rs::Changes& line : rs::read_change_list(blank, source, context.warnings()))
      changes.insert(changes.end(), line.begin(), line.end());
  }
  if (changes.empty()) source.fail({0, text.size()}, "expected a change, such as a node to knock out");
  title = rs::changes_text(model, changes);
  const Facts facts = facts_of(blank, changes);
  release([&](Node node) { return std::ranges::count(facts, node, &Fact::node) > 0; });
  for (const auto [node, on] : facts) (on ? other.forced : other.knocked_out).push_back(node);
  return other;
}

Result explain(const WhyRequest& request, Context& context) {
  if (request.facts.empty())
    throw InputError("say what to explain", "a fact is a node, as in p53, or its absence, as in '!p53'");
  // The minimal trap spaces stand for the attractors of every update, and are the quickest to count.
  LoadedNetwork loaded = load_network(request.network, context, InitGives::Inputs, Update::MostPermissive);
  const auto report = std::make_shared<WhyReport>();
  report->counts_trap_spaces = !update_asked(context.request(), context.file());
  if (report->counts_trap_spaces) context.setting().lines.erase(context.setting().lines.begin());
  Network& network = loaded.network;
  const logic::Formula assertion = read_facts_or_assertion(loaded.model, Source("FACT", join(request.facts)));
  const Function goal = function_of(assertion, loaded.model, network.functions, context.budget());
  if (Functions::is_constant(goal))
    throw InputError(
        fmt::format("'{}' is {} in every state, whatever the rules are", join(request.facts), goal == 1));
  const Facts& implied = network.functions.implied(goal, true);
  const bool is_facts =
      network.functions.restricted(goal, space_of(implied, network.size())) == 1 && !implied.empty();
  report->goal = is_facts ? facts_text(loaded.model, implied) : join(request.facts);
  if (request.against)
    report->other.emplace().model = other_model(*request.against, loaded.model, report->other_title, context);
  context.flush_warnings();

  WhyReport::Side& own = report->own = {
      loaded.model, explain_long_run(network, network.rules, goal, loaded.update, request.most, context.budget())};
  if (report->other) {
    WhyReport::Side& other = *report->other;
    std::vector<Function> rules = network.wild_type;
    for (const Node node : other.model.knocked_out) rules[node] = Functions::constant(false);
    for (const Node node : other.model.forced) rules[node] = Functions::constant(true);
    other.explanation = explain_long_run(network, rules, goal, loaded.update, request.most, context.budget());
    // A contrast is as much about the attractors without the fact as about those with it.
    add_blockers(own.explanation, network, network.rules, goal, request.most, context.budget());
    add_blockers(other.explanation, network, rules, goal, request.most, context.budget());
    report->lost = broken_under(network, rules, own.explanation);
    report->gained = broken_under(network, network.rules, other.explanation);
    report->other_is_wild_type = report->other_title == wild_type;
    if (report->other_is_wild_type) std::swap(report->lost, report->gained);
  }
  report->top = request.top;
  if (context.wants_graph()) report->draw(wiring_of(loaded.model, context.budget()));
  return {report};
}

}  // namespace

Command why_command() {
  return {.name = "why",
          .kind = rs::model_kind,
          .selector = "long-run",
          .summary = "Find the loops that keep a node on or off under every update order",
          .example = "examples/cell-fate.bnd Survival --long-run",
          .offers = {"csv", "html", "dot", "svg"},
          .new_request = command::requests(why_options, explain)};
}

}  // namespace microtome::boolean
