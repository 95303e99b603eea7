#include "cspoz/slice/class_writer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::cspoz {
namespace {

using NodeKind = Node::Kind;

class ClassWriter {
 public:
  ClassWriter(const Class& spec, const Selection& kept, const std::vector<bool>& removed)
      : spec_(spec), kept_(kept), removed_(removed) {}

  std::string write(std::span<const Property> properties) {
    channels();
    equations();
    state();
    for (ChannelId channel = 0; channel < spec_.operations.size(); ++channel) operation(channel);
    for (const Property& property : properties)
      add("property " + quote_if_needed(property.name, "-") + " = " + property.text);
    // A declaration uses only earlier ones.
    for (auto declared = spec_.declarations.rbegin(); declared != spec_.declarations.rend(); ++declared) {
      if (std::ranges::none_of(declared->names, [&](const std::string& name) { return words_.contains(name); }))
        continue;
      add(declared->text);
      std::rotate(lines_.begin(), lines_.end() - 1, lines_.end());
    }
    return "class " + spec_.name + "\n  " + join(lines_, "\n  ") + "\nend\n";
  }

 private:
  void note_words(const std::string& text) {
    for (auto at = text.begin(); at != text.end();) {
      const auto end = std::find_if_not(at, text.end(), is_word_character);
      words_.emplace(at, end);
      at = end == text.end() ? end : end + 1;
    }
  }

  void add(const std::string& line) {
    note_words(line);
    lines_.push_back(line);
  }

  void channels() {
    std::vector<std::string> all;
    for (ChannelId channel = 0; channel < spec_.operations.size(); ++channel) {
      const Operation& operation = spec_.operations[channel];
      std::vector<std::string> parameters;
      for (std::size_t i = 0; i < operation.parameters.size(); ++i) {
        if (kept_.uses(spec_, channel, i))
          parameters.push_back(operation.parameters[i].name + " : " + operation.parameters[i].type.text);
      }
      if (!removed_[channel])
        all.push_back(operation.name + (parameters.empty() ? "" : "(" + join(parameters) + ")"));
    }
    if (!all.empty()) add("chan " + join(all));
  }

  /// Writes those that main can still reach.
  void equations() {
    std::vector<std::string> texts(spec_.equations.size());
    for (bool grew = true; std::exchange(grew, false);) {
      for (std::size_t i = 0; i < texts.size(); ++i) {
        const Equation& equation = spec_.equations[i];
        const std::string word = equation.name.substr(0, equation.name.find('\''));
        if (!texts[i].empty() || (word != "main" && !words_.contains(word))) continue;
        texts[i] = equation.left + " = " + (only_diverges(equation) ? "DIV" : process(equation.body, true));
        note_words(texts[i]);
        grew = true;
      }
    }
    for (const std::string& text : texts) {
      if (!text.empty()) add(text);
    }
  }

  bool goes(NodeId id) const {
    return spec_.nodes[id].kind == NodeKind::Prefix && removed_[spec_.nodes[id].channels[0]];
  }

  /// Whether it is a loop of nothing but removed events. Such a loop can starve the rest, so DIV stands for it.
  bool only_diverges(const Equation& equation) const {
    const std::vector<bool> under = nodes_under(spec_, equation.body);
    bool loops = false;
    bool loses_events = false;
    for (NodeId id = 0; id < under.size(); ++id) {
      const Node& node = spec_.nodes[id];
      if (!under[id]) continue;
      if (node.kind == NodeKind::Skip || (node.kind == NodeKind::Prefix && !goes(id))) return false;
      loops = loops || (node.kind == NodeKind::Call && node.label == equation.name);
      loses_events = loses_events || goes(id);
    }
    return loops && loses_events;
  }

