#include "boolean/enumeration.hpp"

#include <fmt/core.h>

#include "rs/model/textbook.hpp"
#include "support/random.hpp"

namespace microtome::testing {

using boolean::Space;
using boolean::Value;

std::string random_network_text(std::uint64_t seed, unsigned nodes) {
  Random random(seed);
  const auto formula = [&](const auto& self, std::uint64_t depth) -> std::string {
    if (depth == 0 || random.chance(0.2)) {
      const char* const sign = random.chance(0.4) ? "!" : "";
      return fmt::format("{}n{}", sign, random.below(nodes));
    }
    const std::string left = self(self, depth - 1);
    // Exclusive or makes rules that are not monotone, behind which attractors hide from trap spaces.
    const char* const joint = seed % 3 == 0 && random.chance(0.4) ? "^" : random.chance(0.5) ? "&" : "|";
    return fmt::format("({} {} {})", left, joint, self(self, depth - 1));
  };
  std::string text = "targets, factors\n";
  for (unsigned node = 0; node < nodes; ++node) {
    std::string rule = random.chance(0.12) ? fmt::format("n{}", node) : formula(formula, random.below(4));
    // Attractors outside every minimal trap space are rare by chance, so some networks start with a known one.
    if (seed % 7 == 1 && node < 3) {
      const std::string known = node < 2 ? "(!n0 & !n1 | n2)" : "(n0 & n1)";
      rule = random.chance(0.6) ? known : fmt::format("{} {} {}", known, random.chance(0.5) ? "&" : "|", rule);
    }
    text += fmt::format("n{}, {}\n", node, rule);
  }
  return text;
}

Enumeration::Enumeration(const rs::Model& model) : size_(model.entity_count()) {
  for (unsigned state = 0; state < 1U << size_; ++state) {
    rs::State before{rs::empty_pool(model)};
    before.result.bits()[0] = state;
    next_.push_back(rs::textbook::next_state(model, before, rs::empty_pool(model)).result.bits()[0]);
  }
}

void Enumeration::hold(boolean::Fact fact) {
  for (unsigned& state : next_) state = (state & ~(1U << fact.node)) | (fact.on ? 1U << fact.node : 0);
}

void Enumeration::block(unsigned source, unsigned target) {
  for (unsigned state = 0; state < next_.size(); ++state)
    next_[state] = (next_[state] & ~(1U << target)) | (next_[state & ~(1U << source)] & 1U << target);
}

Enumeration::States Enumeration::states_in(const Space& space) const {
  unsigned free = 0;
  unsigned on = 0;
  for (unsigned node = 0; node < size_; ++node) {
    if (space[node] != Value::Off) (space[node] == Value::On ? on : free) |= 1U << node;
  }
  States states{on};
  for (unsigned part = free; part != 0; part = (part - 1) & free) states.insert(on | part);
  return states;
}

Space Enumeration::span_of(const States& states) const {
  Space space;
  for (unsigned node = 0; node < size_; ++node) {
    const auto on = std::ranges::count_if(states, [&](unsigned state) { return (state >> node & 1) != 0; });
    space.push_back(on == 0 || on == std::ssize(states) ? boolean::value_of(on > 0) : Value::Free);
  }
  return space;
}

std::vector<Space> Enumeration::trap_spaces() const {
  std::vector<Space> found;
  const unsigned all = (1U << size_) - 1;
  for (unsigned fixed = 0; fixed <= all; ++fixed) {
    std::vector<bool> is_left(next_.size());
    for (unsigned state = 0; state <= all; ++state) {
      if (((state ^ next_[state]) & fixed) != 0) is_left[state & fixed] = true;
    }
    for (unsigned on = 0; on <= all; ++on) {
      if ((on & ~fixed) == 0 && !is_left[on]) found.push_back(span_of({on, on | (all & ~fixed)}));
    }
  }
  return found;
}

Enumeration::States Enumeration::permissively_reachable(unsigned start) const {
  // A state is the values that the nodes have or are moving to, and which of them are still moving.
  std::set<std::pair<unsigned, unsigned>> seen{{start, 0}};
  States settled;
  for (std::vector<std::pair<unsigned, unsigned>> open{{start, 0}}; !open.empty();) {
    const auto [values, moving] = open.back();
    open.pop_back();
    if (moving == 0) settled.insert(values);
    unsigned may_turn = next_[values & ~moving] ^ values;
    for (unsigned part = moving; part != 0; part = (part - 1) & moving)
      may_turn |= next_[(values & ~moving) | part] ^ values;
    for (unsigned bit = 1; bit < next_.size(); bit <<= 1) {
      if (seen.emplace(values, moving & ~bit).second) open.emplace_back(values, moving & ~bit);
      if ((may_turn & bit) != 0 && seen.emplace(values ^ bit, moving | bit).second)
        open.emplace_back(values ^ bit, moving | bit);
    }
  }
  return settled;
}

Enumeration::States Enumeration::reachable(unsigned start, rs::Update update) const {
  if (update == rs::Update::MostPermissive) return permissively_reachable(start);
  std::vector<bool> is_seen(next_.size());
  std::vector<unsigned> found{start};
  is_seen[start] = true;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (unsigned node = 0; node < size_; ++node) {
      const unsigned changing = update == rs::Update::Synchronous ? ~0U : 1U << node;
      const unsigned after = (found[i] & ~changing) | (next_[found[i]] & changing);
      if (!is_seen[after]) found.push_back(after);
      is_seen[after] = true;
    }
  }
  return {found.begin(), found.end()};
}

std::vector<Enumeration::States> Enumeration::attractors(rs::Update update) const {
  // An attractor is a closed set of states that holds no other.
  std::set<States> closed;
  if (update == rs::Update::MostPermissive) {
    for (const Space& space : trap_spaces()) closed.insert(states_in(space));
  } else {
    for (unsigned state = 0; state < next_.size(); ++state) closed.insert(reachable(state, update));
  }
  std::vector<States> by_size(closed.begin(), closed.end());
  std::ranges::stable_sort(by_size, {}, &States::size);
  std::vector<States> found;
  for (const States& states : by_size) {
    if (std::ranges::none_of(found, [&](const States& known) { return std::ranges::includes(states, known); }))
      found.push_back(states);
  }
  return found;
}

Enumeration::Spaces Enumeration::spans(const std::vector<States>& attractors) const {
  Spaces spaces;
  for (const States& states : attractors) spaces.insert(span_of(states));
  return spaces;
}

}  // namespace microtome::testing
