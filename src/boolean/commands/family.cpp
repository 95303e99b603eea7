// `test`, `phenotypes` and `check` for a partly known network.
#include "boolean/family/family.hpp"

#include "boolean/commands/case_options.hpp"
#include "boolean/commands/reports/family.hpp"
#include "boolean/commands/reports/levels.hpp"
#include "boolean/data/properties.hpp"
#include "boolean/formats/conditions.hpp"
#include "boolean/formats/readers.hpp"
#include "rs/commands/properties.hpp"
#include "rs/model/names.hpp"
#include "rs/model/rules.hpp"

namespace microtome::boolean {
namespace {

struct FamilyRequest {
  CaseOptions table;
  bool edges_are_optional = false;
  std::vector<std::string> readouts;
  std::optional<std::string> conditions;
  std::vector<std::string> properties;
};

OptionTable family_options(FamilyRequest& request, bool needs_table) {
  return OptionTable{{"edges",
                      command::one_of(request.edges_are_optional, {{"needed", false}, {"optional", true}}),
                      "",
                      "Whether each regulator of an open rule must have an effect (default: as the file says)",
                      {.setting = "Edges"}}} +
         options_of(request.table, needs_table);
}

/// Only two formats can leave rules open, and the request may give each of those rules.
bool has_open_rules(const Request& request, const command::ModelFile& file) {
  if (request.options.contains("edges")) return true;
  if (file.format->name != "aeon" && file.format->name != "sif") return false;
  Warnings told_later;
  auto model = file.read<rs::Model>(rs::model_kind, told_later, Budget::unlimited());
  if (const auto rules = request.options.find("rule"); rules != request.options.end()) {
    for (const std::string& rule : rules->second)
      replace_rule(model, command::option_text("rule", rule), told_later, Budget::unlimited());
  }
  return !model.network->open_rules.empty();
}

bool has_open_rules_or_cases(const Request& request, const command::ModelFile& file) {
  return request.options.contains("cases") || request.options.contains("some") ||
         request.options.contains("threshold") || has_open_rules(request, file);
}

LoadedCases load_family(const FamilyRequest& request, Context& context) {
  LoadedCases loaded = load_cases(request.table, context, true);
  if (request.edges_are_optional && command::lists("aeon sif", context.file().format->name))
    open_single_regulations(loaded.model);
  if (!loaded.model.network || loaded.model.network->open_rules.empty())
    throw InputError(fmt::format("{} is for a partly known network, and this model has no open rule",
                                 option_name(context.is_given("edges") ? "edges" : "cases")),
                     "to compare a model with observations, use 'test'");
  if (loaded.standard.start)
    throw InputError("the attractors of a partly known network are those of every start",
                     "leave out " OPTION("init") ", or let it name only inputs");
  return loaded;
}

/// The completions that agree with every row. If there are none, the report names rows that clash.
Completions narrowed(Family& family, const LoadedCases& loaded, FamilyReport& report) {
  std::vector<Completions> agreeing;
  agreeing.reserve(loaded.cases.size());
  for (const Case& row : loaded.cases) agreeing.push_back(family.agreeing(row, loaded.standard.some));
  const auto together = [&] {
    Completions left = family.all();
    for (const Completions one : agreeing) left = family.common(left, one);
    return left;
  };
  const Completions left = together();
  report.completions = family.count(family.all());
  if (!loaded.cases.empty()) report.consistent = family.count(left);
  for (std::size_t i = 0; report.kind == FamilyReport::Kind::Cases && i < agreeing.size(); ++i)
    report.claims.push_back(
        {case_text(loaded.model, loaded.cases[i]), loaded.cases[i].row, {}, family.count(agreeing[i])});
  for (std::size_t i = agreeing.size(); left == 0 && i-- > 0;) {
    const Completions own = std::exchange(agreeing[i], family.all());
    if (together() == 0) continue;
    agreeing[i] = own;
    report.clash.insert(report.clash.begin(), loaded.cases[i].row);
  }
  return left;
}

Result test_family(const FamilyRequest& request, Context& context) {
  constexpr std::size_t most_listed_rules = 4;
  const LoadedCases loaded = load_family(request, context);
  Family family(loaded.model, request.edges_are_optional, loaded.cases, loaded.standard.update, context.budget());
  context.flush_warnings();
  const auto report = std::make_shared<FamilyReport>();
  const Completions left = narrowed(family, loaded, *report);
  for (std::size_t i = 0; i < loaded.cases.size(); ++i) {
    Case single = loaded.cases[i];
    for (const Observation& one :
         report->claims[i].count == 0 ? std::span(loaded.cases[i].observed) : std::span<const Observation>()) {
      single.observed = {one};
      if (family.agreeing(single, loaded.standard.some) == 0)
        report->claims[i].impossible.push_back(fmt::format("{} = {}", one.readout.name, level_text(one.level)));
    }
  }
  if (left == 0) return {report, Status::Violated};
  for (const auto& [node, rule] : loaded.model.network->open_rules) {
    const mpz_class after = family.count_rules(node, left);
    report->rules.push_back({rs::shown_name(loaded.model, node), family.count_rules(node, family.all()), after,
                             after <= most_listed_rules ? family.rules_of(node, left, most_listed_rules)
                                                        : std::vector<std::string>()});
  }
  return {report};
}

/// With no names, the nodes that regulate no other.
std::vector<Readout> family_readouts(const FamilyRequest& request, LoadedNetwork& known) {
  if (!request.readouts.empty()) return read_readouts(request.readouts, known);
  for (const auto& [node, rule] : known.model.network->open_rules) {
    Facts regulators;
    for (const Node regulator : rule.graph->entities()) {
      if (regulator < known.network.size()) regulators.push_back({regulator});
    }
    known.network.wild_type[node] = conjunction_of(regulators, known.network.functions);
  }
  return default_readouts(known.model, known.network);
}

Result tabulate_family(const FamilyRequest& request, Context& context) {
  LoadedCases loaded = load_family(request, context);
  const rs::Model& model = loaded.model;
  const std::vector<bool> is_input = settable_nodes(model);
  if (!std::ranges::all_of(model.initial, [&](rs::Amount one) { return is_input[one.entity]; }))
    context.warn(
        OPTION("init") " sets only the inputs: this question is about every start state of the other nodes");
  LoadedNetwork known{model, network_of(model_holding(model, loaded.other_inputs), context.budget())};
  const std::vector<Readout> readouts = family_readouts(request, known);
  const auto report = std::make_shared<FamilyReport>();
  report->kind = FamilyReport::Kind::Phenotypes;
  Case asked;
  for (const Readout& readout : readouts) {
    asked.observed.push_back({readout, Readout::changing});
    report->readouts.push_back(readout.name);
  }
  const std::vector<Condition> conditions =
      request.conditions ? read_conditions(context.read(*request.conditions), model, is_input, context.warnings())
                         : input_combinations(model, known.network, readouts);
  std::vector<Case> rows = loaded.cases;
  rows.push_back(asked);
  Family family(model, request.edges_are_optional, rows, loaded.standard.update, context.budget());
  context.flush_warnings();
  const Completions left = narrowed(family, loaded, *report);
  if (left == 0) return {report, Status::Violated};
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    asked.condition = conditions[i];
    asked.condition.inputs.insert(asked.condition.inputs.begin(), loaded.other_inputs.begin(),
                                  loaded.other_inputs.end());
    for (const auto& [levels, completions] : family.phenotypes(asked)) {
      const mpz_class count = family.count(family.common(completions, left));
      if (count > 0) report->claims.push_back({condition_text(model, conditions[i]), i, levels, count});
    }
  }
  return {report};
}

mpz_class completions_proving(const rs::Property& property, Family& family, Completions within,
                              const LoadedCases& loaded, const Budget& budget) {
  constexpr std::size_t most_networks = 100'000;
  const rs::Model& model = loaded.model;
  std::vector<Node> nodes;
  // Under asynchronous update a step of any node is a step, and some atoms read every node.
  bool reads_all = loaded.standard.update != Update::Synchronous || !model.contexts.guards.empty();
  for (const logic::AtomId id : logic::atoms_of(property.formula)) {
    reads_all =
        reads_all || model.atoms[id].kind != rs::Atom::Kind::Includes || !model.atoms[id].reads_state_only();
    for (const rs::Amount amount : model.atoms[id].amounts) nodes.push_back(amount.entity);
  }
  for (Node node = 0; reads_all && node < model.entity_count(); ++node) nodes.push_back(node);
  mpz_class count = 0;
  family.for_each_network(family.open_nodes_upstream_of(nodes), within, most_networks,
                          [&](rs::Model network, Completions alike) {
                            network = model_holding(std::move(network), loaded.other_inputs);
                            rs::multiply_out(network, budget);
                            if (is_proved(network, property, loaded.standard.update, budget))
                              count += family.count(alike);
                          });
  return count;
}

Result check_family(const FamilyRequest& request, Context& context) {
  LoadedCases loaded = load_family(request, context);
  if (loaded.standard.update == Update::MostPermissive)
    throw InputError("a partly known network has no " OPTION("update") " mp in 'check'");
  const std::vector<rs::Property> properties = rs::chosen_properties(request.properties, loaded.model, context);
  say_if_all_start_off(loaded.model, context);
  Family family(loaded.model, request.edges_are_optional, loaded.cases, loaded.standard.update, context.budget());
  context.flush_warnings();
  const auto report = std::make_shared<FamilyReport>();
  report->kind = FamilyReport::Kind::Properties;
  const Completions left = narrowed(family, loaded, *report);
  if (left == 0) return {report, Status::Violated};
  Result result{report};
  for (const rs::Property& property : properties) {
    FamilyReport::Claim& claim = report->claims.emplace_back(FamilyReport::Claim{property.name});
    try {
      claim.count = completions_proving(property, family, left, loaded, context.budget());
    } catch (const LimitReached& limit) {
      result.limit = claim.limit = limit.what();
    }
    if (report->extent_of(claim) == "no") result.status = Status::Violated;
    if (report->extent_of(claim) == "some" && result.status == Status::Done) result.status = Status::Undecided;
  }
  return result;
}

OptionTable family_test_options(FamilyRequest& request) {
  return family_options(request, true);
}

OptionTable family_phenotypes_options(FamilyRequest& request) {
  return OptionTable{readouts_option(request.readouts),
                     {"conditions",
                      &request.conditions,
                      "FILE",
                      "A table of conditions, in place of every combination of the open inputs",
                      {.setting = "Conditions"}}} +
         family_options(request, false);
}

OptionTable family_check_options(FamilyRequest& request) {
  return OptionTable{rs::property_option(request.properties)} + family_options(request, false);
}

}  // namespace

Command family_test_command() {
  return {.name = "test",
          .kind = rs::model_kind,
          .selector = "edges",
          .is_selected = has_open_rules,
          .summary = "Narrow the completions of a partly known network by a table of observations",
          .example = "examples/growth/growth.sif --cases examples/growth/observations.csv",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(family_test_options, test_family)};
}

Command family_phenotypes_command() {
  return {.name = "phenotypes",
          .kind = rs::model_kind,
          .selector = "edges",
          .is_selected = has_open_rules_or_cases,
          .summary = "Say which phenotypes a partly known network has in all, or in some, of its completions",
          .example = "examples/growth/growth.sif --readouts Growth",
          .offers = {"csv", "html"},
          .new_request = command::requests(family_phenotypes_options, tabulate_family)};
}

Command family_check_command() {
  return {
      .name = "check",
      .kind = rs::model_kind,
      .selector = "edges",
      .is_selected = has_open_rules_or_cases,
      .summary = "Decide whether properties hold in all, in some or in no completion of a partly known network",
      .example = "examples/growth/growth.sif --init EGF --property 'AF ERK'",
      .offers = {"csv", "html", "junit"},
      .new_request = command::requests(family_check_options, check_family)};
}

}  // namespace microtome::boolean
