#include "rs/commands/reports/screen.hpp"
#include "command/shards.hpp"
#include "rs/commands/changes.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/explaining.hpp"
#include "rs/commands/properties.hpp"
#include "rs/formats/change_list.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct ScreenRequest {
  std::optional<std::string> target;
  std::optional<std::string> monitor;
  std::optional<std::uint64_t> knockouts;
  std::optional<std::uint64_t> forced;
  std::optional<std::uint64_t> withheld;
  std::optional<std::string> list;
  Candidates candidates;
  std::optional<std::uint64_t> random_contexts;
  std::optional<std::uint64_t> random_starts;
  RunChoices run;
  std::uint64_t top = 20;
  ModelOptions model;
};

OptionTable screen_options(ScreenRequest& request) {
  constexpr std::uint64_t largest_set = 16;
  constexpr std::uint64_t most_runs = 1'000'000'000;
  return OptionTable{
             {"target", &request.target, "ASSERTION", "What to look for in the result, such as an entity"}} +
         command::also_named("property", {"monitor", &request.monitor, "FORMULA",
                                          "Or an sHML formula or named property, to look for its violation"}) +
         OptionTable{
             {"knockouts",
              &request.knockouts,
              "K",
              "Knock out each set of K entities",
              {.most = largest_set, .excludes = {"forced", "withheld", "list"}}},
             {"forced",
              &request.forced,
              "K",
              "Force each set of K entities",
              {.most = largest_set, .excludes = {"withheld", "list"}}},
             {"withheld",
              &request.withheld,
              "K",
              "Withhold each set of K entities from the contexts",
              {.most = largest_set, .excludes = {"list"}}},
             {"list", &request.list, "FILE",
              "Try each line of a file, such as: a, b, force c, withhold d, supply e"},
             {"random-contexts",
              &request.random_contexts,
              "N",
              "Make N runs, with the context's choices made at random",
              {.least = 1, .most = most_runs}},
             {"random-starts",
              &request.random_starts,
              "N",
              "Make N runs, from random first results",
              {.least = 1, .most = most_runs, .excludes = {"init"}}},
             {"top", &request.top, "N", "List at most N rows as text", {.shapes_text = true}},
         } +
         options_of(request.candidates) + options_of(request.run) + options_of(request.model);
}

/// What to look for, and in how many runs of each row.
Screen question_of(const ScreenRequest& request, Model& model, Context& context) {
  if (request.target.has_value() == request.monitor.has_value())
    throw InputError("give either " OPTION("target") " or " OPTION("monitor"),
                     "as in: " OPTION("knockouts") " 1 " OPTION("target") " lacZ");
  if (request.random_contexts && request.random_starts && request.random_contexts != request.random_starts) {
    throw InputError(OPTION("random-contexts") " and " OPTION("random-starts") " count the same runs",
                     "give both the same number");
  }
  Screen screen;
  screen.setting.goal =
      request.target ? read_goal(model, "target", *request.target) : read_monitor_option(*request.monitor, model);
  if (request.target) warn_of_unseen_goal(model, screen.setting.goal, context);
  screen.setting.seed = request.run.seed;
  screen.setting.random_starts = request.random_starts.has_value();
  screen.runs = request.random_contexts.value_or(request.random_starts.value_or(1));
  if (request.random_contexts) open_environment(model, request.model, context);
  screen.setting.steps = request.run.steps_for(model);
  if (!request.random_starts) warn_of_unused_seed(model, context);
  return screen;
}

void add_rows(const ScreenRequest& request, const Model& model, Screen& screen, Context& context) {
  if (request.list) {
    std::ranges::move(read_change_list(model, context.read(*request.list), context.warnings()),
                      std::back_inserter(screen.rows));
    screen.first_asked = 1;
  }
  const auto add_sets = [&](std::string_view id, Change::Kind kind, std::uint64_t size) {
    const Changes candidates = candidate_changes(model, request.candidates, kind, context);
    if (size > candidates.size()) {
      throw InputError(fmt::format("{} {} asks for more than the {} that it could change", option_name(id), size,
                                   counted(candidates.size(), "entity", "entities")));
    }
    add_all_sets(screen, candidates, size, context.budget());
  };
  if (request.knockouts > 0U) {
    add_sets("knockouts", Change::Kind::KnockOut, *request.knockouts);
  } else if (request.forced > 0U) {
    add_sets("forced", Change::Kind::Force, *request.forced);
  } else if (request.withheld > 0U) {
    add_sets("withheld", Change::Kind::Withhold, *request.withheld);
  } else {
    for (const char* id : {"among", "exclude"})
      context.warn_unused(
          id, "it narrows the sets of " OPTION("knockouts") ", " OPTION("forced") " or " OPTION("withheld"));
  }
  if (screen.pieces() > 2 * most_screen_rows)
    throw LimitReached("this screen has too many runs; ask for fewer, or narrow it with " OPTION("among"));
}

/// Rows are run in order, so the finished ones are a screen of their own, with all of their parts before them.
void keep_first_rows(ScreenReport& report, std::size_t count) {
  Screen& screen = report.screen;
  report.untried += screen.rows.size() - count;
  screen.rows.resize(count);
  report.tallies.resize(count);
  screen.first_asked = std::min(screen.first_asked, count);
}

Result screen_model(const ScreenRequest& request, Context& context) {
  const auto report = std::make_shared<ScreenReport>();
  Model& model = report->model = load_model(request.model, context);
  Screen& screen = report->screen = question_of(request, model, context);
  add_rows(request, model, screen, context);
  context.flush_warnings();

  const auto work = command::share_work(context, screen.pieces(), [&](auto pieces) {
    return tally_pieces(model, screen, pieces, context.budget());
  });
  if (const auto* shard = std::get_if<Result>(&work)) return *shard;
  const auto& pieces = std::get<engine::Records>(work);
  report->tallies = tallies_of_rows(screen, pieces);
  if (report->tallies.empty()) throw LimitReached(pieces.limit);

  keep_first_rows(*report, report->tallies.size());
  context.budget().extend_for_report(!pieces.limit.empty());
  report->findings = findings_of(model, screen, report->tallies, context.budget());
  keep_first_rows(*report, report->findings.rows_compared);
  report->goal = request.target ? *request.target : *request.monitor;
  report->top = request.top;
  // A table has no place for a sentence.
  if (context.main_form() == Form::Csv && request.random_starts) context.warn(random_start_note(*report));
  return {.report = report, .limit = pieces.limit.empty() ? report->findings.limit : pieces.limit};
}

}  // namespace

Command screen_command() {
  return {.name = "screen",
          .kind = model_kind,
          .summary = "Try many knock-outs, contexts or start states, and rank their effects",
          .example = "examples/apoptosis.rxs --knockouts 2 --target death",
          .offers = {"csv", "html", "shard"},
          .new_request = command::requests(screen_options, screen_model)};
}

}  // namespace microtome::rs
