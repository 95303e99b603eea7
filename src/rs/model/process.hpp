#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "logic/formula.hpp"
#include "rs/model/reaction.hpp"
#include "support/source.hpp"

namespace microtome::rs {

using ProcessId = std::uint32_t;
using OfferId = std::uint32_t;
using GuardId = std::uint32_t;

/// What a prefix gives for one step: all of `supplied`, and any subset of `optional`.
struct Offer {
  std::vector<Amount> supplied;
  std::vector<EntityId> optional;
  auto operator<=>(const Offer&) const = default;
};

struct Process {
  enum class Kind : std::uint8_t {
    Stop,
    Prefix,    ///< gives offers[index] for `count` steps, then is `next`
    Guarded,   ///< the moves of `next`, if guards[index] holds of the result
    Call,      ///< definitions[index]
    Choice,    ///< a move of any of `parts`
    Parallel,  ///< a move of each of `parts`; one that has none stops them all
    Bounded,   ///< follows parts[0] for `count` steps, then is `next`
  };
  Kind kind = Kind::Stop;
  std::uint32_t index = 0;
  ProcessId next = 0;
  std::uint64_t count = 1;
  std::vector<ProcessId> parts;
};

struct Definition {
  std::string name;
  std::optional<ProcessId> body;
  /// The definition, or the first call while there is no body.
  Place place;
  /// Whether `rec` made it, so that its name means nothing outside.
  bool local = false;
};

/// A model's context processes, as one graph.
class Contexts {
 public:
  static constexpr ProcessId stop = 0;
  static constexpr ProcessId idle = 1;

  const Process& operator[](ProcessId id) const { return processes_[id]; }
  std::size_t size() const { return processes_.size(); }
  const Offer& offer(OfferId id) const { return offers_[id]; }
  const std::vector<Offer>& offers() const { return offers_; }

  ProcessId add(Process process);
  void replace(ProcessId id, Process process) { processes_[id] = std::move(process); }
  OfferId add_offer(Offer offer);
  /// Offers that become equal are merged. Processes keep their numbers.
  void change_offers(const std::function<void(Offer&)>& change);
  ProcessId prefix(Offer offer, ProcessId next, std::uint64_t count = 1);
  ProcessId guarded(logic::Formula guard, ProcessId next);
  /// A Choice or Parallel; a single part stands for itself.
  ProcessId combine(Process::Kind kind, std::vector<ProcessId> parts);
  /// Each of `offers` in turn, then `next`.
  ProcessId sequence(const std::vector<OfferId>& offers, ProcessId next = stop);
  /// `offer` at every step, for ever.
  ProcessId repeat(Offer offer);

  /// The number of the definition with this name, which is added without a body if there is none.
  std::uint32_t declare(const std::string& name, const Place& place);
  ProcessId call(std::uint32_t definition) { return add({.kind = Process::Kind::Call, .index = definition}); }

  /// The processes that `id` becomes or consists of.
  std::vector<ProcessId> successors(ProcessId id) const;
  /// Each process that can be reached from `roots`, once.
  std::vector<ProcessId> reachable(std::vector<ProcessId> roots) const;
  /// Those that --context could name, and last the environment.
  std::vector<ProcessId> named_processes() const;
  /// Whether the environment has a choice or an any{...} in it.
  bool has_choices() const;
  /// Whether the environment can go on for ever, guards aside.
  bool is_endless() const;
  /// False only if the environment always has a move.
  bool may_stop() const;
  /// Throws InputError for a call with no definition, and for recursion that supplies nothing first.
  void validate() const;

  std::vector<logic::Formula> guards;
  std::vector<Definition> definitions;
  ProcessId environment = idle;

 private:
  std::vector<Process> processes_{Process{}, Process{.kind = Process::Kind::Prefix, .next = idle}};
  std::vector<Offer> offers_{Offer{}};
  std::map<Offer, OfferId> offer_ids_{{Offer{}, 0}};
  std::map<std::string, std::uint32_t> definition_ids_;
};

}  // namespace microtome::rs
