// A set fails if a trap space is left in which the goal is false, since every trap space holds an attractor. The
// few facts behind that are remembered, and rule out at once every later set that leaves them alone. So most sets
// need no search of their own.

#include "boolean/control/interventions.hpp"

#include "boolean/attractors/reachable.hpp"

namespace microtome::boolean {

class ControlSearch::Judge {
 public:
  Judge(const Network& network, const ControlQuery& query, const Budget& budget)
      : query_(query),
        search_(network, query.update, {query.observer}, budget),
        trap_spaces_(network, Update::MostPermissive, {query.observer}, budget) {}

  bool works(const LeverSet& set) {
    const Facts held = held_by(set);
    const Space holds = space_of(held, search_.network().size());
    if (!holds_in(holds, held)) return false;
    const bool is_plain = query_.starts.empty() && !query_.is_temporary;
    if (is_plain &&
        std::ranges::any_of(escapes_, [&](const Escape& one) { return survives(one, set, held, holds); }))
      return false;
    const std::vector<Function> rules = rules_under(set, search_.network());
    if (is_plain) {
      if (remember_escape(set, rules_under(set, trap_spaces_.network()))) return false;
      const Tally tally = search_.tally(rules);
      return tally.size() == 1 && tally.contains({Value::On});
    }
    if (!query_.is_temporary)
      return std::ranges::all_of(query_.starts,
                                 [&](const Attractor& start) { return only_goal_follows(rules, start, held); });
    return std::ranges::all_of(attractors_under(rules, held), [&](const Attractor& interim) {
      return only_goal_follows(search_.network().rules, interim, {});
    });
  }

  Account account_of(const LeverSet& set) {
    constexpr std::size_t most_compared = 20;
    Network& network = search_.network();
    const Budget& budget = search_.budget();
    const std::vector<Function> changed = rules_under(set, network);
    const std::vector<Function>& lasting = query_.is_temporary ? network.rules : changed;
    const Function goal = changed[query_.observer];
    std::optional<Space> within;
    if (!query_.starts.empty() || query_.is_temporary) {
      const Attractor first = attractors_under(changed, held_by(set))[0];
      within = query_.is_temporary ? reachable_attractors(search_, lasting, first)[0].space : first.space;
    }
    Account account{most_telling(
        find_mechanisms(network, lasting, goal, most_compared, budget, within ? &*within : nullptr), set)};
    if (!account.mechanism || (!query_.is_temporary && uses(*account.mechanism, set))) return account;
    account.onset =
        most_telling(find_onsets(network, changed, goal, account.mechanism->targets, most_compared, budget), set);
    if (account.onset && !uses(*account.onset, set)) account.onset.reset();
    return account;
  }

 private:
  bool uses(const Mechanism& mechanism, const LeverSet& set) const {
    const Facts facts = mechanism.all();
    return std::ranges::any_of(set, [&](std::uint64_t place) {
      const Lever& lever = query_.levers[place];
      const auto is_among_facts = [&](Node node) { return std::ranges::count(facts, node, &Fact::node) > 0; };
      return lever.held.empty() ? std::ranges::any_of(lever.targets, is_among_facts)
                                : is_among_facts(lever.held[0].node);
    });
  }

  /// One in which the set is seen to act, and that rests on as little else as may be.
  std::optional<Mechanism> most_telling(const Mechanisms& all, const LeverSet& set) {
    if (all.found.empty()) return std::nullopt;
    const auto is_open = [&](Fact fact) { return !Functions::is_constant(search_.network().rules[fact.node]); };
    return std::ranges::min(all.found, {}, [&](const Mechanism& one) {
      return std::tuple(!uses(one, set), std::ranges::count_if(one.given, is_open), one.loops.size());
    });
  }

  /// A trap space in which the goal is false.
  struct Escape {
    Space space;
    /// The facts that rest on a lever, and not on their rules.
    Facts needs;
  };

  Facts held_by(const LeverSet& set) const {
    Facts held;
    for (const std::uint64_t place : set) std::ranges::copy(query_.levers[place].held, std::back_inserter(held));
    return held;
  }

  std::vector<Function> rules_under(const LeverSet& set, Network& network) const {
    std::vector<Function> rules = network.rules;
    for (const std::uint64_t place : set) {
      const Lever& lever = query_.levers[place];
      for (const Node target : lever.targets) {
        for (const Node source : lever.sources)
          rules[target] = network.functions.restricted(rules[target], {source, false});
      }
    }
    return holding(std::move(rules), held_by(set));
  }

  bool survives(const Escape& escape, const LeverSet& set, const Facts& held, const Space& holds) const {
    const auto breaks = [&](Fact fact) { return escape.space[fact.node] == value_of(!fact.on); };
    const auto may_break = [&](std::uint64_t place) {
      const Lever& lever = query_.levers[place];
      return std::ranges::any_of(lever.targets, [&](Node node) { return escape.space[node] != Value::Free; }) &&
             std::ranges::any_of(lever.sources, [&](Node node) { return escape.space[node] == Value::On; });
    };
    return std::ranges::none_of(held, breaks) && holds_in(holds, escape.needs) &&
           std::ranges::none_of(set, may_break);
  }

