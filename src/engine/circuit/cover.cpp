#include "engine/circuit/cover.hpp"

#include <array>
#include <map>

#include "engine/irredundant_cover.hpp"
#include "support/bit_set.hpp"
#include "support/sorted.hpp"

namespace microtome::engine {
namespace {

/// A rule is minimised through its truth table, which at this many variables takes 8 KiB.
constexpr std::size_t most_table_variables = 16;
constexpr std::size_t word_variables = 6;
/// Factoring recurses once for each signal that it takes out. Below this depth the cubes are left as they are.
constexpr int deepest_factoring = 200;
/// For each variable within a word, the rows where it is true.
constexpr std::array<Word, word_variables> true_rows{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                                     0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

using TruthTable = std::vector<Word>;

TruthTable table_of(const std::vector<Cube>& cubes, const std::vector<NodeId>& variables) {
  TruthTable table(words_for(std::size_t{1} << variables.size()));
  for (const Cube& cube : cubes) {
    Word rows = ~Word{0};
    std::size_t free = table.size() - 1;
    std::size_t fixed = 0;
    for (const Signal signal : cube) {
      const auto variable =
          static_cast<std::size_t>(std::ranges::lower_bound(variables, signal.node()) - variables.begin());
      if (variable < word_variables) {
        rows &= signal.is_negated() ? ~true_rows[variable] : true_rows[variable];
      } else {
        const std::size_t bit = std::size_t{1} << (variable - word_variables);
        free &= ~bit;
        fixed |= signal.is_negated() ? 0 : bit;
      }
    }
    for (std::size_t subset = free;; subset = (subset - 1) & free) {
      table[fixed | subset] |= rows;
      if (subset == 0) break;
    }
  }
  return table;
}

/// Truth tables as an algebra for `irredundant_cover`.
struct TableAlgebra {
  /// A table over the first `count` variables.
  struct Table {
    TruthTable rows;
    std::size_t count = 0;
  };

  const std::vector<NodeId>& variables;
  /// A longer cover is of no use, and is left unfinished.
  std::size_t most_cubes;
  std::vector<Cube> cubes;
  Cube path;

  static bool is_filled_with(const Table& table, Word word) {
    return std::ranges::all_of(table.rows, [&](Word one) { return one == word; });
  }
  bool needs_no_term(const Table& least) const { return cubes.size() > most_cubes || is_filled_with(least, 0); }
  static bool is_true(const Table& table) { return is_filled_with(table, ~Word{0}); }

  template <class Operation>
  static Table rowwise(Table left, const Table& right, Operation operation) {
    std::ranges::transform(left.rows, right.rows, left.rows.begin(), operation);
    return left;
  }
  static Table both(Table one, const Table& other) { return rowwise(std::move(one), other, std::bit_and()); }
  static Table either(Table one, const Table& other) { return rowwise(std::move(one), other, std::bit_or()); }
  static Table without(Table one, const Table& other) {
    return rowwise(std::move(one), other, [](Word kept, Word taken) { return kept & ~taken; });
  }
  static Table decide(std::size_t variable, Table off, const Table& on) {
    if (variable < word_variables) {
      off.rows[0] = (off.rows[0] & ~true_rows[variable]) | (on.rows[0] & true_rows[variable]);
    } else {
      off.rows.insert(off.rows.end(), on.rows.begin(), on.rows.end());
    }
    ++off.count;
    return off;
  }

  static std::size_t top(const Table& one, const Table& /*other*/) { return one.count - 1; }
  static std::array<Table, 2> branches(const Table& table, std::size_t variable) {
    const TruthTable& rows = table.rows;
    if (variable >= word_variables) {
      const auto middle = rows.begin() + std::ssize(rows) / 2;
      return {Table{{rows.begin(), middle}, variable}, Table{{middle, rows.end()}, variable}};
    }
    const unsigned shift = 1U << variable;
    const Word off = rows[0] & ~true_rows[variable];
    const Word on = rows[0] & true_rows[variable];
    return {Table{{off | off << shift}, variable}, Table{{on | on >> shift}, variable}};
  }

  void enter(std::size_t variable, bool on) { path.push_back(Signal::of(variables[variable]).negated_if(!on)); }
  void leave() { path.pop_back(); }
  void add_term() { cubes.push_back(path); }
};

/// Takes out the most frequent signal again and again: a b + a c becomes a (b + c).
Signal factored(Circuit& circuit, std::vector<Cube> cubes, const Budget& budget, int depth = 0) {
  std::map<Signal, std::vector<Signal>> divisors_by_quotient;
  while (cubes.size() > 1 && depth < deepest_factoring) {
    if (cubes.size() > word_bits) budget.check();
    std::map<Signal, std::size_t> counts;
    for (const Cube& cube : cubes) {
      if (cube.empty()) return high;
      for (const Signal signal : cube) ++counts[signal];
    }
    const auto [divisor, count] =
        *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    // Each round reads every cube, so it has to settle a fair share of them.
    if (count < 2 || count * word_bits < cubes.size()) break;
    std::vector<Cube> quotient;
    std::vector<Cube> rest;
    for (Cube& cube : cubes) (std::erase(cube, divisor) > 0 ? quotient : rest).push_back(std::move(cube));
    divisors_by_quotient[factored(circuit, std::move(quotient), budget, depth + 1)].push_back(divisor);
    cubes = std::move(rest);
  }
  std::vector<Signal> terms;
  terms.reserve(cubes.size() + divisors_by_quotient.size());
  for (Cube& cube : cubes) terms.push_back(circuit.all(std::move(cube)));
  for (auto& [quotient, divisors] : divisors_by_quotient) {
    terms.push_back(circuit.both(quotient, circuit.any(std::move(divisors))));
  }
  return circuit.any(std::move(terms));
}

std::size_t literal_count(const std::vector<Cube>& cubes) {
  std::size_t count = 0;
  for (const Cube& cube : cubes) count += cube.size();
  return count;
}

}  // namespace

Signal sum_of_products(Circuit& circuit, std::vector<Cube> cubes, const Budget& budget) {
  for (Cube& cube : cubes) {
    std::erase(cube, high);
    sort_unique(cube);
  }
  std::erase_if(cubes, [](const Cube& cube) {
    return (!cube.empty() && cube[0] == low) || std::ranges::adjacent_find(cube, {}, &Signal::node) != cube.end();
  });
  std::vector<NodeId> variables;
  for (const Cube& cube : cubes) std::ranges::transform(cube, std::back_inserter(variables), &Signal::node);
  sort_unique(variables);

  bool negated = false;
  if (variables.size() <= most_table_variables && literal_count(cubes) > variables.size()) {
    TableAlgebra::Table table{table_of(cubes, variables), variables.size()};
    for (const bool of_complement : {false, true}) {
      TableAlgebra search{variables, literal_count(cubes)};
      irredundant_cover(search, table, table);
      if (search.cubes.size() <= search.most_cubes && literal_count(search.cubes) < literal_count(cubes)) {
        cubes = std::move(search.cubes);
        negated = of_complement;
      }
      for (Word& word : table.rows) word = ~word;
    }
  }
  return factored(circuit, std::move(cubes), budget).negated_if(negated);
}

}  // namespace microtome::engine
