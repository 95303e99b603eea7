#include "boolean/commands/chosen_attractor.hpp"

#include "boolean/attractors/reachable.hpp"
#include "rs/long_run/attractors.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

constexpr std::size_t most_attractors = 10'000;

/// The synchronous list has an order of its own, with the largest basins first.
std::vector<Attractor> as_listed_synchronously(rs::Model model, const Budget& budget) {
  rs::multiply_out(model, budget);
  std::vector<Attractor> all;
  rs::find_attractors(model, {.context = *rs::constant_context(model)}, budget, [&](const rs::Attractor& found) {
    Attractor& attractor = all.emplace_back();
    for (const rs::State& state : found.states) {
      Space& values = attractor.states.emplace_back(model.entity_count());
      for (const rs::Amount amount : state.result.amounts()) values[amount.entity] = Value::On;
    }
    attractor.space = span_of(attractor.states);
  });
  return all;
}

/// The subspace around an attractor may have states that the attractor lacks, so a node is set to watch it.
bool holds_throughout(Function assertion, const Attractor& attractor, LoadedNetwork& loaded,
                      const Budget& budget) {
  const Value around = loaded.network.functions.value_in(assertion, attractor.space);
  if (around != Value::Free || attractor.states.empty()) return around == Value::On;
  Network watched = loaded.network;
  const Node observer = add_observer(watched, assertion);
  Space start = attractor.states[0];
  start.push_back(Value::On);
  AttractorSearch search(watched, loaded.update, {}, budget);
  return reachable_attractors(search, watched.rules, {start, {start}}).at(0).space[observer] == Value::On;
}

}  // namespace

std::vector<Attractor> chosen_attractors(std::string_view id, const std::string& text, LoadedNetwork& loaded,
                                         Context& context) {
  const Source source = command::option_text(id, text);
  const bool is_number =
      !text.empty() && text.size() < 10 && text.find_first_not_of("0123456789") == std::string::npos;
  const std::optional<logic::Formula> assertion =
      is_number ? std::nullopt : std::optional(read_facts_or_assertion(loaded.model, source));
  AttractorSearch search(loaded.network, loaded.update, {}, context.budget());
  const std::vector<Function>& rules = loaded.network.rules;
  std::vector<Attractor> all;
  if (loaded.start) {
    all = reachable_attractors(search, rules, {*loaded.start, {*loaded.start}});
    sort_attractors(all);
  } else {
    all = is_number && loaded.update == Update::Synchronous
              ? as_listed_synchronously(loaded.model, context.budget())
              : all_attractors(search, rules, most_attractors);
  }
  if (is_number) {
    const std::size_t number = std::stoul(text);
    if (number == 0 || number > all.size())
      source.fail({0, text.size()},
                  fmt::format("there is no attractor {}: the network has {}", number, all.size()));
    return {all[number - 1]};
  }
  Functions& functions = loaded.network.functions;
  const Function wanted = function_of(*assertion, loaded.model, functions, context.budget());
  std::erase_if(all,
                [&](const Attractor& one) { return !holds_throughout(wanted, one, loaded, context.budget()); });
  if (all.empty()) source.fail({0, text.size()}, "this holds throughout no attractor");
  return all;
}

}  // namespace microtome::boolean
