// A table or a count asks about thousands of small subnetworks, and setting up a SAT solver takes longer than
// solving one of those. So a plain search with propagation goes first, and the solver takes over if that is slow.

#include "boolean/traps/minimal.hpp"

#include <numeric>

#include "boolean/traps/encoding.hpp"

namespace microtome::boolean {
namespace {

/// Makes each node off, on or free, in that order. A smaller trap space therefore comes before any that holds it.
/// A free node must have a rule that is not constant, or else fixing it would give a smaller trap space.
class Backtracking {
 public:
  Backtracking(Reducer& reducer, const Subnetwork& rules)
      : functions_(reducer.functions()),
        rules_(rules),
        regulators_(reducer.regulators(rules)),
        targets_(engine::reversed(regulators_)),
        choices_(reducer.node_count(), Free),
        is_waiting_(rules.size()),
        order_(rules.size()),
        work_left_(work_per_rule * static_cast<std::int64_t>(rules.size())) {
    for (const Rule& rule : rules) choices_[rule.node] = Undecided;
    // Deciding a hub first settles most of the others.
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater(), [&](std::uint32_t place) {
      return targets_.successors(place).size() * regulators_.successors(place).size();
    });
  }

  /// Nothing if it has given up.
  std::optional<std::vector<Facts>> run() {
    for (std::uint32_t place = 0; place < rules_.size(); ++place) wake(place);
    if (propagate()) search(0);
    return work_left_ > 0 ? std::optional(std::move(found_)) : std::nullopt;
  }

 private:
  enum Choice : std::uint8_t { Off, On, Free, Undecided };
  /// What a function may be in some state, and what a choice for the undecided nodes may make it in all.
  enum Prospect : std::uint8_t { MayBeOff = 1, MayBeOn = 2, CanStayOff = 4, CanStayOn = 8 };
  /// This many evaluations for each rule take about as long as the SAT solver does.
  static constexpr std::int64_t work_per_rule = 600;

  std::uint32_t prospects_of(std::uint32_t place) {
    --work_left_;
    const auto step = [&](Function /*self*/, const Functions::Decision& decision,
                          const auto& of) -> std::uint32_t {
      const Choice choice = choices_[decision.variable];
      if (choice == Off || choice == On) return of(choice == On ? decision.high : decision.low);
      const std::uint32_t low = of(decision.low);
      const std::uint32_t high = of(decision.high);
      return choice == Undecided ? low | high : ((low | high) & (MayBeOff | MayBeOn)) | (low & high);
    };
    return functions_.fold(rules_[place].function, MayBeOff | CanStayOff, MayBeOn | CanStayOn, step);
  }

  Choice& choice_at(std::uint32_t place) { return choices_[rules_[place].node]; }

  void wake(std::uint32_t place) {
    if (std::exchange(is_waiting_[place], 1) == 0) waiting_.push_back(place);
  }

  void choose(std::uint32_t place, Choice choice) {
    choice_at(place) = choice;
    trail_.push_back(place);
    wake(place);
    for (const std::uint32_t target : targets_.successors(place)) wake(target);
  }

  /// Fixes each regulator that the fixed node at `place` cannot do without.
  void support(std::uint32_t place, Prospect needed) {
    for (const std::uint32_t regulator : regulators_.successors(place)) {
      for (const Choice tried : {Off, On}) {
        if (choice_at(regulator) != Undecided) break;
        choice_at(regulator) = tried;
        const bool works = (prospects_of(place) & needed) != 0;
        choice_at(regulator) = Undecided;
        if (!works) choose(regulator, tried == On ? Off : On);
      }
    }
  }

