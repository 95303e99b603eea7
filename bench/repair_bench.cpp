// Plants one fault in each of 50 published networks, and repairs it from observations of the true network.
// docs/studies/repair.md has the method.
//
//   repair_bench [sync | async | mp] [ROWS [READOUTS [NETWORKS]]]

#include <numeric>

#include "boolean/attractors/reachable.hpp"
#include "boolean/formats/readers.hpp"
#include "boolean/repair/search.hpp"
#include "measure.hpp"
#include "rs/model/rules.hpp"
#include "support/random.hpp"

namespace {

using namespace microtome;
using namespace microtome::bench;
using namespace microtome::boolean;

struct Study {
  Update update = Update::Synchronous;
  std::size_t rows = 100;
  std::size_t readouts = SIZE_MAX;
  std::size_t networks = 50;
};

/// Each row sets the inputs at random, and holds one random node on or off. It observes those of the read-outs
/// that have one value in all the attractors.
std::vector<Case> observations_of(const rs::Model& model, const Study& study, Random& random,
                                  const Budget& budget) {
  constexpr std::size_t most_attractors = 1000;
  const std::vector<bool> is_input = settable_nodes(model);
  std::vector<Node> regulated;
  for (Node node = 0; node < is_input.size(); ++node) {
    if (!is_input[node])
      regulated.insert(regulated.begin() + static_cast<std::ptrdiff_t>(random.below(regulated.size() + 1)), node);
  }
  AttractorSearch search(network_of(model, budget), study.update, {}, budget);
  std::vector<Case> cases;
  for (std::size_t i = 0; i < study.rows; ++i) {
    Case row{.row = i + 1};
    for (const Node input : rs::inputs_of(model)) row.condition.inputs.push_back({input, random.chance(0.5)});
    const Node held = regulated[random.below(regulated.size())];
    row.condition.changes.push_back(
        {random.chance(0.5) ? rs::Change::Kind::Force : rs::Change::Kind::KnockOut, held});
    std::vector<Space> spaces;
    for (const Attractor& one :
         all_attractors(search, holding(search.network().rules, held_in(model, row.condition)), most_attractors))
      spaces.push_back(one.space);
    const Space shared = span_of(spaces);
    for (const Node node : std::span(regulated).first(std::min(study.readouts, regulated.size()))) {
      if (node != held && shared[node] != Value::Free)
        row.observed.push_back({{model.entities[node], {node}}, shared[node] == Value::On ? 1 : 0});
    }
    if (!row.observed.empty()) cases.push_back(std::move(row));
  }
  return cases;
}

std::vector<Edit> all_edits(Editor& editor) {
  std::vector<Edit> edits;
  for (const Novelty novelty : {Novelty::SameLinks, Novelty::NewLink}) {
    editor.for_each_edit(novelty, [&](Edit edit) {
      edits.push_back(edit);
      return true;
    });
  }
  return edits;
}

bool have_same_rule(const rs::Model& one, const rs::Model& other, Node node) {
  Functions functions;
  const auto function_in = [&](const rs::Model& model) {
    const rs::BooleanNetwork::Rule& rule = model.network->rules.at(node);
    return rule.graph->fold(
        rule.root, Functions::constant(false), [&](Node read) { return functions.literal(read); },
        [&](Function left, Function right) { return functions.both(left, right, Budget::unlimited()); },
        [&](Function operand) { return functions.negation(operand); });
  };
  return function_in(one) == function_in(other);
}

/// One edit of the given kind that the observations show. `unshown` counts those that they do not.
std::optional<Draft> with_fault(const rs::Model& model, const Goals& goals, std::string_view kind, Random& random,
                                std::size_t& unshown, const Budget& budget) {
  constexpr int most_draws = 30;
  const Draft whole{model};
  const Suspects all(model.entity_count(), true);
  const std::unique_ptr<Editor> editor = editor_of(whole, {&all, 1}, budget);
  std::vector<Edit> edits = all_edits(*editor);
  std::erase_if(
      edits, [&](Edit edit) { return (editor->form_of(edit).blank != EditForm::Blank::None) != (kind == "add"); });
  Examiner examiner(whole, goals, budget);
  for (int draws = 0, tries = 0; draws < most_draws && tries < 100 * most_draws; ++tries) {
    Draft faulty = editor->applied(edits[random.below(edits.size())]);
    const Node node = faulty.changed[0];
    const auto mentions = [&](const rs::Model& one) {
      std::size_t count = 0;
      const rs::BooleanNetwork::Rule& rule = one.network->rules.at(node);
      rule.graph->fold(
          rule.root, 0, [&](Node /*read*/) { return static_cast<int>(++count); }, std::bit_or(), std::identity());
      return count;
    };
    // No one edit puts back several mentions, and a node that is left with itself as its rule is an input.
    if (faulty.notes[0].kind != kind || mentions(faulty.model) + 1 < mentions(model) ||
        settable_nodes(faulty.model)[node] || std::ranges::count(editor->long_rules, node) > 0 ||
        have_same_rule(model, faulty.model, node))
      continue;
    ++draws;
    examiner.consider(faulty);
    if (!examiner.unmet_goals(1).empty()) return faulty;
    ++unshown;
  }
  return std::nullopt;
}

/// The time to test each single edit in turn, from a sample of them. A test ends at the first row that fails.
struct Baselines {
  std::size_t edits = 0;
  /// Each test starts afresh, as the command `test` does, but reads no file.
  double afresh = 0;
  /// The tests share what they have worked out, and try first the rows that have lately failed.
  double sharing = 0;
};

Baselines baselines_of(const rs::Model& model, const Goals& goals, Random& random) {
  constexpr double seconds_per_sample = 0.5;
  const Budget& budget = Budget::unlimited();
  const Draft whole{model};
  const Suspects all(model.entity_count(), true);
  const std::unique_ptr<Editor> editor = editor_of(whole, {&all, 1}, budget);
  const std::vector<Edit> edits = all_edits(*editor);
  const auto seconds_for_all = [&](const std::function<void(const Draft&)>& test) {
    double seconds = 0;
    std::size_t tested = 0;
    for (; seconds < seconds_per_sample; ++tested)
      seconds += cpu_seconds([&] { test(editor->applied(edits[random.below(edits.size())])); });
    return seconds * static_cast<double>(edits.size()) / static_cast<double>(tested);
  };
  Examiner examiner(whole, goals, budget);
  const double first_test = cpu_seconds([&] { examiner.unmet_goals(SIZE_MAX); });
  return {edits.size(),
          seconds_for_all([&](const Draft& edited) { Examiner(edited, goals, budget).unmet_goals(1); }),
          first_test + seconds_for_all([&](const Draft& edited) {
            examiner.consider(edited);
            examiner.unmet_goals(1);
          })};
}

struct Totals {
  std::size_t faults = 0;
  std::size_t unshown = 0;
  std::size_t repaired = 0;
  std::size_t first = 0;
  std::size_t in_five = 0;
  double ours = 0;
  double in_turn = 0;
  std::vector<double> ratios;
  std::vector<double> sharing_ratios;
};

void measure(const std::filesystem::path& path, const Study& study, Totals& totals) {
  constexpr std::array<std::string_view, 4> kinds{"flip", "drop", "add", "exchange"};
  Warnings ignored;
  const rs::Model model = read_bnet(Source::read(path), ignored, Budget::unlimited());
  if (model.entity_count() < 20 || model.entity_count() > 150) return;
  Random random(1, totals.faults);
  const std::string_view kind = kinds[totals.faults % kinds.size()];
  Goals goals{.standard = {study.update}};
  std::optional<Draft> faulty;
  try {
    const Budget for_observations({.seconds = 10});
    goals.cases = observations_of(model, study, random, for_observations);
    faulty = with_fault(model, goals, kind, random, totals.unshown, for_observations);
  } catch (const LimitReached&) {
    return fmt::print("{:>4}  left out: its attractors are too many or too hard\n", path.stem().string());
  }
  if (!faulty)
    return fmt::print("{:>4}  left out: the observations show no fault of this kind\n", path.stem().string());

  const Budget budget({.seconds = 120});
  Repairs repairs;
  const double ours = cpu_seconds([&] { repairs = find_repairs(faulty->model, goals, {1, 5}, budget); });
  const auto place = std::ranges::find_if(repairs.found,
                                          [&](const Repair& repair) {
                                            return repair.draft.changed == faulty->changed &&
                                                   have_same_rule(repair.draft.model, model, faulty->changed[0]);
                                          }) -
                     repairs.found.begin();
  const bool is_listed = place < std::ssize(repairs.found);
  const auto [edits, in_turn, sharing] = baselines_of(faulty->model, goals, random);
  ++totals.faults;
  totals.repaired += repairs.found.empty() ? 0 : 1;
  totals.in_five += is_listed ? 1 : 0;
  totals.first += is_listed && place == 0 ? 1 : 0;
  totals.ours += ours;
  totals.in_turn += in_turn;
  totals.sharing_ratios.push_back(sharing / ours);
  totals.ratios.push_back(in_turn / ours);
  fmt::print(
      "{:>4}  {:>3} nodes  {:<8}  place {}  {:>7} edits  {:>6} in lanes  {:>4} checked  {:7.3f} s  {:6.0f} "
      "times\n",
      path.stem().string(), model.entity_count(), kind,
      is_listed               ? std::to_string(place + 1)
      : repairs.found.empty() ? "NONE"
                              : "-",
      edits, repairs.edits_run, repairs.edits_checked, ours, in_turn / ours);
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  Study study;
  if (!words.empty() && words[0] != "sync")
    study.update = words[0] == "mp" ? Update::MostPermissive : Update::Asynchronous;
  const std::array sizes{&study.rows, &study.readouts, &study.networks};
  for (std::size_t i = 1; i < words.size() && i <= sizes.size(); ++i) *sizes[i - 1] = std::stoul(words[i]);
  Totals totals;
  for (const std::filesystem::path& path : published_networks()) {
    if (totals.faults < study.networks) measure(path, study, totals);
  }
  std::ranges::sort(totals.ratios);
  fmt::print(
      "{} faults, after {} that the observations did not show. One edit repairs {}. The planted edit is first for "
      "{}, and in the first five for {}.\n",
      totals.faults, totals.unshown, totals.repaired, totals.first, totals.in_five);
  fmt::print(
      "The searches take {:.1f} s, and testing each edit in turn {:.0f} s: {:.0f} times as long, and {:.0f} times "
      "in the median.\n",
      totals.ours, totals.in_turn, totals.in_turn / totals.ours, totals.ratios.at(totals.ratios.size() / 2));
  std::ranges::sort(totals.sharing_ratios);
  fmt::print("Tests that share their work take {:.0f} times as long in the median.\n",
             totals.sharing_ratios[totals.faults / 2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
