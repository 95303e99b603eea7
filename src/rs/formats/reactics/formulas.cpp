#include "rs/formats/reactics/formulas.hpp"

#include <fmt/core.h>

#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::rs::reactics {
namespace {

using logic::Formula;
using logic::Op;

/// XOR is written out with each side twice, and operators that group to the left nest without brackets.
constexpr std::size_t largest_formula = 100'000;

std::size_t size_within_depth(const Formula& formula, int depth) {
  if (depth == 0) return largest_formula + 1;
  std::size_t size = 1;
  for (const Formula& part : formula.operands) size += size_within_depth(part, depth - 1);
  return size;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

}  // namespace

std::uint32_t read_known(Scanner& in, const NameTable& names, std::string_view what) {
  const std::size_t start = in.offset();
  const std::string_view name = in.word(name_joiners);
  if (name.empty()) in.fail_expected(fmt::format("the name of {} {}", what.starts_with('e') ? "an" : "a", what));
  if (const auto number = names.find(name)) return *number;
  const std::string near = did_you_mean(name, names.names());
  in.place_from(start).fail(fmt::format("unknown {} '{}'", what, abbreviate(name)),
                            !near.empty()        ? near
                            : what == "location" ? "list it under 'states' first"
                                                 : "it has to appear under 'reactions' first");
}

Formula FormulaReader::property() {
  Formula formula = chain(Mode::Property);
  if (logic::logic_of(formula) == logic::Logic::Ctl) return formula;
  // A bare assertion would be LTL, which speaks only of runs that never end.
  return logic::unary(Op::Exists, logic::binary(Op::Until, logic::constant(false), std::move(formula)));
}

Formula FormulaReader::chain(Mode mode) {
  const std::size_t start = in_.offset();
  Formula left = operand(mode);
  while (is_one_of(in_.peek_word(name_joiners), {"AND", "OR", "XOR", "IMPLIES"})) {
    if (mode != Mode::Property && in_.peek_word() == "IMPLIES")
      in_.fail("IMPLIES belongs to properties", "write ~a OR b");
    const std::string_view word = in_.word();
    Formula right = operand(mode);
    const Op op = word == "AND" ? Op::And : word == "IMPLIES" ? Op::Implies : Op::Or;
    if (word == "XOR") {
      left = logic::binary(Op::Or, logic::binary(Op::And, left, logic::negation(right)),
                           logic::binary(Op::And, logic::negation(left), right));
    } else if (left.op == op && op != Op::Implies) {
      left.operands.push_back(std::move(right));
      continue;
    } else {
      left = logic::binary(op, std::move(left), std::move(right));
    }
    if (size_within_depth(left, 2 * Scanner::deepest_nesting) > largest_formula) {
      in_.place_from(start).fail("this formula is too large",
                                 "use fewer XORs, and fewer changes between AND and OR");
    }
  }
  return left;
}

Formula FormulaReader::operand(Mode mode) {
  const Scanner::Nesting nesting(in_);
  if (in_.accept("~")) return logic::negation(operand(mode));
  if (in_.accept("(")) {
    Formula inner = chain(mode);
    in_.expect(")");
    return inner;
  }
  const std::string_view word = in_.peek_word(name_joiners);
  if (mode == Mode::Property && !processes_.find(word)) {
    if (is_one_of(word, {"E", "A", "EX", "EF", "EG", "EU", "AX", "AF", "AG", "AU"})) return quantified();
    if (is_one_of(word, {"K", "NK", "UE", "NE", "C", "NC"})) return knowledge();
    if (is_one_of(word, {"D", "ND"}))
      in_.fail("distributed knowledge is not part of the language", "use K, UE or C");
  }
  return atom(mode);
}

Formula FormulaReader::atom(Mode mode) {
  const std::size_t start = in_.offset();
  const std::string& process = processes_[read_known(in_, processes_, "process")];
  in_.expect(".", "an atom reads process.entity");
  const std::string& species = species_[read_known(in_, species_, "entity")];
  const bool is_given = mode == Mode::Restriction;
  const std::string name = is_given ? given_name(process, species) : held_name(process, species);
  if (!is_given && !model_.entities.find(name)) {
    warnings_.push_back(in_.place_from(start).diagnose(
        fmt::format("no reaction of '{}' makes '{}', so this is always false", process, species),
        "what the context gives is not part of a state"));
  }
  const EntityId entity = model_.entity(name, in_.place_from(start));
  if (!atoms_.contains(entity)) atoms_[entity] = model_.presence(entity, is_given ? StepSet::C : StepSet::W);
  return atoms_[entity];
}

Formula FormulaReader::quantified() {
  const std::string_view word = in_.word();
  Formula formula{.op = word[0] == 'E' ? Op::Exists : Op::ForAll, .operands = {{}}};
  char letter = word.back();
  if (word.size() == 1) {
    in_.expect("<", "a restricted quantifier reads E<p.a>X f");
    formula.operands.push_back(chain(Mode::Restriction));
    in_.expect(">");
    if (!is_one_of(in_.peek_word(), {"X", "F", "G", "U"})) in_.fail_expected("X, F, G or U");
    letter = in_.word()[0];
  }
  if (letter != 'U') {
    const Op op = letter == 'X' ? Op::Next : letter == 'F' ? Op::Finally : Op::Globally;
    formula.operands[0] = logic::unary(op, operand(Mode::Property));
    return formula;
  }
  in_.expect("(", "until reads EU(f, g)");
  Formula left = chain(Mode::Property);
  in_.expect(",");
  formula.operands[0] = logic::binary(Op::Until, std::move(left), chain(Mode::Property));
  in_.expect(")");
  return formula;
}

Formula FormulaReader::knowledge() {
  const std::size_t start = in_.offset();
  const std::string_view word = in_.word();
  Formula formula{.op = word.ends_with('C') ? Op::Common : Op::Knows};
  in_.expect("[");
  do formula.indices.push_back(read_known(in_, processes_, "process"));
  while (in_.accept(","));
  in_.expect("]");
  if (word.ends_with('K') && formula.indices.size() > 1) {
    formula.indices = {
        std::ranges::min(formula.indices, {}, [&](std::uint32_t process) { return processes_[process]; })};
    warnings_.push_back(
        in_.place_from(start).diagnose(fmt::format("{} takes one process, and as in ReactICS only '{}' counts",
                                                   word, processes_[formula.indices[0]]),
                                       "UE[p,q](f) says that each of them knows f"));
  }
  in_.expect("(");
  Formula known = chain(Mode::Property);
  in_.expect(")");
  const bool is_dual = word.starts_with('N');
  formula.operands.push_back(is_dual ? logic::negation(std::move(known)) : std::move(known));
  return is_dual ? logic::negation(std::move(formula)) : formula;
}

}  // namespace microtome::rs::reactics
