#include "boolean/commands/reports/intervene.hpp"

#include <set>

#include "boolean/commands/chosen_attractor.hpp"
#include "command/shards.hpp"
#include "rs/commands/changes.hpp"
#include "rs/model/levels.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

struct InterveneRequest {
  bool long_run = false;
  std::optional<std::string> prevent;
  std::optional<std::string> reach;
  std::optional<std::string> by;
  std::optional<std::uint64_t> size;
  std::optional<std::string> from;
  bool temporary = false;
  bool allow_goal = false;
  rs::Candidates candidates;
  NetworkOptions network;
};

OptionTable intervene_options(InterveneRequest& request) {
  return OptionTable{
             long_run_option(request.long_run),
             {"reach",
              &request.reach,
              "ASSERTION",
              "A goal that is to hold in every state of every attractor",
              {.excludes = {"prevent"}}},
             {"prevent", &request.prevent, "ASSERTION", "Or one that is to hold in none"},
             {"by",
              &request.by,
              "knockout,force,edge",
              "The kinds of change to try (default: knockout,force)",
              {.setting = "Kinds of change tried"}},
             rs::size_option(request.size),
             {"from",
              &request.from,
              "N-OR-ASSERTION",
              "Start in this attractor, or in each in which the assertion holds",
              {.setting = "From attractor"}},
             {"temporary", &request.temporary, "", "Undo the changes once the network has settled under them"},
             {"allow-goal", &request.allow_goal, "", "Allow changes to the goal's own nodes"},
         } +
         options_of(request.candidates) + options_of(request.network);
}

std::vector<Lever> levers_of(const InterveneRequest& request, LoadedNetwork& loaded, Node observer,
                             Context& context) {
  Network& network = loaded.network;
  const std::vector<Node>& in_goal = network.functions.support(network.rules[observer]);
  const auto is_spared = [&](Node node) {
    return !request.allow_goal && std::ranges::binary_search(in_goal, node);
  };
  const Subnetwork upstream =
      Reducer(network.functions, network.size()).upstream_of(whole_network(network.rules), std::array{observer});
  const auto matters = [&](Node node) { return std::ranges::binary_search(upstream, node, {}, &Rule::node); };
  const std::string by = request.by.value_or("knockout,force");
  const std::vector<std::string_view> kinds = split(by, ',');
  for (const std::string_view kind : kinds) {
    if (kind != "knockout" && kind != "force" && kind != "edge")
      throw InputError(fmt::format(OPTION("by") " takes knockout, force or edge here, not '{}'", kind));
  }

  std::vector<Lever> levers;
  for (const auto& [word, kind] :
       {std::pair("knockout", rs::Change::Kind::KnockOut), std::pair("force", rs::Change::Kind::Force)}) {
    if (std::ranges::count(kinds, word) == 0) continue;
    for (const rs::Change change : rs::candidate_changes(loaded.model, request.candidates, kind, context)) {
      // An input keeps any value that it is given, so a change of one cannot be undone.
      if (request.temporary && network.is_input(change.entity)) continue;
      Facts held = facts_of(loaded.model, {change});
      std::ranges::stable_partition(held, [&](Fact fact) { return fact.node == change.entity; });
      if (std::ranges::any_of(held, matters, &Fact::node) && std::ranges::none_of(held, is_spared, &Fact::node))
        levers.push_back({held});
    }
  }
  if (std::ranges::count(kinds, "edge") == 0) return levers;
  const rs::Changes allowed =
      rs::candidate_changes(loaded.model, request.candidates, rs::Change::Kind::KnockOut, context);
  std::set<std::pair<Node, Node>> seen;
  for (const rs::Change target : allowed) {
    if (!matters(target.entity) || network.is_input(target.entity)) continue;
    for (const Node source : network.functions.support(network.rules[target.entity])) {
      Lever lever{.sources = rs::nodes_with(loaded.model, source),
                  .targets = rs::nodes_with(loaded.model, target.entity)};
      // The levels of a species read each other only to stay in order, which is no regulation.
      const bool is_among_levels = lever.sources.size() > 1 && lever.sources == lever.targets;
      if (network.rules[source] != Functions::constant(false) && !is_among_levels &&
          seen.emplace(lever.sources[0], lever.targets[0]).second)
        levers.push_back(std::move(lever));
    }
  }
  return levers;
}

Result find_interventions(const InterveneRequest& request, Context& context) {
  if (!request.prevent && !request.reach)
    throw InputError("give either " OPTION("prevent") " or " OPTION("reach"),
                     "as in: " OPTION("reach") " Apoptosis");
  LoadedNetwork loaded =
      load_network(request.network, context, request.from ? InitGives::Inputs : InitGives::StartOrInputs);
  const auto report = std::make_shared<ControlReport>();
  report->prevents = request.prevent.has_value();
  report->goal = request.prevent ? *request.prevent : *request.reach;
  const logic::Formula goal = rs::read_goal(loaded.model, request.prevent ? "prevent" : "reach", report->goal);
  ControlQuery& query = report->query = {.update = loaded.update,
                                         .most_levers = request.size.value_or(3),
                                         .all_sizes = request.size.has_value(),
                                         .is_temporary = request.temporary};
  if (request.from) query.starts = chosen_attractors("from", *request.from, loaded, context);
  if (loaded.start) query.starts = {{*loaded.start, {*loaded.start}}};
  query.observer =
      add_observer(loaded.network, loaded.model, request.prevent ? logic::negation(goal) : goal, context.budget());
  for (Attractor& start : query.starts) {
    start.space.push_back(Value::Off);
    for (Space& state : start.states) state.push_back(Value::Off);
  }
  query.levers = levers_of(request, loaded, query.observer, context);
  report->has_open_inputs = query.starts.empty() && !loaded.network.open_inputs().empty();
  report->spares_goal = !request.allow_goal;
  context.flush_warnings();

  ControlSearch search(loaded.network, query, context.budget());
  const auto work =
      command::share_work(context, search.item_count(), [&](auto items) { return search.run(items); });
  if (const auto* shard = std::get_if<Result>(&work)) return *shard;
  Result result{.report = report, .limit = std::get<engine::Records>(work).limit};
  report->answer = search.answer_of(std::get<engine::Records>(work));
  report->model = loaded.model;
  context.budget().extend_for_report(!result.limit.empty());
  try {
    for (const LeverSet& set : report->answer.sets) report->accounts.push_back(search.account_of(set));
  } catch (const LimitReached& limit) {
    if (result.limit.empty()) result.limit = limit.what();
  }
  // Finding none says nothing of larger sets.
  if (report->answer.sets.empty()) result.status = Status::Undecided;
  return result;
}

}  // namespace

Command intervene_command() {
  return {.name = "intervene",
          .kind = rs::model_kind,
          .selector = "long-run",
          .summary = "Find the smallest changes that make a goal hold in every attractor",
          .example = "examples/cell-fate.bnd --long-run --set TNF=1 --reach Apoptosis",
          .offers = {"csv", "html", "shard"},
          .new_request = command::requests(intervene_options, find_interventions)};
}

}  // namespace microtome::boolean
