#include "rs/formats/english.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using logic::Formula;
using logic::Op;

constexpr std::string_view sentence_hint =
    "say, for example, 'a is never produced', 'whenever a is present, eventually b is absent' or "
    "'for some path, in the future, a is present'";
/// "within n steps" nests n times.
constexpr std::uint64_t longest_deadline = 100;

Formula on_paths(Op quantifier, Op temporal, Formula operand) {
  return logic::unary(quantifier, logic::unary(temporal, std::move(operand)));
}

/// From loose to tight: if and only if, implies, until, or, and. A prefix reaches to the end of the sentence or
/// bracket.
class SentenceReader {
 public:
  SentenceReader(Scanner& in, Phrases& phrases) : in_(in), phrases_(phrases) {}

  Formula sentence() {
    if (accept("check sentence")) in_.expect(":");
    const std::size_t start = in_.offset();
    Formula formula = equivalence();
    if (!in_.accept(".") && !in_.at_line_end())
      in_.fail_expected("'and', 'or', 'implies' or the end of the sentence");
    if (logic::logic_of(formula) == logic::Logic::Assertion) {
      in_.place_from(start).fail("this sentence does not say when it is to hold",
                                 "start it with 'for all paths, globally,'");
    }
    return formula;
  }

 private:
  /// Takes words in any case. A comma may come before each.
  bool accept(std::string_view words) {
    const std::size_t start = in_.offset();
    for (const std::string_view word : split_words(words)) {
      in_.accept(",");
      if (lower_case(in_.word(name_joiners)) == word) continue;
      in_.rewind(start);
      return false;
    }
    return true;
  }

  std::optional<Op> quantifier() {
    if (accept("for all paths")) return Op::ForAll;
    return accept("for some path") ? std::optional(Op::Exists) : std::nullopt;
  }

  Formula equivalence() {
    const Scanner::Nesting nesting(in_);
    Formula left = implication();
    if (!accept("if and only if")) return left;
    const Formula right = implication();
    return doubled(
        logic::binary(Op::And, logic::binary(Op::Implies, left, right), logic::binary(Op::Implies, right, left)),
        2);
  }

  /// Some phrases repeat their parts, which nested would grow beyond any use.
  Formula doubled(Formula formula, std::uint64_t copies) {
    constexpr std::uint64_t most_copies = 4096;
    copies_ *= copies;
    if (copies_ > most_copies) in_.fail("this sentence is too involved", "split it into several properties");
    return formula;
  }

  Formula implication() {
    const Scanner::Nesting nesting(in_);
    Formula premise = until();
    return accept("implies") ? logic::binary(Op::Implies, std::move(premise), implication()) : premise;
  }

  Formula until() {
    Formula left = junction(Op::Or);
    const std::size_t start = in_.offset();
    const auto paths = quantifier();
    if (paths && accept("until"))
      return logic::unary(*paths, logic::binary(Op::Until, std::move(left), junction(Op::Or)));
    in_.rewind(start);
    return left;
  }

  Formula junction(Op op) {
    std::vector<Formula> parts;
    do parts.push_back(op == Op::Or ? junction(Op::And) : clause());
    while (accept(op == Op::Or ? "or" : "and"));
    return logic::junction(op, std::move(parts));
  }

  Formula clause() {
    in_.accept(",");
    if (in_.accept("(")) {
      Formula inner = equivalence();
      in_.expect(")");
      return inner;
    }
    if (accept("it is not true that")) return logic::negation(equivalence());
    if (accept("whenever")) return response();
    const auto paths = quantifier();
    if (!paths) return statement();
    const Op temporal = accept("globally") ? Op::Globally : accept("in the future") ? Op::Finally : Op::Next;
    if (temporal == Op::Next && !accept("in the next state")) {
      in_.accept(",");
      in_.fail_expected("'globally', 'in the future' or 'in the next state'");
    }
    return on_paths(*paths, temporal, equivalence());
  }

  Formula response() {
    const Scanner::Nesting nesting(in_);
    Formula trigger = junction(Op::Or);
    in_.expect(",", "the form is: whenever a is present, eventually b is present");
    Formula effect;
    if (accept("eventually")) {
      effect = on_paths(Op::ForAll, Op::Finally, equivalence());
    } else if (accept("within")) {
      const std::uint64_t steps = in_.integer("a number of steps", longest_deadline);
      if (!accept("steps") && !accept("step")) in_.fail_expected("'steps'");
      const Formula due = effect = doubled(equivalence(), steps + 1);
      for (std::uint64_t i = 0; i < steps; ++i)
        effect = logic::binary(Op::Or, due, on_paths(Op::ForAll, Op::Next, std::move(effect)));
    } else {
      effect = equivalence();
    }
    return on_paths(Op::ForAll, Op::Globally, logic::binary(Op::Implies, std::move(trigger), std::move(effect)));
  }

