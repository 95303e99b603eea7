#include "boolean/commands/experiment_options.hpp"

#include "rs/formats/change_list.hpp"
#include "rs/perturb/screen.hpp"
#include "support/text.hpp"

namespace microtome::boolean {

OptionTable options_of(ExperimentOptions& options) {
  constexpr std::uint64_t largest_set = 16;
  return OptionTable{
             readouts_option(options.readouts),
             {"knockouts", &options.knockouts, "K", "Knock out each set of up to K nodes", {.most = largest_set}},
             {"forced", &options.forced, "K", "Force each set of up to K nodes", {.most = largest_set}},
             {"list", &options.list, "FILE", "Try each line of a file, such as: a, b, force c"},
         } +
         options_of(options.candidates) +
         OptionTable{
             {"runs",
              &options.runs,
              "N",
              "Sample N runs for each row, for probabilities and scores",
              {.least = 1, .most = 1'000'000'000}},
             {"time", &options.time, "T",
              "How long an asynchronous run lasts (default 100, or as a MaBoSS file says)"},
             command::seed_option(options.seed),
         } +
         options_of(options.network);
}

Mutants mutants_of(const ExperimentOptions& options, const LoadedNetwork& loaded, Context& context) {
  Mutants mutants{{{}}, {false}};
  std::map<rs::Changes, std::size_t> places{{{}, 0}};
  const auto add = [&](const rs::Changes& set, bool is_asked) {
    const auto [entry, is_new] = places.try_emplace(set, mutants.sets.size());
    if (is_new) {
      mutants.sets.push_back(set);
      mutants.is_asked.push_back(false);
    }
    if (is_asked) mutants.is_asked[entry->second] = true;
  };
  for (const auto& [kind, size] : {std::pair(rs::Change::Kind::KnockOut, options.knockouts),
                                   std::pair(rs::Change::Kind::Force, options.forced)}) {
    if (size == 0) continue;
    const rs::Changes candidates = rs::candidate_changes(loaded.model, options.candidates, kind, context);
    if (size > candidates.size())
      throw InputError(fmt::format("sets of {} were asked for, and only {} may change", size,
                                   counted(candidates.size(), "node")));
    rs::Screen screen;
    rs::add_all_sets(screen, candidates, size, context.budget());
    for (std::size_t row = 1; row < screen.rows.size(); ++row) add(screen.rows[row], row >= screen.first_asked);
  }
  if (options.knockouts == 0 && options.forced == 0) {
    for (const char* id : {"among", "exclude"})
      context.warn_unused(id, "it narrows the sets of " OPTION("knockouts") " and " OPTION("forced"));
  }
  for (const rs::Changes& set :
       options.list ? rs::read_change_list(loaded.model, context.read(*options.list), context.warnings())
                    : std::vector<rs::Changes>()) {
    for (const rs::Change change : set) add({change}, false);
    add(set, true);
  }
  return mutants;
}

void add_sampling(const ExperimentOptions& options, const LoadedNetwork& loaded, Design& design,
                  Context& context) {
  design.update = loaded.update;
  design.start = loaded.start;
  if (loaded.start && !design.readouts.empty())
    context.setting().lines.emplace_back("Only the attractors that this start can reach count.");
  design.wants_probabilities = options.runs && !design.readouts.empty();
  if (!design.wants_probabilities && !design.score) {
    for (const char* id : {"time", "seed"}) context.warn_unused(id, "no runs are sampled without " OPTION("runs"));
    return;
  }
  if (loaded.update == Update::MostPermissive)
    throw InputError("most permissive update has no probabilities and no means",
                     "sample under " OPTION("update") " async");
  if (loaded.update == Update::Synchronous)
    context.warn_unused("time", "a synchronous run goes on until it repeats");
  const Kinetics* kinetics = kinetics_of(loaded.model);
  design.starts = starts_of(loaded, context);
  design.sampling = {options.runs.value_or(1000), options.seed};
  design.time = options.time.value_or(kinetics != nullptr ? kinetics->max_time : 100);
  if (design.time == 0) throw InputError("a run of no time says nothing of the long run");
}

}  // namespace microtome::boolean