  /// Returns whether there is an escape under these rules.
  bool remember_escape(const LeverSet& set, const std::vector<Function>& rules) {
    // Each set is compared with every escape, so there must not be too many.
    constexpr std::size_t most_escapes = 2000;
    if (!trap_spaces_.tally(rules).contains({Value::Off})) return false;
    if (escapes_.size() == most_escapes ||
        std::ranges::any_of(set, [&](std::uint64_t place) { return query_.levers[place].held.empty(); }))
      return true;
    Network& network = trap_spaces_.network();
    const Facts facts =
        some_mechanism(network, rules, network.functions.negation(rules[query_.observer]), search_.budget());
    Escape& escape = escapes_.emplace_back(Escape{space_of(facts, network.size())});
    for (const Fact fact : facts) {
      if (network.functions.value_in(network.rules[fact.node], escape.space) != value_of(fact.on))
        escape.needs.push_back(fact);
    }
    return true;
  }

  std::vector<Attractor> attractors_under(const std::vector<Function>& rules, const Facts& held) {
    constexpr std::size_t most_attractors = 10'000;
    if (query_.starts.empty()) return all_attractors(search_, rules, most_attractors);
    std::vector<Attractor> all;
    for (const Attractor& start : query_.starts)
      std::ranges::move(reachable_attractors(search_, rules, start, held), std::back_inserter(all));
    return all;
  }

  bool only_goal_follows(const std::vector<Function>& rules, const Attractor& start, const Facts& held) {
    const auto misses_goal = [&](const Attractor& attractor) {
      return attractor.space[query_.observer] != Value::On;
    };
    return reachable_attractors(search_, rules, start, held, misses_goal).empty();
  }

  const ControlQuery& query_;
  AttractorSearch search_;
  AttractorSearch trap_spaces_;
  std::vector<Escape> escapes_;
};

ControlSearch::ControlSearch(const Network& network, const ControlQuery& query, const Budget& budget)
    : query_(query),
      budget_(budget),
      judges_(std::make_shared<Pool<Judge>>([&] { return std::make_unique<Judge>(network, query, budget); })) {}

engine::Records ControlSearch::run(std::span<const std::size_t> items) {
  engine::Records done{{std::vector<char>(items.size())}, std::vector<engine::Record>(items.size())};
  std::vector<LeverSet> smaller;
  const auto try_item = [&](std::size_t item, Judge& judge) {
    engine::Record record;
    if (item == 0) return judge.works({}) ? engine::Record{0} : record;
    LeverSet set{(item - 1) % query_.levers.size()};
    const auto extend = [&](const auto& self) -> void {
      if (std::ranges::any_of(smaller, [&](const LeverSet& known) { return std::ranges::includes(set, known); }))
        return;
      if (set.size() == size_of(item)) {
        if (judge.works(set)) record.insert(record.end(), set.begin(), set.end());
        return;
      }
      budget_.check({"groups of sets tried", item, item_count()});
      for (set.push_back(set.back() + 1); set.back() < query_.levers.size(); ++set.back()) self(self);
      set.pop_back();
    };
    budget_.check({"groups of sets tried", item, item_count()});
    extend(extend);
    return record;
  };

  for (std::size_t first = 0, end = 0; first < items.size() && done.limit.empty(); first = end) {
    const std::size_t size = size_of(items[first]);
    while (end < items.size() && size_of(items[end]) == size) ++end;
    const bool is_needed = smaller.empty() || query_.all_sizes;
    done.limit = engine::work_through(end - first, [&](std::size_t i) {
                   if (is_needed)
                     done.records[first + i] =
                         judges_->use([&](Judge& judge) { return try_item(items[first + i], judge); });
                   done.is_finished[first + i] = 1;
                 }).limit;
    for (const engine::Record& record : std::span(done.records).subspan(first, end - first)) {
      for (std::size_t at = 0; at < record.size(); at += std::max<std::size_t>(size, 1))
        smaller.emplace_back(&record[at], &record[at] + size);
    }
  }
  return done;
}

ControlAnswer ControlSearch::answer_of(const engine::Records& records) const {
  ControlAnswer answer;
  for (std::size_t item = 0; item < item_count(); ++item) {
    const std::size_t size = size_of(item);
    if (!answer.sets.empty() && answer.sets[0].size() < size && !query_.all_sizes) break;
    const engine::Record& record = records.records[item];
    if (item == 0 && !record.empty()) return {{{}}, 0};
    if (item > 0 && (record.size() % size != 0 || std::ranges::any_of(record, [&](std::uint64_t place) {
                       return place >= query_.levers.size();
                     })))
      throw InputError("a shard holds a record that is no intervention's");
    for (std::size_t at = 0; at < record.size(); at += size) {
      const LeverSet set(&record[at], &record[at] + size);
      if (std::ranges::none_of(answer.sets,
                               [&](const LeverSet& known) { return std::ranges::includes(set, known); }))
        answer.sets.push_back(set);
    }
    const bool ends_size = item + 1 == item_count() || size_of(item + 1) > size;
    if (ends_size && item < records.leading()) answer.tried_up_to = size;
  }
  return answer;
}

Account ControlSearch::account_of(const LeverSet& set) {
  return judges_->use([&](Judge& judge) { return judge.account_of(set); });
}

}  // namespace microtome::boolean
