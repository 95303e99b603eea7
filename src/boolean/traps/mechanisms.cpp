#include "boolean/traps/mechanisms.hpp"

#include "boolean/traps/encoding.hpp"

namespace microtome::boolean {
namespace {

using engine::Literal;

class MechanismSearch {
 public:
  MechanismSearch(Functions& functions, const Subnetwork& rules, Function goal, const Space* within,
                  const Budget& budget)
      : rules_(rules), solver_(functions, rules, budget) {
    solver_.add({solver_.is_always(goal, true)});
    for (const Rule& rule : rules) {
      for (const bool on : {false, true}) {
        if (within != nullptr && (*within)[rule.node] != value_of(on))
          solver_.add({-solver_.has({rule.node, on})});
      }
    }
  }

  /// One that holds none of those found before.
  std::optional<Facts> next() { return solver_.solve() ? std::optional(shrunk()) : std::nullopt; }

  /// One with fewer than `size` facts, if the solver finds it soon.
  std::optional<Facts> smaller_than(std::size_t size) {
    // Proving that there is no smaller one can be very hard, and only the order of the answers depends on it.
    constexpr std::uint64_t effort = 3'000'000;
    if (size == 0) return std::nullopt;
    if (has_at_least_.empty()) count_up_to(size);
    return solver_.solve_within(std::array{-has_at_least_[size]}, effort) == true ? std::optional(shrunk())
                                                                                  : std::nullopt;
  }

 private:
  /// Sinz's sequential counter.
  void count_up_to(std::size_t most) {
    has_at_least_.assign(most + 1, -TrapSpaceSolver::truth);
    has_at_least_[0] = TrapSpaceSolver::truth;
    for (const Rule& rule : rules_) {
      const Literal is_fixed = solver_.either(solver_.has({rule.node, false}), solver_.has({rule.node, true}));
      for (std::size_t k = most; k > 0; --k)
        has_at_least_[k] = solver_.either(has_at_least_[k], solver_.both(has_at_least_[k - 1], is_fixed));
    }
  }

  /// Each clause asks to drop a fact of the last solution, which rules out that one and all that have more.
  Facts shrunk() {
    const auto negations_of = [&](const Facts& facts) {
      std::vector<Literal> literals;
      for (const Fact fact : facts) literals.push_back(-solver_.has(fact));
      return literals;
    };
    for (;;) {
      const auto [own, others] = solver_.solution();
      solver_.add(negations_of(own));
      if (!solver_.solve(negations_of(others))) return own;
    }
  }

