#include "cspoz/prove/blocking.hpp"

#include <algorithm>

#include "cspoz/check/kripke.hpp"
#include "engine/explicit/state_graph.hpp"
#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

/// An event that can block usually does so near the start. A short search finds that much faster than Z3, which
/// is asked only about the others.
constexpr std::uint64_t most_sampled_states = 500;
/// Z3 takes far longer than a search to count up to the end of a range, so bounded data get a longer search before
/// its slow method.
constexpr std::uint64_t most_searched_states = 20'000;
constexpr int most_sampled_inputs = 100;

class BlockingAnalysis {
 public:
  BlockingAnalysis(const Class& spec, const ProofOptions& options, const Budget& budget, Warnings& warnings)
      : spec_(spec),
        options_(options),
        budget_(budget),
        warnings_(warnings),
        prover_(spec, budget, options.seconds) {
    result_.findings.resize(spec.control.occurrences.size());
    for (const Operation& operation : spec.operations) {
      result_.may_block.emplace_back(operation.effects.size());
      auto& stages = stages_.emplace_back();
      for (const Effect& effect : operation.effects) stages.push_back(stage_of(spec, operation, effect));
    }
  }

  Blocking run() {
    if (options_.invariants) is_small_ = sample_runs(most_sampled_states);
    for (ChannelId channel = 0; channel < spec_.operations.size(); ++channel) analyse(channel);
    return std::move(result_);
  }

 private:
  /// Most events that block do so near the start, where a look costs far less than a question to the prover.
  /// Returns whether it has seen every state.
  bool sample_runs(std::uint64_t most_states) {
    try {
      Kripke system(spec_, budget_, Purpose::Sample);
      may_search_further_ = most_states < most_searched_states && system.unbounded() == nullptr;
      const auto graph = engine::explore(system, budget_, most_states, 10 * most_states);
      for (engine::StateId id = 0; id < graph.size(); ++id) {
        const State state = system.unpack(graph.states[id]);
        for (const ControlEdge& edge : spec_.control.points[state.point].edges) {
          const std::optional<Action> refused =
              edge.channel == internal ? std::nullopt : refusal(state, edge.channel);
          for (const OccurrenceId occurrence : edge.occurrences) {
            Finding& finding = result_.findings[occurrence];
            if (!refused || finding.witness) continue;
            finding = {.kind = Finding::Kind::Blocks, .witness = {{system.run_of(graph.path_to(id)), *refused}}};
          }
        }
      }
      system.require_every_choice();
      return graph.complete;
    } catch (const LimitReached&) {
      // Numbers that overflow here are no obstacle to the prover.
      budget_.check();
      return may_search_further_ = false;
    }
  }

  /// Whether the effect is certain to have no solution in `frame`.
  bool is_impossible(ChannelId channel, std::size_t effect, std::vector<Number>& frame) const {
    Solver solver(budget_, true);
    return solver.solve({&stages_[channel][effect], 1}, frame, [] { return false; }) && solver.sampled.empty();
  }

  /// Inputs with which the channel cannot happen. Notes each effect that is to blame.
  std::optional<Action> refusal(const State& state, ChannelId channel) {
    const Operation& operation = spec_.operations[channel];
    Stage inputs;
    for (std::size_t i = 0; i < operation.parameters.size(); ++i) {
      if (operation.parameters[i].is_input())
        inputs.unknowns.push_back(unknown_in(spec_, operation, spec_.parameter(i)));
    }
    std::vector<Number> frame = frame_before(spec_, operation, state.values);
    std::optional<Action> refused;
    int tries = 0;
    Solver(budget_, true).solve({&inputs, 1}, frame, [&] {
      for (std::size_t effect = 0; effect < operation.effects.size(); ++effect) {
        if (!is_impossible(channel, effect, frame)) continue;
        result_.may_block[channel][effect] = true;
        refused = Action{channel, {frame.begin() + spec_.parameter(0), frame.end()}};
      }
      return !refused && ++tries < most_sampled_inputs;
    });
    return refused;
  }

  void analyse(ChannelId channel) {
    const auto& occurrences = spec_.control.occurrences;
    if (std::ranges::count(occurrences, channel, &Occurrence::channel) == 0) return;
    std::vector<bool>& may_block = result_.may_block[channel];
    std::vector<std::size_t> partial;
    for (std::size_t effect = 0; effect < may_block.size(); ++effect) {
      if (may_block[effect] || !prover_.is_total(channel, effect)) partial.push_back(effect);
    }
    std::vector<PointId> doubtful;
    bool undecided = false;
    for (OccurrenceId occurrence = 0; occurrence < occurrences.size(); ++occurrence) {
      if (occurrences[occurrence].channel != channel) continue;
      const Goal goal{channel, partial, spec_.control.points_offering(occurrence)};
      Finding& finding = result_.findings[occurrence];
      if (partial.empty()) {
        finding.kind = Finding::Kind::Total;
      } else if (options_.invariants) {
        settle(occurrence, goal, finding);
      }
      if (finding.may_block()) doubtful.insert(doubtful.end(), goal.points.begin(), goal.points.end());
      undecided = undecided || finding.kind > Finding::Kind::Blocks;
    }
    sort_unique(doubtful);
    // An event that blocks may still have conjuncts that never do, and those need not keep their variables.
    // There are many such conjuncts and little to gain from most, so they get only the cheap attempt.
    for (const std::size_t effect : partial) {
      if (doubtful.empty() || may_block[effect]) continue;
      may_block[effect] = undecided || partial.size() == 1 || !guessed_proof({channel, {effect}, doubtful});
    }
  }

