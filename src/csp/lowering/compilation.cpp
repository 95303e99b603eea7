// From the operators of a process to the components and rules of its network.

#include <fmt/core.h>

#include <array>
#include <utility>

#include "csp/lowering/network.hpp"
#include "csp/model/priority.hpp"
#include "support/deep_stack.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

constexpr std::uint64_t most_components = 100'000;
/// A renaming that merges events is compiled as one component if this much work can explore all of it.
constexpr std::uint64_t most_work_for_a_whole = 4'000'000;
/// Each composition that a component may become has components of its own, and a recursion would make them without
/// end.
constexpr std::size_t most_handovers = 16;
constexpr int deepest_handover = 3;

void refuse_deep_composition() {
  if (stack_is_low()) throw LimitReached("this process's parallel operators are nested too deeply");
}

/// Shared subterms are counted once and multiplied, since a short script can describe 2^100 components.
std::uint64_t count_components(const Values& values, Value term,
                               std::unordered_map<Value, std::uint64_t>& counts) {
  refuse_deep_composition();
  term = unwrapped(values, term);
  if (values.kind(term) != Kind::Parallel) return 1;
  if (const auto known = counts.find(term); known != counts.end()) return known->second;
  const std::uint64_t count = count_components(values, values.parts(term)[0], counts) +
                              count_components(values, values.parts(term)[1], counts);
  if (count > most_components)
    throw LimitReached(fmt::format("this process has more than {} components", grouped(most_components)));
  return counts[term] = count;
}

void refuse_too_many_components(const Values& values, Value term) {
  std::unordered_map<Value, std::uint64_t> counts;
  count_components(values, term, counts);
}

/// Whether it is "(P ||| Q) ; R", perhaps in wrappers.
bool starts_with_composition(const Values& values, Value term) {
  term = unwrapped(values, term);
  return values.kind(term) == Kind::Then && is_composition(values, values.parts(term)[0]);
}

}  // namespace

void Network::compile() {
  refuse_too_many_components(evaluator().values(), process_);
  do {
    components_.clear();
    shapes_.clear();
    shape_of_component_.clear();
    conditions_.clear();
    rules_ = compile(process_, {});
  } while (admit_events());
}

bool Network::admit_events() {
  std::map<Component*, std::set<Event>> events;
  for (Component* component : components_) {
    if (component->withholds_moves()) events[component];
  }
  if (events.empty()) return false;
  const auto note = [&](const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      for (const auto [id, action] : rule.parts) {
        if (const auto entry = events.find(components_[id]); entry != events.end()) entry->second.insert(action);
      }
    }
  };
  note(rules_);
  std::ranges::for_each(conditions_, note);
  bool grew = false;
  for (Component* component : components_) {
    if (const auto entry = events.extract(component)) grew = component->admit(semantics_, entry.mapped()) || grew;
  }
  return grew;
}

void Network::add_shape(Shape shape) {
  for (const std::size_t operand : shape.operands) shapes_[operand].parent = shapes_.size();
  shapes_.push_back(std::move(shape));
}

std::vector<Rule> Network::compile(Value term, Position position) {
  refuse_deep_composition();
  const Values& values = evaluator().values();
  if (!is_composition(values, term)) return compile_sequential(term, position);
  const std::array sizes{components_.size(), shapes_.size(), sleepers_.size(), conditions_.size()};
  const Kind kind = values.kind(term);
  position.is_operand = position.is_operand || kind == Kind::Parallel;
  std::vector<Rule> rules = compile(values.parts(term)[0], position);
  Shape shape{term, {shapes_.size() - 1}};
  if (kind == Kind::Rename && position.is_operand && merges_events(term, rules)) {
    Component& whole = explored(term, {.is_dormant = position.is_dormant}, most_work_for_a_whole);
    if (whole.is_complete()) {
      components_.resize(sizes[0]);
      shape_of_component_.resize(sizes[0]);
      shapes_.resize(sizes[1]);
      sleepers_.resize(sizes[2]);
      conditions_.resize(sizes[3]);
      return compile_component(whole);
    }
  }
  if (kind == Kind::Parallel) {
    std::vector<Rule> right = compile(values.parts(term)[1], position);
    shape.operands.push_back(shapes_.size() - 1);
    rules = synchronise(term, std::move(rules), std::move(right));
  } else {
    rules = wrap(term, std::move(rules));
  }
  add_shape(std::move(shape));
  return rules;
}

