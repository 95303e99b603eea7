#include "boolean/repair/experiment.hpp"

#include <deque>
#include <ranges>

#include "rs/model/levels.hpp"
#include "rs/model/notation.hpp"
#include "rs/model/rules.hpp"
#include "rs/sim/run.hpp"
#include "support/sorted.hpp"

namespace microtome::boolean {
namespace {

constexpr std::size_t most_compared_repairs = 10;
constexpr rs::Step most_watched_steps = 60;

/// A bit for each pair of the `count` repairs.
template <class AreApart>
std::uint64_t pairs_where(std::size_t count, AreApart&& are_apart) {
  std::uint64_t pairs = 0;
  for (std::size_t one = 0; one < count; ++one) {
    for (std::size_t other = 0; other < one; ++other) pairs = pairs << 1 | (are_apart(one, other) ? 1 : 0);
  }
  return pairs;
}

class ExperimentSearch {
 public:
  ExperimentSearch(std::span<const Repair> repairs, const Goals& goals, const Budget& budget)
      : goals_(goals), budget_(budget) {
    for (const Repair& repair : repairs.first(std::min(repairs.size(), most_compared_repairs))) {
      models_.push_back(repair.draft.model);
      involved_.insert(involved_.end(), repair.draft.changed.begin(), repair.draft.changed.end());
      for (const EditNote& note : repair.draft.notes) {
        for (const std::optional<Node> node : {note.added, note.removed}) {
          if (node) involved_.push_back(*node);
        }
      }
    }
    for (const Node node : std::vector(involved_)) {
      const rs::Model& model = models_[0];
      if (model.network && model.network->rules.contains(node))
        std::ranges::copy(model.network->rules.at(node).graph->entities(), std::back_inserter(involved_));
    }
    sort_unique(involved_);
    for (const Case& row : goals.cases) {
      for (const Observation& one : row.observed) measured_.push_back(one.readout.nodes[0]);
    }
    sort_unique(measured_);
    supplied_ = BitSet(models_[0].entity_count());
    for (const rs::Model& model : models_) supplied_ |= rs::supplied_by(model, model.contexts.named_processes());
  }

  std::optional<SeparatingExperiment> run() {
    const std::vector<Case> rows = conditions();
    for (const rs::Model& model : models_) judges_.emplace_back(model, rows, goals_.standard, budget_);
    const int all_pairs =
        std::popcount(pairs_where(models_.size(), [](std::size_t, std::size_t) { return true; }));
    std::vector<Guess> guesses;
    for (const Case& row : rows) {
      budget_.check();
      guesses.push_back(best_guess(row));
    }
    // The simplest of equally good experiments comes first already.
    std::ranges::stable_sort(guesses, std::greater(), &Guess::pairs);
    constexpr std::size_t most_confirmed = 12;
    std::optional<SeparatingExperiment> best;
    int most_pairs = 0;
    for (std::size_t i = 0;
         i < std::min(guesses.size(), most_confirmed) && guesses[i].pairs > most_pairs && most_pairs < all_pairs;
         ++i) {
      SeparatingExperiment& experiment = guesses[i].experiment;
      const int pairs = confirm(experiment);
      if (pairs > std::exchange(most_pairs, std::max(most_pairs, pairs))) best = std::move(experiment);
    }
    return best;
  }

 private:
  struct Guess {
    SeparatingExperiment experiment;
    int pairs = 0;
  };

  /// An experiment is one run, so a context with choices is replaced by some of them.
  void settle_choices(Case& row) {
    const rs::Model model = lowered(0, row);
    if (!model.contexts.has_choices() || steady_holds(models_[0], row)) return;
    constexpr rs::Step steps = 12;
    const rs::Trace trace = rs::run(model, {.steps = steps}, budget_).trace;
    row.context_text.clear();
    for (rs::Step step = 0; step < trace.length(); ++step)
      row.context_text += rs::written_set(model, trace.context(step).amounts()) + ".";
    row.context_text += "0";
    for (rs::Model& one : models_) {
      std::vector<rs::OfferId> offers;
      for (rs::Step step = 0; step < trace.length(); ++step)
        offers.push_back(one.contexts.add_offer({trace.context(step).amounts()}));
      row.context = one.contexts.sequence(offers);
    }
  }

