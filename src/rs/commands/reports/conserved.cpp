#include "rs/commands/reports/conserved.hpp"

#include <ostream>
#include <ranges>

#include "output/dot.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct ConservationView {
  const Model& model;
  const Conservation& found;
  ConservationPart part;
  const Budget& budget;

  std::vector<std::string> names(std::uint64_t set) const {
    budget.poll({"sets written", set});
    std::vector<std::string> members;
    for_each_bit(std::span(&set, 1), [&](std::uint32_t i) { members.push_back(name(i)); });
    return members;
  }
  const std::string& name(std::size_t i) const { return model.entities[found.support[i]]; }
  std::string braced(std::uint64_t set) const { return "{" + join(names(set), ",") + "}"; }
  auto all_sets() const { return std::views::iota(std::size_t{0}, found.successors.size()); }
  auto all_entities() const { return std::views::iota(std::size_t{0}, found.support.size()); }

  void write_text(Terminal& out) const {
    if (part == ConservationPart::Sets) {
      for (const std::uint32_t set : found.conserved) out.line("{}", set == 0 ? "." : join(names(set), " "));
    } else if (part == ConservationPart::DependencyGraph) {
      for (const std::size_t i : all_entities())
        out.line("{} -> {}", name(i), join(names(found.dependents[i]), " "));
    } else {
      for (const std::size_t set : all_sets()) out.line("{} -> {}", braced(set), braced(found.successors[set]));
    }
  }

  void write_json(JsonWriter& json) const {
    json.key("conserved").array([&] {
      for (const std::uint32_t set : found.conserved) json.values(names(set));
    });
    json.key("dependencies").objects(all_entities(), [&](std::size_t i) {
      json.key("from").value(name(i));
      json.key("to").values(names(found.dependents[i]));
    });
    if (part != ConservationPart::BehaviourGraph) return;
    json.key("behaviour").objects(all_sets(), [&](std::size_t set) {
      json.key("from").values(names(set));
      json.key("to").values(names(found.successors[set]));
    });
  }

  void write_dot(const Destination& to) const {
    std::ostream& out = to.stream;
    begin_digraph(to);
    if (part == ConservationPart::BehaviourGraph) {
      for (const std::size_t set : all_sets())
        out << fmt::format("  {0} [label={1}]; {0} -> {2};\n", set, dot_text(braced(set)), found.successors[set]);
    } else {
      for (const std::size_t i : all_entities()) {
        out << fmt::format("  {} [label={}];\n", i, dot_text(name(i)));
        const Word dependents = found.dependents[i];
        for_each_bit(std::span(&dependents, 1),
                     [&](std::uint32_t other) { out << fmt::format("  {} -> {};\n", i, other); });
      }
    }
    out << "}\n";
  }
};

}  // namespace

void ConservationReport::write_text(Terminal& out) const {
  ConservationView{model, found, part, out.budget()}.write_text(out);
}

void ConservationReport::write_json(JsonWriter& json) const {
  ConservationView{model, found, part, json.budget()}.write_json(json);
}

void ConservationReport::write_dot(const Destination& to) const {
  ConservationView{model, found, part, to.budget}.write_dot(to);
}

}  // namespace microtome::rs
