// A backtracking search. Linear conjuncts bound each unknown, which settles equalities at once; whatever else the
// precondition says is checked on candidates within the bounds.

#include "crn/suite/follow_up.hpp"

#include <algorithm>
#include <cmath>

namespace microtome::crn {
namespace {

/// The bounds may be too wide by one, which checking the candidates makes up for.
Range bounds_of(std::uint32_t unknown, const std::vector<Expression>& conjuncts) {
  Range bounds{0, largest_count};
  for (const Expression& conjunct : conjuncts) {
    if (!conjunct.is_comparison() || conjunct.op == Expression::Op::NotEqual) continue;
    const auto form = linear_form(conjunct);
    if (!form || !form->coefficients.contains(unknown)) continue;
    const double own = form->coefficients.at(unknown);
    const double limit = -form->constant / own;
    for (const double sign : {1.0, -1.0}) {
      // With sign * form <= 0, the other unknowns can be dropped if they only add to it.
      const auto only_adds = [&](const auto& term) { return term.first == unknown || sign * term.second > 0; };
      if ((sign < 0 && conjunct.op != Expression::Op::Equal) ||
          !std::ranges::all_of(form->coefficients, only_adds)) {
        continue;
      }
      if (sign * own > 0) bounds.most = std::min(bounds.most, std::round(limit));
      if (sign * own < 0) bounds.least = std::max(bounds.least, std::round(limit));
    }
  }
  return bounds;
}

/// The counts at which a comparison anywhere in `condition` turns. They find the far arm of a disjunction.
void add_turning_points(const Expression& condition, std::uint32_t unknown, std::vector<double>& points) {
  if (!condition.is_comparison()) {
    for (const Expression& operand : condition.operands) add_turning_points(operand, unknown, points);
  } else if (const auto form = linear_form(condition); form && form->coefficients.contains(unknown)) {
    const double point = std::round(-form->constant / form->coefficients.at(unknown));
    points.insert(points.end(), {point + 0.0, point + 1, point - 1});
  }
}

class FollowUpSearch {
 public:
  FollowUpSearch(std::vector<double>& values, Random random, std::uint64_t spread)
      : values_(values), random_(random), spread_(spread) {}

  bool solve(const Expression& condition) {
    const std::vector<Expression> conjuncts = conjuncts_of(condition);
    if (std::ranges::count(conjuncts, number(0)) > 0) return false;
    const std::vector<std::uint32_t> unknowns = variables_of(condition);
    if (unknowns.empty()) return holds(condition, {});

    const std::uint32_t unknown = *std::ranges::min_element(unknowns, {}, [&](std::uint32_t candidate) {
      const Range bounds = bounds_of(candidate, conjuncts);
      return bounds.most - bounds.least;
    });
    const Range bounds = bounds_of(unknown, conjuncts);
    if (bounds.least > bounds.most) return false;
    const auto works = [&](double count) {
      if (!bounds.contains(count) || ++tries_ > most_tries) return false;
      values_[unknown] = count + 0.0;
      return solve(
          substitute(condition, [&](std::uint32_t v) { return v == unknown ? number(count) : variable(v); }));
    };

    const auto width = static_cast<std::uint64_t>(bounds.most - bounds.least);
    std::vector<double> candidates;
    for (int i = 0; i < random_tries && spread_ > 0 && width > 0; ++i) {
      candidates.push_back(bounds.least + static_cast<double>(random_.below(std::min(width, spread_) + 1)));
    }
    if (std::ranges::any_of(candidates, works)) return true;
    for (std::uint64_t step = 0; step <= std::min(width, longest_sweep); ++step) {
      if (works(bounds.least + static_cast<double>(step))) return true;
    }
    candidates.clear();
    if (width > longest_sweep) add_turning_points(condition, unknown, candidates);
    return std::ranges::any_of(candidates, works);
  }

 private:
  /// A few random counts come first, so that follow-ups vary. A sweep upwards from the lower bound then finds a
  /// count that chance would miss. The two bounds keep a precondition that has no solution from taking long.
  static constexpr int random_tries = 8;
  static constexpr std::uint64_t longest_sweep = 2000;
  static constexpr std::uint64_t most_tries = 20'000;

  std::vector<double>& values_;
  Random random_;
  /// How far above its lower bound a count is drawn; 0 for the smallest.
  std::uint64_t spread_;
  std::uint64_t tries_ = 0;
};

}  // namespace

std::optional<Case> meet_precondition(const Suite& suite, const Test& test, Case base, const GivenCounts& given,
                                      Prefer prefer) {
  const TestVariables variables = suite.variables();
  base.follow_up.clear();
  std::vector<double> values = suite.valuation(base);
  if (test.has_follow_up) {
    std::vector<bool> unknown(values.size());
    double largest = 10;
    for (std::size_t i = 0; i < suite.inputs.size(); ++i) {
      const std::uint32_t primed = variables.initial(suite.inputs[i], true);
      unknown[primed] = given.empty() || !given[i];
      if (!unknown[primed]) values[primed] = *given[i];
      largest = std::max(largest, base.inputs[i]);
    }
    const Expression condition = substitute(
        test.precondition, [&](std::uint32_t v) { return unknown[v] ? variable(v) : number(values[v]); });
    FollowUpSearch search(values, Random(suite.seed, stream_of(base.inputs, 3)),
                          prefer == Prefer::Random ? static_cast<std::uint64_t>(largest) : 0);
    if (!search.solve(condition)) return std::nullopt;
    for (const SpeciesId input : suite.inputs) base.follow_up.push_back(values[variables.initial(input, true)]);
  }
  return holds(test.precondition, suite.valuation(base)) ? std::optional(std::move(base)) : std::nullopt;
}

}  // namespace microtome::crn
