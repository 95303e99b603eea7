#include "rs/check/checker.hpp"

#include "engine/circuit/sat_search.hpp"
#include "engine/circuit/symbolic_system.hpp"
#include "rs/check/explicit_engine.hpp"
#include "rs/check/witness.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using logic::Formula;
using logic::Op;

Verdict verdict_of(bool value) {
  return value ? Verdict::Holds : Verdict::Fails;
}

Verdict opposite(Verdict verdict) {
  return verdict == Verdict::Unknown ? verdict : verdict_of(verdict == Verdict::Fails);
}

bool is_connective(const Formula& formula) {
  return formula.op >= Op::Not && formula.op <= Op::Implies;
}

/// Whether searches for single runs suffice.
bool needs_no_labelling(const Model& model, const Formula& formula) {
  return ctl_query_for(model, formula) ||
         (is_connective(formula) && std::ranges::all_of(formula.operands, [&](const Formula& part) {
            return needs_no_labelling(model, part);
          }));
}

/// Ends a search with BDDs at the bound.
struct BoundReached {};

}  // namespace

SymbolicModel& Checker::symbolic() {
  return symbolic_ ? *symbolic_ : symbolic_.emplace(model_, budget_);
}

const Model& Checker::settled(const Assumptions& completion) {
  if (completion.empty()) return model_;
  if (std::ranges::count(completion, std::optional<bool>()) > 0) {
    throw LimitReached("explicit search cannot leave a part of the model uncertain");
  }
  if (!settled_ || settled_->first != completion) settled_.emplace(completion, completed(model_, completion));
  return settled_->second;
}

Answer Checker::find_witness(const RunQuery& query, const Assumptions& assumptions) {
  const std::size_t uncounted = query.ends_in_state && query.is_finite() ? 1 : 0;
  const std::size_t most_positions = options_.most_steps ? *options_.most_steps + uncounted : SIZE_MAX;
  established_ = {};
  const auto clear = [&](std::size_t positions) {
    if (positions > 0) established_.steps = std::max(established_.steps.value_or(0), positions - uncounted);
  };
  Answer answer{.sufficient = assumptions};
  const auto take = [&](engine::Stimulus run) {
    run.inputs.resize(run.inputs.size() - uncounted);
    answer.witness = symbolic().witness_of(run);
    answer.sufficient = answer.witness->completion;
  };

  std::optional<engine::SatSearch> sat;
  const auto by_sat = [&](engine::Allowance allowance) {
    if (!sat) {
      auto [circuit, goal] = symbolic().observed(query, assumptions);
      sat.emplace(std::move(circuit), std::move(goal), budget_);
    }
    engine::SatSearch::Status status{};
    try {
      status = sat->advance(allowance.sat_work(), most_positions);
    } catch (const LimitReached&) {
      clear(sat->cleared());
      sat.reset();
      throw;
    }
    clear(sat->cleared());
    if (!sat->is_finished(most_positions)) throw engine::OutOfEffort();
    if (status == engine::SatSearch::Status::Unreachable) {
      answer.proof = "an inductive invariant of " + counted(sat->clauses(), "clause");
    } else if (status == engine::SatSearch::Status::Reachable) {
      take(sat->run());
      if (!assumptions.empty()) answer.sufficient = symbolic().sufficient_for(*sat);
    }
  };
  const auto by_search = [&](engine::Allowance allowance) {
    ExplicitSearch found =
        search_explicitly(settled(assumptions), query, most_positions, allowance, established_.states, budget_);
    answer.witness = std::move(found.witness);
    if (answer.witness) answer.witness->completion = assumptions;
    if (!answer.witness && found.complete) answer.proof = "a search of " + counted(found.states, "state");
  };
  const auto by_bdds = [&](engine::Allowance allowance) {
    const auto [circuit, goal] = symbolic().observed(query, assumptions);
    engine::SymbolicSystem system(circuit, goal.signals(),
                                  {symbolic().form().position, symbolic().form().assumable}, budget_,
                                  allowance.bdd_nodes());
    try {
      auto run = engine::find_run(system, goal, [&](std::size_t positions) {
        clear(positions);
        if (positions >= most_positions) throw BoundReached();
      });
      if (run) return take(std::move(*run));
      answer.proof = "BDDs of all reachable states";
    } catch (const BoundReached&) {
      answer.proof.clear();
    }
  };
  answer.engine = engine::take_turns({{Engine::Sat, by_sat}, {Engine::Explicit, by_search}, {Engine::Dd, by_bdds}},
                                     options_.engine, options_.most_effort, budget_);
  return answer;
}

