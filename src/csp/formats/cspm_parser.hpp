#pragma once

#include <optional>

#include "csp/formats/cspm_tokens.hpp"
#include "csp/model/syntax.hpp"

namespace microtome::csp {

/// Parses CSPM's expressions and equations into a script. Names are left for csp::resolve_names.
class CspmParser {
 public:
  using Expr = csp::Expr;

  CspmParser(Script& script, const Source& source, Span part)
      : script_(script), source_(source), tokens_(cspm_tokens(source, part)) {}

  Expr* expression() { return enclosed(false); }
  /// Adds "left = body" to `clauses`, or skips a type annotation.
  void clause(std::vector<Clause>& clauses);
  /// "a <- b, c <- d | qualifiers", as a sequence of pairs.
  Expr* pairs(std::string_view arrow) { return pairs_from(position(), nullptr, arrow); }

  const CspmToken& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  bool at(std::string_view text) const { return peek().text == text; }
  bool at_end() const { return peek().kind == CspmToken::Kind::End; }
  const CspmToken& take() { return tokens_[at_end() ? at_ : at_++]; }
  bool accept(std::string_view text);
  void expect(std::string_view text, std::string hint = {});
  Expr* name(std::string_view what);
  std::size_t position() const { return at_; }
  void rewind(std::size_t position) { at_ = position; }
  Place place_from(std::size_t position) const;
  /// The tokens from `position` on, with one blank wherever the source has blanks or comments.
  std::string text_from(std::size_t position) const;
  [[noreturn]] void fail(std::string message, std::string hint = {}) const;
  [[noreturn]] void fail_expected(std::string_view what, std::string hint = {}) const;

  /// How tightly an operator binds, the loosest first.
  enum Level : int {
    Hiding,
    Interleaving,
    Synchronising,
    Choosing,
    Offering,
    Interrupting,
    TimingOut,
    Sequencing,
    Prefixing,
    Disjunction,
    Conjunction,
    Negation,
    Comparison,
    Dotting,
    Sum,
    Product,
    Measuring,
    Joining,
  };

 private:
  Expr* make(Form form, std::size_t start, std::vector<Expr*> operands = {});
  /// A whole expression, where `in_sequence` says whether a ">" may close one.
  Expr* enclosed(bool in_sequence);
  Expr* binding(int level);
  /// Nothing if no operator of at least `level` follows.
  Expr* continued(std::size_t start, Expr* left, int level);
  Expr* bracketed_operator(std::size_t start, Expr* left);
  Expr* prefix(std::size_t start, Expr* head);
  Expr* applied();
  Expr* primary();
  Expr* number(bool negative);
  Expr* collection(Form form, std::string_view close);
  Expr* replicated(Form form, std::size_t start, Expr* parameter);
  Expr* pairs_from(std::size_t start, Expr* first, std::string_view arrow);
  std::vector<Expr*> qualifiers(bool in_sequence);
  std::vector<Expr*> list_until(std::string_view close);
  bool closes_sequence() const;
  bool starts_equation() const;
  bool skip_annotation();

  Script& script_;
  Source source_;
  std::vector<CspmToken> tokens_;
  std::size_t at_ = 0;
  bool in_sequence_ = false;
};

}  // namespace microtome::csp
