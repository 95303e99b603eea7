#include <fmt/core.h>

#include "logic/formula.hpp"
#include "support/text.hpp"

namespace microtome::logic {
namespace {

enum Binding { Loosest, Disjunction, Conjunction, Temporal, Tightest };

struct Printer {
  const std::function<std::string(AtomId)>& atom_text;
  const std::function<std::string(std::uint32_t)>& agent_text;

  std::string print(const Formula& formula, Binding least, bool in_shml) const {
    const auto bracketed = [&](Binding own, const std::string& text) {
      return own < least ? "(" + text + ")" : text;
    };
    const auto part = [&](std::size_t i, Binding binding) { return print(formula.operands[i], binding, in_shml); };
    const auto chain = [&](Binding binding, std::string_view separator) {
      return join(texts_of(formula.operands, [&](const Formula& f) { return print(f, binding, in_shml); }),
                  separator);
    };
    const std::string window =
        formula.window ? fmt::format("[{},{}]", formula.window->from, formula.window->to) : "";
    switch (formula.op) {
      case Op::True: return in_shml ? "tt" : "true";
      case Op::False: return "false";
      case Op::Atom: return atom_text(formula.atom);
      case Op::Not: return "!" + part(0, Tightest);
      case Op::And: return bracketed(Conjunction, chain(Temporal, " & "));
      case Op::Or: return bracketed(Disjunction, chain(Conjunction, " | "));
      case Op::Implies: return bracketed(Loosest, chain(Disjunction, " -> "));
      case Op::Next: return "X " + part(0, Tightest);
      case Op::Finally: return "F" + window + " " + part(0, Tightest);
      case Op::Globally: return "G" + window + " " + part(0, Tightest);
      case Op::Until: return bracketed(Temporal, chain(Tightest, " U" + window + " "));
      case Op::Release: return bracketed(Temporal, chain(Tightest, " R "));
      case Op::Exists:
      case Op::ForAll: return quantified(formula);
      case Op::Knows:
      case Op::Common:
        return fmt::format("{}[{}]({})", formula.op == Op::Knows ? "K" : "C",
                           join(texts_of(formula.indices, agent_text), ","), part(0, Loosest));
      case Op::Violation:
        return formula.indices.empty() ? "ff" : "ff{" + join(texts_of(formula.indices, atom_text), ",") + "}";
      case Op::Box: return "[" + print(formula.operands[0], Loosest, false) + "] " + part(1, Tightest);
      case Op::Max: return bracketed(Loosest, fixed_point(formula));
      case Op::Variable: return formula.name;
    }
    return {};
  }

  std::string quantified(const Formula& formula) const {
    const Formula& path = formula.operands[0];
    std::string text = formula.op == Op::Exists ? "E" : "A";
    if (formula.operands.size() > 1) text += "<" + print(formula.operands[1], Tightest, false) + ">";
    const std::string path_text = print(path, Loosest, false);
    return text + (path.operands.size() == 2 ? "[" + path_text + "]" : path_text);
  }

  std::string fixed_point(const Formula& formula) const {
    const Formula& body = formula.operands[0];
    if (body.op == Op::And && body.operands[0].op == Op::Box) {
      const Formula& forbidden = body.operands[0].operands[0];
      if (formula == never(forbidden)) {
        return forbidden.op == Op::Not ? "always " + print(forbidden.operands[0], Loosest, false)
                                       : "never " + print(forbidden, Loosest, false);
      }
    }
    return "max " + formula.name + ". " + print(body, Tightest, true);
  }
};

}  // namespace

std::string to_text(const Formula& formula, const std::function<std::string(AtomId)>& atom_text,
                    const std::function<std::string(std::uint32_t)>& agent_text) {
  return Printer{atom_text, agent_text}.print(formula, Loosest, logic_of(formula) == Logic::Shml);
}

}  // namespace microtome::logic
