#include "rs/model/moves.hpp"

#include <fmt/core.h>

#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

constexpr std::size_t most_running_processes = 10'000;
constexpr int deepest_running_process = 400;

[[noreturn]] void fail_growing() {
  throw LimitReached(fmt::format("the context grew past the limit of {} processes, or {} inside each other",
                                 most_running_processes, deepest_running_process));
}

void check_growth(const ProcessState& state, std::size_t& count, int depth = 0) {
  if (++count > most_running_processes || depth > deepest_running_process) fail_growing();
  for (const ProcessState& part : state.parts) check_growth(part, count, depth + 1);
}

ProcessState enter(const Contexts& contexts, ProcessId id, std::size_t& count) {
  if (++count > most_running_processes) fail_growing();
  while (contexts[id].kind == Process::Kind::Call || contexts[id].count == 0) id = contexts.successors(id).back();
  ProcessState state{id};
  if (contexts[id].kind == Process::Kind::Choice) return state;
  for (const ProcessId part : contexts[id].parts) state.parts.push_back(enter(contexts, part, count));
  return state;
}

void join_move(Move& whole, const Move& part) {
  whole.offers.insert(whole.offers.end(), part.offers.begin(), part.offers.end());
  whole.guards.insert(whole.guards.end(), part.guards.begin(), part.guards.end());
  whole.next.parts.push_back(part.next);
}

struct MoveCollector {
  const Contexts& contexts;
  const GuardTest& passes;
  /// Set when only one move is wanted.
  const std::function<std::size_t(std::size_t)>* pick = nullptr;
  std::size_t work = 0;

  void spend(std::size_t moves) {
    work += moves;
    if (work > 4 * most_moves || moves > most_moves) {
      throw LimitReached(fmt::format("the context has more than the limit of {} moves in one step", most_moves));
    }
  }

  void narrow(std::vector<Move>& moves) const {
    if (pick == nullptr || moves.size() < 2) return;
    std::swap(moves[0], moves[(*pick)(moves.size())]);
    moves.resize(1);
  }

  void collect(const ProcessState& state, std::vector<Move>& moves) {
    spend(1);
    const Process& process = contexts[state.id];
    const std::size_t first = moves.size();
    const bool ends = state.done + 1 >= process.count;
    switch (process.kind) {
      case Process::Kind::Prefix:
        moves.push_back(
            {.offers = {process.index},
             .next = ends ? start_of(contexts, process.next) : ProcessState{state.id, state.done + 1}});
        break;
      case Process::Kind::Guarded:
        if (passes(process.index)) collect(start_of(contexts, process.next), moves);
        for (std::size_t i = first; i < moves.size(); ++i) moves[i].guards.push_back(process.index);
        break;
      case Process::Kind::Choice:
        for (const ProcessId part : process.parts) collect(start_of(contexts, part), moves);
        break;
      case Process::Kind::Bounded:
        collect(state.parts[0], moves);
        for (std::size_t i = first; i < moves.size(); ++i) {
          ProcessState& next = moves[i].next;
          next = ends ? start_of(contexts, process.next) : ProcessState{state.id, state.done + 1, {next}};
        }
        break;
      case Process::Kind::Parallel: collect_parallel(state, moves); break;
      case Process::Kind::Call:
      case Process::Kind::Stop: break;
    }
  }

  void collect_parallel(const ProcessState& state, std::vector<Move>& moves) {
    std::vector<Move> product{Move{.next = {state.id}}};
    for (const ProcessState& part : state.parts) {
      std::vector<Move> own;
      collect(part, own);
      narrow(own);
      if (own.size() == 1) {
        for (Move& move : product) join_move(move, own[0]);
        continue;
      }
      spend(product.size() * own.size());
      std::vector<Move> longer;
      for (const Move& move : product) {
        for (const Move& addition : own) join_move(longer.emplace_back(move), addition);
      }
      product = std::move(longer);
    }
    std::ranges::move(product, std::back_inserter(moves));
  }

  std::vector<Move> all(const ProcessState& state) {
    std::size_t count = 0;
    check_growth(state, count);
    std::vector<Move> moves;
    collect(state, moves);
    narrow(moves);
    return moves;
  }
};

}  // namespace

std::strong_ordering ProcessState::operator<=>(const ProcessState& other) const {
  if (const auto order = std::pair(id, done) <=> std::pair(other.id, other.done); std::is_neq(order)) return order;
  for (std::size_t i = 0; i < std::min(parts.size(), other.parts.size()); ++i) {
    if (const auto order = parts[i] <=> other.parts[i]; std::is_neq(order)) return order;
  }
  return parts.size() <=> other.parts.size();
}

ProcessState start_of(const Contexts& contexts, ProcessId id) {
  std::size_t count = 0;
  return enter(contexts, id, count);
}

std::vector<Move> moves_of(const Contexts& contexts, const ProcessState& state, const GuardTest& passes) {
  return MoveCollector{contexts, passes}.all(state);
}

std::optional<Move> pick_move(const Contexts& contexts, const ProcessState& state, const GuardTest& passes,
                              const std::function<std::size_t(std::size_t)>& pick) {
  std::vector<Move> moves = MoveCollector{contexts, passes, &pick}.all(state);
  return moves.empty() ? std::nullopt : std::optional(std::move(moves[0]));
}

Offer offer_of(const Contexts& contexts, const Move& move) {
  Offer whole;
  for (const OfferId id : move.offers) {
    const Offer& part = contexts.offer(id);
    whole.supplied.insert(whole.supplied.end(), part.supplied.begin(), part.supplied.end());
    whole.optional.insert(whole.optional.end(), part.optional.begin(), part.optional.end());
  }
  sort_unique(whole.supplied);
  sort_unique(whole.optional);
  std::erase_if(whole.optional, [&](EntityId entity) {
    return std::ranges::binary_search(whole.supplied, entity, {}, &Amount::entity);
  });
  return whole;
}

}  // namespace microtome::rs
