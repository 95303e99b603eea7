#include "csp/check/event_formula.hpp"

#include <fmt/core.h>

#include "logic/parser.hpp"
#include "support/suggest.hpp"

namespace microtome::csp {
namespace {

Value read_symbol(Evaluator& evaluator, Scanner& in, bool wants_channel) {
  const std::size_t start = in.offset();
  std::size_t length = in.peek_word().size();
  while (in.rest().substr(length).starts_with('\'')) ++length;
  if (length == 0) in.fail_expected(wants_channel ? "an event" : "the value of a field");
  const std::string name(in.take(length));
  std::vector<std::string> known;
  for (const Symbol& symbol : evaluator.script().symbols) {
    if (wants_channel && !symbol.is_channel) continue;
    if (symbol.name == name)
      return evaluator.values().make(Kind::Symbol, {evaluator.script().globals.at(name).index});
    known.push_back(symbol.name);
  }
  const std::string near = did_you_mean(name, known);
  in.source().fail(in.span_from(start),
                   fmt::format("there is no {} '{}'", wants_channel ? "channel" : "constructor", name),
                   near.empty() && !wants_channel
                       ? "a field is a number, true, false or a constructor, and not a constant or a tuple"
                       : near);
}

Value read_event(Evaluator& evaluator, Scanner& in) {
  Values& values = evaluator.values();
  const std::size_t start = in.offset();
  Value event = read_symbol(evaluator, in, true);
  while (in.accept(".")) {
    Value field = none;
    if (const bool negative = in.accept("-"); negative || in.at_digit()) {
      const auto size = static_cast<std::int32_t>(in.integer("a number", INT32_MAX));
      field = values.integer(negative ? -size : size);
    } else if (in.peek_word() == "true" || in.peek_word() == "false") {
      field = values.boolean(in.word() == "true");
    } else {
      field = read_symbol(evaluator, in, false);
    }
    event = values.dotted(event, field);
  }
  if (!evaluator.sets().is_prefix(event))
    in.source().fail(in.span_from(start), "this is outside the type of its channel");
  return event;
}

}  // namespace

bool EventFormula::atom_holds(const Values& values, logic::AtomId atom, Event event) const {
  return begins_with(values.atoms(event), values.atoms(atoms[atom]));
}

EventFormula parse_event_formula(Evaluator& evaluator, const Source& source, Span part) {
  EventFormula parsed;
  logic::Vocabulary vocabulary;
  vocabulary.read_atom = [&](Scanner& in) -> std::optional<logic::AtomId> {
    const bool bracketed = in.accept("[");
    if (!bracketed && in.peek_word().empty()) return std::nullopt;
    parsed.atoms.push_back(read_event(evaluator, in));
    if (bracketed) in.expect("]");
    return parsed.atoms.size() - 1;
  };
  Scanner in(source, part, {.skips_newlines = true});
  parsed.formula = logic::parse_ltl(in, vocabulary, [&](std::string_view word) {
    return evaluator.script().globals.contains(std::string(word));
  });
  in.expect_end("the operators are ! & | -> X F G U and R");
  if (logic::logic_of(parsed.formula) == logic::Logic::Ctl)
    source.fail(part, "CTL is not supported for CSP", "leave out E and A to get LTL");
  return parsed;
}

}  // namespace microtome::csp
