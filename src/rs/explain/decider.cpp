#include "rs/explain/decider.hpp"

#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

/// Whether the remaining rows cover every case is a tautology check. Past this many splits, or with more
/// free regulators than this, the regulator in question stays, which is always safe.
constexpr int most_splits = 4096;
constexpr std::size_t most_split_regulators = 256;

bool has_any(std::span<const Word> rows) {
  return std::ranges::any_of(rows, [](Word word) { return word != 0; });
}

}  // namespace

Decider::Decider(Rule rule)
    : rule_(std::move(rule)),
      words_(words_for(rule_.rows.size())),
      all_rows_(words_),
      blocked_(2 * rule_.regulators.size() * words_) {
  for (std::size_t row = 0; row < rule_.rows.size(); ++row) {
    set_bit(all_rows_, row);
    for (const auto [regulator, present] : rule_.rows[row].literals) {
      set_bit(std::span(blocked_).subspan((2 * regulator + (present ? 0 : 1)) * words_), row);
    }
  }
}

void Decider::read_pattern(const Pool& available, Pattern& pattern) const {
  pattern.resize(rule_.regulators.size());
  for (std::size_t i = 0; i < pattern.size(); ++i) pattern[i] = available.has(rule_.regulators[i]) ? '\1' : '\0';
}

std::vector<Word> Decider::enabled_rows(const Pattern& pattern) const {
  std::vector<Word> rows = all_rows_;
  for (std::uint32_t regulator = 0; regulator < pattern.size(); ++regulator) {
    const Rows blocked = blocked_by(regulator, pattern[regulator] != 0);
    for (std::size_t i = 0; i < words_; ++i) rows[i] &= ~blocked[i];
  }
  return rows;
}

bool Decider::fires(const Pattern& pattern) const {
  return has_any(enabled_rows(pattern));
}

/// Whether one of `rows` is enabled under any values of the first `count` of `free`.
/// Block n of `mentions` holds the rows that mention one of the first n.
bool Decider::covers_all(Rows rows, const Regulators& free, Rows mentions, std::size_t count, int& effort,
                         std::span<Word> scratch) const {
  for (std::size_t i = 0; i < words_; ++i) {
    if ((rows[i] & ~mentions[count * words_ + i]) != 0) return true;
  }
  if (!has_any(rows) || count > most_split_regulators || --effort < 0) return false;
  for (const bool available : {false, true}) {
    const Rows blocked = blocked_by(free[count - 1], available);
    for (std::size_t i = 0; i < words_; ++i) scratch[i] = rows[i] & ~blocked[i];
    const bool is_unchanged = std::ranges::equal(scratch.first(words_), rows);
    const Rows other = blocked_by(free[count - 1], !available);
    bool other_blocks = false;
    for (std::size_t i = 0; i < words_; ++i) other_blocks |= (rows[i] & other[i]) != 0;
    // A value that blocks nothing is no harder to cover than one that does.
    if (is_unchanged && (other_blocks || available)) continue;
    if (!covers_all(scratch.first(words_), free, mentions, count - 1, effort, scratch.subspan(words_)))
      return false;
  }
  return true;
}

