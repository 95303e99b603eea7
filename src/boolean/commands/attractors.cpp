#include "boolean/commands/reports/attractors.hpp"
#include "boolean/attractors/reachable.hpp"
#include "boolean/attractors/state_sets.hpp"
#include "boolean/commands/network_options.hpp"
#include "engine/effort.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

struct AttractorsRequest {
  bool fixed_points = false;
  bool count = false;
  bool sizes = false;
  std::uint64_t most = 10'000;
  std::uint64_t top = 20;
  NetworkOptions network;
};

OptionTable attractors_options(AttractorsRequest& request) {
  return OptionTable{
             {"fixed-points", &request.fixed_points, "",
              "Find only the fixed points, which are the same under every update"},
             {"count", &request.count, "", "Count them, and list none", {.excludes = {"max", "sizes", "top"}}},
             {"sizes", &request.sizes, "",
              "Count the states of each asynchronous attractor, however long that takes"},
             {"max", &request.most, "N", "List at most N fixed points and N others"},
             {"top", &request.top, "N", "List at most N attractors as text", {.shapes_text = true}},
         } +
         options_of(request.network);
}

Count count_of(const std::vector<Attractor>& attractors) {
  return {attractors.size(), std::ranges::count_if(attractors, &Attractor::is_fixed_point)};
}

/// The cheap findings come first, so that a limit leaves the most.
void list_and_count(AttractorSearch& search, std::size_t most, AttractorsReport& report) {
  // Counting is given about a second. The option "count" gives it as long as it takes.
  constexpr std::uint64_t most_counting_steps = 100'000;
  const std::vector<Function>& rules = search.network().rules;
  const auto keep_up_to = [&](std::size_t end) {
    return [&report, end](const Attractor& attractor) {
      if (report.attractors.size() == end) return false;
      report.attractors.push_back(attractor);
      return true;
    };
  };
  const auto count = [&] {
    if (const auto tally = search.tally(rules, most_counting_steps)) report.count = total_of(*tally);
  };
  const bool has_all_fixed_points = search.for_each_fixed_point(rules, keep_up_to(most));
  if (!has_all_fixed_points) count();
  // The others could lie behind countless fixed points, which only a count can pass over.
  if (!has_all_fixed_points && !report.count) return;
  const bool has_all_others =
      search.for_each_other_attractor(rules, keep_up_to(report.attractors.size() + most), !has_all_fixed_points);
  if (has_all_fixed_points && has_all_others) report.count = count_of(report.attractors);
  if (!report.count) count();
}

void add_sizes(AttractorSearch& search, bool takes_its_time, std::vector<Attractor>& attractors) {
  // Unasked, the sizes may take a few hundredths of a second each, until one is too hard.
  constexpr std::uint64_t allowance = 1'000'000;
  constexpr std::size_t most_unasked = 16;
  std::size_t sized = 0;
  for (Attractor& attractor : attractors) {
    if (!attractor.size.empty()) continue;
    if (!takes_its_time && ++sized > most_unasked) return;
    Subnetwork changing = whole_network(search.network().rules);
    std::erase_if(changing, [&](const Rule& rule) { return attractor.space[rule.node] != Value::Free; });
    for (Rule& rule : changing)
      rule.function = search.network().functions.restricted(rule.function, attractor.space);
    try {
      Attractor found = attractor_around(search.network().functions, changing, attractor.states[0],
                                         search.budget(), takes_its_time ? UINT64_MAX : allowance);
      for (Space& state : found.states) {
        for (const auto [node, on] : facts_in(attractor.space)) state[node] = value_of(on);
      }
      attractor = {attractor.space, std::move(found.states), found.size};
    } catch (const engine::OutOfEffort&) {
      return;
    }
  }
}

void find_attractors(const AttractorsRequest& request, const LoadedNetwork& loaded, AttractorsReport& report,
                     Context& context) {
  // Saturation has every state of a network this small at once, with the sizes.
  constexpr std::size_t most_saturated_nodes = 12;
  AttractorSearch search(loaded.network, report.update, {}, context.budget());
  const std::vector<Function>& rules = loaded.network.rules;
  std::vector<Attractor>& attractors = report.attractors;
  if (request.count && !loaded.start) {
    report.count = total_of(search.tally(rules));
    return;
  }
  const bool is_small = report.update == Update::Asynchronous && rules.size() <= most_saturated_nodes;
  if (is_small) {
    attractors = saturated_attractors(loaded.network.functions, whole_network(rules),
                                      loaded.start.value_or(Space(rules.size(), Value::Free)), context.budget());
  } else if (loaded.start) {
    attractors = reachable_attractors(search, rules, {*loaded.start, {*loaded.start}});
  } else {
    list_and_count(search, request.most, report);
  }
  if (is_small || loaded.start) {
    report.count = count_of(attractors);
    std::array<std::size_t, 2> listed{};
    std::erase_if(attractors, [&](const Attractor& one) {
      return request.count || ++listed[one.is_fixed_point() ? 0 : 1] > request.most;
    });
  }
  // Programs that were written for `--async --json` expect a size for every attractor.
  if (report.update == Update::Asynchronous)
    add_sizes(search, request.sizes || (request.network.async && context.wants(Form::Json)), attractors);
}

Result list_attractors(const AttractorsRequest& request, Context& context) {
  const bool is_from_start =
      !request.fixed_points &&
      update_asked(context.request(), context.file()).value_or(Update::Synchronous) != Update::Synchronous &&
      request.network.model.inputs != rs::Inputs::Init;
  LoadedNetwork loaded =
      load_network(request.network, context, is_from_start ? InitGives::Start : InitGives::Inputs);
  if (request.fixed_points || loaded.update != Update::Asynchronous)
    context.warn_unused("sizes", "only an asynchronous attractor has a size to work out");
  context.flush_warnings();

  const auto report = std::make_shared<AttractorsReport>();
  if (!request.fixed_points) report->update = loaded.update;
  report->is_from_start = loaded.start.has_value();
  report->lists = !request.count;
  report->top = request.top;
  report->open_inputs = loaded.network.open_inputs();
  Result result{report};
  try {
    find_attractors(request, loaded, *report, context);
  } catch (const LimitReached& limit) {
    if (report->attractors.empty() && !report->count) throw;
    result.limit = limit.what();
  }
  sort_attractors(report->attractors);
  if (result.limit.empty() && report->lists &&
      (!report->count || report->count->all != report->attractors.size())) {
    result.limit =
        fmt::format("the list stops at {} of each kind; " OPTION("max") " lists more{}", grouped(request.most),
                    report->count ? "" : ", and " OPTION("count") " counts them all");
  }
  report->model = std::move(loaded.model);
  return result;
}

}  // namespace

Command attractors_command() {
  return {.name = "attractors",
          .kind = rs::model_kind,
          .selector = "update",
          .is_selected =
              [](const Request& request, const command::ModelFile& file) {
                return update_asked(request, file).value_or(Update::Synchronous) != Update::Synchronous ||
                       request.options.contains("count") || request.options.contains("fixed-points");
              },
          .chosen_by = "asynchronous or most permissive update, " OPTION("fixed-points") " or " OPTION("count"),
          .summary = "Find or count fixed points, minimal trap spaces and asynchronous attractors",
          .example = "examples/stress-response.bnet --update async",
          .offers = {"csv", "html"},
          .new_request = command::requests(attractors_options, list_attractors)};
}

}  // namespace microtome::boolean
