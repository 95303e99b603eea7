#include "boolean/formats/arithmetic.hpp"

#include "support/text.hpp"

namespace microtome::boolean {
namespace {

class ArithmeticReader {
 public:
  ArithmeticReader(Scanner& in, const NameReader& read_name) : in_(in), read_name_(read_name) {}

  Expression conditional() {
    const Scanner::Nesting nesting(in_);
    Expression condition = exclusive_or();
    if (!in_.accept("?")) return condition;
    Expression then = conditional();
    in_.expect(":");
    return checked(choice(std::move(condition), std::move(then), conditional()));
  }

 private:
  using Op = Expression::Op;

  Expression checked(Expression expression) {
    // Attributes are written out where they are used, so a short file could stand for an enormous expression.
    constexpr std::uint32_t most_terms = 1'000'000;
    if (expression.size > most_terms)
      in_.fail("with its names written out, this passes the limit of 1,000,000 terms");
    return expression;
  }

  /// Reads operands for as long as `accept_operator` finds one, and joins them from the left.
  template <class AcceptOperator>
  Expression chain(Expression (ArithmeticReader::*operand)(), AcceptOperator accept_operator) {
    Expression left = (this->*operand)();
    for (std::size_t count = 0; const auto join = accept_operator(); ++count) {
      if (count == Expression::largest) in_.fail("this passes the limit of 2,000 operators in a row");
      left = checked(join(std::move(left), (this->*operand)()));
    }
    return left;
  }

  using Join = Expression (*)(Expression, Expression);
  template <Op op, bool is_mirrored = false>
  static Expression joined(Expression left, Expression right) {
    return is_mirrored ? operation(op, std::move(right), std::move(left))
                       : operation(op, std::move(left), std::move(right));
  }
  static Expression differ(Expression left, Expression right) {
    return operation(Op::NotEqual, operation(Op::Not, std::move(left)), operation(Op::Not, std::move(right)));
  }

  /// A published rule may have thousands of terms, so they are joined as a balanced tree, which is shallow.
  template <class AcceptOperator>
  Expression junction(Op op, Expression (ArithmeticReader::*operand)(), AcceptOperator accept_operator) {
    std::vector<Expression> parts;
    do {
      parts.push_back((this->*operand)());
    } while (accept_operator());
    for (std::size_t gap = 1; gap < parts.size(); gap *= 2) {
      for (std::size_t i = 0; i + gap < parts.size(); i += 2 * gap)
        parts[i] = checked(operation(op, std::move(parts[i]), std::move(parts[i + gap])));
    }
    return std::move(parts[0]);
  }

  Expression exclusive_or() {
    return chain(&ArithmeticReader::disjunction,
                 [&]() -> Join { return in_.accept("^") || accept_keyword(in_, "xor") ? differ : nullptr; });
  }
  Expression disjunction() {
    return junction(Op::Or, &ArithmeticReader::conjunction,
                    [&] { return in_.accept("||") || in_.accept("|") || accept_keyword(in_, "or"); });
  }
  Expression conjunction() {
    return junction(Op::And, &ArithmeticReader::equality,
                    [&] { return in_.accept("&&") || in_.accept("&") || accept_keyword(in_, "and"); });
  }
  Expression equality() {
    return chain(&ArithmeticReader::comparison, [&]() -> Join {
      if (in_.accept("==")) return joined<Op::Equal>;
      return in_.accept("!=") ? joined<Op::NotEqual> : nullptr;
    });
  }
  Expression comparison() {
    return chain(&ArithmeticReader::sum, [&]() -> Join {
      if (in_.accept("<=")) return joined<Op::LessOrEqual>;
      if (in_.accept(">=")) return joined<Op::LessOrEqual, true>;
      if (in_.accept("<")) return joined<Op::Less>;
      return in_.accept(">") ? joined<Op::Less, true> : nullptr;
    });
  }
  Expression sum() {
    return chain(&ArithmeticReader::product, [&]() -> Join {
      if (in_.accept("+")) return joined<Op::Add>;
      return in_.accept("-") ? joined<Op::Subtract> : nullptr;
    });
  }
  Expression product() {
    return chain(&ArithmeticReader::primary, [&]() -> Join {
      if (in_.accept("*")) return joined<Op::Multiply>;
      return in_.accept("/") ? joined<Op::Divide> : nullptr;
    });
  }

  std::optional<Expression> call() {
    const std::size_t start = in_.offset();
    const std::string_view name = in_.word();
    if ((name != "exp" && name != "log") || !in_.accept("(")) {
      in_.rewind(start);
      return std::nullopt;
    }
    Expression value = conditional();
    if (in_.accept(",")) {
      value = operation(name == "exp" ? Op::Power : Op::LogToBase, conditional(), std::move(value));
    } else {
      value = operation(name == "exp" ? Op::Exp : Op::Log, std::move(value));
    }
    in_.expect(")");
    return value;
  }

  Expression primary() {
    const Scanner::Nesting nesting(in_);
    if (in_.accept("!") || accept_keyword(in_, "not")) return operation(Op::Not, primary());
    if (in_.accept("-")) return operation(Op::Subtract, number(0), primary());
    if (in_.accept("+")) return primary();
    if (in_.accept("(")) {
      Expression inner = conditional();
      in_.expect(")");
      return inner;
    }
    if (in_.at_digit() || in_.peek() == '.') return number(in_.real("a number"));
    if (accept_keyword(in_, "true")) return number(1);
    if (accept_keyword(in_, "false")) return number(0);
    if (std::optional<Expression> value = call()) return std::move(*value);
    return read_name_(in_);
  }

  Scanner& in_;
  const NameReader& read_name_;
};

}  // namespace

bool accept_keyword(Scanner& in, std::string_view lower_case_word) {
  const std::string_view word = in.peek_word();
  return word.size() == lower_case_word.size() && lower_case(word) == lower_case_word && !in.word().empty();
}

Expression choice(Expression condition, Expression then, Expression otherwise) {
  if (condition.is_constant()) return std::move(condition.value != 0 ? then : otherwise);
  std::vector<Expression> operands;
  for (Expression* part : {&condition, &then, &otherwise}) operands.push_back(std::move(*part));
  return operation(Expression::Op::Choose, std::move(operands));
}

Expression read_arithmetic(Scanner& in, const NameReader& read_name) {
  return ArithmeticReader(in, read_name).conditional();
}

}  // namespace microtome::boolean