  Formula at_least(EntityId entity, std::uint64_t level) {
    if (level == 0) return logic::constant(true);
    return logic::atom(phrases_.model().add_atom({.amounts = {{entity, static_cast<Level>(level)}}}));
  }

  std::uint64_t level() {
    if (accept("true")) return 1;
    return accept("false") ? 0 : in_.integer("a level, 'true' or 'false'", highest_level - 1);
  }

  Formula exactly(EntityId entity) {
    if (accept("true")) return at_least(entity, 1);
    const std::uint64_t wanted = level();
    Formula no_more = logic::negation(at_least(entity, wanted + 1));
    return wanted == 0 ? no_more : logic::binary(Op::And, at_least(entity, wanted), std::move(no_more));
  }

  Formula statement() {
    if (in_.peek() != '"' && in_.peek_word().empty()) in_.fail_expected("an entity", std::string(sentence_hint));
    const std::size_t start = in_.offset();
    if (!in_.quoted()) in_.word(name_joiners);
    const bool has_subject = lower_case(in_.peek_word()) == "is";
    if (accept("changes to")) {
      in_.place_from(start).fail("a state does not remember the one before it",
                                 "say 'a is absent and for some path, in the next state, a is present'");
    }
    if (!has_subject) in_.fail_expected("'is'", std::string(sentence_hint));
    in_.rewind(start);
    const EntityId entity = phrases_.entity(in_, Phrases::Names::Require, name_joiners);
    in_.word();
    // What is there at the start was not produced.
    const auto after_start = [&](Op op, Formula state) {
      return on_paths(Op::ForAll, Op::Next, on_paths(Op::ForAll, op, std::move(state)));
    };
    if (accept("never produced")) return after_start(Op::Globally, logic::negation(at_least(entity, 1)));
    if (accept("always produced")) return after_start(Op::Globally, at_least(entity, 1));
    if (accept("eventually produced")) return after_start(Op::Finally, at_least(entity, 1));
    if (accept("never")) return on_paths(Op::ForAll, Op::Globally, logic::negation(predicate(entity)));
    if (accept("always")) return on_paths(Op::ForAll, Op::Globally, predicate(entity));
    if (accept("eventually")) return on_paths(Op::ForAll, Op::Finally, predicate(entity));
    return accept("not") ? logic::negation(predicate(entity)) : predicate(entity);
  }

  Formula predicate(EntityId entity) {
    if (accept("present") || accept("produced")) return at_least(entity, 1);
    if (accept("absent")) return logic::negation(at_least(entity, 1));
    if (accept("equal to")) return exactly(entity);
    if (accept("greater than or equal to")) return at_least(entity, level());
    if (accept("greater than")) return at_least(entity, level() + 1);
    if (accept("lower than or equal to")) return logic::negation(at_least(entity, level() + 1));
    if (accept("lower than")) return logic::negation(at_least(entity, level()));
    in_.fail_expected("'present', 'absent', 'produced' or a comparison such as 'greater than 2'");
  }

  Scanner& in_;
  Phrases& phrases_;
  std::uint64_t copies_ = 1;
};

}  // namespace

bool at_sentence(Scanner& in) {
  constexpr std::array<std::string_view, 4> openings{"for all", "for some", "check sentence", "changes to"};
  const std::size_t start = in.offset();
  bool found = false;
  for (std::string word; !found && !in.at_line_end();) {
    const std::string before = std::exchange(word, in.quoted() ? "name" : lower_case(in.word(name_joiners)));
    if (word.empty()) in.take(1);
    // An entity may be named "is", and then U or R may follow it.
    const bool is_operand = !word.empty() && word != "u" && word != "r";
    found = std::ranges::count(openings, fmt::format("{} {}", before, word)) > 0 ||
            ((before == "is" || before == "whenever") && is_operand);
  }
  in.rewind(start);
  return found;
}

logic::Formula read_sentence(Scanner& in, Phrases& phrases) {
  return SentenceReader(in, phrases).sentence();
}

}  // namespace microtome::rs
