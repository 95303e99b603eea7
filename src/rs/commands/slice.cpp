#include <utility>

#include "rs/commands/marked_run.hpp"
#include "rs/explain/backward.hpp"
#include "rs/explain/forward.hpp"
#include "rs/sim/run.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option mark_option{"--mark", "a,b", "The entities to slice back from", true};
constexpr command::Option forward_option{
    "--forward", "[FACT]", "Follow what a or '!a' went on to affect; with --mark, only the paths between the two"};
constexpr command::Option from_option{"--from", "N",
                                      "The step of the --forward fact (default: the first at which it holds)"};

/// The facts as marks on the available entities of the given step, or of the first step that has them.
std::vector<Mark> sources_in(const Model& model, const Trace& trace, const std::vector<Fact>& facts,
                             std::optional<Step> from) {
  for (Step step = from.value_or(0); step <= std::min(from.value_or(UINT64_MAX), trace.length()); ++step) {
    const Pool available = united(trace.result(step), trace.context(step));
    if (std::ranges::all_of(facts, [&](const Fact& fact) { return fact.holds_in(available); })) {
      return marks_at(model, trace, step, facts);
    }
  }
  throw InputError(from ? fmt::format("the fact to follow does not hold at step {}", *from)
                        : std::string("the fact to follow never holds"),
                   fmt::format("the run has steps 0 to {}; 'microtome run' shows them", trace.length()));
}

command::Exit slice_forward(command::Invocation& call, const Model& model) {
  call.exclude(forward_option, rs_option::monitor);
  std::optional<Source> source = option_source(call, forward_option);
  std::optional<Source> mark = option_source(call, mark_option);
  std::optional<Step> from = call.count(from_option);
  if (source && source->text().empty()) source = std::exchange(mark, std::nullopt);
  if (!source) throw InputError("say what to follow", "as in: --forward lactose --from 2");
  if (!mark && !from) from = call.count(rs_option::at);
  const auto facts = read_facts(model, *source);

  const Step steps = call.has(from_option)
                         ? call.count(rs_option::at).value_or(steps_to_run(call, model, *from + 100))
                         : steps_to_run(call, model, from.value_or(0) + 100);
  const auto unmarked_run = [&] {
    Run whole = rs::run(model, {.steps = steps, .seed = call.seed()}, call.budget());
    std::string occasion = chance_note(call, whole);
    return MarkedRun{.trace = std::move(whole.trace), .occasion = std::move(occasion)};
  };
  const MarkedRun run =
      mark ? run_to_facts(call, model, read_facts(model, *mark), call.count(rs_option::at)) : unmarked_run();
  const Explanation forward = rs::slice_forward(model, run.trace, sources_in(model, run.trace, facts, from),
                                                mark ? run.at : run.trace.length(), call.budget());
  emit_explanation(call, model, run,
                   mark ? paths_between(model, run.trace, forward, run.marks, call.budget()) : forward);
  return command::Exit::Done;
}

command::Exit slice_run(command::Invocation& call) {
  call.require(from_option, forward_option);
  Model model = load_model(call);
  warn_of_unused_seed(call, model);
  if (call.has(forward_option)) return slice_forward(call, model);
  call.exclude(mark_option, rs_option::monitor);
  const auto mark = option_source(call, mark_option);
  if (!mark && !call.has(rs_option::monitor)) {
    throw InputError("say what to slice", "as in: --mark a, or --monitor 'never a', or --forward a");
  }
  const std::variant<MarkedRun, command::Exit> found =
      mark ? run_to_facts(call, model, read_facts(model, *mark), call.count(rs_option::at))
           : run_to_violation(call, model);
  if (const auto* exit = std::get_if<command::Exit>(&found)) return *exit;
  const auto& run = std::get<MarkedRun>(found);
  emit_explanation(call, model, run, slice_back(model, run.trace, run.marks, call.budget()));
  return mark ? command::Exit::Done : command::Exit::Violated;
}

const command::Registration slice_registration({
    .name = "slice",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Cut a run down to the reactions and inputs behind a result",
    .example = "examples/lac-operon.rxs --mark lacZ",
    .options = with_model_options({mark_option, rs_option::at, rs_option::monitor, forward_option, from_option,
                                   rs_option::whole, rs_option::depth, rs_option::steps, option::seed,
                                   option::html, option::dot, option::svg}),
    .run = slice_run,
});

}  // namespace
}  // namespace microtome::rs
