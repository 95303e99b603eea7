#include "rs/commands/model_options.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/invariants/learn.hpp"
#include "rs/model/notation.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct InvariantsRequest {
  std::uint64_t size = 2;
  std::vector<std::string> among;
  std::uint64_t top = 50;
  std::uint64_t seed = 1;
  ModelOptions model;
};

OptionTable invariants_options(InvariantsRequest& request) {
  return OptionTable{
             {"size", &request.size, "N", "Relate at most N entities in one invariant", {.least = 1, .most = 4}},
             {"among",
              &request.among,
              "a,b",
              "Speak only of these entities",
              {.setting = "Among", .narrows = true}},
             {"top", &request.top, "N", "List at most N invariants as text", {.shapes_text = true}},
             command::seed_option(request.seed),
         } +
         options_of(request.model);
}

struct InvariantsReport final : Report {
  struct Line {
    std::string name;
    std::string formula;
    std::string sentence;
    Verdict verdict = Verdict::Unknown;
  };

  std::vector<Line> lines;
  std::size_t size = 0;
  std::size_t states = 0;
  std::size_t refuted = 0;
  std::size_t top = SIZE_MAX;
  /// A network's file has no place for properties.
  bool has_property_lines = true;

  std::string summary() const {
    const auto proved = static_cast<std::size_t>(std::ranges::count(lines, Verdict::Holds, &Line::verdict));
    const std::string reach = "up to " + counted(size, "entity", "entities");
    if (lines.empty()) return fmt::format("No invariant relates {}.", reach);
    const std::string method = fmt::format("They were learnt from {}, and the checker refuted {} on the way.",
                                           counted(states, "state"), counted(refuted, "guess", "guesses"));
    if (proved < lines.size())
      return fmt::format("{} proved, and {} undecided. {}", counted(proved, "invariant is", "invariants are"),
                         counted(lines.size() - proved, "guess is", "guesses are"), method);
    return fmt::format("{} proved. Every other that relates {} follows from {}. {}",
                       counted(proved, "invariant is", "invariants are"), reach, proved == 1 ? "it" : "these",
                       method);
  }

  std::string_view view() const override { return "invariants"; }

  void write_text(Terminal& out) const override {
    out.wrapped("", summary());
    for (const Line& line : std::span(lines).first(std::min(top, lines.size()))) {
      out.line();
      out.line("{}", out.paint(Tone::Faint,
                               fmt::format("# {}{}",
                                           line.verdict == Verdict::Holds ? "" : "NOT PROVED: ", line.sentence)));
      out.line("{}{}", has_property_lines ? fmt::format("property {} = ", line.name) : "", line.formula);
    }
    if (lines.size() <= top) return;
    out.line();
    out.line("And {} more; " OPTION("top") " and " OPTION("csv") " show them.", grouped(lines.size() - top));
  }

  void write_json(JsonWriter& json) const override {
    json.key("summary").value(summary());
    json.key("states").value(std::to_string(states));
    json.key("refuted").value(refuted);
    json.key("invariants").objects(lines, [&](const Line& line) {
      json.key("name").value(line.name);
      json.key("formula").value(line.formula);
      json.key("sentence").value(line.sentence);
      json.key("verdict").value(name_of(line.verdict));
    });
  }

  void write_csv(const Destination& to) const override {
    to.stream << "name,verdict,formula,sentence\n";
    for (const Line& line : lines)
      write_csv_row(to.stream, std::array{line.name, std::string(name_of(line.verdict)), csv_text(line.formula),
                                          csv_text(line.sentence)});
  }
};

Result find_invariants(const InvariantsRequest& request, Context& context) {
  Model model = load_model(request.model, context, {.takes_free_inputs = true});
  std::vector<std::string>& setting = context.setting().lines;
  // With every input off, most networks do nothing, and every node would be "never present".
  if (model.network && !request.model.inputs && request.model.init.empty() && model.initial.empty()) {
    for (const EntityId input : inputs_of(model)) {
      if (!model.is_held(input) && std::ranges::count(model.uncertain_initial, input) == 0)
        model.uncertain_initial.push_back(input);
    }
    setting.emplace_back("At first each open input is on or off, and every other node is off; " OPTION(
        "init") " gives another start.");
  }
  if (!model.network)
    setting.emplace_back("Invariants speak of each step's result, without what its context supplies.");
  if (!model.contexts.has_choices() && model.uncertain_initial.empty()) {
    context.warn_unused("seed", "the model has only one run");
    setting.emplace_back(model.network ? "The model has only one run."
                                       : "The model has only one run; a context such as " OPTION(
                                             "context") " 'rec X. any{a, b}.X' gives it more.");
  }
  InvariantQuery query{.entities = entities_of_results(model), .most_parts = request.size, .seed = request.seed};
  if (const auto names = command::option_list("among", request.among)) {
    const std::vector<EntityId> among = read_entities(model, *names);
    for (const EntityId entity : among) {
      if (std::ranges::count(query.entities, entity) == 0)
        context.warn(fmt::format("'{}' is held, or is in no result, so it is left out", model.entities[entity]));
    }
    std::erase_if(query.entities, [&](EntityId entity) { return std::ranges::count(among, entity) == 0; });
  }
  context.flush_warnings();

  LearntInvariants found = learn_invariants(model, query, context.budget());
  const auto report = std::make_shared<InvariantsReport>();
  Result result{.report = report, .limit = found.limit};
  std::ranges::sort(found.invariants, {}, [](const Invariant& one) { return std::tie(one.verdict, one.claim); });
  std::size_t number = 0;
  for (const auto& [claim, verdict] : found.invariants) {
    std::string name;
    do name = fmt::format("invariant{}", ++number);
    while (std::ranges::count(model.properties, name, &Property::name) > 0);
    const logic::Formula formula = formula_of(claim, model);
    report->lines.push_back({name, written_formula(model, formula), sentence_of(claim, model), verdict});
    if (verdict != Verdict::Holds) result.status = Status::Undecided;
  }
  report->size = request.size;
  report->states = found.states;
  report->refuted = found.refuted;
  report->top = request.top;
  report->has_property_lines = !model.network;
  return result;
}

}  // namespace

Command invariants_command() {
  return {.name = "invariants",
          .kind = model_kind,
          .summary = "Learn short facts that hold in every state, and prove them",
          .example = "examples/crossing.rxs",
          .offers = {"csv", "html"},
          .new_request = command::requests(invariants_options, find_invariants)};
}

}  // namespace microtome::rs
