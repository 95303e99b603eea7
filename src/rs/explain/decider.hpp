#pragma once

#include <map>
#include <optional>
#include <string>

#include "rs/explain/explanation.hpp"
#include "rs/model/rule.hpp"

namespace microtome::rs {

/// Finds the few regulators that decided whether a rule made its product.
///
/// A model made from truth tables names every regulator in every row, so the row that fired says nothing of
/// which mattered. This drops regulators one by one for as long as the rest still decide the outcome. It only
/// ever looks at the state at hand: the implicants of a negated rule are far too many to list.
class Decider {
 public:
  /// Which regulators are available: a character for each.
  using Pattern = std::string;
  /// Places among the rule's regulators.
  using Regulators = std::vector<std::uint32_t>;

  explicit Decider(Rule rule);

  const Rule& rule() const { return rule_; }
  void read_pattern(const Pool& available, Pattern& pattern) const;
  bool fires(const Pattern& pattern) const;
  /// Regulators that decide the outcome. `order` lists all of them, those that should rather go first.
  Regulators deciding(const Pattern& pattern, const Regulators& order) const;
  /// The reason that some deciding regulators give.
  Reason reason(const Pattern& pattern, const Regulators& deciding) const;

 private:
  using Rows = std::span<const Word>;

  /// The rows that a regulator's value rules out.
  Rows blocked_by(std::uint32_t regulator, bool available) const {
    return Rows(blocked_).subspan((2 * regulator + (available ? 1 : 0)) * words_, words_);
  }
  std::vector<Word> enabled_rows(const Pattern& pattern) const;
  bool covers_all(Rows rows, const Regulators& free, Rows mentions, std::size_t count, int& effort,
                  std::span<Word> scratch) const;

  Rule rule_;
  std::size_t words_;
  std::vector<Word> all_rows_;
  std::vector<Word> blocked_;
};

/// The deciders of a model, each made when it is first wanted.
class Deciders {
 public:
  explicit Deciders(const Model& model);

  const std::vector<ReactionId>& producers(EntityId entity) const { return producers_[entity]; }
  /// Each timing that a producer of the entity has.
  const std::vector<Timing>& timings(EntityId entity) const { return timings_[entity]; }
  /// One for each of the entity's timings. They stay in place.
  const std::vector<Decider>& of(Amount product);

 private:
  const Model& model_;
  std::vector<std::vector<ReactionId>> producers_;
  std::vector<std::vector<Timing>> timings_;
  std::vector<std::map<Level, std::vector<Decider>>> made_;
};

/// Gives equal reasons one number in an explanation.
class ReasonNumbers {
 public:
  explicit ReasonNumbers(Explanation& explanation) : reasons_(explanation.reasons) {}

  ReasonId of(Reason reason) {
    const auto [entry, is_new] = numbers_.try_emplace(reason, static_cast<ReasonId>(reasons_.size()));
    if (is_new) reasons_.push_back(std::move(reason));
    return entry->second;
  }
  const Reason& operator[](ReasonId id) const { return reasons_[id]; }

 private:
  std::vector<Reason>& reasons_;
  std::map<Reason, ReasonId> numbers_;
};

/// The part of a fired reaction's reactants and inhibitors without which `product` might not have been made.
std::vector<Fact> what_mattered(Deciders& deciders, const Model& model, ReactionId reaction, Amount product);

}  // namespace microtome::rs
