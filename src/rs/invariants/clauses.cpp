#include "rs/invariants/clauses.hpp"

#include "engine/circuit/sat_solver.hpp"

namespace microtome::rs {
namespace {

/// Says which clauses follow from others.
class Consequences {
 public:
  explicit Consequences(const Budget& budget) : solver_(budget) {}

  /// The clause counts only while `unless` is off.
  void add(const Clause& clause, engine::Literal unless = -engine::SatSolver::truth) {
    std::vector<engine::Literal> literals{unless};
    for (const Presence part : clause) literals.push_back(literal_of(part));
    solver_.add(literals);
  }

  bool follows(const Clause& clause, std::vector<engine::Literal> assumptions = {}) {
    for (const Presence part : clause) assumptions.push_back(-literal_of(part));
    return !solver_.solve(assumptions);
  }

  engine::Literal new_switch() { return solver_.variable(); }

 private:
  engine::Literal literal_of(Presence part) {
    const auto [entry, is_new] = variables_.try_emplace(part.entity);
    if (is_new) entry->second = solver_.variable();
    return part.present ? entry->second : -entry->second;
  }

  engine::SatSolver solver_;
  std::map<EntityId, engine::Literal> variables_;
};

/// Drops each claim that follows from the others, the last first.
void drop_redundant(std::vector<Claim>& claims, std::span<const Clause> known, const Budget& budget) {
  Consequences consequences(budget);
  for (const Clause& clause : known) consequences.add(clause);
  std::vector<engine::Literal> kept;
  for (const Claim& claim : claims) {
    kept.push_back(consequences.new_switch());
    for (const Clause& clause : claim.clauses()) consequences.add(clause, -kept.back());
  }
  for (auto i = std::ssize(claims); i-- > 0;) {
    std::vector<engine::Literal> others = kept;
    others.erase(others.begin() + i);
    if (!std::ranges::all_of(claims[i].clauses(),
                             [&](const Clause& clause) { return consequences.follows(clause, others); }))
      continue;
    kept = std::move(others);
    claims.erase(claims.begin() + i);
  }
}

std::size_t count_of(const std::vector<Word>& column) {
  std::size_t count = 0;
  for (const Word word : column) count += std::popcount(word);
  return count;
}

}  // namespace

std::vector<Clause> Claim::clauses() const {
  if (shape == Shape::OneOf) return {parts};
  std::vector<Clause> all;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    all.push_back({{parts[i].entity, shape == Shape::AlwaysPresent}});
    if (shape == Shape::AlwaysAlike) all.back().push_back(parts[(i + 1) % parts.size()]);
  }
  return all;
}

void SampledStates::add(const Pool& state) {
  std::vector<bool> values;
  values.reserve(entities_.size());
  for (const EntityId entity : entities_) values.push_back(state.contains(entity));
  const std::size_t row = seen_.size();
  if (!seen_.insert(values).second) return;
  for (std::size_t place = 0; place < columns_.size(); ++place) {
    columns_[place].resize(words_for(row + 1));
    set_bit(columns_[place], row, values[place]);
  }
}

SampledStates::Column SampledStates::column_of(std::size_t place, bool present) const {
  Column column = columns_[place];
  if (present) return column;
  for (Word& word : column) word = ~word;
  if (size() % word_bits != 0) column.back() &= (Word{1} << size() % word_bits) - 1;
  return column;
}

std::vector<Clause> SampledStates::true_clauses(std::span<const std::size_t> places, std::size_t size,
                                                const Budget& budget) const {
  // A clause holds if no state has the opposite of each of its parts. Entry 2i is the absence of place i.
  std::vector<Column> opposites;
  for (const std::size_t place : places) {
    for (const bool present : {false, true}) opposites.push_back(column_of(place, !present));
  }
  std::vector<std::pair<std::size_t, Clause>> found;
  Clause clause;
  std::uint64_t tried = 0;
  const std::function<void(std::size_t, const Column&, std::size_t)> extend =
      [&](std::size_t from, const Column& against, std::size_t strength) {
        for (std::size_t next = from; next < opposites.size(); ++next) {
          budget.poll({"clauses tried", ++tried});
          std::size_t word = 0;
          while (word < against.size() && (against[word] & opposites[next][word]) == 0) ++word;
          const bool holds = word == against.size();
          if (holds != (clause.size() + 1 == size)) continue;
          clause.push_back({entities_[places[next / 2]], next % 2 == 1});
          const std::size_t stronger = strength + count_of(opposites[next]);
          if (holds) {
            found.emplace_back(stronger, clause);
          } else {
            Column narrower = against;
            for (std::size_t i = 0; i < narrower.size(); ++i) narrower[i] &= opposites[next][i];
            extend(next / 2 * 2 + 2, narrower, stronger);
          }
          clause.pop_back();
        }
      };
  extend(0, Column(words_for(this->size()), ~Word{0}), 0);
  // If a implies b and b implies c, both come before "a implies c", whose parts are true more often.
  std::ranges::stable_sort(found, std::greater(), &std::pair<std::size_t, Clause>::first);
  std::vector<Clause> clauses;
  clauses.reserve(found.size());
  for (auto& entry : found) clauses.push_back(std::move(entry.second));
  return clauses;
}

std::vector<Claim> SampledStates::claims(std::size_t most_parts, std::span<const Clause> known,
                                         const Budget& budget) const {
  std::vector<Claim> found{{Claim::Shape::NeverPresent}, {Claim::Shape::AlwaysPresent}};
  std::map<Column, std::size_t> claim_of_column;
  std::vector<std::size_t> distinct;
  for (std::size_t place = 0; place < entities_.size(); ++place) {
    const std::size_t count = count_of(columns_[place]);
    if (count == 0 || count == size()) {
      found[count == 0 ? 0 : 1].parts.push_back({entities_[place]});
    } else if (most_parts > 1) {
      const auto [entry, is_new] = claim_of_column.try_emplace(columns_[place], found.size());
      if (is_new) found.push_back({Claim::Shape::AlwaysAlike});
      if (is_new) distinct.push_back(place);
      found[entry->second].parts.push_back({entities_[place]});
    }
  }
  std::erase_if(found, [](const Claim& claim) {
    return claim.parts.size() < (claim.shape == Claim::Shape::AlwaysAlike ? 2 : 1);
  });

  Consequences consequences(budget);
  for (const Clause& clause : known) consequences.add(clause);
  for (std::size_t size = 2; size <= most_parts; ++size) {
    for (const Clause& clause : true_clauses(distinct, size, budget)) {
      if (consequences.follows(clause)) continue;
      consequences.add(clause);
      found.push_back({Claim::Shape::OneOf, clause});
    }
  }
  drop_redundant(found, known, budget);
  return found;
}

}  // namespace microtome::rs
