// The edits of a rule: flip a regulator's sign, drop a regulator, add one, or exchange "and" with "or". Each is
// made on the text, and means what the new text means.
#include <fmt/core.h>

#include "boolean/repair/edits.hpp"
#include "boolean/repair/rule_text.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/sorted.hpp"

namespace microtome::boolean {
namespace {

using PartKind = RulePart::Kind;

/// The work on a rule grows with the square of its length.
constexpr std::size_t most_names_edited_singly = 200;

std::size_t end_of(Span span) {
  return span.offset + span.length;
}

bool is_junction(std::optional<PartKind> kind) {
  return kind == PartKind::And || kind == PartKind::Or;
}

/// The part with the negations and brackets around it.
std::size_t outermost(const RuleText& rule, std::size_t part) {
  while (rule.kind_above(part) == PartKind::Not || rule.kind_above(part) == PartKind::Brackets)
    part = *rule.parents[part];
  return part;
}

/// How the rule follows the part.
Sign sign_at(const RuleText& rule, std::size_t part) {
  bool is_positive = true;
  for (; rule.parents[part]; part = *rule.parents[part]) {
    if (rule.kind_above(part) == PartKind::Other) return Sign::Both;
    is_positive = is_positive != (rule.kind_above(part) == PartKind::Not);
  }
  return is_positive ? Sign::Positive : Sign::Negative;
}

Splice flip_of(const RuleText& rule, std::size_t name, const RuleNotation& notation) {
  for (std::size_t part = name; part != outermost(rule, name); part = *rule.parents[part]) {
    const RulePart& above = rule.parts[*rule.parents[part]];
    if (above.kind == PartKind::Not)
      return {{above.span.offset, rule.parts[part].span.offset - above.span.offset}, ""};
  }
  return {{rule.parts[name].span.offset, 0}, notation.not_sign};
}

/// Nothing if the name is no operand of an "and" or an "or".
std::optional<std::string> without(const RuleText& rule, std::size_t name) {
  const std::size_t dropped = outermost(rule, name);
  if (!is_junction(rule.kind_above(dropped))) return std::nullopt;
  std::size_t whole = *rule.parents[dropped];
  const std::vector<std::size_t>& operands = rule.parts[whole].operands;
  const RulePart& kept = rule.parts[operands[operands[0] == dropped ? 1 : 0]];
  if (rule.kind_above(whole) == PartKind::Brackets && !is_junction(kept.kind) && kept.kind != PartKind::Other) {
    const Span brackets = rule.parts[*rule.parents[whole]].span;
    const bool touches_word = (brackets.offset > 0 && is_word_character(rule.text[brackets.offset - 1])) ||
                              is_word_character(rule.text[end_of(brackets)]);
    if (!touches_word) whole = *rule.parents[whole];
  }
  return rule.with({{rule.parts[whole].span, std::string(rule.of(kept.span))}});
}

/// The nodes that would stand side by side with what the junction adds to the part. Adding one of them says
/// nothing new, or contradicts it.
std::vector<Node> operands_of(const RuleText& rule, std::size_t place, PartKind junction) {
  std::vector<Node> nodes;
  for (std::vector<std::size_t> waiting{place}; !waiting.empty();) {
    const RulePart& part = rule.parts[waiting.back()];
    waiting.pop_back();
    const bool is_literal = part.kind == PartKind::Not && rule.parts[part.operands[0]].kind == PartKind::Name;
    if (part.kind == PartKind::Name) nodes.push_back(part.node);
    if (part.kind == junction || part.kind == PartKind::Brackets || is_literal)
      waiting.insert(waiting.end(), part.operands.begin(), part.operands.end());
  }
  return nodes;
}

class RuleEditor final : public Editor {
 public:
  RuleEditor(const Draft& draft, std::span<const Suspects> suspects, const Budget& budget)
      : Editor(draft, suspects, budget), notation_(draft.model, budget) {
    for (const auto& [node, rule] : draft.model.network->rules) {
      const auto has_node = [node = node](const Suspects& some) { return some.has(node); };
      // An input has no rule to edit, and the levels of a species have rules that only make sense together.
      if (!std::ranges::all_of(suspects, has_node) || rule.graph->entity_at(rule.root) == node ||
          draft.model.is_held(node) || rs::level_of_node(draft.model, node))
        continue;
      budget.check();
      offer_edits_of(node, notation_.rule_of(node));
    }
  }

