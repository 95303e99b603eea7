#include "logic/sentences.hpp"

#include "support/text.hpp"

namespace microtome::logic {
namespace {

/// "within n steps" nests n times.
constexpr std::uint64_t longest_deadline = 100;

/// From loose to tight: if and only if, implies, until, or, and. A prefix reaches to the end of the sentence or
/// bracket.
class SentenceReader {
 public:
  SentenceReader(Scanner& in, const SentenceVocabulary& vocabulary) : in_(in), vocabulary_(vocabulary) {}

  Formula sentence() {
    if (accept("check sentence")) in_.expect(":");
    const std::size_t start = in_.offset();
    Formula formula = equivalence();
    if (!in_.accept(".") && !in_.at_line_end())
      in_.fail_expected("'and', 'or', 'implies' or the end of the sentence");
    if (logic_of(formula) == Logic::Assertion) {
      in_.place_from(start).fail("this sentence does not say when it is to hold",
                                 "start it with 'for all paths, globally,'");
    }
    return formula;
  }

 private:
  bool accept(std::string_view words) { return accept_words(in_, words, vocabulary_.joiners); }

  std::optional<Op> quantifier() {
    if (accept("for all paths")) return Op::ForAll;
    return accept("for some path") ? std::optional(Op::Exists) : std::nullopt;
  }

  Formula equivalence() {
    const Scanner::Nesting nesting(in_);
    Formula left = implication();
    if (!accept("if and only if")) return left;
    const Formula right = implication();
    return doubled(binary(Op::And, binary(Op::Implies, left, right), binary(Op::Implies, right, left)), 2);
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
    return accept("implies") ? binary(Op::Implies, std::move(premise), implication()) : premise;
  }

  Formula until() {
    Formula left = junction(Op::Or);
    const std::size_t start = in_.offset();
    const auto paths = quantifier();
    if (paths && accept("until")) return unary(*paths, binary(Op::Until, std::move(left), junction(Op::Or)));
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
    if (accept("it is not true that")) return negation(equivalence());
    if (accept("whenever")) return response();
    const auto paths = quantifier();
    if (!paths) return vocabulary_.read_statement(in_);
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
        effect = binary(Op::Or, due, on_paths(Op::ForAll, Op::Next, std::move(effect)));
    } else {
      effect = equivalence();
    }
    return on_paths(Op::ForAll, Op::Globally, binary(Op::Implies, std::move(trigger), std::move(effect)));
  }

  Scanner& in_;
  const SentenceVocabulary& vocabulary_;
  std::uint64_t copies_ = 1;
};

}  // namespace

bool accept_words(Scanner& in, std::string_view words, std::string_view joiners) {
  const std::size_t start = in.offset();
  for (const std::string_view word : split_words(words)) {
    in.accept(",");
    if (lower_case(in.word(joiners)) == word) continue;
    in.rewind(start);
    return false;
  }
  return true;
}

Formula parse_sentence(Scanner& in, const SentenceVocabulary& vocabulary) {
  return SentenceReader(in, vocabulary).sentence();
}

Formula on_paths(Op quantifier, Op temporal, Formula operand) {
  return unary(quantifier, unary(temporal, std::move(operand)));
}

}  // namespace microtome::logic