Decider::Regulators Decider::deciding(const Pattern& pattern, const Regulators& order) const {
  // Block i: the rows that the regulators from order[i] on leave enabled.
  std::vector<Word> left_by_later((order.size() + 1) * words_, ~Word{0});
  for (std::size_t at = order.size(); at-- > 0;) {
    const Rows blocked = blocked_by(order[at], pattern[order[at]] != 0);
    for (std::size_t i = 0; i < words_; ++i)
      left_by_later[at * words_ + i] = left_by_later[(at + 1) * words_ + i] & ~blocked[i];
  }
  const bool made = fires(pattern);
  Regulators kept;
  Regulators free;
  std::vector<Word> left_by_kept = all_rows_;
  std::vector<Word> mentions(words_);
  std::vector<Word> rows(words_);
  std::vector<Word> scratch(made ? std::min(order.size(), most_split_regulators) * words_ : 0);
  for (std::size_t at = 0; at < order.size(); ++at) {
    const Rows blocked = blocked_by(order[at], pattern[order[at]] != 0);
    const Rows flipped = blocked_by(order[at], pattern[order[at]] == 0);
    // The case at hand is decided already, so only the one with this regulator flipped is in question.
    for (std::size_t i = 0; i < words_; ++i)
      rows[i] = left_by_kept[i] & left_by_later[(at + 1) * words_ + i] & ~flipped[i];
    int effort = most_splits;
    if (made ? covers_all(rows, free, mentions, free.size(), effort, scratch) : !has_any(rows)) {
      for (std::size_t i = 0; i < words_; ++i)
        mentions.push_back(mentions[free.size() * words_ + i] | blocked[i] | flipped[i]);
      free.push_back(order[at]);
    } else {
      for (std::size_t i = 0; i < words_; ++i) left_by_kept[i] &= ~blocked[i];
      kept.push_back(order[at]);
    }
  }
  std::ranges::sort(kept);
  return kept;
}

Reason Decider::reason(const Pattern& pattern, const Regulators& deciding) const {
  Reason reason{.effect = {rule_.product.entity, rule_.product.level, false}, .timing = rule_.timing};
  for (const std::uint32_t regulator : deciding) {
    const Amount amount = rule_.regulators[regulator];
    reason.conditions.push_back({amount.entity, amount.level, pattern[regulator] != 0});
  }
  // Of the rows that fired, name the one that comes closest to these conditions.
  std::ptrdiff_t fewest_others = PTRDIFF_MAX;
  for_each_bit(enabled_rows(pattern), [&](std::uint32_t row) {
    const auto others = std::ranges::count_if(rule_.rows[row].literals, [&](const Rule::Literal& literal) {
      return !std::ranges::binary_search(deciding, literal.regulator);
    });
    if (others < fewest_others) reason.reaction = rule_.rows[row].reaction;
    fewest_others = std::min(fewest_others, others);
  });
  reason.effect.present = reason.reaction.has_value();
  return reason;
}

Deciders::Deciders(const Model& model)
    : model_(model), producers_(producers_of(model)), timings_(producers_.size()), made_(producers_.size()) {
  for (EntityId entity = 0; entity < producers_.size(); ++entity) {
    std::vector<Timing>& own = timings_[entity];
    for (const ReactionId reaction : producers_[entity]) {
      if (own.empty() || own.back() != model.reactions[reaction].timing)
        own.push_back(model.reactions[reaction].timing);
    }
    sort_unique(own);
  }
}

const std::vector<Decider>& Deciders::of(Amount product) {
  const auto [entry, is_new] = made_[product.entity].try_emplace(product.level);
  if (!is_new) return entry->second;
  std::vector<Rule> rules = rules_for(model_, product, producers_[product.entity]);
  for (const Timing timing : timings_[product.entity]) {
    const auto rule = std::ranges::find(rules, timing, &Rule::timing);
    entry->second.emplace_back(rule == rules.end() ? Rule{product, timing} : std::move(*rule));
  }
  return entry->second;
}

std::vector<Fact> what_mattered(Deciders& deciders, const Model& model, ReactionId reaction, Amount product) {
  const auto& all = deciders.of(product);
  const Decider& decider = *std::ranges::find(all, model.reactions[reaction].timing,
                                              [](const Decider& one) { return one.rule().timing; });
  const Rule& rule = decider.rule();
  Decider::Pattern pattern(rule.regulators.size(), '\0');
  std::vector<bool> in_row(pattern.size());
  for (const auto [regulator, present] : std::ranges::find(rule.rows, reaction, &Rule::Row::reaction)->literals) {
    pattern[regulator] = present ? '\1' : '\0';
    in_row[regulator] = true;
  }
  // What the row does not mention goes first, and then its inhibitors: a reader looks for what was there.
  Decider::Regulators order(pattern.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return (in_row[i] ? 1 : 0) + pattern[i]; });
  return decider.reason(pattern, decider.deciding(pattern, order)).conditions;
}

}  // namespace microtome::rs
