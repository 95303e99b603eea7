#include "csp/lowering/network.hpp"

#include <fmt/core.h>

#include <set>

#include "engine/explicit/digraph.hpp"
#include "support/deep_stack.hpp"
#include "support/sorted.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

constexpr std::uint64_t most_components = 100'000;
/// A component may be infinite unless its partners bound it. It gets this much work at first, which finishes the
/// usual small ones, and the rest is explored when a search reaches it.
constexpr std::uint64_t first_exploration = 20'000;
/// A renaming that merges events is compiled as one component if this much work can explore all of it.
constexpr std::uint64_t most_work_for_a_whole = 4'000'000;

void refuse_deep_composition() {
  if (stack_is_low()) throw LimitReached("this process's parallel operators are nested too deeply");
}

/// Shared subterms are counted once and multiplied, since a short script can describe 2^100 components.
std::uint64_t count_components(const Values& values, Value term,
                               std::unordered_map<Value, std::uint64_t>& counts) {
  refuse_deep_composition();
  while (values.kind(term) == Kind::Hide || values.kind(term) == Kind::Rename) term = values.parts(term)[0];
  if (values.kind(term) != Kind::Parallel) return 1;
  if (const auto known = counts.find(term); known != counts.end()) return known->second;
  const std::uint64_t count = count_components(values, values.parts(term)[0], counts) +
                              count_components(values, values.parts(term)[1], counts);
  if (count > most_components)
    throw LimitReached(fmt::format("this process has more than {} components", grouped(most_components)));
  return counts[term] = count;
}

/// Those of `actions` that lie on a cycle of such actions.
std::set<Event> looping_actions(const Component& component, const std::set<Event>& actions) {
  engine::Digraph graph;
  std::vector<Event> labels;
  for (LocalState state = 0; state < component.size(); ++state) {
    for (const LocalMove& move : component.moves(state)) {
      if (!actions.contains(move.event)) continue;
      graph.targets.push_back(move.target);
      labels.push_back(move.event);
    }
    graph.end_node();
  }
  const engine::StrongComponents strong = engine::strong_components(graph);
  std::set<Event> looping;
  for (LocalState state = 0; state < graph.size(); ++state) {
    for (const std::uint64_t edge : graph.edges_of(state)) {
      if (strong.of[graph.targets[edge]] == strong.of[state]) looping.insert(labels[edge]);
    }
  }
  return looping;
}

}  // namespace

Network::Network(Semantics& semantics, Value process) : semantics_(semantics), process_(process) {
  std::unordered_map<Value, std::uint64_t> counts;
  count_components(evaluator().values(), process, counts);
  compile();
}

void Network::compile() {
  components_.clear();
  shapes_.clear();
  shape_of_component_.clear();
  rules_ = compile(process_, false);
}

std::vector<Rule> Network::compile(Value term, bool is_operand) {
  refuse_deep_composition();
  const Values& values = evaluator().values();
  if (!is_composition(values, term)) return compile_component(term);
  const std::size_t components_before = components_.size();
  const std::size_t shapes_before = shapes_.size();
  const bool is_parallel = values.kind(term) == Kind::Parallel;
  std::vector<Rule> rules = compile(values.parts(term)[0], is_operand || is_parallel);
  Shape shape{term, {shapes_.size() - 1}};
  if (is_parallel) {
    std::vector<Rule> right = compile(values.parts(term)[1], true);
    shape.operands.push_back(shapes_.size() - 1);
    rules = synchronise(term, std::move(rules), std::move(right));
  } else if (is_operand && values.kind(term) == Kind::Rename && is_better_whole(term, rules)) {
    components_.resize(components_before);
    shape_of_component_.resize(components_before);
    shapes_.resize(shapes_before);
    return compile_component(term);
  } else {
    rules = relabel(term, std::move(rules));
  }
  for (const std::size_t operand : shape.operands) shapes_[operand].parent = shapes_.size();
  shapes_.push_back(std::move(shape));
  return rules;
}

Component& Network::explored(Value term, std::uint64_t work) {
  const auto [entry, is_new] = explored_.try_emplace(term, term);
  if (is_new) entry->second.explore(semantics_, work);
  return entry->second;
}

std::vector<Rule> Network::compile_component(Value term) {
  const auto id = static_cast<ComponentId>(components_.size());
  components_.push_back(&explored(term, first_exploration));
  shape_of_component_.push_back(shapes_.size());
  shapes_.push_back({term});
  std::vector<Rule> rules;
  for (const auto& [event, moves] : components_.back()->alphabet()) rules.push_back({event, event, {{id, event}}});
  return rules;
}

