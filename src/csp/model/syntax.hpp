#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "support/source.hpp"

namespace microtome::csp {

/// The constructs of CSPM. A comment lists the operands. An "item" is an expression, or an Each or a Range that
/// stands for many, so that a comprehension or a replicated operator is the plain one with an Each among its
/// items.
enum class Form : std::uint8_t {
  Number,
  Boolean,
  Text,
  Wildcard,
  Name,  ///< until resolve_names makes it one of the next five, with its index in `number`
  Variable,
  Defined,
  Symbol,
  Builtin,
  Unknown,  ///< an undefined name in a channel's type, which is an error only if the channel is used
  Apply,    ///< function, arguments...
  Lambda,   ///< patterns..., body
  Let,      ///< body; `clauses` are the local definitions
  If,
  Element,  ///< the part of a tuple at `number`
  Negate,
  Not,
  Length,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Concatenate,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  And,
  Or,
  Both,  ///< the pattern p @@ q
  Dot,
  Tuple,
  Set,          ///< items...
  Sequence,     ///< items...
  Productions,  ///< items...
  Range,        ///< from, and to unless it is open
  Each,         ///< items..., once for each way to satisfy `qualifiers`
  Generator,    ///< pattern, set or sequence
  Type,         ///< alternatives..., each a product of sets
  DataType,     ///< constructors...
  Output,       ///< value
  Input,        ///< pattern, and optionally a set
  Selection,    ///< as Input, for c$x
  // Process operators, which are unfolded only when their behaviour is needed.
  Prefix,          ///< fields..., process
  Guard,           ///< condition, process
  ExternalChoice,  ///< items...
  InternalChoice,  ///< items...
  Then,            ///< items...
  Interleave,      ///< items...
  Parallel,        ///< set, items...
  Alphabetised,    ///< items..., each a tuple of alphabet and process
  Linked,          ///< a sequence of pairs and two processes, or else one Each of a tuple of pairs and process
  Hide,            ///< process, set
  Project,         ///< process, the set that is not hidden
  Rename,          ///< process, a sequence of pairs
  Interrupt,
  Timeout,
  Exception,  ///< process, handler, set
};

inline bool is_process_operator(Form form) {
  return form >= Form::Prefix;
}

using VariableId = std::uint32_t;
struct Expr;

/// One equation: `left` is a name, a name applied to patterns, or a pattern.
struct Clause {
  Expr* left = nullptr;
  Expr* body = nullptr;
};

/// An expression or a pattern.
struct Expr {
  Form form = Form::Number;
  std::uint32_t id = 0;
  Place place;
  std::int32_t number = 0;
  std::string name;
  std::vector<Expr*> operands;
  std::vector<Expr*> qualifiers;
  std::vector<Clause> clauses;
  /// The variables that its value depends on, in rising order. A closure captures these and no others, so that
  /// states that differ only in a forgotten value are one state.
  std::vector<VariableId> free;
  /// Variables are numbered as they are bound, so those from here on are bound inside the expression.
  VariableId first_own_variable = 0;
};

/// A constant or a function, at the top level or in a let.
struct Definition {
  struct Case {
    /// The patterns of all its argument lists, one list after the other.
    std::vector<Expr*> patterns;
    Expr* body = nullptr;
  };
  std::string name;
  Place place;
  bool is_local = false;
  /// The length of each argument list; empty for a constant.
  std::vector<std::size_t> arities;
  std::vector<Case> cases;
  std::vector<VariableId> free;
  VariableId first_own_variable = 0;
};

/// A channel, or a constructor of a datatype.
struct Symbol {
  std::string name;
  Place place;
  bool is_channel = false;
  /// The dotted sets of its fields, if it has any.
  Expr* type = nullptr;
};

enum class SemanticModel { Traces, Failures, FailuresDivergences };

struct Assertion {
  enum class Kind { Refinement, DeadlockFree, DivergenceFree, Deterministic, HasTrace, Ltl, Boolean };
  Kind kind = Kind::Refinement;
  SemanticModel model = SemanticModel::FailuresDivergences;
  bool negated = false;
  /// As written, without comments.
  std::string text;
  Place place;
  /// The process under test, or the condition.
  Expr* subject = nullptr;
  /// The specification, the trace, or the formula as a Text.
  Expr* claim = nullptr;
};

/// A CSPM script. Its expressions point at each other, so it can be moved and not copied.
struct Script {
  Script() = default;
  Script(Script&&) noexcept = default;
  Script& operator=(Script&&) noexcept = default;
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script() = default;

  Expr* add(Form form, Place place, std::vector<Expr*> operands = {}) {
    const auto id = static_cast<std::uint32_t>(expressions.size());
    expressions.push_back({.form = form, .id = id, .place = std::move(place), .operands = std::move(operands)});
    return &expressions.back();
  }

  std::deque<Expr> expressions;
  std::vector<Clause> clauses;
  std::vector<Symbol> symbols;
  std::vector<Assertion> assertions;
  /// What the parser has to say, until the reader's caller takes it.
  Warnings warnings;

  // Filled by resolve_names.
  struct Meaning {
    Form form = Form::Unknown;
    std::uint32_t index = 0;
  };
  std::deque<Definition> definitions;
  std::unordered_map<std::string, Meaning> globals;
  VariableId variables = 0;
};

/// Groups clauses into definitions, binds every name, and checks patterns. Call it once, on the whole script.
void resolve_names(Script& script, Warnings& warnings);
/// The same for one more expression, in the scope of a script that has been resolved.
void resolve_names(Script& script, Expr& expression);

}  // namespace microtome::csp
