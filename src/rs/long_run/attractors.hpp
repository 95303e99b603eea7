#pragma once

#include <deque>
#include <functional>

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

struct Attractor {
  /// In the order that they follow each other, from the least on.
  std::vector<State> states;
  /// How many start states end in it, if the method can tell.
  std::optional<std::uint64_t> basin;
};

struct AttractorOptions {
  enum class Method : std::uint8_t { Auto, Exhaustive, Sat };
  Method method = Method::Auto;
  /// Supplied at every step.
  std::vector<Amount> context;
  /// Entities that start as the model's initial result says. They must keep their values, as inputs do.
  std::vector<EntityId> fixed;
};

/// Every fixed point and cycle under synchronous update, from any start state, each as soon as it is found and
/// confirmed on the textbook semantics. Returns how many bits a start state has.
std::size_t find_attractors(const Model& model, const AttractorOptions& options, const Budget& budget,
                            const std::function<void(const Attractor&)>& found);

/// The set that the environment supplies at every step, if it is always the same.
std::optional<std::vector<Amount>> constant_context(const Model& model);
/// The same for any process, with no regard to whether it supplies the entities in `ignored`.
std::optional<std::vector<Amount>> constant_context(const Contexts& contexts, ProcessId root,
                                                    std::span<const EntityId> ignored);

/// Throws InputError for a model whose start states have no end, as find_attractors does.
void require_finitely_many_starts(const Model& model);

/// A model's attractors, either as they are found or from memory.
class AttractorCursor {
 public:
  Model model;
  AttractorOptions options;

  /// Throws LimitReached after those that it had time for.
  void for_each(const Budget& budget, const std::function<void(const Attractor&)>& visit) const;
  /// Searches now, so that for_each need not. Returns the limit that ended the search, if one did.
  std::string keep_all(const Budget& budget);
  /// False if keep_all was cut short.
  bool is_whole() const { return is_whole_; }

 private:
  bool is_whole_ = true;
  std::optional<std::deque<Attractor>> kept_;
};

}  // namespace microtome::rs
