#include "rs/commands/reports/attractors.hpp"

#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

void write_attractor(Terminal& out, const Model& model, std::uint64_t number, const Attractor& attractor) {
  constexpr std::size_t most_states = 32;
  const std::vector<State>& states = attractor.states;
  const std::string kind =
      states.size() == 1 ? "a fixed point" : fmt::format("a cycle of {}", counted(states.size(), "state"));
  out.line("{}: {}{}", out.paint(Tone::Strong, fmt::format("Attractor {}", number)), kind,
           attractor.basin ? ", reached from " + counted(*attractor.basin, "start state") : "");
  std::vector<Amount> always = states[0].result.amounts();
  std::erase_if(always, [&](Amount amount) {
    return std::ranges::any_of(states, [&](const State& state) { return !state.result.has(amount); });
  });
  if (states.size() == 1) return out.wrapped("  ", shown_pool(model, states[0].result));
  if (!always.empty()) out.wrapped("  always: ", join(shown_amounts(model, always)));
  for (std::size_t i = 0; i < std::min(states.size(), most_states); ++i) {
    Pool changing = states[i].result;
    for (const Amount amount : always) changing.remove(amount.entity);
    out.wrapped(fmt::format("  {:>6}: ", i),
                changing.empty() && !always.empty() ? "nothing else" : shown_pool(model, changing));
  }
  if (states.size() > most_states) out.line("  and {} more states", grouped(states.size() - most_states));
}

void write_totals(Terminal& out, const std::map<std::size_t, std::uint64_t>& by_length, std::uint64_t count,
                  std::size_t top) {
  if (count > top) out.line("And {} more; " OPTION("top") " shows them.", grouped(count - top));
  const auto kinds = texts_of(by_length, [](const auto& entry) {
    return entry.first == 1 ? counted(entry.second, "fixed point")
                            : fmt::format("{} of length {}", counted(entry.second, "cycle"), entry.first);
  });
  out.line();
  out.wrapped("",
              fmt::format("{}{}{}.", counted(count, "attractor"), kinds.empty() ? "" : ": ", prose_list(kinds)));
}

}  // namespace

void AttractorsReport::write_text(Terminal& out) const {
  const Model& model = attractors.model;
  if (!model.network || !attractors.options.context.empty()) {
    const auto supplied = shown_amounts(model, attractors.options.context);
    out.wrapped("", fmt::format("From any start state, with {} supplied at every step.",
                                supplied.empty() ? "nothing" : prose_list(supplied)));
    out.line();
  }
  std::map<std::size_t, std::uint64_t> by_length;
  std::uint64_t count = 0;
  try {
    attractors.for_each(out.budget(), [&](const Attractor& attractor) {
      ++by_length[attractor.states.size()];
      if (++count <= top) write_attractor(out, model, count, attractor);
    });
  } catch (const LimitReached&) {
    if (count > 0) write_totals(out, by_length, count, top);
    throw;
  }
  write_totals(out, by_length, count, top);
}

void AttractorsReport::write_json(JsonWriter& json) const {
  const Model& model = attractors.model;
  json.key("context").values(json_amounts(model, attractors.options.context));
  std::uint64_t count = 0;
  json.key("attractors").array([&] {
    attractors.for_each(json.budget(), [&](const Attractor& attractor) {
      ++count;
      json.object([&] {
        BitSet always(model.entity_count());
        BitSet ever(model.entity_count());
        for (const Amount amount : attractor.states[0].result.amounts()) always.insert(amount.entity);
        for (const State& state : attractor.states) {
          std::ranges::transform(always.words(), state.result.bits(), always.words().begin(), std::bit_and());
          std::ranges::transform(ever.words(), state.result.bits(), ever.words().begin(), std::bit_or());
        }
        ever -= always;
        const auto name_of = [&](EntityId entity) { return model.entities[entity]; };
        json.key("always").values(texts_of(always.members(), name_of));
        json.key("changing").values(texts_of(ever.members(), name_of));
        json.key("length").value(attractor.states.size());
        json.key("states").array([&] {
          for (const State& state : attractor.states)
            json.values(json_amounts(model, state.result.amounts(), state.pending));
        });
        json.key("basin").value(attractor.basin);
      });
    });
  });
  json.key("count").value(json.limit().empty() && attractors.is_whole() ? std::optional(std::to_string(count))
                                                                        : std::nullopt);
}

void AttractorsReport::write_csv(const Destination& to) const {
  const Model& model = attractors.model;
  std::vector<std::string> row{"attractor", "states", "basin"};
  for (const std::string& name : model.entities.names()) row.push_back(csv_text(name));
  write_csv_row(to.stream, row);
  std::uint64_t count = 0;
  attractors.for_each(to.budget, [&](const Attractor& attractor) {
    row = {std::to_string(++count), std::to_string(attractor.states.size()),
           attractor.basin ? std::to_string(*attractor.basin) : ""};
    for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
      const auto has_it = [&](const State& state) { return state.result.contains(entity); };
      const bool is_always = std::ranges::all_of(attractor.states, has_it);
      row.emplace_back(is_always ? "1" : std::ranges::any_of(attractor.states, has_it) ? "*" : "0");
    }
    write_csv_row(to.stream, row);
  });
}

}  // namespace microtome::rs
