#include "command/shards.hpp"
#include "rs/commands/changes.hpp"
#include "rs/commands/marked_run.hpp"
#include "rs/commands/reports/changes.hpp"
#include "rs/formats/change_list.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option target_option{"--target", "ASSERTION",
                                        "What to look for in the result, such as an entity"};
constexpr command::Option screen_monitor{"--monitor", "FORMULA",
                                         "Or an sHML formula or named property, to look for its violation"};
constexpr std::array<command::Option, 3> set_sizes{{
    {"--knockouts", "K", "Knock out each set of K entities"},
    {"--forced", "K", "Force each set of K entities"},
    {"--withheld", "K", "Withhold each set of K entities from the contexts"},
}};
constexpr command::Option change_list{"--list", "FILE",
                                      "Try each line of a file, such as: a, b, force c, withhold d, supply e"};
constexpr command::Option random_contexts{"--random-contexts", "N",
                                          "Make N runs, with the context's choices made at random"};
constexpr command::Option random_starts{"--random-starts", "N", "Make N runs, from random first results"};
constexpr command::Option top_rows{"--top", "N", "List at most N rows as text (default 20)"};

void add_rows(command::Invocation& call, const Model& model, Screen& screen) {
  if (const auto path = call.text(change_list)) {
    std::ranges::move(read_change_list(model, call.read(*path), call.warnings()), std::back_inserter(screen.rows));
    screen.first_asked = 1;
  }
  for (std::size_t kind = 0; kind < set_sizes.size(); ++kind) {
    call.exclude(set_sizes[kind], set_sizes[(kind + 1) % set_sizes.size()]);
    call.exclude(set_sizes[kind], change_list);
    const std::uint64_t wanted = call.count(set_sizes[kind], 0, 16).value_or(0);
    const Changes candidates = candidate_changes(model, call, static_cast<Change::Kind>(kind));
    if (wanted > candidates.size()) {
      throw InputError(fmt::format("{} {} asks for more than the {} that it could change", set_sizes[kind].flag,
                                   wanted, counted(candidates.size(), "entity", "entities")));
    }
    double sets = 1;
    for (std::size_t size = 1; size <= wanted; ++size) {
      sets *= (static_cast<double>(candidates.size() + 1) - static_cast<double>(size)) / static_cast<double>(size);
      if (sets > most_screen_rows) {
        throw LimitReached(fmt::format("there are more than the limit of {} sets; narrow them with --among",
                                       grouped(most_screen_rows)));
      }
      constexpr double bytes_per_row = 200;
      call.budget().reserve(static_cast<std::uint64_t>(std::max(sets, 0.0) * bytes_per_row));
      screen.first_asked = screen.rows.size();
      for_each_combination(candidates, size, [&](const Changes& changes) { screen.rows.push_back(changes); });
    }
  }
}

void warn_of_unused_options(command::Invocation& call, const Model& model) {
  if (std::ranges::none_of(set_sizes,
                           [&](const command::Option& size) { return call.count(size).value_or(0) > 0; })) {
    for (const command::Option& option : {rs_option::among, rs_option::exclude})
      call.warn_unused(option, "it narrows the sets of --knockouts, --forced or --withheld");
  }
  if (!call.has(random_starts)) warn_of_unused_seed(call, model);
  call.warn_unless_text(top_rows);
}

command::Exit screen_model(command::Invocation& call) {
  Model model = load_model(call);
  if (call.has(target_option) == call.has(screen_monitor))
    throw InputError("give either --target or --monitor", "as in: --knockouts 1 --target lacZ");
  const bool is_targeted = call.has(target_option);
  Screen screen{{.goal = is_targeted ? read_goal(model, call, target_option) : read_monitor_option(call, model),
                 .seed = call.seed(),
                 .random_starts = call.has(random_starts)}};
  constexpr std::uint64_t most_runs = 1'000'000'000;
  screen.runs = std::max(call.count(random_contexts, 1, most_runs).value_or(1),
                         call.count(random_starts, 1, most_runs).value_or(1));
  if (call.count(random_contexts).value_or(screen.runs) != call.count(random_starts).value_or(screen.runs))
    throw InputError("--random-contexts and --random-starts count the same runs", "give both the same number");
  call.exclude(random_starts, rs_option::init);
  if (call.has(random_contexts)) open_environment(model, call);
  screen.setting.steps = steps_to_run(call, model);
  add_rows(call, model, screen);
  warn_of_unused_options(call, model);
  if (screen.pieces() > 2 * most_screen_rows)
    throw LimitReached("this screen has too many runs; ask for fewer, or narrow it with --among");
  const ScreenStyle style{call.text(is_targeted ? target_option : screen_monitor).value_or(""),
                          call.count(top_rows).value_or(20)};
  call.flush_warnings();

  const auto records = command::share_work(call, screen.pieces(), [&](std::span<const std::size_t> pieces) {
    std::vector<command::Record> own;
    for (const Tally& tally : tally_pieces(model, screen, pieces, call.budget())) {
      own.push_back({tally.runs, tally.hits, tally.first.value_or(0), tally.total_steps});
    }
    return own;
  });
  if (!records) return command::Exit::Done;
  std::vector<Tally> tallies(screen.rows.size());
  for (std::size_t piece = 0; piece < records->size(); ++piece) {
    const command::Record& record = (*records)[piece];
    if (record.size() != 4 || record[0] == 0 || record[1] > record[0])
      throw InputError("a shard holds a record that is no screen's");
    tallies[screen.row_of(piece)].add(
        {record[0], record[1], record[1] > 0 ? std::optional(record[2]) : std::nullopt, record[3]});
  }
  ScreenFindings findings = findings_of(model, screen, tallies, call.budget());
  const ScreenResult result{std::move(screen), std::move(tallies), std::move(findings)};
  // A table has no place for a sentence.
  if (call.has(option::csv) && call.has(random_starts)) call.warn(random_start_note(result));
  call.emit(screen_report(model, result, style));
  return command::Exit::Done;
}

const command::Registration screen_registration({
    .name = "screen",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Try many knock-outs, contexts or start states, and rank their effects",
    .example = "examples/apoptosis.rxs --knockouts 2 --target death",
    .options = with_model_options({target_option, screen_monitor, set_sizes[0], set_sizes[1], set_sizes[2],
                                   change_list, rs_option::among, rs_option::exclude, random_contexts,
                                   random_starts, rs_option::steps, option::seed, top_rows, option::csv,
                                   option::html, option::shard}),
    .run = screen_model,
});

}  // namespace
}  // namespace microtome::rs
