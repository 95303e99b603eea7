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

}  // namespace

/// Which of its steps a product reports.
struct StepFilter {
  bool hidden_and_violations = true;
  bool visible = true;
};

/// A state is the network's words and then the specification's node.
class SpecificationProduct : public engine::TransitionSystem {
 public:
  SpecificationProduct(const PackedNetwork& packed, Specification& specification, StepFilter filter, bool is_clone)
      : packed_(packed), specification_(specification), filter_(filter), is_clone_(is_clone) {}

  void initial_states(const std::function<void(PackedState)>& visit) override {
    visit(std::vector<std::uint32_t>(packed_.width() + 1));
  }
  std::unique_ptr<TransitionSystem> clone() override {
    return std::make_unique<SpecificationProduct>(packed_, specification_, filter_, true);
  }

  void successors(PackedState state, const Visit& visit) override {
    const NodeId id = state.back();
    const SpecificationNode* node = specification_.built(id);
    if (node == nullptr && is_clone_) throw std::out_of_range("only one thread may normalise");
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
        return !filter_.hidden_and_violations || visit(rule, words_);
      }
      offered_.push_back(event);
      words_.back() = node->after(event);
      if (words_.back() == forbidden)
        return !filter_.hidden_and_violations || visit(forbidden_event | rule, state);
      return !filter_.visible || words_.back() == ignored || visit(rule, words_);
    });
    if (!going || !is_stable || !filter_.hidden_and_violations || node->allows_any_refusal()) return;
    if (!node->needs_an_event) sort_unique(offered_);
    if (!node->accepts(offered_)) visit(forbidden_refusal, state);
  }

 private:
  const PackedNetwork& packed_;
  Specification& specification_;
  StepFilter filter_;
  bool is_clone_;
  std::vector<std::uint32_t> words_;
  std::vector<Event> offered_;
};

class ExplicitSearch::Layers {
 public:
  Layers(Network& network, Specification& specification)
      : packed_(network),
        specification_(specification),
        model_(specification.model()),
        closing_steps_(packed_, specification, {.visible = !packed_.has_hidden_steps()}, false),
        leaving_steps_(packed_, specification, {.hidden_and_violations = false}, false),
        closer_(closing_steps_, store_, network.evaluator().budget()),
        leaver_(leaving_steps_, store_, network.evaluator().budget()),
        seeks_divergence_(model_ == SemanticModel::FailuresDivergences && packed_.has_hidden_steps() &&
                          (!network.is_complete() || !network.rules_that_may_loop().empty())) {
    closing_steps_.initial_states([&](PackedState state) { parents_.push_back(store_.insert(state).first); });
    begin_layer(0);
  }

  std::optional<SearchOutcome> advance(std::uint64_t most_work) {
    most_steps_ = most_work / packed_.work_per_step();
    while (layer_ < store_.size()) {
      if (!is_closed_) {
        if (!close_layer()) return std::nullopt;
        if (std::optional<Violation> violation = judge(layer_))
          return SearchOutcome{std::move(violation), std::to_string(store_.size())};
        is_closed_ = true;
        next_ = layer_;
      }
      // Without hidden steps, closing the layer has found the next one too.
      const auto on_step = [&](const engine::Step& step) { return record(step); };
      if (packed_.has_hidden_steps() && !leaver_.expand(next_, layer_end_, on_step)) return std::nullopt;
      begin_layer(layer_end_);
    }
    return SearchOutcome{std::nullopt, std::to_string(store_.size())};
  }

 private:
  void begin_layer(StateId first) {
    layer_ = next_ = first;
    layer_end_ = static_cast<StateId>(store_.size());
    is_closed_ = false;
    hidden_ = {};
  }

  /// Returns false to pause. The search then goes on from this step's source, and meeting a step twice does no
  /// harm.
  bool record(const engine::Step& step) {
    if (step.is_new) parents_.push_back(step.source);
    next_ = step.source;
    return ++steps_ < most_steps_;
  }

  /// Adds to the layer all that its hidden steps lead to, and notes its violations. Returns false on a pause.
  bool close_layer() {
    bool is_decided = false;
    const auto on_step = [&](const engine::Step& step) {
      if (step.label >= forbidden_event) {
        if (!found_ || step.label == forbidden_refusal) found_ = step;
        // After a forbidden event the layer is still finished, since a refusal or a divergence elsewhere in it
        // would be shorter by that event.
        is_decided = step.label == forbidden_refusal || model_ == SemanticModel::Traces;
        return !is_decided;
      }
      if (seeks_divergence_ && step.target >= layer_) {
        while (hidden_.size() < step.source - layer_) hidden_.end_node();
        hidden_.targets.push_back(step.target - layer_);
      }
      return record(step);
    };
    while (next_ < layer_end_) {
      if (!closer_.expand(next_, layer_end_, on_step)) return is_decided;
      next_ = layer_end_;
      if (packed_.has_hidden_steps()) layer_end_ = static_cast<StateId>(store_.size());
    }
    return true;
  }

  std::optional<Violation> judge(StateId layer) {
    if (found_ && found_->label == forbidden_refusal)
      return Violation{Violation::Kind::Refusal, run_to(found_->source)};
    if (seeks_divergence_) {
      while (hidden_.size() < store_.size() - layer) hidden_.end_node();
      const engine::StrongComponents strong = engine::strong_components(hidden_);
      const auto loop_entry =
          std::ranges::find_if(strong.of, [&](std::uint32_t part) { return strong.cyclic[part]; });
      if (loop_entry != strong.of.end())
        return divergence_at(static_cast<StateId>(loop_entry - strong.of.begin()), layer);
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

  /// With a shortest loop through `loop_entry`, which is numbered within its layer.
  Violation divergence_at(StateId loop_entry, StateId layer) {
    Violation violation{Violation::Kind::Divergence, run_to(layer + loop_entry)};
    violation.loop_start = violation.run.events.size();
    std::unordered_map<StateId, StateId> before;
    for (std::deque<StateId> open{loop_entry}; !before.contains(loop_entry); open.pop_front()) {
      for (const StateId target : hidden_.successors(open.front())) {
        if (before.emplace(target, open.front()).second) open.push_back(target);
      }
    }
    std::vector<StateId> loop{loop_entry};
    do loop.push_back(before[loop.back()]);
    while (loop.back() != loop_entry);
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
    std::optional<RuleId> taken;
    SpecificationProduct(packed_, specification_, {}, false)
        .successors(store_[source], [&](StepLabel label, PackedState next) {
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
  Specification& specification_;
  SemanticModel model_;
  SpecificationProduct closing_steps_;
  SpecificationProduct leaving_steps_;
  engine::StateStore store_;
  engine::Expander closer_;
  engine::Expander leaver_;
  bool seeks_divergence_;
  std::deque<StateId> parents_;

  /// The layer in hand has the states from `layer_` to `layer_end_` - 1, and `next_` is the next to expand.
  StateId layer_ = 0;
  StateId layer_end_ = 0;
  StateId next_ = 0;
  bool is_closed_ = false;
  /// The hidden steps within that layer.
  engine::Digraph hidden_;
  std::optional<engine::Step> found_;

  std::uint64_t steps_ = 0;
  std::uint64_t most_steps_ = 0;
};

ExplicitSearch::ExplicitSearch(Network& network, Specification& specification)
    : layers_(std::make_unique<Layers>(network, specification)) {}

ExplicitSearch::~ExplicitSearch() = default;

std::optional<SearchOutcome> ExplicitSearch::advance(std::uint64_t most_work) {
  return layers_->advance(most_work);
}

}  // namespace microtome::csp