  Draft applied(Edit edit) const override {
    const Rewriting& rewriting = rewritings_[edit.form];
    const rs::Model& model = draft_.model;
    Draft draft = draft_;
    rs::BooleanNetwork::Rule& rule = draft.model.network->rules.at(rewriting.node);
    EditNote note{rewriting.kind, rewriting.words, rule.line, model.entities[rewriting.node], rewriting.regulator};
    std::string text = rewriting.text;
    if (const std::size_t blank = text.find(blank_in_rule); blank != std::string::npos) {
      const bool is_timed = text.find("(t)") != std::string::npos;
      text.replace(blank, blank_in_rule.size(), notation_.text_of(edit.filler) + (is_timed ? "(t)" : ""));
      const bool activates = edit.filler.on == (rewriting.sign == Sign::Positive);
      note.added = edit.filler.node;
      note.sentence = fmt::format("add {} as {}", rs::shown_name(model, edit.filler.node),
                                  rewriting.sign == Sign::Both ? "a regulator"
                                  : activates                  ? "an activator"
                                                               : "an inhibitor");
    }
    note.sentence += fmt::format(" {} the rule for {}",
                                 note.kind == "add"    ? "to"
                                 : note.kind == "drop" ? "from"
                                                       : "in",
                                 rs::shown_name(model, rewriting.node));
    const RuleText written = notation_.read(text);
    rule.text = written.text;
    rule.graph = written.graph;
    rule.root = written.root;
    draft.notes.push_back(std::move(note));
    draft.changed.push_back(rewriting.node);
    sort_unique(draft.changed);
    return draft;
  }

 private:
  /// What goes with the form of the same number.
  struct Rewriting {
    Node node = 0;
    std::string kind;
    std::string words;
    std::string text;
    std::optional<Node> regulator;
    /// How the rule follows the blank.
    Sign sign = Sign::Both;
    /// The text is read when a circuit first needs it.
    mutable std::shared_ptr<const rs::RuleGraph> graph;
    mutable rs::RuleGraph::Ref root;
  };

  /// `raises_part` says whether the edit can only raise a part that has this sign in the rule, or only lower it.
  void offer_rewriting(Rewriting rewriting, Sign sign, bool raises_part, EditForm form = {}) {
    const bool raises = raises_part == (sign == Sign::Positive);
    form.effects = {{rewriting.node, raises || sign == Sign::Both, !raises || sign == Sign::Both}};
    rewriting.sign = sign;
    if (offer(std::move(form))) rewritings_.push_back(std::move(rewriting));
  }

  void offer_edits_of(Node node, const RuleText& rule) {
    std::map<Node, std::vector<std::size_t>> mentions;
    for (std::size_t part = 0; part < rule.parts.size(); ++part) {
      if (rule.parts[part].kind == PartKind::Name) mentions[rule.parts[part].node].push_back(part);
    }
    const bool is_long = std::cmp_greater(std::ranges::count(rule.parts, PartKind::Name, &RulePart::kind),
                                          most_names_edited_singly);
    if (is_long) long_rules.push_back(node);
    Facts links;
    for (const auto& [regulator, parts] : mentions) {
      for (const std::size_t part : parts) links.push_back({regulator, sign_at(rule, part) != Sign::Negative});
      offer_flips(node, rule, parts, is_long);
      if (!is_long) offer_drops(node, rule, parts);
    }
    sort_unique(links);
    for (std::size_t part = is_long ? rule.parts.size() - 1 : 0; part < rule.parts.size(); ++part) {
      if (is_junction(rule.parts[part].kind) && !is_long) offer_exchanges(node, rule, part);
      offer_additions(node, rule, part, links);
    }
  }

  void offer_flips(Node node, const RuleText& rule, const std::vector<std::size_t>& mentions, bool is_long) {
    const Node regulator = rule.parts[mentions[0]].node;
    const std::string name = rs::shown_name(draft_.model, regulator);
    std::vector<Splice> all;
    all.reserve(mentions.size());
    for (const std::size_t part : mentions) all.push_back(flip_of(rule, part, notation_));
    offer_rewriting({node, "flip", "flip the sign of " + name, rule.with(all), regulator}, Sign::Both, true);
    for (std::size_t i = 0; all.size() > 1 && !is_long && i < all.size(); ++i)
      offer_rewriting({node, "flip", "flip one mention of " + name, rule.with({all[i]}), regulator}, Sign::Both,
                      true);
  }

  void offer_drops(Node node, const RuleText& rule, const std::vector<std::size_t>& mentions) {
    const Node regulator = rule.parts[mentions[0]].node;
    const std::string name = rs::shown_name(draft_.model, regulator);
    for (std::optional<RuleText> left = rule; mentions.size() > 1 && left;) {
      const auto mention = std::ranges::find_if(left->parts, [&](const RulePart& part) {
        return part.kind == PartKind::Name && part.node == regulator;
      });
      if (mention == left->parts.end()) {
        offer_rewriting({node, "drop", "drop " + name, left->text, regulator}, Sign::Both, true);
        break;
      }
      const std::optional<std::string> text = without(*left, mention - left->parts.begin());
      left = text ? std::optional(notation_.read(*text)) : std::nullopt;
    }
    for (const std::size_t part : mentions) {
      const std::optional<std::string> text = without(rule, part);
      if (!text) continue;
      const std::size_t junction = *rule.parents[outermost(rule, part)];
      offer_rewriting(
          {node, "drop", (mentions.size() > 1 ? "drop one mention of " : "drop ") + name, *text, regulator},
          sign_at(rule, junction), rule.parts[junction].kind == PartKind::And);
    }
  }