  const Subnetwork& rules_;
  TrapSpaceSolver solver_;
  std::vector<Literal> has_at_least_;
};

/// The groups of `facts` that lie on cycles of causes, leaving out what `ignored` facts cause.
std::vector<Facts> cycles_among(const Facts& facts, const Mechanism& mechanism, const Facts& ignored) {
  engine::Digraph graph;
  for (const Fact fact : facts) {
    for (const Fact cause : mechanism.causes.at(fact)) {
      const auto place = std::ranges::find(facts, cause);
      if (place != facts.end() && std::ranges::count(ignored, cause) == 0)
        graph.targets.push_back(place - facts.begin());
    }
    graph.end_node();
  }
  const engine::StrongComponents strong = engine::strong_components(graph);
  std::vector<Facts> groups(strong.size());
  for (std::size_t i = 0; i < facts.size(); ++i) {
    if (strong.cyclic[strong.of[i]]) groups[strong.of[i]].push_back(facts[i]);
  }
  std::erase(groups, Facts());
  return groups;
}

void find_loops(const Facts& derived, Mechanism& mechanism) {
  for (const Facts& whole : cycles_among(derived, mechanism, {})) {
    const std::vector<Facts> inner = cycles_among(whole, mechanism, mechanism.targets);
    if (inner.empty()) mechanism.loops.push_back(whole);
    mechanism.loops.insert(mechanism.loops.end(), inner.begin(), inner.end());
    for (const Fact target : inner.empty() ? Facts() : mechanism.targets) {
      if (std::ranges::count(whole, target) > 0) mechanism.feedback.push_back(target);
    }
  }
}

Mechanism mechanism_of(Network& network, std::span<const Function> rules, Function goal, const Facts& facts) {
  Functions& functions = network.functions;
  Space space = space_of(facts, network.size());
  ensure(is_trap_space(functions, rules, space) && functions.value_in(goal, space) == Value::On,
         "a mechanism is a trap space in which its goal holds");
  Mechanism mechanism{.targets = causes_of(functions, goal, space)};
  Facts derived;
  for (const Fact fact : facts) {
    const bool is_given = network.is_input(fact.node) || Functions::is_constant(rules[fact.node]);
    (is_given ? mechanism.given : derived).push_back(fact);
    // A cause other than the fact itself, or the goal, says more.
    std::vector<Node> unwanted{fact.node};
    for (const Fact target : mechanism.targets) unwanted.push_back(target.node);
    if (!is_given) mechanism.causes[fact] = causes_of(functions, rules[fact.node], space, unwanted);
  }
  find_loops(derived, mechanism);

  Space known = space_of(mechanism.all(), network.size());
  for (std::size_t placed = SIZE_MAX; std::exchange(placed, mechanism.chain.size()) != mechanism.chain.size();) {
    for (const Fact fact : derived) {
      if (known[fact.node] != Value::Free || !holds_in(known, mechanism.causes[fact])) continue;
      known[fact.node] = value_of(fact.on);
      mechanism.chain.push_back(fact);
    }
  }
  ensure(known == space, "every fact of a mechanism follows from what is given and from its loops");
  return mechanism;
}

}  // namespace

Facts Mechanism::loop() const {
  Facts facts;
  for (const Facts& one : loops) facts.insert(facts.end(), one.begin(), one.end());
  facts.insert(facts.end(), feedback.begin(), feedback.end());
  return facts;
}

Facts Mechanism::all() const {
  Facts facts = loop();
  facts.insert(facts.begin(), given.begin(), given.end());
  facts.insert(facts.end(), chain.begin(), chain.end());
  return facts;
}

std::optional<Facts> any_mechanism(Network& network, std::span<const Function> rules, Function goal,
                                   const Budget& budget) {
  const Subnetwork upstream = Reducer(network.functions, network.size())
                                  .upstream_of(whole_network(rules), network.functions.support(goal));
  return MechanismSearch(network.functions, upstream, goal, nullptr, budget).next();
}

Facts some_mechanism(Network& network, std::span<const Function> rules, Function goal, const Budget& budget) {
  const std::optional<Facts> facts = any_mechanism(network, rules, goal, budget);
  ensure(facts.has_value(), "what holds in a minimal trap space has a mechanism");
  return *facts;
}

Mechanisms find_mechanisms(Network& network, std::span<const Function> rules, Function goal, std::size_t most,
                           const Budget& budget, const Space* within) {
  Reducer reducer(network.functions, network.size());
  const Subnetwork upstream = reducer.upstream_of(whole_network(rules), network.functions.support(goal));
  MechanismSearch search(network.functions, upstream, goal, within, budget);
  std::vector<Facts> found;
  const auto sort_by_size = [&] {
    std::ranges::sort(
        found, {}, [](const Facts& facts) { return std::pair<std::size_t, const Facts&>(facts.size(), facts); });
  };
  for (std::optional<Facts> facts; found.size() <= most && (facts = search.next());) found.push_back(*facts);
  Mechanisms mechanisms{.is_complete = found.size() <= most};
  sort_by_size();
  if (!mechanisms.is_complete) {
    while (std::optional<Facts> facts = search.smaller_than(found[0].size())) found.insert(found.begin(), *facts);
    found.resize(most);
  }
  for (const Facts& facts : found) mechanisms.found.push_back(mechanism_of(network, rules, goal, facts));
  return mechanisms;
}

Mechanisms find_onsets(Network& network, std::span<const Function> rules, Function goal, const Facts& targets,
                       std::size_t most, const Budget& budget) {
  std::vector<Function> before(rules.begin(), rules.end());
  for (Function& rule : before) {
    for (const Fact target : targets) rule = network.functions.restricted(rule, !target);
  }
  return find_mechanisms(network, before, goal, most, budget);
}

}  // namespace microtome::boolean
