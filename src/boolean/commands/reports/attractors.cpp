#include "boolean/commands/reports/attractors.hpp"

#include "boolean/model/readouts.hpp"
#include "output/state_graph.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

/// The nodes that have this value in `space`, and are free in `shared` if that is given.
std::vector<Node> nodes_at(const Space& space, Value value, const std::vector<bool>& is_shared = {}) {
  std::vector<Node> nodes;
  for (Node node = 0; node < space.size(); ++node) {
    if (space[node] == value && (is_shared.empty() || !is_shared[node])) nodes.push_back(node);
  }
  return nodes;
}

std::vector<bool> shared_nodes(const std::vector<Attractor>& attractors) {
  std::vector<bool> is_shared(attractors[0].space.size(), true);
  for (const Attractor& one : attractors) {
    for (Node node = 0; node < is_shared.size(); ++node)
      is_shared[node] = is_shared[node] && one.space[node] == attractors[0].space[node];
  }
  return is_shared;
}

/// Returns the nodes that need not be named again.
std::vector<bool> write_what_they_share(Terminal& out, const rs::Model& model,
                                        const std::vector<Attractor>& attractors, bool are_all) {
  constexpr std::size_t most_differences = 60;
  std::vector<bool> is_shared = shared_nodes(attractors);
  std::vector<bool> differs = is_shared;
  differs.flip();
  out.line();
  out.line("In all {}{}", grouped(attractors.size()),
           are_all ? "" : " that are listed, which are no fair sample of the rest");
  for (const auto& [label, value] : {std::pair("  on:       ", Value::On), std::pair("  off:      ", Value::Off),
                                     std::pair("  changing: ", Value::Free)}) {
    const std::vector<Node> nodes = nodes_at(attractors[0].space, value, differs);
    if (!nodes.empty()) out.wrapped(label, join(rs::shown_names(model, nodes)));
  }
  std::vector<std::string> differences;
  for (Node node = 0; node < is_shared.size(); ++node) {
    if (is_shared[node]) continue;
    const auto count =
        std::ranges::count_if(attractors, [&](const Attractor& one) { return one.space[node] == Value::On; });
    differences.push_back(Terminal::unbroken(fmt::format("{} ({})", rs::shown_name(model, node), grouped(count))));
  }
  if (!differences.empty()) {
    out.line("They differ in these, each with the number in which it is always on");
    out.wrapped("  ", prose_list(differences, "and", most_differences));
  }
  out.line("Each below shows only where they differ.");
  return is_shared;
}

void write_attractor(Terminal& out, const rs::Model& model, std::size_t number, const Attractor& attractor,
                     const std::vector<bool>& is_shared) {
  const std::string on = "{" +
                         join(levels_text(model, nodes_at(attractor.space, Value::On, is_shared),
                                          nodes_at(attractor.space, Value::Free))) +
                         "}";
  if (attractor.is_fixed_point()) return out.wrapped(fmt::format("  {}  fixed point  ", number), on);
  out.wrapped(fmt::format("  {}  {}  ", number,
                          attractor.size.empty() ? "cyclic" : counted_decimal(attractor.size, "state")),
              fmt::format("always {}, changing {{{}}}", on,
                          join(rs::shown_names(model, nodes_at(attractor.space, Value::Free, is_shared)))));
}

}  // namespace

std::string AttractorsReport::summary() const {
  const mpz_class fixed = count ? count->fixed : std::ranges::count_if(attractors, &Attractor::is_fixed_point);
  const mpz_class others = (count ? count->all : attractors.size()) - fixed;
  std::string text = (count ? "" : "At least ") + counted_decimal(fixed.get_str(), "fixed point");
  if (update && (count || others > 0))
    text +=
        " and " + counted_decimal(others.get_str(), update == Update::MostPermissive ? "larger minimal trap space"
                                                                                     : "cyclic attractor");
  if (is_from_start) return text + " reachable from the given start; the network may have other attractors";
  // An input with several levels has a node for each.
  const auto inputs = std::ranges::count_if(open_inputs, [&](Node node) {
    const auto level = rs::level_of_node(model, node);
    return !level || level->level == 1;
  });
  return inputs == 0 ? text : fmt::format("{}, over all values of {}", text, counted(inputs, "input"));
}

