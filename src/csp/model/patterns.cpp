// Pattern matching. A failed match may leave bindings behind, which the caller drops.

#include <algorithm>

#include "csp/model/evaluator.hpp"

namespace microtome::csp {
namespace {

/// The parts of a pattern such as a.(b.c), whatever its brackets.
void flatten_pattern(const Expr& pattern, Form form, std::vector<const Expr*>& parts) {
  if (pattern.form != form) return parts.push_back(&pattern);
  for (const Expr* operand : pattern.operands) flatten_pattern(*operand, form, parts);
}

}  // namespace

bool Evaluator::match(const Expr& pattern, Value value, Environment& environment) {
  step(pattern);
  const Kind kind = values_.kind(value);
  switch (pattern.form) {
    case Form::Wildcard: return true;
    case Form::Variable: environment.emplace_back(pattern.number, value); return true;
    case Form::Both:
      return match(*pattern.operands[0], value, environment) && match(*pattern.operands[1], value, environment);
    case Form::Tuple:
      return kind == Kind::Tuple && match_each(pattern.operands, values_.parts(value), environment);
    case Form::Sequence:
      return kind == Kind::Sequence && match_each(pattern.operands, values_.parts(value), environment);
    case Form::Set:
      return values_.is_set(value) && match_each(pattern.operands, sets_.elements(value), environment);
    case Form::Concatenate:
      return kind == Kind::Sequence && match_joined(pattern, values_.parts(value), environment);
    case Form::Dot: return match_dots(pattern, values_.atoms(value), environment);
    default: return evaluate(pattern, environment) == value;
  }
}

bool Evaluator::match_each(std::span<Expr* const> patterns, ValueSpan values, Environment& environment) {
  if (patterns.size() != values.size()) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!match(*patterns[i], values[i], environment)) return false;
  }
  return true;
}

/// A symbol takes one atom, the last part takes all that is left, and any other part takes one whole value.
bool Evaluator::match_dots(const Expr& pattern, ValueSpan atoms, Environment& environment) {
  std::vector<const Expr*> parts;
  flatten_pattern(pattern, Form::Dot, parts);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t length = i + 1 == parts.size()            ? atoms.size()
                               : parts[i]->form == Form::Symbol ? 1
                                                                : sets_.first_length(atoms);
    if (atoms.empty() || length > atoms.size() ||
        !match(*parts[i], values_.dotted(atoms.first(length)), environment))
      return false;
    atoms = atoms.subspan(length);
  }
  return true;
}

bool Evaluator::match_joined(const Expr& pattern, ValueSpan items, Environment& environment) {
  std::vector<const Expr*> parts;
  flatten_pattern(pattern, Form::Concatenate, parts);
  std::size_t fixed = 0;
  std::size_t open = 0;
  for (const Expr* part : parts) part->form == Form::Sequence ? fixed += part->operands.size() : ++open;
  if (open > 1) pattern.place.fail("only one part of this pattern may have an unknown length");
  if (items.size() < fixed || (open == 0 && items.size() > fixed)) return false;
  const std::size_t spare = items.size() - fixed;
  return std::ranges::all_of(parts, [&](const Expr* part) {
    const ValueSpan taken = items.first(part->form == Form::Sequence ? part->operands.size() : spare);
    items = items.subspan(taken.size());
    return match(*part, values_.make(Kind::Sequence, taken), environment);
  });
}

}  // namespace microtome::csp
