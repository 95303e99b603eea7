#include "boolean/model/subnetwork.hpp"

#include <numeric>

#include "support/random.hpp"

namespace microtome::boolean {

Subnetwork whole_network(std::span<const Function> rules) {
  Subnetwork all;
  all.reserve(rules.size());
  for (Node node = 0; node < rules.size(); ++node) all.push_back({node, rules[node]});
  return all;
}

std::size_t SubnetworkHash::operator()(const Subnetwork& rules) const {
  std::uint64_t hash = 0;
  for (const Rule& rule : rules)
    hash += mix_bits((std::uint64_t{rule.node} << 34) + (std::uint64_t{rule.function} << 2) +
                     static_cast<std::uint64_t>(rule.role));
  return hash;
}

bool Reducer::percolate(Subnetwork& rules, Facts& facts) {
  bool is_consistent = true;
  std::uint64_t fresh = 0;
  const auto fix = [&](Fact fact) {
    if (fixed_[fact.node] == Value::Free) facts.push_back(fact);
    is_consistent = is_consistent && fixed_[fact.node] != value_of(!fact.on);
    fixed_[fact.node] = value_of(fact.on);
    fresh |= Functions::mask_of(fact.node);
  };
  for (const Fact fact : std::exchange(facts, {})) fix(fact);
  do {
    const std::uint64_t earlier = std::exchange(fresh, 0);
    std::erase_if(rules, [&](Rule& rule) {
      if (const std::uint64_t mask = earlier | fresh; (functions_[rule.function].mask & mask) != 0)
        rule.function = functions_.restricted(rule.function, fixed_, mask);
      if (!rule.is_constraint() && fixed_[rule.node] != Value::Free)
        rule.role = fixed_[rule.node] == Value::On ? Rule::Role::MustBeOn : Rule::Role::MustBeOff;
      const bool wanted = rule.role == Rule::Role::MustBeOn;
      if (!Functions::is_constant(rule.function)) {
        if (rule.is_constraint()) std::ranges::for_each(functions_.implied(rule.function, wanted), fix);
        return false;
      }
      if (!rule.is_constraint()) fix({rule.node, rule.function == 1});
      if (rule.is_constraint() && rule.function != Functions::constant(wanted)) is_consistent = false;
      return true;
    });
  } while (fresh != 0 && is_consistent);
  for (const Fact fact : facts) fixed_[fact.node] = Value::Free;
  return is_consistent;
}

engine::Digraph Reducer::regulators(const Subnetwork& rules) {
  for (std::uint32_t place = 0; place < rules.size(); ++place) places_[rules[place].node] = place;
  engine::Digraph graph;
  graph.starts.reserve(rules.size() + 1);
  graph.targets.reserve(3 * rules.size());
  for (const Rule& rule : rules) {
    for (const Node regulator : functions_.support(rule.function)) {
      if (places_[regulator] != nowhere) graph.targets.push_back(places_[regulator]);
    }
    graph.end_node();
  }
  for (const Rule& rule : rules) places_[rule.node] = nowhere;
  return graph;
}

void Reducer::drop_outputs(Subnetwork& rules, const std::vector<bool>& kept) {
  const engine::Digraph graph = regulators(rules);
  std::vector<std::uint32_t> readers(rules.size());
  for (const std::uint32_t regulator : graph.targets) ++readers[regulator];
  std::vector<std::uint32_t> unread;
  for (std::uint32_t place = 0; place < rules.size(); ++place) {
    if (rules[place].is_constraint() || kept[rules[place].node]) ++readers[place];
    if (readers[place] == 0) unread.push_back(place);
  }
  for (std::size_t i = 0; i < unread.size(); ++i) {
    for (const std::uint32_t regulator : graph.successors(unread[i])) {
      if (--readers[regulator] == 0) unread.push_back(regulator);
    }
  }
  std::size_t count = 0;
  for (std::size_t place = 0; place < rules.size(); ++place) {
    if (readers[place] > 0) rules[count++] = rules[place];
  }
  rules.resize(count);
}

std::vector<Subnetwork> Reducer::components(Subnetwork rules) {
  const engine::Digraph graph = regulators(rules);
  std::vector<std::uint32_t> leaders(rules.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::uint32_t place) {
    while (leaders[place] != place) place = leaders[place] = leaders[leaders[place]];
    return place;
  };
  for (std::uint32_t place = 0; place < rules.size(); ++place) {
    for (const std::uint32_t regulator : graph.successors(place)) leaders[leader_of(regulator)] = leader_of(place);
  }
  std::vector<Subnetwork> parts;
  std::vector<std::uint32_t> part_of(rules.size(), nowhere);
  for (std::uint32_t place = 0; place < rules.size(); ++place) {
    std::uint32_t& part = part_of[leader_of(place)];
    if (part == nowhere) {
      part = static_cast<std::uint32_t>(parts.size());
      parts.emplace_back();
    }
    parts[part].push_back(rules[place]);
  }
  return parts;
}

Subnetwork Reducer::upstream_of(const Subnetwork& rules, std::span<const Node> nodes) {
  std::vector<bool> sources;
  for (const Rule& rule : rules) sources.push_back(std::ranges::find(nodes, rule.node) != nodes.end());
  const std::vector<bool> reached = engine::reachable_from(regulators(rules), std::move(sources));
  Subnetwork upstream;
  for (std::size_t place = 0; place < rules.size(); ++place) {
    if (reached[place]) upstream.push_back(rules[place]);
  }
  return upstream;
}

}  // namespace microtome::boolean
