#include "rs/check/vacuity.hpp"

#include "rs/check/completions.hpp"

namespace microtome::rs {
namespace {

using logic::Formula;
using logic::Op;

constexpr engine::Allowance vacuity_allowance{4};
constexpr std::size_t most_premises = 16;

/// A of `never A`.
std::optional<Formula> forbidden_by(const Formula& formula) {
  if (formula.op != Op::Max || formula.operands[0].op != Op::And) return std::nullopt;
  const Formula& box = formula.operands[0].operands[0];
  return box.op == Op::Box && formula == logic::never(box.operands[0]) ? std::optional(box.operands[0])
                                                                       : std::nullopt;
}

/// A formula made stronger by denying what follows one premise.
struct Strengthening {
  Formula premise;
  Formula whole;
};

std::vector<Strengthening> strengthenings(const Formula& formula, bool positive) {
  if (const auto forbidden = forbidden_by(formula)) {
    std::vector<Strengthening> found = strengthenings(*forbidden, false);
    for (Strengthening& one : found) one.whole = logic::never(one.whole);
    return found;
  }
  std::vector<Strengthening> found;
  const Op conclusion = formula.operands.empty() ? Op::True : formula.operands.back().op;
  if (formula.op == Op::Implies && positive && conclusion != Op::False) {
    found.push_back({formula.operands[0], logic::negation(formula.operands[0])});
  } else if (formula.op == Op::Box && conclusion != Op::Violation && conclusion != Op::Variable &&
             conclusion != Op::True) {
    found.push_back({formula.operands[0], logic::binary(Op::Box, formula.operands[0], {.op = Op::Violation})});
  }
  const bool is_quantifier = formula.op == Op::Exists || formula.op == Op::ForAll;
  for (std::size_t i = formula.op == Op::Box ? 1 : 0; i < (is_quantifier ? 1 : formula.operands.size()); ++i) {
    const bool flips = formula.op == Op::Not || (formula.op == Op::Implies && i == 0);
    for (Strengthening& inner : strengthenings(formula.operands[i], positive != flips)) {
      if (found.size() == most_premises) return found;
      found.push_back({std::move(inner.premise), formula});
      found.back().whole.operands[i] = std::move(inner.whole);
    }
  }
  return found;
}

/// Whether it has AF or AU, which ReactICS makes true of a run that ends.
bool awaits_on_all_runs(const Formula& formula) {
  const bool awaits =
      formula.op == Op::ForAll && (formula.operands[0].op == Op::Finally || formula.operands[0].op == Op::Until);
  return awaits || std::ranges::any_of(formula.operands, awaits_on_all_runs);
}

/// Whether the formula has "F G" or "G F" in it, with or without quantifiers.
bool speaks_of_long_run(const Formula& formula) {
  if (formula.op == Op::Finally || formula.op == Op::Globally) {
    const Formula* inner = formula.operands.data();
    if (inner->op == Op::ForAll || inner->op == Op::Exists) inner = inner->operands.data();
    if (inner->op == (formula.op == Op::Finally ? Op::Globally : Op::Finally)) return true;
  }
  return std::ranges::any_of(formula.operands, speaks_of_long_run);
}

void collect_caveats(Checker& checker, const Formula& property, const Budget& budget,
                     std::vector<Caveat>& caveats) {
  const Model& model = checker.model();
  const auto holds = [&](const Formula& formula) {
    return decide_in_all_completions(checker, formula, true, budget).answer.verdict == Verdict::Holds;
  };
  const auto stops_where = [&](const Formula& assertion) {
    return checker.search(stopping_query(assertion), Assumptions(uncertain_parts(model).size()))
        .witness.has_value();
  };
  const bool is_ctl = logic::logic_of(property) == logic::Logic::Ctl;
  const bool needs_endless_runs =
      is_ctl ? awaits_on_all_runs(property) : logic::logic_of(property) != logic::Logic::Shml;
  if (!model.stays_when_stopped && needs_endless_runs && stops_where(logic::constant(true)))
    return caveats.push_back({Caveat::Kind::EndingRun});
  if (model.stays_when_stopped && speaks_of_long_run(property) && model.contexts.may_stop() &&
      stops_where(logic::constant(true)))
    return caveats.push_back({Caveat::Kind::FrozenLastState});
  if (!model.fairness.empty() && holds(logic::constant(false)))
    return caveats.push_back({Caveat::Kind::NoFairRun});
  for (auto& [premise, stronger] : strengthenings(property, true)) {
    // Without its last quantifier a formula would be read as LTL.
    if (is_ctl && logic::logic_of(stronger) != logic::Logic::Ctl) {
      stronger = logic::unary(Op::Exists, logic::binary(Op::Until, logic::constant(false), std::move(stronger)));
    }
    if (holds(stronger)) return caveats.push_back({Caveat::Kind::IdleConclusion, std::move(premise)});
  }
  const auto forbidden = forbidden_by(property);
  const auto reads_state = [&](logic::AtomId id) { return model.atoms[id].reads_state_only(); };
  if (forbidden && std::ranges::all_of(logic::atoms_of(*forbidden), reads_state) && stops_where(*forbidden)) {
    caveats.push_back({Caveat::Kind::UnseenLastState, *forbidden});
  }
}

}  // namespace

std::vector<Caveat> caveats_of(Checker& checker, const Formula& property, const Budget& budget) {
  std::vector<Caveat> caveats;
  checker.limit_effort(vacuity_allowance);
  try {
    collect_caveats(checker, property, budget, caveats);
  } catch (const LimitReached&) {
    caveats.clear();
  }
  return caveats;
}

}  // namespace microtome::rs
