#include "engine/circuit/cover.hpp"

#include <array>
#include <map>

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

template <class Operation>
TruthTable rowwise(TruthTable left, const TruthTable& right, Operation operation) {
  for (std::size_t i = 0; i < left.size(); ++i) left[i] = operation(left[i], right[i]);
  return left;
}

TruthTable without_rows(TruthTable left, const TruthTable& right) {
  return rowwise(std::move(left), right, [](Word kept, Word taken) { return kept & ~taken; });
}

/// Finds prime cubes that cover a lower bound and stay within an upper one.
struct IrredundantCover {
  const std::vector<NodeId>& variables;
  /// A longer cover is of no use, and is left unfinished.
  std::size_t most_cubes;
  std::vector<Cube> cubes;
  Cube path;

  static TruthTable cofactor(const TruthTable& table, std::size_t variable, bool value) {
    if (variable >= word_variables) {
      const auto middle = table.begin() + std::ssize(table) / 2;
      return value ? TruthTable(middle, table.end()) : TruthTable(table.begin(), middle);
    }
    const Word half =
        value ? (table[0] & true_rows[variable]) >> (1U << variable) : table[0] & ~true_rows[variable];
    return {half | half << (1U << variable)};
  }

  /// Returns the function of the cubes that it added. The tables are over the first `count` variables.
  TruthTable cover(const TruthTable& lower, const TruthTable& upper, std::size_t count) {
    if (cubes.size() > most_cubes || std::ranges::all_of(lower, [](Word word) { return word == 0; })) return lower;
    if (std::ranges::all_of(upper, [](Word word) { return word == ~Word{0}; })) {
      cubes.push_back(path);
      return upper;
    }
    const std::size_t top = count - 1;
    const std::array lowers{cofactor(lower, top, false), cofactor(lower, top, true)};
    const std::array uppers{cofactor(upper, top, false), cofactor(upper, top, true)};
    std::array<TruthTable, 2> covered;
    for (const std::size_t side : {0, 1}) {
      path.push_back(Signal::of(variables[top]).negated_if(side == 0));
      covered[side] = cover(without_rows(lowers[side], uppers[1 - side]), uppers[side], top);
      path.pop_back();
    }
    const TruthTable shared =
        cover(rowwise(without_rows(lowers[0], covered[0]), without_rows(lowers[1], covered[1]), std::bit_or()),
              rowwise(uppers[0], uppers[1], std::bit_and()), top);
    for (TruthTable& half : covered) half = rowwise(std::move(half), shared, std::bit_or());
    if (top < word_variables) return {(covered[0][0] & ~true_rows[top]) | (covered[1][0] & true_rows[top])};
    covered[0].insert(covered[0].end(), covered[1].begin(), covered[1].end());
    return covered[0];
  }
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
    TruthTable table = table_of(cubes, variables);
    for (const bool of_complement : {false, true}) {
      IrredundantCover search{variables, literal_count(cubes)};
      search.cover(table, table, variables.size());
      if (search.cubes.size() <= search.most_cubes && literal_count(search.cubes) < literal_count(cubes)) {
        cubes = std::move(search.cubes);
        negated = of_complement;
      }
      for (Word& word : table) word = ~word;
    }
  }
  return factored(circuit, std::move(cubes), budget).negated_if(negated);
}

}  // namespace microtome::engine
