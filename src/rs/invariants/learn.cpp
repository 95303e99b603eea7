#include "rs/invariants/learn.hpp"

#include <fmt/core.h>

#include "logic/sentences.hpp"
#include "rs/check/checker.hpp"
#include "rs/check/witness.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/notation.hpp"
#include "rs/model/step_view.hpp"
#include "rs/sim/run.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using logic::Formula;
using logic::Op;

Formula assertion_of(const Claim& claim, Model& model) {
  const auto those_with = [&](bool present) {
    std::vector<Formula> atoms;
    for (const Presence part : claim.parts) {
      if (part.present == present) atoms.push_back(model.presence(part.entity));
    }
    return atoms;
  };
  const Formula any = logic::junction(Op::Or, those_with(true));
  const Formula all = logic::junction(Op::And, those_with(true));
  if (claim.shape != Claim::Shape::OneOf) {
    if (claim.shape == Claim::Shape::AlwaysAlike) return logic::binary(Op::Implies, any, all);
    return claim.shape == Claim::Shape::AlwaysPresent ? all : logic::negation(any);
  }
  const Formula premise = logic::junction(Op::And, those_with(false));
  if (premise.op == Op::True) return any;
  return any.op == Op::False ? logic::negation(premise) : logic::binary(Op::Implies, premise, any);
}

Formula always(Formula assertion) {
  return logic::on_paths(Op::ForAll, Op::Globally, std::move(assertion));
}

class Learner {
 public:
  Learner(Model model, const InvariantQuery& query, const Budget& budget)
      : model_(std::move(model)), query_(query), budget_(budget), states_(query.entities), random_(query.seed) {
    // A level of a species comes with those below it, which is no news.
    const Levels levels(model_);
    for (const auto& [higher, lower] : levels.steps()) known_.push_back({{higher, false}, {lower, true}});
  }

  LearntInvariants learn() {
    sample_runs();
    std::vector<Claim> claims = states_.claims(query_.most_parts, known_, budget_);
    try {
      while (!settle(claims)) claims = states_.claims(query_.most_parts, known_, budget_);
    } catch (const LimitReached& limit) {
      found_.limit = limit.what();
      std::erase_if(claims, [&](const Claim& claim) { return verdict_of(claim) == Verdict::Fails; });
    }
    for (const Claim& claim : claims)
      found_.invariants.push_back({claim, verdict_of(claim).value_or(Verdict::Unknown)});
    found_.states = states_.size();
    return found_;
  }

 private:
  std::optional<Verdict> verdict_of(const Claim& claim) const {
    return verdicts_.contains(claim) ? std::optional(verdicts_.at(claim)) : std::nullopt;
  }

  void sample_runs() {
    constexpr std::size_t most_states = 30'000;
    const bool has_several = model_.contexts.has_choices() || !model_.uncertain_initial.empty();
    Simulator simulator(model_);
    for (std::uint64_t i = 0; i < (has_several ? query_.runs : 1) && states_.size() < most_states; ++i) {
      State start = initial_state(model_);
      for (const EntityId entity : model_.uncertain_initial) {
        if (!model_.is_held(entity) && random_.chance(0.5)) start.result.add(Amount{entity});
      }
      const bool skips_a_level = std::ranges::any_of(known_, [&](const Clause& step) {
        return start.result.contains(step[0].entity) && !start.result.contains(step[1].entity);
      });
      simulator.reset(skips_a_level ? initial_state(model_) : start);
      const RunOptions options{.steps = query_.steps, .seed = random_.bits(), .memory_of_tests = [] {
                                 return std::vector<std::uint32_t>();
                               }};
      add_states(run(simulator, options, budget_).trace);
    }
  }

  void add_states(const Trace& trace) {
    for (Step step = 0; step <= trace.length(); ++step) states_.add(trace.result(step));
  }

