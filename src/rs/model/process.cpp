#include "rs/model/process.hpp"

#include <fmt/core.h>

#include <utility>
#include "support/scanner.hpp"

#include "support/sorted.hpp"
#include "support/suggest.hpp"

namespace microtome::rs {
namespace {

/// Follows what a process does before its first step, which must come to an end.
class GuardednessCheck {
 public:
  explicit GuardednessCheck(const Contexts& contexts) : contexts_(contexts), heights_(contexts.size(), unseen) {}

  int height(ProcessId id, const Definition& inside, int depth = 0) {
    if (heights_[id] == open) {
      inside.place.fail(fmt::format("the recursion in '{}' is unguarded", inside.name),
                        fmt::format("supply a set before calling it again, as in {{}}.{}", inside.name));
    }
    if (heights_[id] == unseen && depth < deepest) {
      heights_[id] = open;
      const Process& process = contexts_[id];
      const bool takes_steps = process.kind == Process::Kind::Prefix || process.kind == Process::Kind::Bounded;
      const Definition& next_inside =
          process.kind == Process::Kind::Call ? contexts_.definitions[process.index] : inside;
      int tallest = 0;
      for (const ProcessId part : takes_steps&& process.count > 0 ? process.parts : contexts_.successors(id)) {
        tallest = std::max(tallest, height(part, next_inside, depth + 1));
      }
      heights_[id] = tallest + 1;
    }
    if (depth >= deepest || heights_[id] > deepest) {
      inside.place.fail(fmt::format("contexts call each other more than {} deep without a step", deepest));
    }
    return heights_[id];
  }

 private:
  static constexpr int unseen = -1;
  static constexpr int open = -2;
  static constexpr int deepest = 2 * Scanner::deepest_nesting;
  const Contexts& contexts_;
  std::vector<int> heights_;
};

}  // namespace

ProcessId Contexts::add(Process process) {
  processes_.push_back(std::move(process));
  return static_cast<ProcessId>(processes_.size() - 1);
}

OfferId Contexts::add_offer(Offer offer) {
  sort_unique(offer.supplied);
  sort_unique(offer.optional);
  const auto [entry, is_new] = offer_ids_.try_emplace(offer, static_cast<OfferId>(offers_.size()));
  if (is_new) offers_.push_back(std::move(offer));
  return entry->second;
}

void Contexts::change_offers(const std::function<void(Offer&)>& change) {
  offer_ids_.clear();
  std::vector<OfferId> renumbered;
  for (Offer& offer : std::exchange(offers_, {})) {
    change(offer);
    renumbered.push_back(add_offer(std::move(offer)));
  }
  for (Process& process : processes_) {
    if (process.kind == Process::Kind::Prefix) process.index = renumbered[process.index];
  }
}

ProcessId Contexts::prefix(Offer offer, ProcessId next, std::uint64_t count) {
  if (count == 0) return next;
  return add({.kind = Process::Kind::Prefix, .index = add_offer(std::move(offer)), .next = next, .count = count});
}

ProcessId Contexts::guarded(logic::Formula guard, ProcessId next) {
  guards.push_back(std::move(guard));
  return add({.kind = Process::Kind::Guarded, .index = static_cast<GuardId>(guards.size() - 1), .next = next});
}

ProcessId Contexts::combine(Process::Kind kind, std::vector<ProcessId> parts) {
  if (parts.empty()) return kind == Process::Kind::Choice ? stop : idle;
  return parts.size() == 1 ? parts[0] : add({.kind = kind, .parts = std::move(parts)});
}

ProcessId Contexts::sequence(const std::vector<OfferId>& offers, ProcessId next) {
  for (std::size_t i = offers.size(); i-- > 0;) {
    if (i + 1 < offers.size() && offers[i] == offers[i + 1]) {
      ++processes_[next].count;
    } else {
      next = add({.kind = Process::Kind::Prefix, .index = offers[i], .next = next});
    }
  }
  return next;
}

ProcessId Contexts::repeat(Offer offer) {
  return prefix(std::move(offer), static_cast<ProcessId>(processes_.size()));
}

std::uint32_t Contexts::declare(const std::string& name, const Place& place) {
  const auto [entry, is_new] = definition_ids_.try_emplace(name, static_cast<std::uint32_t>(definitions.size()));
  if (is_new) definitions.push_back({.name = name, .place = place});
  return entry->second;
}

std::vector<ProcessId> Contexts::successors(ProcessId id) const {
  const Process& process = processes_[id];
  switch (process.kind) {
    case Process::Kind::Prefix:
    case Process::Kind::Guarded: return {process.next};
    case Process::Kind::Bounded: return {process.parts[0], process.next};
    case Process::Kind::Call: return {definitions[process.index].body.value_or(stop)};
    default: return process.parts;
  }
}

std::vector<ProcessId> Contexts::reachable(std::vector<ProcessId> roots) const {
  sort_unique(roots);
  std::vector<bool> seen(size());
  for (const ProcessId root : roots) seen[root] = true;
  for (std::size_t i = 0; i < roots.size(); ++i) {
    for (const ProcessId next : successors(roots[i])) {
      if (!seen[next]) roots.push_back(next);
      seen[next] = true;
    }
  }
  return roots;
}

std::vector<ProcessId> Contexts::named_processes() const {
  std::vector<ProcessId> named;
  for (const Definition& definition : definitions) {
    if (!definition.local) named.push_back(definition.body.value_or(stop));
  }
  named.push_back(environment);
  return named;
}

bool Contexts::has_choices() const {
  return std::ranges::any_of(reachable({environment}), [&](ProcessId id) {
    const Process& process = processes_[id];
    return process.kind == Process::Kind::Choice ||
           (process.kind == Process::Kind::Prefix && !offers_[process.index].optional.empty());
  });
}

bool Contexts::may_stop() const {
  return std::ranges::any_of(reachable({environment}), [&](ProcessId id) {
    return id == stop || processes_[id].kind == Process::Kind::Guarded;
  });
}

bool Contexts::is_endless() const {
  // Spreads "must stop" back from Stop: a choice needs it of every part, anything else of one.
  std::vector<std::vector<ProcessId>> waiting(size());
  std::vector<std::size_t> missing(size());
  for (const ProcessId id : reachable({environment})) {
    const Process& process = processes_[id];
    missing[id] = process.kind == Process::Kind::Choice ? process.parts.size() : 1;
    for (const ProcessId next : successors(id)) {
      if (process.kind != Process::Kind::Bounded || next == process.next) waiting[next].push_back(id);
    }
  }
  std::vector<ProcessId> stopping{stop};
  for (std::size_t i = 0; i < stopping.size(); ++i) {
    if (stopping[i] == environment) return false;
    for (const ProcessId id : waiting[stopping[i]]) {
      if (missing[id] > 0 && --missing[id] == 0) stopping.push_back(id);
    }
  }
  return true;
}

void Contexts::validate() const {
  for (const Definition& definition : definitions) {
    if (definition.body) continue;
    std::vector<std::string> defined;
    for (const Definition& other : definitions) {
      if (other.body && !other.local) defined.push_back(other.name);
    }
    const std::string near = did_you_mean(definition.name, defined);
    definition.place.fail(
        fmt::format("no context is named '{}'", definition.name),
        near.empty() ? fmt::format("to supply an entity, write {{{}}}.0", definition.name) : near);
  }
  GuardednessCheck check(*this);
  for (const Definition& definition : definitions) check.height(*definition.body, definition);
}

}  // namespace microtome::rs
