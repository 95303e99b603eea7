#include "cspoz/check/failures.hpp"

#include <map>
#include <set>

#include "support/sorted.hpp"

namespace microtome::cspoz {
namespace {

/// A CSP part as an observer who sees some of its channels finds it after a trace.
class Observed {
 public:
  using Points = std::vector<PointId>;
  struct Outlook {
    std::map<ChannelId, Points> after;
    /// The least sets of channels that it may offer while it waits.
    std::vector<std::vector<ChannelId>> acceptances;
  };

  /// Without `seen_as`, each channel is seen as itself.
  Observed(const Control& control, const std::vector<ChannelId>* seen_as)
      : control_(control),
        seen_as_(seen_as),
        diverges_(control.on_silent_loops([&](const ControlEdge& edge) { return seen(edge) == internal; })) {}

  Outlook outlook(Points points) const {
    Outlook outlook;
    std::set<PointId> met(points.begin(), points.end());
    std::set<std::vector<ChannelId>> offers;
    for (std::size_t next = 0; next < points.size(); ++next) {
      std::vector<ChannelId> offer;
      for (const ControlEdge& edge : control_.points[points[next]].edges) {
        offer.push_back(seen(edge));
        if (offer.back() != internal) {
          outlook.after[offer.back()].push_back(edge.target);
        } else if (met.insert(edge.target).second) {
          points.push_back(edge.target);
        }
      }
      sort_unique(offer);
      if (diverges_[points[next]]) offer.clear();
      if (offer.empty() || offer.back() != internal) offers.insert(offer);
    }
    for (auto& [channel, targets] : outlook.after) sort_unique(targets);
    for (const auto& offer : offers) {
      const auto is_less = [&](const auto& other) {
        return other != offer && std::ranges::includes(offer, other);
      };
      if (std::ranges::none_of(offers, is_less)) outlook.acceptances.push_back(offer);
    }
    return outlook;
  }

 private:
  ChannelId seen(const ControlEdge& edge) const {
    return edge.channel == internal || seen_as_ == nullptr ? edge.channel : (*seen_as_)[edge.channel];
  }

  const Control& control_;
  const std::vector<ChannelId>* seen_as_;
  std::vector<bool> diverges_;
};

}  // namespace

bool same_failures(const Control& full, const Control& sliced, const std::vector<ChannelId>& channel_in_sliced,
                   const Budget& budget) {
  const Observed one(full, &channel_in_sliced);
  const Observed other(sliced, nullptr);
  using Pair = std::pair<Observed::Points, Observed::Points>;
  std::vector<Pair> pending{{{0}, {0}}};
  std::set<Pair> met(pending.begin(), pending.end());
  while (!pending.empty()) {
    budget.check();
    const Observed::Outlook left = one.outlook(pending.back().first);
    const Observed::Outlook right = other.outlook(pending.back().second);
    pending.pop_back();
    if (left.acceptances != right.acceptances || left.after.size() != right.after.size()) return false;
    for (const auto& [channel, targets] : left.after) {
      // Sets of control points can grow exponentially in number. Giving up is safe, since the slice then keeps
      // more events.
      if (!right.after.contains(channel) || met.size() > 1000 + 10 * full.points.size()) return false;
      const auto [entry, is_new] = met.emplace(targets, right.after.at(channel));
      if (is_new) pending.push_back(*entry);
    }
  }
  return true;
}

}  // namespace microtome::cspoz