Component& Network::explored(Value term, Component::Role role, std::uint64_t work) {
  const auto [entry, is_new] = explored_.try_emplace({term, role}, term, role);
  if (is_new) entry->second.explore(semantics_, work);
  return entry->second;
}

std::vector<Rule> Network::compile_sequential(Value term, Position position) {
  if (purpose_ == Purpose::Alphabet) return compile_component(explored(term, {}, first_exploration));
  Component& first = explored(term, {position.is_dormant, true, position.is_operand}, first_exploration);
  const std::size_t handovers = first.handovers().size();
  const bool may_split = purpose_ == Purpose::Search && position.handovers < deepest_handover;
  if (may_split && !first.is_complete() && starts_with_composition(evaluator().values(), term))
    return compile_sequence(term, position);
  if (handovers == 0) return compile_component(first);
  // Two compositions may have states in common, and so may two ways to terminate.
  const bool keeps_states = handovers == 1 && !first.alphabet().contains(tick);
  // The components of the whole system are worth naming in a counterexample, even if it is small.
  if (keeps_states && purpose_ == Purpose::Search && !position.is_operand)
    return compile_handover(first, position);
  Component& whole = explored(term, {position.is_dormant, false, position.is_operand}, first_exploration);
  const bool is_possible = (keeps_states || purpose_ == Purpose::Search) && handovers <= most_handovers &&
                           position.handovers < deepest_handover && size() < most_components / most_handovers;
  return is_possible && !whole.is_complete() ? compile_handover(first, position) : compile_component(whole);
}

std::vector<Rule> Network::compile_component(Component& component) {
  const auto id = static_cast<ComponentId>(components_.size());
  components_.push_back(&component);
  shape_of_component_.push_back(shapes_.size());
  shapes_.push_back({component.state(0)});
  std::vector<Rule> rules;
  for (const auto& [event, moves] : component.alphabet())
    event == wake ? sleepers_.push_back(id) : rules.push_back({event, event, {{id, event}}});
  return rules;
}

/// The step into a composition wakes its components. None of their own rules involves the component that has
/// handed over, which keeps them local for saturation.
std::vector<Rule> Network::compile_handover(Component& first, Position position) {
  const Values& values = evaluator().values();
  std::vector<Rule> rules = compile_component(first);
  const std::size_t own_rules = rules.size();
  Shape shape{.term = first.state(0), .operands = {shapes_.size() - 1}, .is_handover = true};
  position.is_dormant = true;
  ++position.handovers;
  for (const Value composition : first.handovers()) {
    refuse_too_many_components(values, composition);
    std::vector<ComponentId> outer = std::exchange(sleepers_, {});
    std::ranges::move(compile(composition, position), std::back_inserter(rules));
    shape.operands.push_back(shapes_.size() - 1);
    for (Rule& rule : std::span(rules).first(own_rules)) {
      const ValueSpan entry = values.parts(rule.event);
      if (values.kind(rule.event) != Kind::Entry || entry[2] != composition) continue;
      rule.event = entry[0];
      rule.revealed = entry[1];
      for (const ComponentId sleeper : sleepers_) rule.parts.push_back({sleeper, wake});
    }
    sleepers_ = std::move(outer);
  }
  add_shape(std::move(shape));
  return rules;
}

/// The termination of the first process is a hidden step that wakes the second.
std::vector<Rule> Network::compile_sequence(Value term, Position position) {
  const Values& values = evaluator().values();
  const ValueSpan parts = values.parts(term);
  if (is_wrapper(values.kind(term))) {
    std::vector<Rule> rules = compile_sequence(parts[0], position);
    add_shape({term, {shapes_.size() - 1}});
    return wrap(term, std::move(rules));
  }
  const Value second = semantics_.unfold(parts[1]);
  for (const Value operand : {parts[0], second}) refuse_too_many_components(values, operand);
  std::vector<Rule> rules = compile(parts[0], position);
  Shape shape{term, {shapes_.size() - 1}};
  std::vector<ComponentId> outer = std::exchange(sleepers_, {});
  std::vector<Rule> later = compile(second, {position.is_operand, true, position.handovers + 1});
  shape.operands.push_back(shapes_.size() - 1);
  for (Rule& rule : rules) {
    if (rule.event != tick) continue;
    rule.event = rule.revealed = tau;
    for (const ComponentId sleeper : sleepers_) rule.parts.push_back({sleeper, wake});
  }
  sleepers_ = std::move(outer);
  std::ranges::move(later, std::back_inserter(rules));
  add_shape(std::move(shape));
  return rules;
}

