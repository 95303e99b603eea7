#include "rs/commands/reports/repeated_steps.hpp"

#include "rs/model/names.hpp"

namespace microtome::rs {

bool RepeatedSteps::folds(Step step, std::string signature) {
  constexpr std::size_t longest_cycle = 128;
  if (period_ == 0 || recent_[period_ - 1].second != signature) {
    flush();
    const auto same = std::ranges::find(recent_, signature, &std::pair<Step, std::string>::second);
    if (same != recent_.end()) {
      period_ = static_cast<std::size_t>(same - recent_.begin()) + 1;
      first_ = step;
      original_ = same->first;
    }
  }
  last_ = step;
  recent_.emplace_front(step, std::move(signature));
  if (recent_.size() > longest_cycle) recent_.pop_back();
  return period_ != 0;
}

void RepeatedSteps::flush() {
  if (period_ == 0) return;
  const auto [low, high] = std::minmax(first_, last_);
  std::string text = step_range(low, high) + ": the same";
  if (period_ > 1) {
    const Step others = std::min<Step>(period_ - 1, high - low);
    const Step start = original_ < first_ ? original_ : original_ - others;
    text += " as " + step_range(start, start + others) + (high - low >= period_ ? ", again and again" : "");
  }
  out_.line("{}", out_.paint(Tone::Faint, "  " + text));
  period_ = 0;
}

}  // namespace microtome::rs
