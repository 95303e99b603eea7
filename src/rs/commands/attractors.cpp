#include "rs/commands/reports/attractors.hpp"

#include "boolean/commands/async.hpp"
#include "rs/commands/marked_run.hpp"
#include "rs/explain/backward.hpp"
#include "rs/model/levels.hpp"
#include "rs/sim/run.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option input_values{"--inputs", "free|init",
                                       "Try every value of a network's inputs, or keep those of --init"};
constexpr command::Option with_basins{"--basins", "",
                                      "Count the start states that reach each attractor (at most 30 entities)"};
constexpr command::Option why_option{"--why", "FACT", "Explain an entity, or its absence, in an attractor"};
constexpr command::Option attractor_number{"--in", "N",
                                           "The attractor for --why (default: the first that has the fact)"};
constexpr command::Option top_attractors{"--top", "N", "List at most N attractors as text (default 50)"};

/// Starts in the attractor, and explains the facts after enough rounds to show what keeps them going.
command::Exit explain_in_attractor(command::Invocation& call, Model& model, AttractorFeed& feed,
                                   const Source& text) {
  if (is_timed(model)) throw InputError("--why needs a model without delays");
  const std::vector<Fact> facts = read_facts(model, text);
  const auto wanted = call.count(attractor_number, 1);
  std::uint64_t number = 0;
  std::optional<MarkedRun> run;
  feed.for_each([&](const Attractor& attractor) {
    ++number;
    const auto state = std::ranges::find_if(attractor.states, [&](const State& one) {
      return std::ranges::all_of(facts, [&](const Fact& fact) { return fact.holds_in(one.result); });
    });
    if (run || state == attractor.states.end() || wanted.value_or(number) != number) return;
    constexpr Step fewest_steps = 6;
    const Step length = attractor.states.size();
    const Step at = (fewest_steps + length - 1) / length * length;
    Pool context = pool_with(empty_pool(model), feed.options().context);
    withhold(model, context);
    Trace trace = replay(model, *state, std::vector(at, context));
    std::vector<Mark> marks = marks_at(model, trace, at, facts);
    run = {std::move(trace), std::move(marks), at,
           fmt::format("This run starts in attractor {}, and is back where it started after {}.", number,
                       counted(length, "step"))};
  });
  if (!run && !feed.limit().empty()) throw LimitReached(feed.limit());
  if (wanted > number)
    throw InputError(fmt::format("there is no attractor {}: the model has {}", *wanted, number));
  if (!run)
    throw InputError(fmt::format("'{}' holds in no state of {}", text.text(),
                                 wanted ? fmt::format("attractor {}", *wanted) : "any attractor"));
  call.budget().restart();
  emit_explanation(call, model, *run, explain(model, run->trace, run->marks, call.budget()));
  return command::Exit::Done;
}

void warn_of_unused_options(command::Invocation& call, const Model& model, const AttractorOptions& options) {
  const auto is_fixed = [&](Amount amount) { return std::ranges::count(options.fixed, amount.entity) > 0; };
  if (options.fixed.empty()) {
    call.warn_unused(rs_option::init, "attractors are found from every start state");
  } else if (call.has(rs_option::init) && !std::ranges::all_of(model.initial, is_fixed)) {
    call.warn("--init sets only the inputs: attractors are found from every start state of the other nodes");
  }
  if (!model.network || model.network->inputs.empty()) call.warn_unused(input_values, "the model has no inputs");
  if (!Levels(model).empty()) call.warn_unused(with_basins, "basins are not counted for multi-valued species");
  if (call.has(why_option)) {
    for (const command::Option& option : {with_basins, top_attractors})
      call.warn_unused(option, "--why lists no attractors");
  }
  call.warn_unless_text(top_attractors);
}

command::Exit list_attractors(command::Invocation& call) {
  call.require(rs_option::most_attractors, rs_option::async);
  call.require(attractor_number, why_option);
  Model model = load_model(call);
  if (call.has(rs_option::async)) {
    for (const command::Option& other : {input_values, with_basins, why_option, top_attractors})
      call.exclude(rs_option::async, other);
    return boolean::list_asynchronous_attractors(call, model);
  }
  const auto context = constant_context(model);
  if (!context && call.has(rs_option::context)) {
    throw InputError("attractors need the same context at every step", "as in: --context '{a, b}'");
  }
  using Method = AttractorOptions::Method;
  AttractorOptions options{call.has(with_basins) ? Method::Exhaustive : Method::Auto,
                           context.value_or(std::vector<Amount>())};
  const bool keeps_inputs = call.has(input_values) ? call.choice(input_values) == 1 : call.has(rs_option::init);
  if (keeps_inputs && model.network) options.fixed = model.network->inputs;
  warn_of_unused_options(call, model, options);

  AttractorFeed feed(model, options, call.budget(), call.has(option::html));
  if (const auto text = option_source(call, why_option)) return explain_in_attractor(call, model, feed, *text);
  call.emit(attractors_report(feed, call.count(top_attractors).value_or(50)));
  return feed.limit().empty() ? command::Exit::Done : command::Exit::Undecided;
}

const command::Registration attractors_registration({
    .name = "attractors",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Find every fixed point and cycle",
    .example = "examples/heat-shock.rxs --context '{heat}'",
    .options = with_model_options({input_values, with_basins, why_option, attractor_number, top_attractors,
                                   rs_option::async, rs_option::most_attractors, option::html}),
    .run = list_attractors,
});

}  // namespace
}  // namespace microtome::rs