std::vector<Rule> Network::wrap(Value wrapper, std::vector<Rule> rules) {
  const Values& values = evaluator().values();
  return values.kind(wrapper) == Kind::Prioritise ? prioritise(values.parts(wrapper)[1], std::move(rules))
                                                  : relabel(wrapper, std::move(rules));
}

/// A renaming that merges events gives one event several rules, and each partner that does the same multiplies
/// them. If the renamed composition is small, making it one component keeps that to one rule.
bool Network::merges_events(Value renaming, const std::vector<Rule>& rules) const {
  const Values& values = evaluator().values();
  std::unordered_map<Event, Event> sources;
  return std::ranges::any_of(rules, [&](const Rule& rule) {
    return std::ranges::any_of(images(values, values.parts(renaming)[1], rule.event), [&](Event image) {
      return sources.emplace(image, rule.event).first->second != rule.event;
    });
  });
}

std::vector<Rule> Network::synchronise(Value parallel, std::vector<Rule> left, std::vector<Rule> right) {
  std::vector<Rule> rules;
  std::vector<Rule> partners;
  for (Rule& rule : right) {
    const Part part = part_in(evaluator(), parallel, 1, rule.event);
    if (part != Part::Blocked) (part == Part::Shared ? partners : rules).push_back(std::move(rule));
  }
  std::ranges::stable_sort(partners, {}, &Rule::event);
  std::vector<Rule> joined;
  for (Rule& rule : left) {
    const Part part = part_in(evaluator(), parallel, 0, rule.event);
    if (part == Part::Shared) {
      for (const Rule& partner : std::ranges::equal_range(partners, rule.event, {}, &Rule::event)) {
        joined.push_back(rule);
        joined.back().parts.insert(joined.back().parts.end(), partner.parts.begin(), partner.parts.end());
        joined.back().unless.insert(joined.back().unless.end(), partner.unless.begin(), partner.unless.end());
        evaluator().budget().poll({"synchronisations compiled", joined.size()});
      }
    } else if (part == Part::Alone) {
      joined.push_back(std::move(rule));
    }
  }
  std::ranges::move(rules, std::back_inserter(joined));
  return joined;
}

std::vector<Rule> Network::relabel(Value term, std::vector<Rule> rules) {
  const Values& values = evaluator().values();
  const Value parameter = values.parts(term)[1];
  if (values.kind(term) == Kind::Hide) {
    for (Rule& rule : rules) {
      if (rule.event > tick && evaluator().sets().contains(parameter, rule.event)) rule.event = tau;
    }
    return rules;
  }
  std::vector<Rule> renamed;
  for (const Rule& rule : rules) {
    for (const Event image : images(values, parameter, rule.event)) {
      renamed.push_back({image, image == tau ? rule.revealed : image, rule.parts, rule.unless});
      evaluator().budget().poll({"synchronisations compiled", renamed.size()});
    }
  }
  return renamed;
}

/// What outranks a rule is judged here, and not by what partners further out allow.
std::vector<Rule> Network::prioritise(Value order, std::vector<Rule> rules) {
  const Priority priority(evaluator(), order);
  std::map<Priority::Rank, Condition> ranks;
  for (const Rule& rule : rules) {
    if (const auto rank = priority.rank_of(rule.event)) ranks[*rank].push_back(rule);
  }
  std::map<Priority::Rank, ConditionId> numbers;
  for (Rule& rule : rules) {
    for (const Priority::Rank rank : priority.ranks_above(rule.event)) {
      if (!ranks.contains(rank)) continue;
      const auto [entry, is_new] = numbers.emplace(rank, conditions_.size());
      if (is_new) conditions_.push_back(std::move(ranks[rank]));
      rule.unless.push_back(entry->second);
    }
  }
  return rules;
}

}  // namespace microtome::csp
