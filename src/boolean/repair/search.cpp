#include "boolean/repair/search.hpp"

#include <fmt/core.h>

#include <set>

#include "boolean/repair/behaviour.hpp"
#include "boolean/repair/lane_logic.hpp"
#include "rs/model/notation.hpp"
#include "support/sorted.hpp"

namespace microtome::boolean {
namespace {

constexpr std::array all_novelties{Novelty::LikeName, Novelty::SameLinks, Novelty::NewLink};

struct Candidate {
  Edit edit;
  Novelty novelty = Novelty::NewLink;
  /// How many probes it fails.
  std::uint32_t failures = 0;
  std::optional<double> change;
};

class RepairSearch {
 public:
  RepairSearch(const rs::Model& model, const Goals& goals, const RepairQuery& query, const Budget& budget)
      : original_{model},
        goals_(goals),
        query_(query),
        budget_(budget),
        examiner_(original_, goals, budget),
        has_lanes_(rs::is_plain(model)) {}

  Repairs run() {
    answer_.unmet = examiner_.unmet_goals(SIZE_MAX);
    std::ranges::sort(answer_.unmet);
    try {
      for (std::size_t size = 1; !answer_.unmet.empty() && size <= query_.most_edits && answer_.found.empty();
           ++size) {
        met_ = {signature_of(original_)};
        const bool is_whole = extend(original_, 0, size);
        answer_.is_whole_list = is_whole;
        if (is_whole && answer_.found.empty()) answer_.none_up_to = size;
        if (!is_whole) break;
      }
    } catch (const LimitReached& limit) {
      answer_.limit = limit.what();
      answer_.is_whole_list = false;
    }
    std::ranges::stable_sort(answer_.found, {}, [](const Repair& one) {
      return std::tuple(!one.doubts.empty(), one.novelty, one.change);
    });
    if (answer_.found.size() > query_.most_repairs) {
      answer_.found.resize(query_.most_repairs);
      answer_.is_whole_list = false;
    }
    sort_unique(answer_.long_rules);
    return std::move(answer_);
  }

 private:
  /// What has been ruled in by the lanes is worth some more work to verify, which `slack` allows.
  bool gives_up(double slack = 1) {
    budget_.check({"edits tried", answer_.edits_run + answer_.edits_checked});
    const bool is_spent =
        static_cast<double>(lane_work_ + examiner_.work()) > slack * static_cast<double>(query_.allowance);
    answer_.gave_up = answer_.gave_up || is_spent;
    return is_spent;
  }

  /// Vacuous repairs rank last, so the search goes on past some of them.
  bool has_enough() const {
    const auto sound = std::ranges::count_if(answer_.found, [](const Repair& one) { return one.doubts.empty(); });
    return std::cmp_greater_equal(sound, query_.most_repairs) || answer_.found.size() / 20 >= query_.most_repairs;
  }

  /// Equal for two drafts that make every node in the same way.
  std::string signature_of(const Draft& draft) {
    std::string signature;
    const auto function_of = [&](const rs::BooleanNetwork::Rule& rule) {
      return rule.graph->fold(
          rule.root, Functions::constant(false), [&](Node node) { return functions_.literal(node); },
          [&](Function left, Function right) { return functions_.both(left, right, budget_); },
          [&](Function operand) { return functions_.negation(operand); });
    };
    for (const Node node : draft.model.network ? std::span(draft.changed) : std::span<const Node>()) {
      const Function function = function_of(draft.model.network->rules.at(node));
      if (function != function_of(original_.model.network->rules.at(node)))
        signature += fmt::format("{}={};", node, function);
    }
    for (const rs::ReactionId id : draft.reactions) {
      rs::Reaction reaction = draft.model.reactions[id];
      for (auto* terms : {&reaction.reactants, &reaction.inhibitors, &reaction.products})
        std::ranges::sort(*terms);
      signature += fmt::format("{}:{};", id, rs::written_reaction(draft.model, reaction));
    }
    for (const auto& [typed, meant] : std::set(draft.mends.begin(), draft.mends.end()))
      signature += fmt::format("{}>{};", typed, meant);
    return signature;
  }

