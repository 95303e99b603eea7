#include "cspoz/check/kripke.hpp"

#include <algorithm>
#include <utility>

#include "engine/explicit/ltl.hpp"
#include "support/text.hpp"

namespace microtome::cspoz {
namespace {

/// A search through unbounded data may have no end, so it gives up after this many steps.
constexpr std::uint64_t most_unbounded_steps = 3'000'000;
constexpr std::size_t most_sampled_starts = 30;

void push_wide(std::vector<std::uint32_t>& words, Number value) {
  words.push_back(static_cast<std::uint32_t>(value));
  words.push_back(static_cast<std::uint32_t>(static_cast<std::uint64_t>(value) >> 32));
}

Number wide_at(engine::PackedState words, std::size_t at) {
  return static_cast<Number>(words[at] | (std::uint64_t{words[at + 1]} << 32));
}

bool fits_a_word(const Type& type) {
  return type.is_bounded() && type.high - type.low <= UINT32_MAX;
}

[[noreturn]] void fail_on_sample(const std::string& unknown) {
  throw LimitReached(unknown + " has no bounds, so only some of its values can be tried; give it a range");
}

[[noreturn]] void fail_without_start(const Class& spec, const Solver& solver) {
  if (!solver.sampled.empty()) fail_on_sample(solver.sampled);
  spec.init.place.fail("the class has no initial state", "no values satisfy 'init', the types and the invariants");
}

}  // namespace

Kripke::Kripke(const Class& spec, const Budget& budget, Purpose purpose)
    : spec_(spec), purpose_(purpose), solver_(budget, purpose == Purpose::Sample) {
  std::size_t parameters = 0;
  for (const Operation& operation : spec.operations) {
    stages_.push_back(stages_of(spec, operation));
    parameters = std::max(parameters, operation.parameters.size());
  }
  frame_.resize(spec.parameter(parameters));
  for (const Variable& variable : spec.variables) {
    if (unbounded_ == nullptr && !variable.type.is_bounded()) unbounded_ = &variable;
  }
}

void Kripke::require_every_choice() const {
  if (!solver_.sampled.empty()) fail_on_sample(solver_.sampled);
}

engine::PackedState Kripke::pack(PointId point) {
  words_.assign(1, point);
  for (VariableId variable = 0; variable < spec_.variables.size(); ++variable) {
    const Type& type = spec_.variables[variable].type;
    const Number after = frame_[spec_.primed(variable)];
    const Number value = after != unset ? after : frame_[variable];
    fits_a_word(type) ? words_.push_back(static_cast<std::uint32_t>(value - type.low)) : push_wide(words_, value);
  }
  return words_;
}

void Kripke::unpack(engine::PackedState packed, State& state) const {
  state.point = packed[0];
  state.values.clear();
  std::size_t at = 1;
  for (const Variable& variable : spec_.variables) {
    const bool narrow = fits_a_word(variable.type);
    state.values.push_back(narrow ? variable.type.low + packed[at] : wide_at(packed, at));
    at += narrow ? 1 : 2;
  }
}

State Kripke::unpack(engine::PackedState packed) const {
  State state;
  unpack(packed, state);
  return state;
}

/// The low half is the channel, and the high half numbers the arguments.
engine::StepLabel Kripke::label_of(ChannelId channel) {
  const std::size_t count = spec_.operations[channel].parameters.size();
  if (count == 0) return channel;
  words_.clear();
  for (std::size_t i = 0; i < count; ++i) push_wide(words_, frame_[spec_.parameter(i)]);
  return (std::uint64_t{arguments_.insert(words_).first} << 32) | channel;
}

Action Kripke::action_of(engine::StepLabel label) const {
  Action action{channel_of(label)};
  if (action.channel == internal) return action;
  for (std::size_t i = 0; i < spec_.operations[action.channel].parameters.size(); ++i) {
    action.arguments.push_back(wide_at(arguments_[static_cast<engine::StateId>(label >> 32)], 2 * i));
  }
  return action;
}

Run Kripke::run_of(const engine::Path& path) const {
  Run run;
  for (const auto& state : path.states) run.states.push_back(unpack(state));
  for (const engine::StepLabel label : path.labels) run.actions.push_back(action_of(label));
  return run;
}

void Kripke::initial_states(const std::function<void(engine::PackedState)>& visit) {
  std::ranges::fill(frame_, unset);
  std::size_t count = 0;
  solver_.solve(stages_of(spec_, spec_.init), frame_, [&] {
    if (purpose_ == Purpose::Count) require_every_choice();
    visit(pack(0));
    return ++count < most_sampled_starts || purpose_ != Purpose::Sample;
  });
  if (count == 0) fail_without_start(spec_, solver_);
}

void Kripke::successors(engine::PackedState state, const Visit& visit) {
  unpack(state, source_);
  std::ranges::fill(frame_, unset);
  std::ranges::copy(source_.values, frame_.begin());
  const ControlPoint& point = spec_.control.points[source_.point];
  if (point.diverges && purpose_ == Purpose::Check && !visit(internal, pack(spec_.control.halt()))) return;

  std::string sampled_before = std::exchange(solver_.sampled, {});
  const std::uint64_t steps_before = steps_;
  for (const ControlEdge& edge : point.edges) {
    const auto take = [&] {
      if (++steps_ > most_unbounded_steps && unbounded_ != nullptr) {
        throw LimitReached(unbounded_->name + " has no bounds, and new states still came after " +
                           grouped(most_unbounded_steps) + " steps; give it a range");
      }
      const engine::StepLabel label = edge.channel == internal ? internal : label_of(edge.channel);
      return visit(label, pack(edge.target));
    };
    if (!(edge.channel == internal ? take() : solver_.solve(stages_[edge.channel], frame_, take))) break;
  }
  // A state must not pass for a deadlock because a sample missed its steps.
  if (purpose_ == Purpose::Count || (purpose_ == Purpose::Check && steps_ == steps_before)) require_every_choice();
  if (solver_.sampled.empty()) solver_.sampled = std::move(sampled_before);
}

std::vector<Number> frame_before(const Class& spec, const Operation& operation, std::vector<Number> values) {
  values.resize(spec.parameter(operation.parameters.size()), unset);
  return values;
}

void extend(Run& run, const Class& spec, ChannelId channel, PointId target, const std::vector<Number>& frame) {
  State next{target, run.states.back().values};
  Action action{channel};
  if (channel != internal) {
    for (const VariableId variable : spec.operations[channel].changes)
      next.values[variable] = frame[spec.primed(variable)];
    action.arguments.assign(frame.begin() + spec.parameter(0), frame.end());
  }
  run.states.push_back(std::move(next));
  run.actions.push_back(std::move(action));
}

std::optional<std::vector<Number>> some_initial_values(const Class& spec, Solver& solver) {
  std::vector<Number> frame = frame_before(spec, spec.init, {});
  std::vector<Number> values(spec.variables.size());
  // The stages share nothing, so one that fails is not tried again for each solution of the others.
  for (const Stage& stage : stages_of(spec, spec.init)) {
    solver.sampled.clear();
    const bool exhausted = solver.solve({&stage, 1}, frame, [&] {
      for (const Stage::Unknown& unknown : stage.unknowns)
        values[unknown.slot - spec.primed(0)] = frame[unknown.slot];
      return false;
    });
    if (exhausted && solver.sampled.empty()) fail_without_start(spec, solver);
    if (exhausted) return std::nullopt;
  }
  return values;
}

Run random_run(const Class& spec, std::uint64_t events, std::uint64_t seed, const Budget& budget, bool history) {
  Random random(seed);
  Solver solver(budget, false, &random);
  const auto start = some_initial_values(spec, solver);
  if (!start) fail_without_start(spec, solver);
  std::vector<std::vector<Stage>> stages;
  stages.reserve(spec.operations.size());
  for (const Operation& operation : spec.operations) stages.push_back(stages_of(spec, operation));

  Run run{{{0, *start}}};
  const auto take = [&](const ControlEdge& edge) {
    std::vector<Number> frame;
    const auto add = [&] {
      extend(run, spec, edge.channel, edge.target, frame);
      return false;
    };
    if (edge.channel == internal) return !add();
    frame = frame_before(spec, spec.operations[edge.channel], run.states.back().values);
    return !solver.solve(stages[edge.channel], frame, add);
  };
  const std::size_t patience = 1000 + 100 * spec.control.points.size();
  std::size_t silence = 0;
  for (std::uint64_t done = 0; done < events && !run.stops;) {
    budget.poll({"events simulated", done, events});
    std::vector<const ControlEdge*> edges;
    for (const ControlEdge& edge : spec.control.points[run.states.back().point].edges) edges.push_back(&edge);
    for (std::size_t i = edges.size(); i > 1; --i) std::swap(edges[i - 1], edges[random.below(i)]);
    solver.sampled.clear();
    if (std::ranges::none_of(edges, [&](const ControlEdge* edge) { return take(*edge); })) {
      if (!solver.sampled.empty()) fail_on_sample(solver.sampled);
      run.stops = true;
    } else if (run.actions.back().channel != internal) {
      ++done;
      silence = 0;
    } else if (++silence > patience && spec.control.points[run.states.back().point].diverges) {
      extend(run, spec, internal, spec.control.halt(), {});
    }
    if (!history) run = {{run.states.back()}, {}, run.stops};
  }
  return run;
}

Decision decide(const Class& spec, const Property& property, const Budget& budget) {
  Kripke system(spec, budget, Purpose::Check);
  State state;
  const auto value_of = [&](engine::PackedState source, engine::StepLabel label, logic::AtomId id) {
    const Atom& atom = property.atoms[id];
    if (atom.channel) return Kripke::channel_of(label) == *atom.channel;
    system.unpack(source, state);
    return evaluate(atom.predicate, state.values) == 1;
  };
  engine::LtlOptions options{.is_silent = [](engine::StepLabel label) { return label == internal; }};
  if (system.unbounded() != nullptr) options.patience = 1 << 12;
  const engine::LtlResult result = engine::check_ltl(system, property.formula, value_of, budget, options);
  if (!result.counterexample) {
    system.require_every_choice();
    return {std::nullopt, result.states};
  }
  Run run = system.run_of(result.counterexample->path);
  run.stops = result.counterexample->stops();
  if (run.stops) {
    run.states.pop_back();
    run.actions.pop_back();
  } else {
    run.loop_start = result.counterexample->loop_start;
  }
  return {std::move(run), result.states};
}

}  // namespace microtome::cspoz