  std::string process(NodeId id, bool is_body = false) const {
    const Node& node = spec_.nodes[id];
    if (node.kind == NodeKind::Events) {
      std::vector<std::string> names;
      for (const ChannelId channel : node.channels) {
        if (!removed_[channel]) names.push_back(spec_.operations[channel].name);
      }
      return "{" + join(names) + "}";
    }
    if (node.label == "[]" && node.operands.size() > 1 &&
        std::ranges::any_of(node.operands, [&](NodeId operand) { return goes(operand); })) {
      return is_body ? opened_choice(node) : "(" + opened_choice(node) + ")";
    }
    std::string text = node.gaps[0];
    if (goes(id)) text = trim(std::string_view(node.gaps[0]).substr(text.find("->") + 2));
    for (std::size_t i = 0; i < node.operands.size(); ++i) text += process(node.operands[i]) + node.gaps[i + 1];
    return text;
  }

  /// A branch whose first event has gone is taken without anyone being asked: a -> P [] r -> Q gives a -> P [> Q.
  std::string opened_choice(const Node& choice) const {
    std::vector<std::string> offered;
    std::vector<std::string> silent;
    for (const NodeId operand : choice.operands) {
      const bool is_tight = spec_.nodes[operand].kind <= NodeKind::Stop;
      (goes(operand) ? silent : offered)
          .push_back(is_tight ? process(operand) : "(" + process(operand, true) + ")");
    }
    const auto grouped = [](const std::vector<std::string>& texts, std::string_view symbol) {
      return texts.size() == 1 ? texts[0] : "(" + join(texts, symbol) + ")";
    };
    return offered.empty() ? join(silent, " |~| ") : grouped(offered, " [] ") + " [> " + grouped(silent, " |~| ");
  }

  void state() {
    std::vector<std::string> names;
    for (VariableId variable = 0; variable < spec_.variables.size(); ++variable) {
      const Type& type = spec_.variables[variable].type;
      if (kept_.variables[variable]) names.push_back(spec_.variables[variable].name);
      if (names.empty() ||
          (variable + 1 < spec_.variables.size() && spec_.variables[variable + 1].type.text == type.text))
        continue;
      add("state " + join(std::exchange(names, {})) + " : " + type.text);
    }
    const auto stays = [&](const Term& term) {
      return std::ranges::all_of(slots_of(term),
                                 [&](Slot slot) { return kept_.variables[slot % spec_.variables.size()]; });
    };
    for (const Term& invariant : spec_.invariants) {
      if (stays(invariant)) add("invariant " + term_text(spec_, invariant));
    }
    std::vector<Term> start;
    std::ranges::copy_if(spec_.init.conjuncts, std::back_inserter(start), stays);
    if (!start.empty()) add("init " + term_text(spec_, junction(Op::And, start)));
  }

  void operation(ChannelId channel) {
    const Operation& operation = spec_.operations[channel];
    std::set<std::size_t> conjuncts;
    std::set<VariableId> changes;
    for (std::size_t index = 0; index < operation.effects.size(); ++index) {
      if (!kept_.effects[channel][index]) continue;
      conjuncts.insert(operation.effects[index].conjuncts.begin(), operation.effects[index].conjuncts.end());
      changes.insert(operation.effects[index].writes.begin(), operation.effects[index].writes.end());
    }
    if (conjuncts.empty() && changes.empty()) return;
    std::string line = "op " + operation.name;
    if (!changes.empty())
      line += " changes " + join(texts_of(changes, [&](VariableId one) { return spec_.variables[one].name; }));
    std::vector<Term> terms;
    terms.reserve(conjuncts.size());
    for (const std::size_t index : conjuncts) terms.push_back(operation.conjuncts[index]);
    add(terms.empty() ? line : line + ": " + term_text(spec_, junction(Op::And, terms), &operation));
  }

  const Class& spec_;
  const Selection& kept_;
  const std::vector<bool>& removed_;
  std::vector<std::string> lines_;
  /// Every word written so far.
  std::set<std::string> words_;
};

}  // namespace

std::string sliced_text(const Class& spec, const Selection& kept, const std::vector<bool>& removed,
                        std::span<const Property> properties) {
  return ClassWriter(spec, kept, removed).write(properties);
}

}  // namespace microtome::cspoz