  /// Calls `visit(lanes, batch)` for the candidates that have a lane, 512 at a time.
  template <class Visit>
  void in_lanes(Editor& editor, std::span<Candidate> candidates, Visit&& visit) {
    const auto mends = std::ranges::stable_partition(
        candidates, [&](const Candidate& one) { return has_lanes_ && !editor.form_of(one.edit).mends_name; });
    for (auto first = candidates.begin(); first != mends.begin();) {
      budget_.check({"edits tried", answer_.edits_run});
      const std::span batch(first, std::min<std::size_t>(engine::Lanes::count, mends.begin() - first));
      std::vector<Edit> edits;
      for (const Candidate& one : batch) edits.push_back(one.edit);
      LaneRuns lanes(editor, edits);
      visit(lanes, batch);
      lane_work_ += lanes.work();
      first += std::ssize(batch);
    }
  }

  /// With `counts_all`, a candidate that fails one probe is tried on the others too.
  void count_failures(Editor& editor, std::span<Candidate> candidates, std::span<const Probe> probes,
                      bool counts_all) {
    if (probes.empty()) return;
    in_lanes(editor, candidates, [&](LaneRuns& lanes, std::span<Candidate> batch) {
      LaneSet open;
      for (std::size_t lane = 0; lane < batch.size(); ++lane) set_bit(open.words, lane);
      for (auto probe = probes.begin(); probe != probes.end() && !has_no_lane(open); ++probe) {
        const LaneSet refuted = open & lanes.refuted_by(*probe, open);
        for_each_bit(refuted.words, [&](std::size_t lane) { ++batch[lane].failures; });
        if (!counts_all) open = open & ~refuted;
      }
    });
  }

  void rule_out(Editor& editor, std::vector<Candidate>& candidates, std::span<const Probe> probes) {
    count_failures(editor, candidates, probes, false);
    std::erase_if(candidates, [](const Candidate& one) { return one.failures > 0; });
  }

  /// Whatever the size of the search, a batch at a time is all that is kept of the edits that `sift` drops.
  bool gather(Editor& editor, Novelty novelty, std::vector<Candidate>& kept,
              const std::function<void(std::vector<Candidate>&)>& sift) {
    std::vector<Candidate> batch;
    const auto flush = [&] {
      answer_.edits_run += has_lanes_ ? batch.size() : 0;
      lane_work_ += 10 * batch.size();
      sift(batch);
      kept.insert(kept.end(), batch.begin(), batch.end());
      batch.clear();
    };
    const bool is_whole = editor.for_each_edit(novelty, [&](Edit edit) {
      batch.push_back({edit, novelty});
      if (batch.size() < engine::Lanes::count) return true;
      flush();
      return !gives_up();
    });
    flush();
    return is_whole;
  }

  /// What is known of how a draft fails.
  struct Diagnosis {
    std::vector<Suspects> suspects;
    /// The runs that it fails, and a run for each goal.
    std::vector<Probe> failing;
    std::vector<Probe> standing;
  };

  Diagnosis diagnose(const Draft& draft, std::size_t most_failures) {
    Diagnosis diagnosis;
    examiner_.consider(draft);
    for (const std::size_t goal : examiner_.unmet_goals(most_failures)) {
      Failure failure = examiner_.failure_of(goal);
      diagnosis.suspects.push_back(std::move(failure.suspects));
      if (failure.probe) diagnosis.failing.push_back(std::move(*failure.probe));
    }
    for (std::size_t goal = 0; has_lanes_ && goal < goals_.size(); ++goal) {
      if (auto probe = examiner_.standing_probe(goal)) diagnosis.standing.push_back(std::move(*probe));
    }
    return diagnosis;
  }

  /// Tries every way of making `left` more edits. Returns false if it stopped early.
  bool extend(const Draft& draft, unsigned novelty, std::size_t left) {
    if (left == 1) return finish(draft, novelty);
    Diagnosis diagnosis = diagnose(draft, 1);
    // The edit that raises or lowers a suspect may be possible only after another edit of the same rule.
    for (Suspects& suspects : diagnosis.suspects) {
      for (Node node = 0; node < suspects.to_raise.size(); ++node)
        suspects.to_raise[node] = suspects.to_lower[node] = suspects.has(node);
    }
    const std::unique_ptr<Editor> editor = editor_of(draft, diagnosis.suspects, budget_);
    std::vector<Candidate> candidates;
    bool is_whole = true;
    for (const Novelty kind : all_novelties) {
      is_whole = is_whole && gather(*editor, kind, candidates, [&](std::vector<Candidate>& batch) {
                   count_failures(*editor, batch,
                                  diagnosis.standing.empty() ? diagnosis.failing : diagnosis.standing, true);
                 });
    }
    std::ranges::stable_sort(candidates, {},
                             [](const Candidate& one) { return std::pair(one.failures, one.novelty); });
    for (const Candidate& candidate : candidates) {
      if (gives_up() || has_enough()) return false;
      const Draft next = editor->applied(candidate.edit);
      // Two texts of one rule allow different further edits, so here the texts count.
      std::string key = fmt::format("{}/{}", left, next.model.network ? "" : signature_of(next));
      for (const Node node : next.model.network ? std::span(next.changed) : std::span<const Node>())
        key += fmt::format("{}={};", node, next.model.network->rules.at(node).text);
      if (met_.insert(key).second && !extend(next, novelty + static_cast<unsigned>(candidate.novelty), left - 1))
        return false;
    }
    return is_whole;
  }

