// Breadth-first search of the product of a network and a specification, in layers of equal trace length. A layer
// is first closed under hidden steps and judged, and only then left by visible ones. A cycle of hidden steps lies
// within one layer, so no more than one layer's edges are ever kept.

#include <deque>

#include "csp/check/search.hpp"
#include "engine/explicit/digraph.hpp"
#include "engine/explicit/expander.hpp"
#include "support/sorted.hpp"

namespace microtome::csp {
namespace {

using engine::PackedState;
using engine::StateId;
using engine::StepLabel;

// A violation is reported as a step from a state to itself, with one of these in its label.
constexpr StepLabel forbidden_event = StepLabel{1} << 32;
constexpr StepLabel forbidden_refusal = StepLabel{1} << 33;

/// Which steps a product reports.
struct Pass {
  bool hidden_and_violations = true;
  bool visible = true;
};

/// A state is the network's words and then the specification's node.
class Product : public engine::TransitionSystem {
 public:
  Product(const PackedNetwork& packed, Specification& specification, const Pass& pass, bool is_twin)
      : packed_(packed), specification_(specification), pass_(pass), is_twin_(is_twin) {}

  void initial_states(const std::function<void(PackedState)>& visit) override {
    visit(std::vector<std::uint32_t>(packed_.width() + 1));
  }
  std::unique_ptr<TransitionSystem> fork() override {
    return std::make_unique<Product>(packed_, specification_, pass_, true);
  }

  void successors(PackedState state, const Visit& visit) override {
    const NodeId id = state.back();
    const SpecificationNode* node = specification_.built(id);
    if (node == nullptr && is_twin_) throw std::out_of_range("only one thread may normalise");
    if (node == nullptr) node = &specification_.node(id);
    if (node->allows_anything) return;

    words_.assign(state.begin(), state.end());
    offered_.clear();
    bool is_stable = true;
    const bool going = packed_.for_each_step(words_.data(), [&](RuleId rule) {
      const Event event = packed_.event_of(rule);
      if (event == tau) {
        is_stable = false;
        words_.back() = id;
        return !pass_.hidden_and_violations || visit(rule, words_);
      }
      offered_.push_back(event);
      words_.back() = node->after(event);
      if (words_.back() == forbidden) return !pass_.hidden_and_violations || visit(forbidden_event | rule, state);
      return !pass_.visible || words_.back() == ignored || visit(rule, words_);
    });
    if (!going || !is_stable || !pass_.hidden_and_violations || node->allows_any_refusal()) return;
    if (!node->needs_an_event) sort_unique(offered_);
    if (!node->accepts(offered_)) visit(forbidden_refusal, state);
  }

 private:
  const PackedNetwork& packed_;
  Specification& specification_;
  const Pass& pass_;
  bool is_twin_;
  std::vector<std::uint32_t> words_;
  std::vector<Event> offered_;
};

class LayeredSearch {
 public:
  LayeredSearch(Network& network, Specification& specification, const OnWork& on_work)
      : packed_(network),
        model_(specification.model()),
        product_(packed_, specification, pass_, false),
        expander_(product_, store_, network.evaluator().budget()),
        on_work_(on_work),
        seeks_divergence_(model_ == SemanticModel::FailuresDivergences && packed_.has_hidden_steps() &&
                          (!network.is_complete() || !network.rules_that_may_loop().empty())) {}

  SearchOutcome run() {
    product_.initial_states([&](PackedState state) { parents_.push_back(store_.insert(state).first); });
    std::optional<Violation> violation;
    for (StateId layer = 0; layer < store_.size() && !violation;) {
      const StateId layer_end = close(layer);
      violation = judge(layer);
      if (!violation && packed_.has_hidden_steps()) {
        pass_ = {.hidden_and_violations = false};
        expander_.expand(layer, layer_end, [&](const engine::Step& step) { return record(step); });
      }
      layer = layer_end;
    }
    return {std::move(violation), std::to_string(store_.size())};
  }

 private:
  bool record(const engine::Step& step) {
    if (step.is_new) parents_.push_back(step.source);
    if (on_work_ && ++steps_ % 1024 == 0) on_work_(steps_ * (packed_.width() + 8));
    return true;
  }

