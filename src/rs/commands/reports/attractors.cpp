#include "rs/commands/reports/attractors.hpp"

#include "rs/model/names.hpp"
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

void write_attractors_text(Terminal& out, AttractorFeed& feed, std::size_t top) {
  const Model& model = feed.model();
  write_setting(out, model);
  if (!model.network || !feed.options().context.empty()) {
    const auto supplied = shown_amounts(model, feed.options().context);
    out.wrapped("", fmt::format("From any start state, with {} supplied at every step.",
                                supplied.empty() ? "nothing" : prose_list(supplied)));
    out.line();
  }
  std::map<std::size_t, std::uint64_t> by_length;
  std::uint64_t count = 0;
  feed.for_each([&](const Attractor& attractor) {
    ++by_length[attractor.states.size()];
    if (++count <= top) write_attractor(out, model, count, attractor);
  });
  if (count > top) out.line("And {} more; --top shows them.", grouped(count - top));
  const auto kinds = texts_of(by_length, [](const auto& entry) {
    return entry.first == 1 ? counted(entry.second, "fixed point")
                            : fmt::format("{} of length {}", counted(entry.second, "cycle"), entry.first);
  });
  out.line();
  out.wrapped("",
              fmt::format("{}{}{}.", counted(count, "attractor"), kinds.empty() ? "" : ": ", prose_list(kinds)));
  if (!feed.limit().empty()) out.wrapped("Incomplete, so there may be more: ", feed.limit());
}

}  // namespace

void AttractorFeed::for_each(const Visit& visit) {
  if (searched_) {
    std::ranges::for_each(kept_, visit);
    return;
  }
  searched_ = true;
  try {
    find_attractors(model_, options_, budget_, [&](const Attractor& attractor) {
      visit(attractor);
      if (keeps_) kept_.push_back(attractor);
    });
  } catch (const LimitReached& reached) {
    limit_ = reached.what();
  }
}

Report attractors_report(AttractorFeed& feed, std::size_t top) {
  Report report{.view = "attractors"};
  report.text = [&, top](Terminal& out) { write_attractors_text(out, feed, top); };
  report.json = [&](JsonWriter& json) {
    json.key("context").values(json_amounts(feed.model(), feed.options().context));
    json.key("attractors").array([&] {
      feed.for_each([&](const Attractor& attractor) {
        json.object([&] {
          json.key("length").value(attractor.states.size());
          json.key("states").array([&] {
            for (const State& state : attractor.states)
              json.values(json_amounts(feed.model(), state.result.amounts(), state.pending));
          });
          json.key("basin").value(attractor.basin);
        });
      });
    });
    json.key("complete").value(feed.limit().empty());
  };
  return report;
}

}  // namespace microtome::rs