  /// Claims that are proved together lend each other strength, so they are first checked as one.
  Verdict check_together(std::span<const Claim> claims, engine::Allowance most_effort) {
    Model model = model_;
    std::vector<Formula> assertions;
    for (const Claim& claim : claims) assertions.push_back(assertion_of(claim, model));
    const Assumptions open(uncertain_parts(model).size());
    // With free inputs, one operation on BDDs can take far longer than its effort says.
    Checker checker(model, {.engine = open.empty() ? Engine::Auto : Engine::Sat, .most_effort = most_effort},
                    budget_);
    std::optional<Witness> witness;
    try {
      witness = checker.search(*query_for(model, always(logic::junction(Op::And, assertions))), open).witness;
    } catch (const LimitReached&) {
      budget_.check({"states learnt from", states_.size()});
      return Verdict::Unknown;
    }
    if (!witness) {
      for (const Claim& claim : claims) verdicts_[claim] = Verdict::Holds;
      return Verdict::Holds;
    }
    const Trace trace = trace_of_witness(completed(model, witness->completion), *witness);
    add_states(trace);
    const Pool last = trace.result(trace.length());
    for (std::size_t i = 0; i < claims.size(); ++i) {
      if (holds_in(model, assertions[i], last)) continue;
      verdicts_[claims[i]] = Verdict::Fails;
      ++found_.refuted;
    }
    return Verdict::Fails;
  }

  /// Returns false if a claim is refuted. The efforts add up to some twenty seconds at most.
  bool settle(std::vector<Claim> claims) {
    constexpr engine::Allowance for_all{64};
    constexpr engine::Allowance for_one{4};
    constexpr std::size_t most_undecided = 50;
    std::erase_if(claims, [&](const Claim& claim) { return verdicts_.contains(claim); });
    if (claims.empty()) return true;
    if (undecided_ == 0) {
      if (const Verdict verdict = check_together(claims, for_all); verdict != Verdict::Unknown)
        return verdict == Verdict::Holds;
      ++undecided_;
    }
    for (auto claim = claims.begin(); claim != claims.end() && undecided_ <= most_undecided; ++claim) {
      const Verdict verdict = check_together({&*claim, 1}, for_one);
      if (verdict == Verdict::Fails) return false;
      verdicts_[*claim] = verdict;
      undecided_ += verdict == Verdict::Unknown ? 1 : 0;
    }
    return true;
  }

  Model model_;
  const InvariantQuery& query_;
  const Budget& budget_;
  SampledStates states_;
  Random random_;
  std::vector<Clause> known_;
  std::map<Claim, Verdict> verdicts_;
  /// How many checks ran out of effort.
  std::size_t undecided_ = 0;
  LearntInvariants found_;
};

}  // namespace

std::vector<EntityId> entities_of_results(const Model& model) {
  const auto producers = producers_of(model);
  std::vector<EntityId> entities;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    const bool may_be_there = !producers[entity].empty() ||
                              std::ranges::count(model.initial, entity, &Amount::entity) > 0 ||
                              std::ranges::count(model.uncertain_initial, entity) > 0;
    if (may_be_there && !model.is_held(entity)) entities.push_back(entity);
  }
  return entities;
}

LearntInvariants learn_invariants(Model model, const InvariantQuery& query, const Budget& budget) {
  return Learner(std::move(model), query, budget).learn();
}

Formula formula_of(const Claim& claim, Model& model) {
  return always(assertion_of(claim, model));
}

std::string sentence_of(const Claim& claim, const Model& model) {
  const auto names_with = [&](bool present) {
    constexpr std::string_view words = "and or are is for it whenever eventually within check implies if";
    std::vector<std::string> names;
    for (const Presence part : claim.parts) {
      const std::string& name = model.entities[part.entity];
      if (part.present == present)
        names.push_back(std::ranges::count(split_words(words), lower_case(name)) > 0 ? in_quotes(name)
                                                                                     : written_name(name));
    }
    return names;
  };
  const std::vector<std::string> present = names_with(true);
  const std::vector<std::string> absent = names_with(false);
  const std::string subject = prose_list(present) + (present.size() == 1 ? " is " : " are ");
  if (claim.shape == Claim::Shape::NeverPresent) return subject + "never present";
  if (claim.shape == Claim::Shape::AlwaysPresent) return subject + "always present";
  if (claim.shape == Claim::Shape::AlwaysAlike) return subject + "always present or absent together";
  if (absent.empty()) return subject + "never absent together";
  if (present.empty()) return prose_list(absent) + " are never present together";
  return fmt::format("whenever {} is present, {} is present", join(absent, " is present and "),
                     join(present, " is present or "));
}

}  // namespace microtome::rs
