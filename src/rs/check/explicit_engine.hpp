// Checking by explicit search. The model has no uncertain parts.
#pragma once

#include "engine/explicit/search.hpp"
#include "engine/portfolio.hpp"
#include "rs/check/answer.hpp"

namespace microtome::rs {

struct ExplicitSearch {
  std::optional<Witness> witness;
  std::uint64_t states = 0;
  /// False when `most_positions` cut the search short.
  bool complete = true;
};

/// `searched` counts the states as they are met, for a report on a search that hits a limit.
ExplicitSearch search_explicitly(const Model& model, const RunQuery& query, std::uint64_t most_positions,
                                 engine::Allowance allowance, std::uint64_t& searched, const Budget& budget);

/// Decides any CTL formula on the whole state graph.
Answer label_explicitly(const Model& model, const logic::Formula& formula, engine::Allowance allowance,
                        const Budget& budget);

engine::StateCount count_explicitly(const Model& model, engine::Allowance allowance, const Budget& budget);

}  // namespace microtome::rs