void AttractorsReport::write_text(Terminal& out) const {
  constexpr std::size_t most_in_full = 8;
  out.wrapped("", out.paint(Tone::Strong, summary()));
  const std::vector<bool> is_shared =
      attractors.size() > most_in_full
          ? write_what_they_share(out, model, attractors, count && count->all == attractors.size())
          : std::vector<bool>();
  // Both kinds are shown, however many fixed points there are.
  const auto fixed = static_cast<std::size_t>(std::ranges::count_if(attractors, &Attractor::is_fixed_point));
  const std::size_t others_shown =
      std::min(attractors.size() - fixed, std::max(top / 2, top - std::min(top, fixed)));
  std::size_t shown = 0;
  for (std::size_t i = 0; i < fixed + others_shown; ++i) {
    if (i < fixed && i >= top - others_shown) continue;
    write_attractor(out, model, i + 1, attractors[i], is_shared);
    ++shown;
  }
  if (shown < attractors.size())
    out.line("And {} more; " OPTION("top") " shows them.", grouped(attractors.size() - shown));
}

void AttractorsReport::write_json(JsonWriter& json) const {
  const auto names_at = [&](const Space& space, Value value, const std::vector<bool>& skipped = {}) {
    return texts_of(nodes_at(space, value, skipped), [&](Node node) { return model.entities[node]; });
  };
  json.key("summary").value(summary());
  json.key("from").value(is_from_start ? "init" : "anywhere");
  json.key("nodes").values(model.entities.names());
  json.key("count").value(count ? std::optional(count->all.get_str()) : std::nullopt);
  json.key("fixed_points").value(count ? std::optional(count->fixed.get_str()) : std::nullopt);
  if (!lists) return;
  if (!attractors.empty()) {
    std::vector<bool> differs = shared_nodes(attractors);
    differs.flip();
    json.key("shared").object([&] {
      json.key("always").values(names_at(attractors[0].space, Value::On, differs));
      json.key("never").values(names_at(attractors[0].space, Value::Off, differs));
      json.key("changing").values(names_at(attractors[0].space, Value::Free, differs));
    });
  }
  std::uint64_t written = 0;
  json.key("attractors").objects(attractors, [&](const Attractor& one) {
    json.budget().poll({"attractors written", ++written, attractors.size()});
    json.key("length").value(one.size.empty() ? std::nullopt
                                              : std::optional(std::strtod(one.size.c_str(), nullptr)));
    json.key("size").value(one.size.empty() ? std::nullopt : std::optional(one.size));
    json.key("always").values(names_at(one.space, Value::On));
    json.key("changing").values(names_at(one.space, Value::Free));
    json.key("states").array([&] {
      for (const Space& state : one.states) json.values(names_at(state, Value::On));
    });
  });
}

void AttractorsReport::write_csv(const Destination& to) const {
  if (!lists) {
    to.stream << "attractors,fixed_points\n" << count->all.get_str() << ',' << count->fixed.get_str() << '\n';
    return;
  }
  std::vector<std::string> row{"attractor", "states"};
  for (const std::string& name : model.entities.names()) row.push_back(csv_text(name));
  write_csv_row(to.stream, row);
  for (std::size_t i = 0; i < attractors.size(); ++i) {
    row = {std::to_string(i + 1), attractors[i].size};
    for (const Value value : attractors[i].space) row.emplace_back(1, "01*"[static_cast<int>(value)]);
    write_csv_row(to.stream, row);
  }
}

}  // namespace microtome::boolean
