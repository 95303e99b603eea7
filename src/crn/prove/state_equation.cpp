#include "crn/prove/state_equation.hpp"

#include <gmpxx.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "support/expression_bounds.hpp"

namespace microtome::crn {
namespace {

/// A table of fractions with more entries than this would take longer than the rest of a proof.
constexpr std::size_t largest_tableau = 250'000;

/// A row for each constraint `a x <= b` as a's entries and then b, and last the row of the gains `c` and then 0.
using Tableau = std::vector<std::vector<mpq_class>>;

/// Exchanges the variable of a column for that of a row.
void pivot_at(Tableau& table, std::size_t row, std::size_t column) {
  const mpq_class inverse = 1 / table[row][column];
  table[row][column] = 1;
  for (mpq_class& entry : table[row]) entry *= inverse;
  for (std::size_t other = 0; other < table.size(); ++other) {
    if (other == row || table[other][column] == 0) continue;
    const mpq_class factor = std::exchange(table[other][column], 0);
    for (std::size_t i = 0; i < table[row].size(); ++i) {
      if (table[row][i] != 0) table[other][i] -= factor * table[row][i];
    }
  }
}

/// The greatest `c x` with `x >= 0`, by the simplex method in exact fractions. Nothing if there is no bound. No b
/// is negative, so the search can start at 0, and Bland's rule of taking the lowest-numbered variable makes it
/// end.
std::optional<mpq_class> maximum_of(Tableau table, const Budget& budget) {
  const std::size_t rows = table.size() - 1;
  const std::size_t columns = table[0].size() - 1;
  std::vector<std::size_t> numbers(columns + rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  for (;;) {
    budget.check();
    std::optional<std::size_t> column;
    for (std::size_t i = 0; i < columns; ++i) {
      if (table[rows][i] > 0 && (!column || numbers[i] < numbers[*column])) column = i;
    }
    if (!column) return mpq_class(-table[rows][columns]);
    const auto room = [&](std::size_t i) {
      return std::pair(mpq_class(table[i][columns] / table[i][*column]), numbers[columns + i]);
    };
    std::optional<std::size_t> row;
    for (std::size_t i = 0; i < rows; ++i) {
      if (table[i][*column] > 0 && (!row || room(i) < room(*row))) row = i;
    }
    if (!row) return std::nullopt;
    pivot_at(table, *row, *column);
    std::swap(numbers[*column], numbers[columns + *row]);
  }
}

/// Counts that runs from `start` are seen to reach. The search goes on only from a state that brings some species
/// nearer to what a reaction needs of it, and so takes a few states for each species.
std::vector<double> counts_seen(const PetriNet& net, const std::vector<double>& start) {
  std::vector<double> seen = start;
  if (start.size() * net.transitions.size() > largest_tableau) return seen;
  std::vector<double> needed(start.size());
  for (const PetriNet::Transition& transition : net.transitions) {
    for (const PetriNet::Arc& arc : transition) needed[arc.species] = std::max(needed[arc.species], arc.needs);
  }
  std::vector<std::vector<double>> states{start};
  for (std::size_t next = 0; next < states.size() && states.size() <= 4 * start.size(); ++next) {
    for (std::size_t reaction = 0; reaction < net.transitions.size(); ++reaction) {
      const auto gains = [&](const PetriNet::Arc& arc) {
        return seen[arc.species] < std::min(needed[arc.species], states[next][arc.species] + arc.change);
      };
      if (!net.is_enabled(reaction, states[next]) || std::ranges::none_of(net.transitions[reaction], gains))
        continue;
      std::vector<double> state = states[next];
      net.fire(reaction, state);
      for (const PetriNet::Arc& arc : net.transitions[reaction])
        seen[arc.species] = std::max(seen[arc.species], state[arc.species]);
      states.push_back(std::move(state));
    }
  }
  return seen;
}

}  // namespace

StateEquation::StateEquation(const PetriNet& net, State start, const Budget& budget)
    : net_(net), budget_(budget), start_(start.begin(), start.end()) {
  // A reaction is live once the reactions that are live already might give it what it needs.
  std::vector<bool> is_live(net.transitions.size());
  std::vector<double> most = start_;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::uint32_t reaction = 0; reaction < is_live.size(); ++reaction) {
      if (is_live[reaction] || !net.is_enabled(reaction, most)) continue;
      is_live[reaction] = has_grown = true;
      live_.push_back(reaction);
      for (const PetriNet::Arc& arc : net.transitions[reaction]) {
        if (arc.change > 0) most[arc.species] = HUGE_VAL;
      }
    }
  }
  // A count that a run is seen to reach needs no bound to be worked out.
  const std::vector<double> seen = counts_seen(net, start_);
  const auto lacks = [&](const PetriNet::Arc& arc) {
    return arc.needs > seen[arc.species] && arc.needs > range_of(arc.species).most;
  };
  for (std::vector<std::uint32_t> kept = live_; std::erase_if(kept, [&](std::uint32_t reaction) {
                                                  return std::ranges::any_of(net.transitions[reaction], lacks);
                                                }) > 0;) {
    live_ = kept;
    known_.clear();
  }
}