  /// One operator, and all the operators of a chain such as a & b & c.
  void offer_exchanges(Node node, const RuleText& rule, std::size_t part) {
    const PartKind kind = rule.parts[part].kind;
    const bool is_and = kind == PartKind::And;
    const std::string& other = is_and ? notation_.or_sign : notation_.and_sign;
    std::vector<Splice> chain{{rule.parts[part].sign, other}};
    const auto offer_chain = [&](std::string_view how_many) {
      const std::string words =
          fmt::format("turn {} '{}' into '{}'", how_many, is_and ? "and" : "or", is_and ? "or" : "and");
      offer_rewriting({node, "exchange", words, rule.with(chain)}, sign_at(rule, part), is_and);
    };
    offer_chain("an");
    if (rule.kind_above(part) == kind) return;
    for (std::size_t left = rule.parts[part].operands[0]; rule.parts[left].kind == kind;
         left = rule.parts[left].operands[0])
      chain.push_back({rule.parts[left].sign, other});
    if (chain.size() > 1) offer_chain("a row of");
  }

  void offer_additions(Node node, const RuleText& rule, std::size_t place, const Facts& links) {
    const RulePart& part = rule.parts[place];
    const std::optional<PartKind> above = rule.kind_above(place);
    if (part.kind == PartKind::Constant && !above)
      return offer_rewriting({node, "add", "", std::string(blank_in_rule)}, Sign::Both, true,
                             {EditForm::Blank::Regulator});
    // What is added to one of these parts is added as well to a part inside it or around it.
    const bool negates_more = part.kind == PartKind::Not && !rule.parts[part.operands[0]].operands.empty();
    const bool is_covered = part.kind == PartKind::Brackets || negates_more || above == PartKind::Not ||
                            (is_junction(part.kind) && above == part.kind);
    if (is_covered && (above || rule.parts.size() <= most_names_edited_singly)) return;
    for (const PartKind junction : {PartKind::And, PartKind::Or}) {
      if (above == junction) continue;
      std::string text(rule.of(part.span));
      if (part.kind == PartKind::Other || (is_junction(part.kind) && part.kind != junction))
        text = "(" + text + ")";
      text +=
          fmt::format(" {} {}", junction == PartKind::And ? notation_.and_sign : notation_.or_sign, blank_in_rule);
      if (above && above != PartKind::Brackets) text = "(" + text + ")";
      EditForm form{.blank = EditForm::Blank::Regulator, .excluded = operands_of(rule, place, junction)};
      for (const Fact link : links) form.linked.push_back(sign_at(rule, place) == Sign::Negative ? !link : link);
      offer_rewriting({node, "add", "", rule.with({{part.span, text}})}, sign_at(rule, place),
                      junction == PartKind::Or, std::move(form));
    }
  }

  static engine::Signal gates_of(const rs::RuleGraph& graph, rs::RuleGraph::Ref root, EditableStep& step) {
    return graph.fold(
        root, engine::low, [&](Node node) { return node < step.seen.size() ? step.seen[node] : step.filler; },
        [&](engine::Signal left, engine::Signal right) { return step.circuit.both(left, right); },
        [](engine::Signal signal) { return !signal; });
  }

  void wire(EditableStep& step) const override {
    const rs::BooleanNetwork& network = *draft_.model.network;
    for (const Node input : network.inputs) step.next[input] = step.seen[input];
    for (const auto& [node, rule] : network.rules) step.next[node] = gates_of(*rule.graph, rule.root, step);
  }

  void wire_switches(EditableStep& step) const override {
    for (const auto& [form, is_on] : step.switches) {
      const Rewriting& rewriting = rewritings_[form];
      if (!rewriting.graph) {
        const RuleText written = notation_.read(rewriting.text);
        rewriting.graph = written.graph;
        rewriting.root = written.root;
      }
      const engine::Signal edited = gates_of(*rewriting.graph, rewriting.root, step);
      step.next[rewriting.node] = step.circuit.choose(is_on, edited, step.next[rewriting.node]);
    }
  }

  RuleNotation notation_;
  std::vector<Rewriting> rewritings_;
};

}  // namespace

std::unique_ptr<Editor> rule_editor(const Draft& draft, std::span<const Suspects> suspects, const Budget& budget) {
  return std::make_unique<RuleEditor>(draft, suspects, budget);
}

}  // namespace microtome::boolean