/// A renaming that merges events gives one event several rules, and each partner that does the same multiplies
/// them. If the renamed composition is small, making it one component keeps that to one rule.
bool Network::is_better_whole(Value renaming, const std::vector<Rule>& rules) {
  const Values& values = evaluator().values();
  std::unordered_map<Event, Event> sources;
  const bool merges = std::ranges::any_of(rules, [&](const Rule& rule) {
    return std::ranges::any_of(images(values, values.parts(renaming)[1], rule.event), [&](Event image) {
      return sources.emplace(image, rule.event).first->second != rule.event;
    });
  });
  return merges && explored(renaming, most_work_for_a_whole).is_complete();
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
      renamed.push_back({image, image == tau ? rule.revealed : image, rule.parts});
      evaluator().budget().poll({"synchronisations compiled", renamed.size()});
    }
  }
  return renamed;
}

std::vector<std::string> Network::component_names() const {
  std::vector<std::string> names;
  std::unordered_map<std::string, std::size_t> copies;
  for (const Component* component : components_)
    ++copies[names.emplace_back(abbreviate(evaluator().text(component->state(0)), 48))];
  std::unordered_map<std::string, std::size_t> numbered;
  for (std::string& name : names) {
    if (copies[name] > 1) name += fmt::format(" #{}", ++numbered[name]);
  }
  return names;
}

void Network::require_known(ComponentId id, LocalState state) {
  if (component(id).is_known(state)) return;
  component(id).rethrow_fault(state);
  throw Outgrown(*this, id, state);
}

/// All unfinished components grow, or n of them could cost n restarts for each doubling.
void Network::grow(const Outgrown& reason) {
  const std::set<const Component*> used(components_.begin(), components_.end());
  for (auto& [term, one] : explored_) {
    if (one.is_complete() || !used.contains(&one)) continue;
    one.explore(semantics_, 2 * one.work(),
                &one == components_[reason.component] ? std::optional(reason.state) : std::nullopt);
  }
  compile();
}

void Network::complete() {
  while (!is_complete()) grow({*this, 0, 0});
}

bool Network::is_complete() const {
  return std::ranges::all_of(components_, &Component::is_complete);
}

std::uint64_t Network::open_work() const {
  std::uint64_t work = 0;
  for (const Component* one : std::set(components_.begin(), components_.end()))
    work += one->is_complete() ? 0 : one->work();
  return work;
}

std::vector<RuleId> Network::rules_that_may_loop() const {
  std::vector<RuleId> suspects;
  for (RuleId id = 0; id < rules_.size(); ++id) {
    if (rules_[id].event == tau) suspects.push_back(id);
  }
  std::vector<std::set<Event>> looping(size());
  for (bool dropped = true; dropped;) {
    evaluator().budget().check();
    std::vector<std::set<Event>> actions(size());
    for (const RuleId id : suspects) {
      for (const mdd::Part part : rules_[id].parts) actions[part.component].insert(part.action);
    }
    for (ComponentId id = 0; id < size(); ++id) {
      if (actions[id] != looping[id]) looping[id] = looping_actions(component(id), actions[id]);
    }
    dropped = std::erase_if(suspects, [&](RuleId id) {
                return std::ranges::any_of(rules_[id].parts, [&](mdd::Part part) {
                  return !looping[part.component].contains(part.action);
                });
              }) > 0;
  }
  return suspects;
}

Network::Term::Term(const Network& network) : network_(network) {
  for (const Shape& shape : network.shapes_) terms_.push_back(shape.term);
}

void Network::Term::move(ComponentId id, LocalState state) {
  Evaluator& evaluator = network_.evaluator();
  std::size_t at = network_.shape_of_component_[id];
  terms_[at] = network_.component(id).state(state);
  while ((at = network_.shapes_[at].parent) != SIZE_MAX) {
    const Shape& shape = network_.shapes_[at];
    const ValueSpan parts = evaluator.values().parts(shape.term);
    const Value first = terms_[shape.operands[0]];
    switch (evaluator.values().kind(shape.term)) {
      case Kind::Hide: terms_[at] = evaluator.hide(first, parts[1]); break;
      case Kind::Rename: terms_[at] = evaluator.rename(first, parts[1]); break;
      default: terms_[at] = evaluator.parallel(first, terms_[shape.operands[1]], parts[2], parts[3], parts[4]);
    }
  }
}

}  // namespace microtome::csp