  std::optional<Proof> guessed_proof(const Goal& goal) {
    std::vector<Term> guess = prover_.conjecture(goal);
    if (guess.empty() || prover_.confirm(goal, guess) != Answer::Yes) return std::nullopt;
    return Proof{Answer::Yes, std::move(guess)};
  }

  /// With the goal's `finding`, a longer search for a witness comes before the prover.
  Proof proof_of(const Goal& goal, const std::map<PointId, Term>& given, const Finding* finding = nullptr) {
    if (auto guessed = given.empty() ? guessed_proof(goal) : std::nullopt) return std::move(*guessed);
    if (is_small_ && given.empty() && !options_.is_thorough) return {};
    if (finding != nullptr && may_search_further_ && !is_small_) sample_runs(most_searched_states);
    if (finding != nullptr && finding->witness) return {Answer::No};
    Proof proof = prover_.prove(goal, given);
    return proof.answer == Answer::Yes && prover_.confirm(goal, proof.invariants) != Answer::Yes ? Proof{} : proof;
  }

  void settle(OccurrenceId occurrence, const Goal& goal, Finding& finding) {
    Proof proof = supplied_proof(occurrence, goal);
    finding.supplied = proof.answer == Answer::Yes;
    if (!finding.supplied) proof = finding.witness ? Proof{Answer::No} : proof_of(goal, {}, &finding);
    if (proof.answer == Answer::No && !finding.witness && options_.runs) finding.witness = prover_.refute(goal);
    if (finding.witness) {
      ensure(proof.answer == Answer::No && is_blocked(*finding.witness, goal), "the event blocks after its run");
    }
    finding.invariants = std::move(proof.invariants);
    finding.kind = proof.answer == Answer::Yes  ? Finding::Kind::NeverBlocks
                   : proof.answer == Answer::No ? Finding::Kind::Blocks
                                                : Finding::Kind::Unknown;
  }

  bool is_blocked(const BlockedRun& witness, const Goal& goal) const {
    const State& last = witness.run.states.back();
    const Operation& operation = spec_.operations[goal.channel];
    std::vector<Number> frame = frame_before(spec_, operation, last.values);
    std::ranges::copy(witness.refused.arguments, frame.begin() + spec_.parameter(0));
    const auto has_no_solution = [&](const Stage& stage) {
      return Solver(budget_, true).solve({&stage, 1}, frame, [] { return false; });
    };
    return is_run(spec_, witness.run) && std::ranges::count(goal.points, last.point) > 0 &&
           std::ranges::any_of(stages_[goal.channel], has_no_solution);
  }

  /// The prover fills in the points that the user is silent about, which in the paper is the work of wlp.
  Proof supplied_proof(OccurrenceId occurrence, const Goal& goal) {
    std::map<PointId, Term> given;
    const Place* place = nullptr;
    for (const SuppliedInvariant& invariant : spec_.supplied) {
      if (invariant.channel != goal.channel) continue;
      given[invariant.point] = junction(Op::And, {given[invariant.point], invariant.predicate});
      if (place == nullptr) place = &invariant.place;
    }
    if (place == nullptr) return {};
    Proof proof = proof_of(goal, given);
    if (proof.answer == Answer::Yes) return proof;
    std::string fault = "could not be confirmed";
    for (const Condition condition : {Condition::Precond, Condition::Cont, Condition::Init}) {
      if (proof.answer != Answer::No || prover_.prove(goal, given, condition).answer != Answer::No) break;
      fault = std::string("break the condition ") + name_of(condition);
    }
    warnings_.push_back(
        place->diagnose("the invariants given for " + occurrence_name(spec_, occurrence) + " " + fault,
                        "they are set aside, and others are sought"));
    return {};
  }

  const Class& spec_;
  const ProofOptions& options_;
  const Budget& budget_;
  Warnings& warnings_;
  Prover prover_;
  /// By channel and effect.
  std::vector<std::vector<Stage>> stages_;
  /// Whether the sample held every state.
  bool is_small_ = false;
  bool may_search_further_ = false;
  Blocking result_;
};

}  // namespace

Blocking analyse_blocking(const Class& spec, const ProofOptions& options, const Budget& budget,
                          Warnings& warnings) {
  return BlockingAnalysis(spec, options, budget, warnings).run();
}

std::vector<ChannelId> never_blocking(const Class& spec, const Blocking& blocking) {
  std::vector<ChannelId> proved;
  std::vector<ChannelId> doubtful;
  for (OccurrenceId occurrence = 0; occurrence < blocking.findings.size(); ++occurrence) {
    (blocking.findings[occurrence].may_block() ? doubtful : proved)
        .push_back(spec.control.occurrences[occurrence].channel);
  }
  sort_unique(proved);
  std::erase_if(proved, [&](ChannelId channel) { return std::ranges::count(doubtful, channel) > 0; });
  return proved;
}

}  // namespace microtome::cspoz