  bool revise(std::uint32_t place) {
    const std::uint32_t prospects = prospects_of(place);
    const bool varies = (prospects & MayBeOff) != 0 && (prospects & MayBeOn) != 0;
    const Choice choice = choice_at(place);
    if (choice == Free) return varies;
    if (choice == Undecided) {
      if (!varies) choose(place, (prospects & MayBeOn) != 0 ? On : Off);
      if ((prospects & (CanStayOff | CanStayOn)) == 0) choose(place, Free);
      return true;
    }
    const Prospect needed = choice == On ? CanStayOn : CanStayOff;
    if ((prospects & needed) == 0) return false;
    if (varies) support(place, needed);
    return true;
  }

  bool propagate() {
    bool is_consistent = true;
    while (!waiting_.empty()) {
      const std::uint32_t place = waiting_.back();
      waiting_.pop_back();
      is_waiting_[place] = 0;
      is_consistent = is_consistent && revise(place);
    }
    return is_consistent;
  }

  void keep_if_minimal() {
    Facts facts;
    for (const Rule& rule : rules_) {
      if (choices_[rule.node] != Free) facts.push_back({rule.node, choices_[rule.node] == On});
    }
    if (facts.size() < rules_.size()) {
      work_left_ -= std::ssize(found_);
      if (std::ranges::any_of(found_, [&](const Facts& known) { return std::ranges::includes(known, facts); }))
        return;
    }
    found_.push_back(std::move(facts));
    // The solver would have had to work for this one too.
    work_left_ += 20 * std::ssize(rules_);
  }

  void search(std::size_t next) {
    while (next < order_.size() && choice_at(order_[next]) != Undecided) ++next;
    if (next == order_.size()) return keep_if_minimal();
    const std::size_t chosen = trail_.size();
    for (const Choice choice : {Off, On, Free}) {
      if (work_left_ <= 0 || found_.size() > most_found) work_left_ = INT32_MIN;
      if (work_left_ <= 0) return;
      choose(order_[next], choice);
      if (propagate()) search(next + 1);
      for (; trail_.size() > chosen; trail_.pop_back()) choice_at(trail_.back()) = Undecided;
    }
  }

  /// This search polls no budget, so it must end soon.
  static constexpr std::size_t most_found = 2000;

  Functions& functions_;
  const Subnetwork& rules_;
  engine::Digraph regulators_;
  engine::Digraph targets_;
  /// By node. All that follows is by place in `rules_`.
  std::vector<Choice> choices_;
  std::vector<std::uint8_t> is_waiting_;
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> trail_;
  std::int64_t work_left_;
  std::vector<Facts> found_;
};

}  // namespace

std::vector<Facts> minimal_trap_spaces_by_sat(const Functions& functions, const Subnetwork& rules,
                                              const Budget& budget, std::size_t most) {
  TrapSpaceSolver solver(functions, rules, budget);
  const auto literals_of = [&](const Facts& facts) {
    std::vector<engine::Literal> literals;
    for (const Fact fact : facts) literals.push_back(solver.has(fact));
    return literals;
  };
  for (const Rule& rule : rules) {
    for (const bool on : {false, true}) solver.prefer(solver.has({rule.node, on}));
  }
  std::vector<Facts> found;
  while (found.size() < most && solver.solve()) {
    // Each clause asks for a fact that the last space lacks, which rules out that space and all that hold it.
    Facts facts;
    do {
      auto [own, others] = solver.solution();
      solver.add(literals_of(others));
      facts = std::move(own);
    } while (facts.size() < rules.size() && solver.solve(literals_of(facts)));
    found.push_back(std::move(facts));
    budget.poll({"trap spaces found", found.size()});
  }
  return found;
}

std::vector<Facts> minimal_trap_spaces(Reducer& reducer, const Subnetwork& rules, const Budget& budget) {
  // The search recurses once for each node, and beyond this size it seldom wins.
  constexpr std::size_t most_rules_searched = 1000;
  std::optional<std::vector<Facts>> found;
  if (rules.size() <= most_rules_searched) found = Backtracking(reducer, rules).run();
  if (!found) found = minimal_trap_spaces_by_sat(reducer.functions(), rules, budget);
  std::ranges::sort(*found);
  return std::move(*found);
}

}  // namespace microtome::boolean
