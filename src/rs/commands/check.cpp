#include "rs/commands/reports/check.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/explaining.hpp"
#include "rs/commands/properties.hpp"
#include "rs/commands/reports/check_words.hpp"
#include "rs/formats/nusmv_writer.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/formats/writers.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct CheckRequest {
  std::vector<std::string> properties;
  Engine engine = Engine::Auto;
  std::optional<Step> steps;
  std::vector<std::string> fair;
  bool brief = false;
  std::optional<Step> depth;
  std::optional<std::string> witness;
  std::optional<std::string> nusmv;
  ModelOptions model;
};

OptionTable check_options(CheckRequest& request) {
  return OptionTable{
             property_option(request.properties),
             {"engine",
              command::one_of(request.engine, {{"auto", Engine::Auto},
                                               {"explicit", Engine::Explicit},
                                               {"sat", Engine::Sat},
                                               {"dd", Engine::Dd}}),
              "", "How to search (default: each in turn)"},
             {"steps", &request.steps, "N", "Give up once there is no witness of N steps"},
             {"fair",
              &request.fair,
              "ASSERTION",
              "For LTL, count only runs on which this holds again and again",
              {.setting = "Assumed to hold again and again"}},
             {"brief",
              &request.brief,
              "",
              "Print verdicts without witnesses and explanations",
              {.shapes_text = true}},
             depth_option(request.depth),
             {"witness",
              &request.witness,
              "FILE",
              "Also write a model whose only run is the first witness",
              {.names_output_file = true}},
             {"nusmv",
              &request.nusmv,
              "FILE",
              "Also write the model and its properties for NuSMV",
              {.names_output_file = true}},
         } +
         options_of(request.model);
}

void export_to_nusmv(const std::string& path, const Model& model, std::span<const Property> properties,
                     Context& context) {
  const NusmvModule module = to_nusmv(model, properties, context.budget());
  context.write(path, [&](std::ostream& out) { out << module.text; });
  if (module.omitted.empty()) return;
  context.warn(fmt::format("{} lacks {}", path, prose_list(module.omitted)),
               "NuSMV has no knowledge and no restricted quantifiers");
}

void write_witness(const std::string& path, const Model& model, std::span<const CheckResult> results,
                   Context& context) {
  const auto first =
      std::ranges::find_if(results, [](const CheckResult& result) { return result.run.has_value(); });
  if (first == results.end()) return context.warn(fmt::format("there is no witness, so {} was not written", path));
  Model replayed = first->run->completion ? *first->run->completion : model;
  for (Reaction& reaction : replayed.reactions) reaction.uncertain = false;
  replayed.uncertain_initial.clear();
  replayed.contexts = {};
  read_environment(replayed, Source("witness", witness_process(model, first->run->witness)), false);
  const std::string text = convert(std::move(replayed), "rxs", Budget::unlimited()).text;
  context.write(path, [&](std::ostream& out) { out << text; });
}

Result check_model(const CheckRequest& request, Context& context) {
  const auto report = std::make_shared<PropertiesReport>();
  Model& model = report->model = load_model(request.model, context, {.takes_free_inputs = true});
  say_if_all_start_off(model, context);
  for (const std::string& text : request.fair)
    model.fairness.push_back(read_assertion(model, command::option_text("fair", text)));
  const std::vector<Property> properties = chosen_properties(request.properties, model, context);
  const auto is_ltl = [](const Property& one) { return logic::logic_of(one.formula) == logic::Logic::Ltl; };
  if (!model.fairness.empty() && std::ranges::none_of(properties, is_ltl)) {
    context.warn("fairness assumptions apply only to LTL, and no property is LTL",
                 "write G (a -> F b) in place of AG (a -> AF b)");
  }
  if (request.brief && context.main_form() == Form::Text)
    context.warn_unused("depth", OPTION("brief") " prints no explanation");
  if (request.nusmv) export_to_nusmv(*request.nusmv, model, properties, context);
  context.flush_warnings();

  const std::vector<EntityId> inputs = inputs_of(model);
  const bool frees_inputs =
      request.model.inputs == Inputs::Free && std::ranges::all_of(uncertain_parts(model), [&](UncertainPart part) {
        return !part.is_reaction && std::ranges::binary_search(inputs, part.id);
      });
  report->results = check_all(
      model, properties, {.engine = request.engine, .most_steps = request.steps, .frees_inputs = frees_inputs},
      context.budget());
  report->style = {
      .run_command = "microtome run " + shell_argument(context.file().source.name()) +
                     context.shell_words({"format", "config", "init", "knockout", "force", "rule", "set"}),
      .depth = request.depth.value_or(UINT64_MAX),
      .brief = request.brief};
  const Result result = command::result_of_checks(report);
  context.budget().extend_for_report(!result.limit.empty());
  for (CheckResult& checked : report->results) {
    for (const Caveat& caveat : checked.caveats)
      context.warnings().push_back(caveat_warning(model, checked.property, caveat));
    std::optional<Leads>& leads = report->leads.emplace_back();
    const std::optional<WitnessRun>& witness = checked.run;
    if (request.brief || !witness || !witness->why) continue;
    leads = leads_for_text(witness->completion ? *witness->completion : model, witness->explained_trace,
                           *witness->why, context, checked.limit);
  }
  if (request.witness) write_witness(*request.witness, model, report->results, context);
  return result;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .kind = model_kind,
          .summary = "Decide properties over all runs",
          .example = "examples/crossing.rxs",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(check_options, check_model)};
}

}  // namespace microtome::rs