/// The weights are whole, so the sum changes by whole numbers.
double StateEquation::greatest_rise(const std::map<std::uint32_t, double>& weights, double sign) const {
  if (start_.size() * live_.size() > largest_tableau) return HUGE_VAL;
  Tableau table(start_.size() + 1, std::vector<mpq_class>(live_.size() + 1));
  for (std::size_t column = 0; column < live_.size(); ++column) {
    for (const PetriNet::Arc& arc : net_.transitions[live_[column]]) {
      if (arc.change == 0) continue;
      table[arc.species][column] = -arc.change;
      table[arc.species].back() = start_[arc.species];
      if (const auto weight = weights.find(arc.species); weight != weights.end())
        table.back()[column] += mpq_class(sign * weight->second) * arc.change;
    }
  }
  const std::optional<mpq_class> rise = maximum_of(std::move(table), budget_);
  if (!rise || *rise > static_cast<double>(largest_count)) return HUGE_VAL;
  return mpz_class(*rise).get_d();
}

Range StateEquation::range_of(const std::map<std::uint32_t, double>& weights) {
  if (const auto found = known_.find(weights); found != known_.end()) return found->second;
  double now = 0;
  for (const auto& [species, weight] : weights) now += weight * start_[species];
  return known_[weights] = {now - greatest_rise(weights, -1), now + greatest_rise(weights, 1)};
}

Range StateEquation::truth_bounds(const Expression& condition, const std::function<Range(SpeciesId)>& counts) {
  using Op = Expression::Op;
  if (condition.op == Op::And || condition.op == Op::Or || condition.op == Op::Not) {
    Expression outline{.op = condition.op, .operands = {variable(0), variable(1)}};
    outline.operands.resize(condition.operands.size());
    return bounds_of(outline, [&](std::uint32_t i) { return truth_bounds(condition.operands[i], counts); });
  }
  const Range by_species = bounds_of(condition, [&](SpeciesId id) { return counts ? counts(id) : range_of(id); });
  std::optional<LinearForm> form = condition.is_comparison() ? linear_form(condition) : std::nullopt;
  if (truth_of(by_species) || !form) return by_species;
  // Halves and quarters become whole by this, and any other fraction is not held exactly.
  constexpr double scale = 64;
  const bool has_fraction = std::ranges::any_of(
      form->coefficients, [](const auto& term) { return term.second != std::floor(term.second); });
  for (auto& [species, weight] : form->coefficients) {
    if (has_fraction) weight *= scale;
    if (weight != std::floor(weight)) return by_species;
  }
  const double bound = -form->constant * (has_fraction ? scale : 1);
  return compared(condition.op, range_of(form->coefficients), {bound, bound});
}

std::optional<bool> StateEquation::truth(const Expression& condition,
                                         const std::function<Range(SpeciesId)>& counts) {
  return truth_of(truth_bounds(condition, counts));
}

}  // namespace microtome::crn
