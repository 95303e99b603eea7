#include "boolean/commands/reports/screen.hpp"

#include <bit>
#include <numeric>

#include "boolean/commands/experiment_options.hpp"
#include "boolean/formats/arithmetic.hpp"
#include "command/shards.hpp"

namespace microtome::boolean {
namespace {

struct ScreenRequest {
  bool long_run = false;
  std::optional<std::string> score;
  std::optional<std::string> target;
  std::uint64_t top = 30;
  ExperimentOptions experiment;
};

OptionTable screen_options(ScreenRequest& request) {
  return OptionTable{
             long_run_option(request.long_run),
             {"score",
              &request.score,
              "EXPRESSION",
              "Arithmetic on nodes and levels, whose long-run mean is reported",
              {.setting = "Score"}},
             {"target", &request.target, "ASSERTION", "A further read-out, which is on where this holds"},
             {"top", &request.top, "N", "List at most N rows as text", {.shapes_text = true}},
         } +
         options_of(request.experiment);
}

Expression read_score(const Source& text, const rs::Model& model) {
  Scanner in(text, {.line_comment = {}, .skips_newlines = true});
  Expression score = read_arithmetic(in, [&](Scanner& inner) {
    const std::size_t start = inner.offset();
    const std::string name = inner.name("a node or a number");
    const std::vector<Node> nodes = readout_named(model, name, inner.place_from(start)).nodes;
    Expression level = variable(nodes[0]);
    for (const Node node : std::span(nodes).subspan(1))
      level = operation(Expression::Op::Add, std::move(level), variable(node));
    return level;
  });
  in.expect_end("put a name with odd characters in double quotes");
  return score;
}

/// The score and its error, and then for each phenotype its runs and its levels. A screen counts no attractors.
engine::Record record_of(const Outcome& outcome) {
  engine::Record record{std::bit_cast<std::uint64_t>(outcome.score), std::bit_cast<std::uint64_t>(outcome.error)};
  for (const Phenotype& phenotype : outcome.phenotypes) {
    record.push_back(phenotype.runs);
    for (const int level : phenotype.levels) record.push_back(level - Readout::changing);
  }
  return record;
}

Outcome outcome_in(const engine::Record& record, const Design& design) {
  const std::size_t width = 1 + design.readouts.size();
  const auto refuse = [] { throw InputError("a shard holds a record that is no screen's"); };
  if (record.size() < 2 || (record.size() - 2) % width != 0) refuse();
  Outcome outcome{.score = std::bit_cast<double>(record[0]), .error = std::bit_cast<double>(record[1])};
  for (std::size_t at = 2; at < record.size(); at += width) {
    Phenotype& phenotype = outcome.phenotypes.emplace_back(Phenotype{.runs = record[at]});
    if (record[at] > design.sampling.runs) refuse();
    for (std::size_t i = 1; i < width; ++i) {
      if (record[at + i] > design.readouts[i - 1].nodes.size() + 1) refuse();
      phenotype.levels.push_back(static_cast<int>(record[at + i]) + Readout::changing);
    }
  }
  return outcome;
}

/// Runs that are too short give the mean of a transient, which shows when the unchanged network runs on.
void warn_if_unsettled(const LoadedNetwork& loaded, Design design, Context& context) {
  design.readouts.clear();
  design.wants_probabilities = false;
  const auto outcome = [&] {
    return Experiments(loaded.network, kinetics_of(loaded.model), design, context.budget()).outcome_of({});
  };
  const Outcome early = outcome();
  design.time *= 4;
  const Outcome late = outcome();
  if (scores_differ(early, late))
    context.warn(fmt::format(
        "the score has not settled: with no change it is {:.3f}, and {:.3f} with " OPTION("time") " {:g}",
        early.score, late.score, design.time));
}

Result screen_network(const ScreenRequest& request, Context& context) {
  LoadedNetwork loaded = load_network(request.experiment.network, context, InitGives::StartOrInputs);
  Design design;
  if (!request.experiment.readouts.empty() || (!request.score && !request.target))
    design.readouts = read_readouts(request.experiment.readouts, loaded);
  if (request.target) {
    const logic::Formula goal = rs::read_goal(loaded.model, "target", *request.target);
    design.readouts.push_back(
        {*request.target, {add_observer(loaded.network, loaded.model, goal, context.budget())}});
    if (loaded.start) loaded.start->push_back(Value::Off);
  }
  if (request.score) design.score = read_score(command::option_text("score", *request.score), loaded.model);
  add_sampling(request.experiment, loaded, design, context);
  const Mutants mutants = mutants_of(request.experiment, loaded, context);
  if (mutants.sets.size() == 1)
    throw InputError("say which changes to try",
                     "give " OPTION("knockouts") ", " OPTION("forced") " or " OPTION("list"));
  if (design.score && design.update == Update::Asynchronous) warn_if_unsettled(loaded, design, context);
  context.flush_warnings();

  Experiments experiments(loaded.network, kinetics_of(loaded.model), design, context.budget());
  const auto work = command::share_work(context, mutants.sets.size(), [&](std::span<const std::size_t> rows) {
    std::vector<engine::Record> records(rows.size());
    const engine::Completion done = engine::work_through(rows.size(), [&](std::size_t i) {
      context.budget().check({"sets tried", i, rows.size()});
      records[i] = record_of(experiments.outcome_of(facts_of(loaded.model, mutants.sets[rows[i]])));
    });
    return engine::Records{done, std::move(records)};
  });
  if (const auto* shard = std::get_if<Result>(&work)) return *shard;
  const auto& done = std::get<engine::Records>(work);
  if (done.leading() == 0) throw LimitReached(done.limit);

  const auto report = std::make_shared<ScreenReport>();
  for (std::size_t row = 0; row < done.leading(); ++row)
    report->rows.push_back({mutants.sets[row], mutants.is_asked[row], outcome_in(done.records[row], design)});
  if (design.score) add_synergies(report->rows);
  report->ranked = ranked_rows(report->rows, std::max<std::uint64_t>(design.sampling.runs, 1));
  report->untried = mutants.sets.size() - done.leading();
  report->design = design;
  report->has_open_inputs = !loaded.network.open_inputs().empty();
  report->top = request.top;
  report->model = loaded.model;
  return {.report = report, .limit = done.limit};
}

}  // namespace

Command screen_command() {
  return {
      .name = "screen",
      .kind = rs::model_kind,
      .selector = "long-run",
      .summary = "Try many mutants, and rank what they come to in the long run",
      .example =
          "examples/cell-fate.bnd --long-run --set TNF=1 --knockouts 2 --score 'Apoptosis + Necrosis' --runs 200",
      .offers = {"csv", "html", "shard"},
      .new_request = command::requests(screen_options, screen_network)};
}

}  // namespace microtome::boolean
