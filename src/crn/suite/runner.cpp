#include "crn/suite/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace microtome::crn {
namespace {

/// The questions that are asked of the runs from one state.
struct SharedRuns {
  Runner::Setup setup;
  const Case* example = nullptr;
  std::vector<Question> questions;
  Tally tally;

  std::size_t ask(Question question) {
    const auto same = std::ranges::find_if(questions, [&](const Question& known) {
      return known.timed == question.timed && known.trials == question.trials &&
             *known.formula == *question.formula && known.atoms == question.atoms;
    });
    if (same != questions.end()) return same - questions.begin();
    questions.push_back(std::move(question));
    return questions.size() - 1;
  }
};

}  // namespace

Runner::Runner(const Suite& suite, Network network, std::uint64_t most_firings, const Budget& budget)
    : suite_(suite),
      budget_(budget),
      most_firings_(most_firings),
      network_(std::move(network)),
      kinetics_(network_),
      pair_(paired(network_)),
      pair_kinetics_(pair_) {}

Runner::Setup Runner::setup_of(const Test& test, const Probe& probe, const Case& concrete) const {
  const TestVariables variables = suite_.variables();
  const std::vector<double> values = suite_.valuation(concrete);
  const std::uint32_t first = variables.count(0, probe.copies == Copies::FollowUp);
  const bool both = probe.copies == Copies::Both;

  std::vector<double> inputs;
  if (probe.copies != Copies::FollowUp) inputs = concrete.inputs;
  if (probe.copies != Copies::Base)
    inputs.insert(inputs.end(), concrete.follow_up.begin(), concrete.follow_up.end());
  Setup setup{.kinetics = both ? &pair_kinetics_ : &kinetics_,
              .initial = {values.begin() + first, values.begin() + first + variables.species * (both ? 2 : 1)},
              .stream = stream_of(inputs, static_cast<std::uint64_t>(probe.copies)),
              .question = {.formula = &probe.formula,
                           .timed = probe.timed,
                           .trials = test.kind == TestKind::Hyper ? suite_.trials : 1}};
  for (const Atom& atom : probe.atoms) {
    setup.question.atoms.push_back(substitute(atom.condition, [&](std::uint32_t v) {
      return variables.is_count(v) ? variable(v - first) : number(values[v]);
    }));
  }
  return setup;
}

Batch Runner::batch_of(const Setup& setup) const {
  return {.initial = setup.initial,
          .times = suite_.times,
          .seed = suite_.seed,
          .stream = setup.stream,
          .runs = suite_.runs,
          .most_firings = most_firings_};
}

std::vector<Outcome> Runner::run(std::span<const Assignment> assignments, std::uint64_t& firings) const {
  std::map<std::pair<std::uint64_t, std::vector<double>>, SharedRuns> shared;
  std::vector<std::pair<const SharedRuns*, std::size_t>> asked;
  for (const auto& [test, concrete] : assignments) {
    for (const Probe& probe : test->probes) {
      Setup setup = setup_of(*test, probe, *concrete);
      SharedRuns& runs = shared[{setup.stream, setup.initial}];
      asked.emplace_back(&runs, runs.ask(std::move(setup.question)));
      runs.setup = std::move(setup);
      runs.example = concrete;
    }
  }
  for (auto& [start, runs] : shared) {
    try {
      runs.tally = tally_runs(*runs.setup.kinetics, batch_of(runs.setup), runs.questions, budget_);
    } catch (const Runaway& runaway) {
      if (suite_.inputs.empty()) throw;
      throw Runaway(fmt::format("with {}, {}", suite_.case_text(*runs.example, ", "), runaway.what()));
    }
    firings += runs.tally.firings;
  }

  std::vector<Outcome> outcomes;
  auto next = asked.begin();
  for (const Assignment& assignment : assignments) {
    std::vector<const std::vector<Answers>*> answers;
    for (; answers.size() < assignment.test->probes.size(); ++next) {
      answers.push_back(&next->first->tally.answers[next->second]);
    }
    outcomes.push_back(outcome_of(assignment, answers));
  }
  return outcomes;
}

Outcome Runner::outcome_of(const Assignment& assignment,
                           std::span<const std::vector<Answers>* const> answers) const {
  const Test& test = *assignment.test;
  const std::size_t times = suite_.times.size();
  Outcome outcome{.failures = std::vector<std::uint64_t>(times), .unsettled = std::vector<std::uint64_t>(times)};
  for (std::size_t time = 0; time < times; ++time) {
    for (const auto* probe : answers) {
      outcome.unsettled[time] = std::max(outcome.unsettled[time], (*probe)[time].unsettled);
    }
  }
  if (test.kind != TestKind::Hyper) {
    for (std::size_t time = 0; time < times; ++time)
      outcome.failures[time] = suite_.runs - (*answers[0])[time].holding;
    if (outcome.failures.back() > 0) outcome.first_failure = answers[0]->back().first_failure;
    return outcome;
  }

  const std::vector<double> valuation = suite_.valuation(*assignment.concrete);
  std::vector<Estimate> estimates(answers.size());
  for (std::uint64_t trial = 0; trial < suite_.trials; ++trial) {
    for (std::size_t time = 0; time < times; ++time) {
      for (std::size_t i = 0; i < answers.size(); ++i) {
        estimates[i] = estimate_of(test.probes[i], (*answers[i])[trial * times + time], suite_.runs);
      }
      const Truth truth = judge_claim(test, valuation, estimates);
      const bool fails = truth == Truth::False || (truth == Truth::Tie && !test.ties_pass);
      outcome.failures[time] += fails ? 1 : 0;
      if (time + 1 < times) continue;
      outcome.ties += truth == Truth::Tie ? 1 : 0;
      if (trial == 0 || (fails && outcome.failures[time] == 1)) {
        outcome.first_failure = trial;
        outcome.estimates = estimates;
      }
    }
  }
  return outcome;
}

}  // namespace microtome::crn
