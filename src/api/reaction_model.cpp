// The first installed interface, which turns its calls into requests and their reports into its own structs.
#include <cmath>
#include <sstream>

#include "api/access.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/commands/reports/check.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/commands/reports/run.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

/// Messages name each option as its member of Options is named.
Context caller() {
  Context context;
  context.spelling = [](std::string_view id) { return std::string(id); };
  context.reads_standard_input = true;
  return context;
}

/// Sends a request with these options added. Throws Undecided if it gives nothing.
Result ask(const Model& model, Request request, const Options& options) {
  if (!options.context.empty()) request.options["context"] = {options.context};
  if (options.init) request.options["init"] = *options.init;
  if (!options.knockout.empty()) request.options["knockout"] = options.knockout;
  if (!options.force.empty()) request.options["force"] = options.force;
  if (options.time_limit && std::isfinite(*options.time_limit))
    request.options["time-limit"] = {fmt::format("{}", std::max(*options.time_limit, 0.0))};
  if (request.command != "check") request.options["seed"] = {std::to_string(options.seed)};
  // Options::context is a process, and never the name of a file.
  Context context = caller();
  context.reads_disk = context.reads_standard_input = false;
  Result result = send(model, request, context);
  const command::Result& answer = Access::result_of(result);
  if (!answer.report || (!result.is_complete() && request.command != "check"))
    throw Undecided(spelled(answer.limit, context.spelling));
  return result;
}

template <class Kind>
const Kind& report_of(const Result& result) {
  return dynamic_cast<const Kind&>(*Access::result_of(result).report);
}

RunStep step_of(const rs::Model& model, std::span<const rs::Amount> result, std::span<const rs::Pending> pending,
                std::span<const rs::Amount> context, std::span<const rs::ReactionId> fired) {
  RunStep step{rs::json_amounts(model, result, pending), rs::json_amounts(model, context)};
  for (const rs::ReactionId reaction : fired) step.fired.push_back(reaction + 1);
  return step;
}

std::vector<RunStep> steps_of(const rs::Model& model, const rs::Trace& trace, const Budget& budget) {
  std::vector<RunStep> steps;
  rs::for_each_step(model, trace, trace.length(), budget, [&](const rs::StepRecord& record) {
    steps.push_back(step_of(model, record.state.result.amounts(), record.state.pending, record.context.amounts(),
                            record.fired));
  });
  return steps;
}

Account account_of(const Result& result, const Budget& budget) {
  const auto& report = report_of<rs::ExplanationReport>(result);
  const rs::Model& model = report.model;
  std::ostringstream text;
  Terminal plain({text, budget, caller().spelling});
  report.write_text(plain);
  Account account{.text = std::move(text).str()};
  rs::for_each_kept_step(
      model, report.trace, report.explanation, budget, [&](const rs::KeptStep& kept, auto fired, auto pending) {
        account.steps.push_back(
            step_of(model, kept.result.amounts(true), pending, kept.context.amounts(true), fired));
      });
  rs::for_each_cause(model, report.trace, report.explanation, budget, [&](const rs::Cause& cause) {
    // A RootFact is about a context or the first result. The text names the knock-outs and forced entities.
    if (cause.where == rs::Where::Held) return;
    account.causes.push_back({cause.step, rs::amount_text(model, cause.fact.amount()),
                              cause.where == rs::Where::Context, cause.fact.present});
  });
  return account;
}

/// Asks, and turns the report into structs. The time limit covers both.
template <class Convert>
auto converted(const Model& model, Request request, const Options& options, Convert convert) {
  const Budget budget({.seconds = options.time_limit});
  const Result result = ask(model, std::move(request), options);
  return with_public_errors(caller().spelling, false, [&] { return convert(result, budget); });
}

}  // namespace

struct ReactionModel::Loaded {
  explicit Loaded(Model loaded) : model(std::move(loaded)) {
    with_public_errors(caller().spelling, false, [&] {
      Warnings found;
      const rs::Model system = rs::read_system(Access::file_of(model), found, Budget::unlimited());
      rs::warn_of_idle_supplies(system, found);
      entities.assign(system.entities.names().begin(), system.entities.names().end());
      warnings = texts_of(found, [](const Diagnostic& warning) {
        return command::message_of("warning", warning, flag_of).printed;
      });
    });
  }

  Model model;
  std::vector<std::string> entities;
  std::vector<std::string> warnings;
};

ReactionModel ReactionModel::load(const std::string& path) {
  return ReactionModel(std::make_shared<const Loaded>(Model::load(path, {}, caller())));
}

ReactionModel ReactionModel::parse(const std::string& text) {
  return ReactionModel(std::make_shared<const Loaded>(Model::parse(text)));
}

std::vector<std::string> ReactionModel::entities() const {
  return loaded_->entities;
}

const std::vector<std::string>& ReactionModel::warnings() const {
  return loaded_->warnings;
}

std::vector<RunStep> ReactionModel::run(const Options& options) const {
  Request request{"run"};
  if (options.steps)
    request.options["steps"] = {std::to_string(std::min<std::uint64_t>(*options.steps, INT64_MAX))};
  return converted(loaded_->model, request, options, [](const Result& result, const Budget& budget) {
    const auto& report = report_of<rs::RunReport>(result);
    return steps_of(report.model, report.run.trace, budget);
  });
}

Account ReactionModel::slice(const std::vector<std::string>& marks, std::uint64_t at,
                             const Options& options) const {
  return converted(loaded_->model, {"slice", {{"mark", marks}, {"at", {std::to_string(at)}}}}, options,
                   account_of);
}

Account ReactionModel::why(const std::vector<std::string>& facts, std::uint64_t at, const Options& options) const {
  return converted(loaded_->model, {"why", {{"facts", facts}, {"at", {std::to_string(at)}}}}, options, account_of);
}

Decision ReactionModel::check(const std::string& property, const Options& options) const {
  // The blank keeps a formula from being taken for the name of one of the file's properties.
  const Result result = ask(loaded_->model, {"check", {{"property", {property + " "}}}}, options);
  const auto& report = report_of<rs::PropertiesReport>(result);
  const rs::CheckResult& found = report.results[0];
  Decision decision;
  if (found.verdict == Verdict::Holds) decision.verdict = Decision::Verdict::Holds;
  if (found.verdict == Verdict::Fails) decision.verdict = Decision::Verdict::Fails;
  if (found.run)
    decision.witness = steps_of(found.run->completion ? *found.run->completion : report.model, found.run->trace,
                                Budget::unlimited());
  return decision;
}

}  // namespace microtome