  /// Returns where the layer ends. Without hidden steps, this one pass also finds the next layer.
  StateId close(StateId layer) {
    pass_ = {.visible = !packed_.has_hidden_steps()};
    hidden_ = {};
    const auto on_step = [&](const engine::Step& step) {
      if (step.label == forbidden_refusal) {
        found_ = step;
        return false;
      }
      // A refusal or a divergence elsewhere in this layer would be shorter by this event.
      if (step.label >= forbidden_event) {
        if (!found_) found_ = step;
        return model_ != SemanticModel::Traces;
      }
      if (seeks_divergence_ && step.target >= layer) {
        while (hidden_.size() < step.source - layer) hidden_.end_node();
        hidden_.targets.push_back(step.target - layer);
      }
      return record(step);
    };
    for (StateId next = layer;;) {
      const auto end = static_cast<StateId>(store_.size());
      if (!expander_.expand(next, end, on_step) || pass_.visible || end == store_.size()) return end;
      next = end;
    }
  }

  std::optional<Violation> judge(StateId layer) {
    if (found_ && found_->label == forbidden_refusal)
      return Violation{Violation::Kind::Refusal, run_to(found_->source)};
    if (seeks_divergence_) {
      while (hidden_.size() < store_.size() - layer) hidden_.end_node();
      const engine::StrongComponents strong = engine::strong_components(hidden_);
      const auto knot = std::ranges::find_if(strong.of, [&](std::uint32_t part) { return strong.cyclic[part]; });
      if (knot != strong.of.end()) return divergence_at(static_cast<StateId>(knot - strong.of.begin()), layer);
    }
    if (!found_) return std::nullopt;
    Violation violation{Violation::Kind::Event, run_to(found_->source)};
    std::vector<std::uint32_t> words = packed_.pack(violation.run.states.back());
    packed_.for_each_step(words.data(), [&](RuleId rule) {
      if ((forbidden_event | rule) != found_->label) return true;
      violation.run.events.push_back(rule);
      violation.run.states.push_back(packed_.unpack(words));
      return false;
    });
    return violation;
  }

  /// With a shortest loop through `knot`, which is numbered within its layer.
  Violation divergence_at(StateId knot, StateId layer) {
    Violation violation{Violation::Kind::Divergence, run_to(layer + knot)};
    violation.loop_start = violation.run.events.size();
    std::unordered_map<StateId, StateId> before;
    for (std::deque<StateId> open{knot}; !before.contains(knot); open.pop_front()) {
      for (const StateId target : hidden_.successors(open.front())) {
        if (before.emplace(target, open.front()).second) open.push_back(target);
      }
    }
    std::vector<StateId> loop{knot};
    do loop.push_back(before[loop.back()]);
    while (loop.back() != knot);
    for (std::size_t i = loop.size() - 1; i > 0; --i) extend(violation.run, layer + loop[i], layer + loop[i - 1]);
    return violation;
  }

  mdd::Run run_to(StateId state) {
    std::vector<StateId> trail{state};
    while (trail.back() != 0) trail.push_back(parents_[trail.back()]);
    mdd::Run run{{packed_.unpack(store_[0])}};
    for (std::size_t i = trail.size() - 1; i > 0; --i) extend(run, trail[i], trail[i - 1]);
    return run;
  }

  /// Rules are found again by enumeration, which saves storing one for every state. A hidden one is preferred.
  void extend(mdd::Run& run, StateId source, StateId target) {
    pass_ = {};
    std::optional<RuleId> taken;
    product_.successors(store_[source], [&](StepLabel label, PackedState next) {
      if (label < forbidden_event && std::ranges::equal(next, store_[target]) &&
          (!taken || packed_.event_of(label) == tau))
        taken = label;
      return true;
    });
    ensure(taken.has_value(), "each step of a run is a transition");
    run.events.push_back(*taken);
    run.states.push_back(packed_.unpack(store_[target]));
  }

  PackedNetwork packed_;
  SemanticModel model_;
  Pass pass_;
  Product product_;
  engine::StateStore store_;
  engine::Expander expander_;
  const OnWork& on_work_;
  bool seeks_divergence_;
  std::deque<StateId> parents_;
  /// The hidden steps within the current layer.
  engine::Digraph hidden_;
  std::optional<engine::Step> found_;
  std::uint64_t steps_ = 0;
};

}  // namespace

SearchOutcome search_explicitly(Network& network, Specification& specification, const OnWork& on_work) {
  return LayeredSearch(network, specification, on_work).run();
}

}  // namespace microtome::csp
