#include <ostream>

#include "output/dot.hpp"
#include "rs/commands/reports/explanation.hpp"
#include "rs/model/names.hpp"

namespace microtome::rs {
namespace {

/// Entities are boxes in a column for each step, and reasons are small nodes between the columns.
class CausalGraph {
 public:
  CausalGraph(std::ostream& out, const Explained& explained)
      : out_(out), model_(explained.model), explanation_(explained.explanation) {}

  void add(const KeptStep& kept, bool is_first, bool is_last) {
    out_ << fmt::format("  {{ rank=same; s{} [shape=plaintext, style=\"\", label=\"step {}\"];\n", kept.step,
                        kept.step);
    kept.result.for_each([&](const Fact& fact) { add_fact(kept.step, fact, false); });
    kept.context.for_each([&](const Fact& fact) {
      if (fact.present || !kept.result.implies(fact)) add_fact(kept.step, fact, true);
    });
    out_ << "  }\n";
    if (!is_first) out_ << fmt::format("  s{} -> s{} [style=invis, minlen=2];\n", kept.step - 1, kept.step);

    std::erase_if(under_way_, [&](const auto& sent) {
      return sent.first + explanation_.reasons[sent.second].timing.last() < kept.step;
    });
    for (const auto& [sent, id] : under_way_) add_effect(sent, id, kept);
    if (is_last) return;
    for (const ReasonId id : kept.reasons) {
      add_reason(kept, id);
      under_way_.emplace_back(kept.step, id);
    }
  }

 private:
  static std::string fact_node(Step step, const Fact& fact, bool supplied) {
    return fmt::format("{}{}_{}", !fact.present ? "a" : supplied ? "c" : "e", step, fact.entity);
  }
  /// The products of one reaction share its node.
  std::string reason_node(Step step, ReasonId id) const {
    const auto reaction = explanation_.reasons[id].reaction;
    return reaction ? fmt::format("r{}_{}", step, *reaction) : fmt::format("b{}_{}", step, id);
  }

  void add_fact(Step step, const Fact& fact, bool supplied) {
    const std::string name = shown_amount(model_, fact.amount());
    const std::string look = !fact.present ? fmt::format("style=\"rounded,dashed\", color=\"{}\"", colour::grey)
                             : supplied    ? fmt::format("style=filled, fillcolor=\"{}\"", colour::orange)
                                        : fmt::format("style=\"rounded,filled\", fillcolor=\"{}\"", colour::sky);
    out_ << fmt::format("    {} [shape=box, height=0.3, {}, label={}];\n", fact_node(step, fact, supplied), look,
                        dot_text(fact.present ? name : "no " + name));
  }

  void add_reason(const KeptStep& kept, ReasonId id) {
    const Reason& reason = explanation_.reasons[id];
    const std::string node = reason_node(kept.step, id);
    const std::string label = model_.network    ? "rule"
                              : reason.reaction ? reaction_label(model_, *reason.reaction)
                                                : "blocked";
    out_ << fmt::format(
        "  {} [shape=ellipse, height=0.25, width=0.3, margin=0.02, fontsize=9, style={}, label={}];\n", node,
        reason.reaction ? "solid" : "dashed", dot_text(label));
    for (const Fact& fact : reason.conditions) {
      const bool inhibits = fact.present != reason.effect.present;
      const bool supplied = fact.present && !kept.result.implies(fact);
      edge(fact_node(kept.step, fact, supplied), node, fact.present, inhibits);
    }
  }

  void add_effect(Step sent, ReasonId id, const KeptStep& kept) {
    const Reason& reason = explanation_.reasons[id];
    if (sent + reason.timing.first() > kept.step) return;
    const Fact weakest{reason.effect.entity, reason.effect.present ? 1 : highest_level, reason.effect.present};
    if (kept.result.implies(weakest)) {
      edge(reason_node(sent, id), fact_node(kept.step, weakest, false), weakest.present, false);
    }
  }

  void edge(const std::string& from, const std::string& to, bool active, bool inhibits) {
    out_ << fmt::format("  {} -> {} [style={}{}];\n", from, to, active ? "solid" : "dashed",
                        inhibits ? fmt::format(", arrowhead=tee, color=\"{}\"", colour::vermilion) : "");
  }

  std::ostream& out_;
  const Model& model_;
  const Explanation& explanation_;
  std::vector<std::pair<Step, ReasonId>> under_way_;
};

}  // namespace

void write_explanation_dot(const Destination& to, const Explained& explained, const ExplanationStyle& style) {
  std::ostream& out = to.stream;
  out << "strict ";
  begin_digraph(to, "rankdir=LR, ranksep=0.3, nodesep=0.15");
  StepReader reader(explained.model, explained.trace, explained.explanation);
  CausalGraph graph(out, explained);
  const auto [first, last] = shown_steps(explained.explanation, style);
  for (Step step = first; step <= last; ++step) {
    to.budget.check({"steps drawn", step - first, last - first});
    graph.add(reader.read(step), step == first, step == last);
  }
  out << "}\n";
}

}  // namespace microtome::rs