  std::vector<Case> conditions() {
    constexpr std::size_t most_bases = 8;
    constexpr std::size_t most_work = 40'000;
    std::vector<Case> rows;
    const auto add_base = [&](Case row) {
      row.condition.name.clear();
      row.observed.clear();
      const auto is_same = [&](const Case& other) {
        return other.condition.inputs == row.condition.inputs && other.context_text == row.context_text;
      };
      row.condition.changes.clear();
      if (rows.size() < most_bases && std::ranges::none_of(rows, is_same)) rows.push_back(std::move(row));
    };
    std::ranges::for_each(goals_.cases, add_base);
    const bool has_steps = goals_.standard.update == Update::Synchronous;
    if (rows.empty())
      add_base({.condition = {.inputs = goals_.inputs},
                .steps = has_steps ? std::optional(std::pair<rs::Step, rs::Step>()) : std::nullopt});
    for (Case& row : rows) settle_choices(row);

    const rs::Model& model = models_[0];
    const std::size_t bases = rows.size();
    const std::size_t most_rows =
        std::max<std::size_t>(20, most_work / (model.entity_count() + model.reactions.size()));
    for (const Node node : involved_) {
      for (std::size_t i = 0; i < 2 * bases && rows.size() < most_rows && !model.is_held(node); ++i) {
        Case row = rows[i / 2];
        const auto input = std::ranges::find(row.condition.inputs, node, &Fact::node);
        if (input == row.condition.inputs.end()) {
          row.condition.changes.push_back(
              {i % 2 == 0 ? rs::Change::Kind::KnockOut : rs::Change::Kind::Force, node});
        } else if (i % 2 == 0 && !rs::level_of_node(model, node)) {
          input->on = !input->on;
        } else {
          continue;
        }
        rows.push_back(std::move(row));
      }
    }
    return rows;
  }

  rs::Model lowered(std::size_t repair, const Case& row) const {
    rs::Model model = model_under(models_[repair], row);
    rs::multiply_out(model, budget_);
    return model;
  }

  /// Where a run settles, or else what is there at each of its steps.
  std::vector<Space> views_of(std::size_t repair, const Case& row) {
    if (steady_holds(models_[repair], row)) return {judges_[repair].glimpse_of(row)};
    const rs::Model model = lowered(repair, row);
    const rs::Trace trace = rs::run(model, {.steps = most_watched_steps}, budget_).trace;
    std::vector<Space> views;
    for (rs::Step step = 0; step < trace.length(); ++step) {
      Space& view = views.emplace_back(model.entity_count(), Value::Off);
      for (const rs::Amount amount : rs::united(trace.result(step), trace.context(step)).amounts())
        view[amount.entity] = Value::On;
    }
    return views;
  }

  Guess best_guess(const Case& row) {
    std::vector<std::vector<Space>> views;
    views.reserve(models_.size());
    for (std::size_t repair = 0; repair < models_.size(); ++repair) views.push_back(views_of(repair, row));
    const std::size_t count = std::ranges::min(views, {}, &std::vector<Space>::size).size();
    Guess best;
    for (std::size_t view = 0; view < count; ++view) {
      std::vector<std::uint64_t> apart(models_[0].entity_count());
      for (Node node = 0; node < apart.size(); ++node)
        apart[node] =
            supplied_.contains(node) ? 0 : pairs_where(views.size(), [&](std::size_t one, std::size_t other) {
              return views[one][view][node] != views[other][view][node];
            });
      Guess guess = choose_readouts(apart);
      if (guess.pairs <= best.pairs) continue;
      best = std::move(guess);
      best.experiment.row = row;
      if (!steady_holds(models_[0], row)) best.experiment.row.steps = {view, view};
    }
    return best;
  }

  /// Of two read-outs that tell as much, one that has been measured before is the better.
  Guess choose_readouts(const std::vector<std::uint64_t>& apart) const {
    constexpr std::size_t most_readouts = 3;
    Guess guess;
    for (std::uint64_t told = 0; guess.experiment.readouts.size() < most_readouts;) {
      const auto worth = [&](Node node) {
        return std::pair(std::popcount(apart[node] & ~told), std::ranges::binary_search(measured_, node));
      };
      const Node best = std::ranges::max(std::views::iota(Node{0}, static_cast<Node>(apart.size())), {}, worth);
      if (worth(best).first == 0) break;
      told |= apart[best];
      guess.pairs = std::popcount(told);
      guess.experiment.readouts.push_back({rs::species_name(models_[0], best), rs::nodes_with(models_[0], best)});
    }
    return guess;
  }

  /// Fills in the outcomes, and returns how many pairs have none in common.
  int confirm(SeparatingExperiment& experiment) {
    for (Judge& judge : judges_) {
      std::vector<std::vector<int>>& outcome = experiment.outcomes.emplace_back();
      for (const Readout& readout : experiment.readouts)
        outcome.push_back(judge.levels_of(experiment.row, readout));
    }
    return std::popcount(pairs_where(judges_.size(), [&](std::size_t one, std::size_t other) {
      const auto may_be_alike = [](const std::vector<int>& these, const std::vector<int>& those) {
        return std::ranges::find_first_of(these, those) != these.end();
      };
      return !std::ranges::equal(experiment.outcomes[one], experiment.outcomes[other], may_be_alike);
    }));
  }

  const Goals& goals_;
  const Budget& budget_;
  std::vector<rs::Model> models_;
  std::deque<Judge> judges_;
  std::vector<Node> involved_;
  std::vector<Node> measured_;
  /// Measuring what a context supplies tells nothing of the system.
  BitSet supplied_;
};

}  // namespace

std::optional<SeparatingExperiment> separating_experiment(std::span<const Repair> repairs, const Goals& goals,
                                                          const Budget& budget) {
  return repairs.size() < 2 ? std::nullopt : ExperimentSearch(repairs, goals, budget).run();
}

}  // namespace microtome::boolean
