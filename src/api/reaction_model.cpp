#include <microtome/microtome.hpp>
#include <sstream>

#include "rs/check/check.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/explain/backward.hpp"
#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "rs/sim/run.hpp"
#include "support/text.hpp"

namespace microtome {
namespace {

std::string diagnostic_text(std::string_view severity, const Diagnostic& diagnostic) {
  std::ostringstream text;
  Terminal(text).diagnostic(severity, diagnostic);
  return text.str();
}

/// Lets out only the exceptions that the interface names.
template <class Work>
auto with_public_errors(Work&& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw Error(diagnostic_text("error", error.diagnostic()));
  } catch (const LimitReached& limit) {
    throw Undecided(limit.what());
  }
}

rs::Model with_options(rs::Model model, const Options& options) {
  if (!options.context.empty()) rs::read_environment(model, Source("context", options.context), false);
  if (options.init) {
    model.initial = rs::read_amounts(model, Source("init", join(*options.init)));
    model.uncertain_initial.clear();
  }
  rs::read_holds(model, Source("knockout", join(options.knockout)), Source("force", join(options.force)));
  return model;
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

template <class Explain>
Account account_of(const rs::Model& model, const std::vector<std::string>& facts, rs::Step at,
                   const Options& options, Explain explain) {
  const Budget budget({.seconds = options.time_limit});
  const rs::Trace trace = rs::run(model, {.steps = at + 1, .seed = options.seed}, budget).trace;
  if (trace.length() < at)
    throw InputError(fmt::format("there is no step {}: the run ends at step {}", at, trace.length()));
  std::vector<rs::Mark> marks;
  for (const auto& [amount, present] : rs::read_signed_amounts(model, Source("facts", join(facts)))) {
    const auto mark = rs::mark_on(model, trace, at, {amount.entity, amount.level, present});
    if (!mark)
      throw InputError(
          fmt::format("'{}{}' does not hold at step {}", present ? "" : "!", rs::amount_text(model, amount), at));
    marks.push_back(*mark);
  }
  const rs::Explanation explanation = explain(model, trace, std::move(marks), budget);

  Account account;
  rs::for_each_kept_step(
      model, trace, explanation, budget, [&](const rs::KeptStep& kept, auto fired, auto pending) {
        account.steps.push_back(
            step_of(model, kept.result.amounts(true), pending, kept.context.amounts(true), fired));
      });
  rs::for_each_cause(model, trace, explanation, budget, [&](const rs::Cause& cause) {
    // A RootFact is about a context or the first result. The text names the knock-outs and forced entities.
    if (cause.where == rs::Where::Held) return;
    account.causes.push_back({cause.step, rs::amount_text(model, cause.fact.amount()),
                              cause.where == rs::Where::Context, cause.fact.present});
  });
  std::ostringstream text;
  Terminal terminal(text);
  rs::write_explanation_text(terminal, {model, trace, explanation, budget}, {});
  account.text = text.str();
  return account;
}

}  // namespace

struct ReactionModel::Loaded {
  explicit Loaded(const Source& source) {
    Warnings found;
    const command::Format format = command::detect_format(source);
    model = rs::read_reaction_system(source, format, found, Budget());
    rs::warn_of_doubtful_guess(model, format, found);
    rs::warn_of_idle_supplies(model, found);
    warnings = texts_of(found, [](const Diagnostic& warning) { return diagnostic_text("warning", warning); });
  }

  rs::Model model;
  std::vector<std::string> warnings;
};

ReactionModel ReactionModel::load(const std::string& path) {
  return with_public_errors([&] { return ReactionModel(std::make_shared<const Loaded>(Source::read(path))); });
}

ReactionModel ReactionModel::parse(const std::string& text) {
  return with_public_errors([&] { return ReactionModel(std::make_shared<const Loaded>(Source("model", text))); });
}

std::vector<std::string> ReactionModel::entities() const {
  const auto names = loaded_->model.entities.names();
  return {names.begin(), names.end()};
}

const std::vector<std::string>& ReactionModel::warnings() const {
  return loaded_->warnings;
}

std::vector<RunStep> ReactionModel::run(const Options& options) const {
  return with_public_errors([&] {
    const rs::Model model = with_options(loaded_->model, options);
    const Budget budget({.seconds = options.time_limit});
    const rs::Step steps = options.steps.value_or(model.contexts.is_endless() ? 100 : UINT64_MAX);
    return steps_of(model, rs::run(model, {.steps = steps, .seed = options.seed}, budget).trace, budget);
  });
}

Account ReactionModel::slice(const std::vector<std::string>& marks, std::uint64_t at,
                             const Options& options) const {
  return with_public_errors(
      [&] { return account_of(with_options(loaded_->model, options), marks, at, options, rs::slice_back); });
}

Account ReactionModel::why(const std::vector<std::string>& facts, std::uint64_t at, const Options& options) const {
  return with_public_errors(
      [&] { return account_of(with_options(loaded_->model, options), facts, at, options, rs::explain); });
}

Decision ReactionModel::check(const std::string& property, const Options& options) const {
  return with_public_errors([&] {
    rs::Model model = with_options(loaded_->model, options);
    const rs::Property asked{.formula = rs::read_property(model, Source("property", property))};
    const rs::CheckResult result =
        rs::check(model, asked, {.explains = false}, Budget({.seconds = options.time_limit}));
    Decision decision;
    if (result.verdict == rs::Verdict::Holds) decision.verdict = Decision::Verdict::Holds;
    if (result.verdict == rs::Verdict::Fails) decision.verdict = Decision::Verdict::Fails;
    if (result.run)
      decision.witness =
          steps_of(result.run->completion ? *result.run->completion : model, result.run->trace, Budget());
    return decision;
  });
}

}  // namespace microtome
