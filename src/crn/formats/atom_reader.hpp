#pragma once

#include <vector>

#include "crn/formats/test_reader.hpp"

namespace microtome::formats {

/// A formula, with the atoms that its numbers refer to.
struct WrittenFormula {
  logic::Formula formula;
  std::vector<crn::Atom> atoms;
  Place place;

  /// `assertion`, a part of `formula`, as one expression.
  crn::Expression condition_of(const logic::Formula& assertion) const;
  /// `part` of `formula`, with only its own atoms. Refuses what the oracles cannot judge.
  crn::Probe probe_of(logic::Formula part, const crn::TestVariables& variables) const;
};

/// Reads the formulas of a suite, whose atoms compare arithmetic on counts, #[...] and TIME(...).
class AtomReader {
 public:
  /// Each #[...] and TIME(...) is added to `probes`; with a null pointer they are refused.
  AtomReader(Scanner& in, const crn::Suite& suite, const Definitions& definitions, std::vector<crn::Probe>* probes)
      : in_(in), suite_(suite), variables_(suite.variables()), definitions_(definitions), probes_(probes) {}

  WrittenFormula formula();
  crn::Expression sum();

 private:
  std::optional<crn::Atom> atom();
  bool bracket_holds_a_number();
  crn::Expression product();
  crn::Expression signed_power();
  crn::Expression primary();
  std::optional<crn::Expression> call();
  crn::Expression probe(bool timed);
  crn::Expression quantity(bool is_condition);
  crn::Expression value_named(const std::string& name, Span span, bool is_condition);
  crn::Expression joined(crn::Expression::Op op, crn::Expression left, crn::Expression right);

  Scanner& in_;
  const crn::Suite& suite_;
  crn::TestVariables variables_;
  const Definitions& definitions_;
  std::vector<crn::Probe>* probes_;
};

/// The text of `span` on one line, without comments.
std::string written_text(const Source& source, Span span);

inline constexpr Syntax suite_syntax{.not_a_comment = "#[", .skips_newlines = true};

}  // namespace microtome::formats
