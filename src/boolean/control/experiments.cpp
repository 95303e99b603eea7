#include "boolean/control/experiments.hpp"

#include <cmath>

#include "boolean/attractors/reachable.hpp"

namespace microtome::boolean {
namespace {

std::vector<Phenotype> phenotypes_in(const Tally& tally, std::span<const Readout> readouts, std::size_t size) {
  const std::vector<Node> nodes = nodes_of(readouts);
  std::map<std::vector<int>, mpz_class> counts;
  Space space(size);
  for (const auto& [values, count] : tally) {
    for (std::size_t i = 0; i < nodes.size(); ++i) space[nodes[i]] = values[i];
    std::vector<int> levels;
    for (const Readout& readout : readouts) levels.push_back(readout.level_in(space));
    counts[levels] += count.all;
  }
  std::vector<Phenotype> phenotypes;
  for (const auto& [levels, count] : counts) phenotypes.push_back({levels, count.get_str()});
  return phenotypes;
}

}  // namespace

/// The sampled runs of one condition.
class Experiments::Sample {
 public:
  Sample(const Design& design, AttractorSearch& search, std::span<const Function> rules, Outcome& outcome)
      : design_(design),
        search_(search),
        rules_(rules),
        outcome_(outcome),
        numbers_(rules.size()),
        is_scored_(rules.size()) {
    if (design.score) scored_ = variables_of(*design.score);
    for (const Node node : scored_) is_scored_[node] = true;
  }

  void run_synchronously(const Starts& starts) {
    const std::vector<Node> coins = starts.coins();
    const bool is_certain = std::ranges::count(starts.space, Value::Free) == 0;
    for (std::uint64_t run = 0; run < (is_certain ? 1 : design_.sampling.runs); ++run) {
      search_.budget().poll({{}, run});
      Random random(design_.sampling.seed, run);
      Space first = starts.least_state();
      starts.draw(random, coins, [&](Node node) { first[node] = Value::On; });
      const std::vector<Space> cycle = cycle_after(search_.network().functions, rules_, first, search_.budget());
      double sum = 0;
      for (const Space& state : cycle) sum += score_in(state);
      add_score(sum / static_cast<double>(cycle.size()));
      const auto own = std::ranges::find(outcome_.phenotypes, levels_in(span_of(cycle)), &Phenotype::levels);
      if (own != outcome_.phenotypes.end()) own->runs += is_certain ? design_.sampling.runs : 1;
    }
  }

  void run_asynchronously(Simulator& simulator) {
    const double half = design_.time / 2;
    for (std::uint64_t run = 0; run < design_.sampling.runs; ++run) {
      search_.budget().poll({{}, run});
      Random random(design_.sampling.seed, run);
      double score = score_in(simulator.base_state());
      double since = half;
      double area = 0;
      const bool has_settled = simulator.run(random, design_.time, [&](Node node, double time) {
        if (!is_scored_[node]) return;
        if (time > half) area += score * (time - std::exchange(since, time));
        score = score_in(simulator.state());
      });
      add_score(has_settled ? score : (area + score * (design_.time - since)) / half);
      if (design_.wants_probabilities) assign(simulator.state(), has_settled);
    }
  }

 private:
  double score_in(const Space& state) {
    for (const Node node : scored_) numbers_[node] = state[node] == Value::On ? 1 : 0;
    return design_.score ? evaluate(*design_.score, numbers_) : 0;
  }

  /// Welford's running mean and variance.
  void add_score(double score) {
    if (!std::isfinite(score)) throw InputError("the score is no number in some state", "it may divide by zero");
    const double gap = score - outcome_.score;
    outcome_.score += gap / ++count_;
    squares_ += gap * (score - outcome_.score);
    outcome_.error = count_ > 1 ? std::sqrt(squares_ / (count_ - 1) / count_) : 0;
  }

  std::vector<int> levels_in(const Space& space) const {
    std::vector<int> levels;
    for (const Readout& readout : design_.readouts) levels.push_back(readout.level_in(space));
    return levels;
  }

  /// A run counts for a phenotype only if the trap space around its last state leaves no other open.
  void assign(const Space& last, bool is_fixed_point) {
    const Space around = is_fixed_point ? last : smallest_trap_space(search_.network().functions, rules_, last);
    const auto [entry, is_new] = phenotype_in_.try_emplace(around, nullptr);
    if (is_new) {
      const std::vector<Phenotype> inside =
          is_fixed_point ? std::vector<Phenotype>{{levels_in(last)}}
                         : phenotypes_in(search_.tally(holding({rules_.begin(), rules_.end()}, facts_in(around))),
                                         design_.readouts, last.size());
      const auto own = std::ranges::find(outcome_.phenotypes, inside[0].levels, &Phenotype::levels);
      if (inside.size() == 1 && own != outcome_.phenotypes.end()) entry->second = &*own;
    }
    if (entry->second != nullptr) ++entry->second->runs;
  }

  const Design& design_;
  AttractorSearch& search_;
  std::span<const Function> rules_;
  Outcome& outcome_;
  std::vector<Node> scored_;
  std::vector<double> numbers_;
  std::vector<bool> is_scored_;
  double count_ = 0;
  double squares_ = 0;
  std::map<Space, Phenotype*> phenotype_in_;
};

Experiments::Experiments(const Network& network, const Kinetics* kinetics, const Design& design,
                         const Budget& budget)
    : kinetics_(kinetics),
      design_(design),
      budget_(budget),
      tools_([&] { return std::make_unique<Tools>(network, design, budget); }) {}

std::vector<Phenotype> Experiments::phenotypes_of(AttractorSearch& search, std::span<const Function> rules,
                                                  const Facts& held) const {
  if (!design_.start) return phenotypes_in(search.tally(rules), design_.readouts, rules.size());
  const std::vector<Node> nodes = nodes_of(design_.readouts);
  Tally tally;
  for (const Attractor& attractor :
       reachable_attractors(search, rules, {*design_.start, {*design_.start}}, held)) {
    std::vector<Value> values;
    for (const Node node : nodes) values.push_back(attractor.space[node]);
    ++tally[values].all;
  }
  return phenotypes_in(tally, design_.readouts, rules.size());
}

Outcome Experiments::outcome_of(const Facts& held) {
  return tools_.use([&](Tools& tools) {
    Network& network = tools.search.network();
    const std::vector<Function> rules = holding(network.rules, held);
    Outcome outcome;
    if (!design_.readouts.empty()) outcome.phenotypes = phenotypes_of(tools.search, rules, held);
    if (!design_.score && !design_.wants_probabilities) return outcome;

    Sample sample(design_, tools.search, rules, outcome);
    if (design_.update == Update::Synchronous) {
      sample.run_synchronously(design_.starts.holding(held));
      return outcome;
    }
    if (!tools.simulator) tools.simulator.emplace(network, kinetics_, budget_);
    Simulator simulator = *tools.simulator;
    simulator.prepare(design_.starts, held);
    sample.run_asynchronously(simulator);
    return outcome;
  });
}

}  // namespace microtome::boolean