  bool finish(const Draft& draft, unsigned novelty) {
    constexpr std::size_t most_failures = 4;
    Diagnosis diagnosis = diagnose(draft, most_failures);
    const std::unique_ptr<Editor> editor = editor_of(draft, diagnosis.suspects, budget_);
    answer_.long_rules.insert(answer_.long_rules.end(), editor->long_rules.begin(), editor->long_rules.end());
    for (const Novelty kind : all_novelties) {
      std::vector<Candidate> candidates;
      const bool is_whole = gather(*editor, kind, candidates, [&](std::vector<Candidate>& batch) {
        rule_out(*editor, batch, diagnosis.failing);
      });
      rule_out(*editor, candidates, diagnosis.standing);
      rank(*editor, candidates);
      if (!verify(*editor, std::move(candidates), novelty, diagnosis.failing) || !is_whole) return false;
    }
    return true;
  }

  /// Puts the best last.
  void rank(Editor& editor, std::vector<Candidate>& candidates) {
    in_lanes(editor, candidates, [&](LaneRuns& lanes, std::span<Candidate> batch) {
      if (!samples_) samples_.emplace(original_, budget_);
      const std::vector<double> changes = samples_->changes_in(lanes, batch.size());
      for (std::size_t lane = 0; lane < batch.size(); ++lane) batch[lane].change = changes[lane];
    });
    std::ranges::stable_sort(candidates, {}, &Candidate::change);
    std::ranges::reverse(candidates);
  }

  bool verify(Editor& editor, std::vector<Candidate> candidates, unsigned novelty, std::vector<Probe>& probes) {
    // Learning a run costs as much as checking some ten candidates.
    constexpr std::size_t fewest_to_learn_for = 16;
    constexpr double slack = 1.5;
    std::size_t checks_before_learning = 0;
    for (std::size_t futile_lessons = 0; !candidates.empty();) {
      if (has_enough() || gives_up(slack)) return false;
      const Candidate candidate = candidates.back();
      candidates.pop_back();
      Draft draft = editor.applied(candidate.edit);
      if (!keeps_inputs(original_.model, draft.model, goals_) || !met_.insert(signature_of(draft)).second)
        continue;
      ++answer_.edits_checked;
      examiner_.consider(draft);
      const std::vector<std::size_t> unmet = examiner_.unmet_goals(1);
      if (unmet.empty()) {
        std::vector<Doubt> doubts = examiner_.doubts();
        answer_.found.push_back({std::move(draft), novelty + static_cast<unsigned>(candidate.novelty),
                                 candidate.change, std::move(doubts)});
        continue;
      }
      // A mended name changes the contexts, so its runs are none of the other drafts'.
      if (!has_lanes_ || candidates.size() < fewest_to_learn_for || editor.form_of(candidate.edit).mends_name)
        continue;
      if (checks_before_learning > 0 && --checks_before_learning > 0) continue;
      const std::size_t before = candidates.size();
      if (std::optional<Probe> probe = examiner_.failure_of(unmet[0]).probe) {
        rule_out(editor, candidates, {&*probe, 1});
        if (candidates.size() < before) probes.push_back(std::move(*probe));
      }
      futile_lessons = candidates.size() < before ? 0 : futile_lessons + 1;
      checks_before_learning = futile_lessons * futile_lessons;
    }
    return true;
  }

  Draft original_;
  const Goals& goals_;
  const RepairQuery& query_;
  const Budget& budget_;
  Examiner examiner_;
  bool has_lanes_;
  std::optional<SampleRuns> samples_;
  Functions functions_;
  /// The signatures of the drafts that have been dealt with at this size.
  std::set<std::string> met_;
  std::uint64_t lane_work_ = 0;
  Repairs answer_;
};

}  // namespace

Repairs find_repairs(const rs::Model& model, const Goals& goals, const RepairQuery& query, const Budget& budget) {
  return RepairSearch(model, goals, query, budget).run();
}

}  // namespace microtome::boolean