/// The engines find the fewest positions. A run that stops has more positions than steps, so it may be shorter.
bool Checker::is_shortest(const RunQuery& query, const Witness& witness, const Assumptions& assumptions) const {
  if (!query.is_finite()) return false;
  const bool reads_one_position_at_rest =
      !logic::uses(query.shape, Op::Next) && (query.ends_in_state || witness.ending == Witness::Ending::Stops);
  if (query.monitor || reads_one_position_at_rest || witness.contexts.empty() || !model_.stays_when_stopped ||
      !model_.contexts.may_stop())
    return true;
  try {
    Checker bounded(
        model_,
        {.engine = options_.engine, .most_steps = witness.contexts.size(), .most_effort = options_.most_effort},
        budget_);
    return !bounded.find_witness(stopping_query(logic::constant(true)), assumptions).witness;
  } catch (const LimitReached&) {
    return false;
  }
}

Answer Checker::search(const RunQuery& query, const Assumptions& assumptions) {
  Answer answer{.engine = options_.engine, .sufficient = assumptions};
  if (query.monitor && query.monitor->start().violated) {
    Witness& no_steps = answer.witness.emplace();
    for (const auto part : assumptions) no_steps.completion.emplace_back(part.value_or(false));
  } else {
    answer = find_witness(query, assumptions);
  }
  if (answer.witness) {
    confirm_answer(settled(answer.witness->completion), query, *answer.witness, budget_);
    answer.witness->is_shortest = is_shortest(query, *answer.witness, assumptions);
    answer.witness->value = query.proves;
  }
  if (answer.witness || !answer.proof.empty())
    answer.verdict = verdict_of(query.proves == answer.witness.has_value());
  return answer;
}

Answer Checker::label(const Formula& formula, const Assumptions& completion) {
  established_ = {};
  if (options_.engine == Engine::Sat) {
    throw LimitReached("SAT decides only CTL that single runs can show; this needs the engine 'dd' or 'explicit'");
  }
  Answer answer;
  const Engine engine = engine::take_turns(
      {{Engine::Explicit,
        [&](engine::Allowance allowance) {
          answer = label_explicitly(settled(completion), formula, allowance, budget_);
        }},
       {Engine::Dd,
        [&](engine::Allowance allowance) { answer = symbolic().label(formula, completion, allowance); }}},
      options_.engine, options_.most_effort, budget_);
  answer.engine = engine;
  answer.sufficient = completion;
  if (answer.witness) {
    answer.witness->completion = completion;
    confirm_run(settled(completion), *answer.witness, budget_);
  }
  return answer;
}

Answer Checker::decide_connective(const Formula& formula, const Assumptions& completion) {
  const Verdict decisive = formula.op == Op::And ? Verdict::Fails : Verdict::Holds;
  std::optional<Answer> whole;
  for (const Formula& operand : formula.operands) {
    Answer part = decide_ctl(operand, completion);
    if (formula.op == Op::Not || (formula.op == Op::Implies && !whole)) part.verdict = opposite(part.verdict);
    if (part.verdict == decisive) return part;
    if (!whole || part.verdict == Verdict::Unknown || (whole->verdict != Verdict::Unknown && !whole->witness))
      whole = std::move(part);
  }
  if (whole->verdict == Verdict::Unknown) whole->witness.reset();
  if (formula.op != Op::Not) whole->proof = "its parts, one by one";
  return std::move(*whole);
}

Answer Checker::decide_ctl(const Formula& formula, const Assumptions& completion) {
  const auto query = ctl_query_for(model_, formula);
  if (!query)
    return needs_no_labelling(model_, formula) ? decide_connective(formula, completion)
                                               : label(formula, completion);
  Answer answer = search(*query, completion);
  if (answer.witness) answer.witness->shows = formula;
  return answer;
}

Answer Checker::decide(const Formula& property, const Assumptions& completion) {
  if (logic::logic_of(property) == logic::Logic::Ctl) return decide_ctl(property, completion);
  Answer answer = search(*query_for(model_, property), completion);
  if (answer.witness) answer.witness->shows = property;
  return answer;
}

}  // namespace microtome::rs
