#include "cspoz/model/class.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "support/disjoint_sets.hpp"
#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

struct Spelling {
  const char* symbol;
  int tightness;
};

Spelling spelling_of(Op op) {
  constexpr auto spellings = std::to_array<Spelling>({{"", 9},
                                                      {"", 9},
                                                      {"", 0},
                                                      {" -> ", 1},
                                                      {" | ", 2},
                                                      {" & ", 3},
                                                      {"!", 4},
                                                      {" == ", 5},
                                                      {" != ", 5},
                                                      {" < ", 5},
                                                      {" <= ", 5},
                                                      {" > ", 5},
                                                      {" >= ", 5},
                                                      {" + ", 6},
                                                      {" - ", 6},
                                                      {" * ", 7},
                                                      {" / ", 7},
                                                      {" % ", 7},
                                                      {"-", 8}});
  return spellings[static_cast<std::size_t>(op)];
}

}  // namespace

Term primed_term(const Class& spec, Term term, const std::vector<VariableId>& changed) {
  if (term.op == Op::Read && std::ranges::binary_search(changed, static_cast<VariableId>(term.number))) {
    term.number = spec.primed(static_cast<VariableId>(term.number));
  }
  for (Term& operand : term.operands) operand = primed_term(spec, std::move(operand), changed);
  return term;
}

std::vector<Effect> effects_of(const Class& spec, const Operation& operation) {
  std::vector<Term> terms = operation.conjuncts;
  for (const Term& invariant : spec.invariants) {
    Term restored = primed_term(spec, invariant, operation.changes);
    if (restored != invariant || &operation == &spec.init) terms.push_back(std::move(restored));
  }
  // Its items are the slots, and then the terms.
  const std::size_t slots = spec.parameter(operation.parameters.size());
  DisjointSets linked(slots + terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (const Slot slot : slots_of(terms[i])) {
      if (slot >= spec.primed(0) && !spec.in_slot(slot, operation).is_input()) linked.join(slot, slots + i);
    }
  }
  std::map<std::size_t, Effect> groups;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Effect& effect = groups[linked.root(slots + i)];
    if (i < operation.conjuncts.size()) effect.conjuncts.push_back(i);
    for (const Slot slot : slots_of(terms[i])) {
      if (slot < spec.primed(0)) effect.reads.push_back(slot);
      if (slot >= spec.parameter(0)) effect.parameters.push_back(slot - spec.parameter(0));
    }
    effect.predicate = junction(Op::And, {std::move(effect.predicate), terms[i]});
  }
  for (const VariableId variable : operation.changes)
    groups[linked.root(spec.primed(variable))].writes.push_back(variable);
  std::vector<Effect> effects;
  for (auto& [group, effect] : groups) {
    sort_unique(effect.reads);
    sort_unique(effect.parameters);
    effects.push_back(std::move(effect));
  }
  std::ranges::stable_partition(effects, [](const Effect& effect) { return effect.writes.empty(); });
  return effects;
}

std::string value_text(const Class& spec, Number value, Sort sort) {
  if (sort == boolean_sort) return value != 0 ? "true" : "false";
  return sort == integer_sort ? std::to_string(value) : spec.enumerations[sort][value];
}

std::string term_text(const Class& spec, const Term& term, const Operation* operation) {
  const auto [symbol, tightness] = spelling_of(term.op);
  const auto operand = [&](std::size_t index, int least) {
    const std::string text = term_text(spec, term.operands[index], operation);
    return spelling_of(term.operands[index].op).tightness < least ? "(" + text + ")" : text;
  };
  const auto slot = static_cast<Slot>(term.number);
  switch (term.op) {
    case Op::Constant: return value_text(spec, term.number, term.sort);
    case Op::Read:
      if (operation == nullptr) return spec.variables[slot % spec.variables.size()].name;
      return spec.in_slot(slot, *operation).name + (slot >= spec.primed(0) && slot < spec.parameter(0) ? "'" : "");
    case Op::If: return "if " + operand(0, 1) + " then " + operand(1, 1) + " else " + operand(2, 0);
    case Op::Not:
    case Op::Negate: return symbol + operand(0, 9);
    default: {
      // A conjunction inside a disjunction gets brackets that it does not need, for the reader's sake.
      const int least = term.op == Op::Or ? 4 : tightness + 1;
      std::string text = operand(0, term.op >= Op::Add ? tightness : least);
      for (std::size_t i = 1; i < term.operands.size(); ++i) text += symbol + operand(i, least);
      return text;
    }
  }
}

std::string occurrence_name(const Class& spec, OccurrenceId occurrence) {
  const auto& all = spec.control.occurrences;
  const ChannelId channel = all[occurrence].channel;
  const std::string& name = spec.operations[channel].name;
  if (std::ranges::count(all, channel, &Occurrence::channel) == 1) return name;
  const auto earlier = std::ranges::count(std::span(all).first(occurrence), channel, &Occurrence::channel);
  return name + "#" + std::to_string(earlier + 1);
}

}  // namespace microtome::cspoz
