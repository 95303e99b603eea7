#include "csp/compress/compressor.hpp"

#include <fmt/core.h>

#include "csp/lowering/packed_network.hpp"
#include "csp/model/uses.hpp"
#include "engine/explicit/state_store.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

/// A compression may explore this many transitions, which is a few seconds' work. The allowance shrinks with each
/// failure, or a chain of compressions around one large process would spend it at every link.
constexpr std::uint64_t first_allowance = 40'000'000;
constexpr std::uint64_t least_allowance = 100'000;
/// Evaluating CSPM for one transition of a component costs about as much as this many of a network.
constexpr std::uint64_t evaluation_cost = 64;
/// A process that compresses each of its own next states nests compressions without end.
constexpr int deepest_compression = 200;
struct EndlessCompression : std::exception {};

/// Counts a compression as under way, however it ends.
struct UnderWay {
  int& depth;
  ~UnderWay() { --depth; }
};

class CompressedProcess final : public Machine {
 public:
  CompressedProcess(Graph graph, std::string name) : graph_(std::move(graph)), name_(std::move(name)) {}

  std::vector<Move> moves(std::uint32_t state) override {
    return {graph_.moves(state).begin(), graph_.moves(state).end()};
  }
  std::string text(std::uint32_t state) const override {
    return state == 0 ? name_ : fmt::format("state {} of {}", state, name_);
  }

 private:
  Graph graph_;
  std::string name_;
};

/// A timed process that can terminate also lets time pass, which no set of offers can express.
bool has_timed_termination(const Graph& graph) {
  for (std::uint32_t state = 0; state < graph.size(); ++state) {
    if (graph.moves(state).size() > 1 && std::ranges::count(graph.moves(state), tick, &Graph::Move::event) > 0)
      return true;
  }
  return false;
}

Graph compressed(const Graph& graph, Builtin compression, bool keeps_stability, engine::Effort& effort) {
  if (compression == Builtin::TauLoops) return factor_tau_loops(graph);
  if (compression == Builtin::StrongBisimulation) return minimise(graph, Bisimulation::Strong, effort);
  if (compression == Builtin::WeakBisimulation) return minimise(graph, Bisimulation::Weak, effort);
  if (compression == Builtin::DelayBisimulation || keeps_stability || has_timed_termination(graph))
    return minimise(graph, Bisimulation::Delay, effort);
  return compression == Builtin::Normal ? normalise(graph, effort) : eliminate_diamonds(graph, effort);
}

}  // namespace

Compressor::Compressor(Evaluator& evaluator, bool keeps_stability)
    : evaluator_(evaluator),
      keeps_stability_(keeps_stability),
      unfolding_{[this](Builtin compression, Value state) { return compress(compression, state); }},
      allowance_(first_allowance) {}

Graph Compressor::graph_of(Value state, engine::Effort& effort) {
  Semantics semantics(evaluator_, &unfolding_);
  Network network(semantics, state, Network::Purpose::Count);
  for (std::uint64_t paid = 0;;) {
    effort.spend(evaluation_cost * (std::max(paid, network.open_work()) - paid));
    paid = std::max(paid, network.open_work());
    const PackedNetwork packed(network);
    engine::StateStore store;
    std::vector<std::uint32_t> words(packed.width());
    store.insert(words);
    Graph graph;
    try {
      while (graph.size() < store.size()) {
        words.assign(store[graph.size()].begin(), store[graph.size()].end());
        std::vector<Graph::Move> moves;
        packed.for_each_step(words.data(), [&](RuleId rule) {
          const Event event = packed.event_of(rule);
          moves.push_back({event, event == tick ? 0 : store.insert(words).first});
          return true;
        });
        effort.spend(moves.size() + words.size());
        graph.add_state(std::move(moves));
      }
      return graph;
    } catch (const Outgrown& reason) {
      network.grow(reason);
    }
  }
}

Value Compressor::compress(Builtin compression, Value state) {
  if (state <= divergence || has_given_up_) return state;
  has_given_up_ = depth_ >= deepest_compression;
  if (has_given_up_) throw EndlessCompression();
  if (const auto known = results_.find({compression, state}); known != results_.end()) return known->second;
  Value& result = results_[{compression, state}] = state;
  engine::Effort effort(evaluator_.budget(), allowance_);
  const std::string name = abbreviate(evaluator_.text(state), 40);
  const UnderWay under_way{++depth_};
  try {
    const Graph graph = graph_of(state, effort);
    Graph smaller = compressed(graph, compression, keeps_stability_, effort);
    // A process that gains nothing keeps its own states, which have names.
    const bool gains = smaller.size() != graph.size() || smaller.all_moves.size() != graph.all_moves.size();
    if (gains || is_composition(evaluator_.values(), state)) {
      result = evaluator_.add_machine(std::make_shared<CompressedProcess>(std::move(smaller), name));
      has_compressed_ = true;
    }
  } catch (const engine::OutOfEffort&) {
    allowance_ = std::max(allowance_ / 4, least_allowance);
    omissions_.push_back(name);
  } catch (const EndlessCompression&) {
    if (depth_ > 1) throw;
    omissions_.push_back(name);
  } catch (const InputError&) {
    // The process meets a mistake when it runs alone, which its partners may keep it from.
    result = state;
  } catch (const Fault&) {
    result = state;
  } catch (...) {
    results_.erase({compression, state});
    throw;
  }
  return result;
}

Semantics& Compressions::semantics_for(std::span<const Expr* const> processes, bool needs_stability) {
  const Uses uses(plain_.evaluator().script(), processes);
  if (!uses.has_builtin(is_compression)) return plain_;
  const auto sees_stability = [](Builtin builtin) {
    return builtin >= Builtin::Chase && builtin <= Builtin::TimedPriority;
  };
  return needs_stability || uses.has_builtin(sees_stability) ? carefully_ : fully_;
}

void Compressions::warn_of_omissions(Warnings& warnings) {
  for (Compressor* compressor : {&careful_, &full_}) {
    const std::vector<std::string> names = compressor->take_omissions();
    if (names.empty()) continue;
    warnings.push_back({.message = prose_list(names, "and", 3) + " had too many states to be compressed",
                        .hint = "that changes no verdict; compress smaller parts first"});
  }
}

}  // namespace microtome::csp
