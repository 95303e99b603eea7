#include "crn/commands/network_options.hpp"
#include "crn/commands/reports/comparison.hpp"
#include "crn/formats/fact_reader.hpp"
#include "crn/formats/init_option.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

struct CompareRequest {
  std::vector<std::string> other;
  std::vector<std::string> on;
  std::uint64_t runs = 1000;
  std::uint64_t points = 21;
  SimulationOptions simulation;
};

OptionTable compare_options(CompareRequest& request) {
  return command::also_named("readouts", {"on",
                                          &request.on,
                                          "a,b",
                                          "Compare only these species",
                                          {.setting = "Compared on", .narrows = true}}) +
         OptionTable{
             {"other",
              &request.other,
              "OTHER",
              "A second network; without one, the file is compared with itself under " OPTION(
                  "set") " and " OPTION("init"),
              {.is_operand = true}},
             {"runs", &request.runs, "N", "Runs of each network", {.least = 20, .most = 1'000'000}},
             {"points",
              &request.points,
              "N",
              "Compare at N evenly spaced times, from 0 on",
              {.least = 1, .most = 1000}},
         } +
         options_of(request.simulation);
}

std::array<Network, 2> load_sides(const CompareRequest& request, ComparisonReport& report, Context& context) {
  const SimulationOptions& options = request.simulation;
  if (request.other.size() > 1) throw InputError("'compare' takes two networks");
  if (request.other.empty()) {
    if (!options.init && options.kinetics.set.empty())
      throw InputError("say what to compare it with",
                       "give a second network, or a change with " OPTION("set") " or " OPTION("init"));
    KineticOptions unchanged = options.kinetics;
    unchanged.set.clear();
    report.sides = {"untreated", "treated"};
    return {load_network(std::nullopt, unchanged, context), load_network(options.init, options.kinetics, context)};
  }
  const command::ModelFile other = context.open(request.other[0]);
  report.sides = {context.file().title(), other.title()};
  if (report.sides[0] == report.sides[1]) report.sides = {"first", "second"};
  std::array networks{load_network(options.init, options.kinetics, context),
                      read_network(other, options.kinetics, context)};
  if (options.init) read_initial_counts(command::option_text("init", *options.init), networks[1]);
  return networks;
}

std::vector<std::string> species_to_compare(const CompareRequest& request, const std::array<Network, 2>& networks,
                                            Context& context) {
  if (const std::optional<Source> chosen = command::option_list("on", request.on)) {
    read_facts(*chosen, networks[1]);
    return texts_of(read_facts(*chosen, networks[0]).species,
                    [&](SpeciesId id) { return networks[0].species[id].name; });
  }
  std::vector<std::string> shared;
  std::vector<std::string> lone;
  for (const Species& one : networks[0].species) (networks[1].find(one.name) ? shared : lone).push_back(one.name);
  for (const Species& one : networks[1].species) {
    if (!networks[0].find(one.name)) lone.push_back(one.name);
  }
  if (shared.empty()) throw InputError("the two networks have no species in common");
  if (!lone.empty()) context.warn("not compared, since only one network has them: " + prose_list(lone, "and", 12));
  return shared;
}

bool has_settled_at_once(const Ensemble& ensemble) {
  return ensemble.times.size() > 2 && ensemble.settled == ensemble.runs &&
         std::ranges::all_of(ensemble.series, [](const auto& one) { return one.mean[1] == one.mean.back(); });
}

Result compare_networks(const CompareRequest& request, Context& context) {
  const auto report = std::make_shared<ComparisonReport>();
  const std::array<Network, 2> networks = load_sides(request, *report, context);
  const std::vector<std::string> species = species_to_compare(request, networks, context);
  context.flush_warnings();
  const SimulationOptions& options = request.simulation;
  report->comparison = compare(networks, species,
                               {.times = even_times(options.time, request.points),
                                .runs = request.runs,
                                .seed = options.seed,
                                .most_firings = options.max_firings},
                               context.budget());
  if (std::ranges::all_of(report->comparison.ensembles, has_settled_at_once)) {
    context.warn("every run had ended by the first time after 0, so only the final counts were compared",
                 "a shorter " OPTION("time") " compares how fast they get there");
  }
  return {report, report->comparison.differs() ? Status::Violated : Status::Done};
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .kind = network_kind,
          .summary = "Find where the runs of two networks differ, or those of one under other constants",
          .example = "examples/crn/toggle.crn --set bind=0 --time 10 --runs 200",
          .offers = {"csv", "html", "svg"},
          .new_request = command::requests(compare_options, compare_networks)};
}

}  // namespace microtome::crn
