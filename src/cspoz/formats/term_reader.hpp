#pragma once

#include <map>

#include "cspoz/model/class.hpp"
#include "support/scanner.hpp"

namespace microtome::formats {

/// The constants of a class, and the values of its enumerations.
using ClassConstants = std::map<std::string, csp::oz::Term, std::less<>>;

/// Reads the typed expressions of the Object-Z part.
class TermReader {
 public:
  using Term = csp::oz::Term;

  /// Primes and parameters are allowed only with an `operation`.
  TermReader(Scanner& scanner, const csp::oz::Class& spec, const ClassConstants& constants,
             const csp::oz::Operation* operation = nullptr)
      : in_(scanner), spec_(spec), constants_(constants), operation_(operation) {}

  Term predicate() { return of_sort(csp::oz::boolean_sort, &TermReader::implication); }
  /// A predicate with no connective outside brackets.
  Term atomic_predicate() { return of_sort(csp::oz::boolean_sort, &TermReader::comparison); }
  /// An integer that is known without a state.
  csp::oz::Number number();

 private:
  using Rule = Term (TermReader::*)();
  Term of_sort(csp::oz::Sort sort, Rule rule);
  void require(const Term& term, csp::oz::Sort sort, std::size_t start) const;
  Term implication();
  Term joined(csp::oz::Op op, std::string_view symbol, Rule rule);
  Term disjunction() { return joined(csp::oz::Op::Or, "|", &TermReader::conjunction); }
  Term conjunction() { return joined(csp::oz::Op::And, "&", &TermReader::negation); }
  Term negation();
  Term comparison();
  Term chain(std::string_view symbols, Rule rule);
  Term sum() { return chain("+-", &TermReader::product); }
  Term product() { return chain("*/%", &TermReader::primary); }
  Term primary();
  Term named();

  Scanner& in_;
  const csp::oz::Class& spec_;
  const ClassConstants& constants_;
  const csp::oz::Operation* operation_;
};

/// Reads LTL over the states and events of a class, to the end of the scanner's text.
csp::oz::Property read_class_formula(Scanner& scanner, const csp::oz::Class& spec,
                                     const ClassConstants& constants);

/// The place of the item with this name.
template <class Item>
std::optional<std::uint32_t> index_named(const std::vector<Item>& items, std::string_view name) {
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    if (items[i].name == name) return i;
  }
  return std::nullopt;
}

}  // namespace microtome::formats
