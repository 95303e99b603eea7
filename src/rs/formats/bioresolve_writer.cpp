#include <fmt/core.h>

#include "rs/formats/writers.hpp"
#include "rs/model/moves.hpp"
#include "rs/model/rule_graph.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

bool is_prolog_word(std::string_view name) {
  return is_identifier(name) && name[0] >= 'a' && name[0] <= 'z';
}

std::string prolog_atom(const std::string& name) {
  if (is_prolog_word(name)) return name;
  std::string text = "'";
  for (const char c : name) text += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string(1, c);
  return text + "'";
}

/// BioResolve has parallel contexts only at the top, no any{...}, and only conjunctions as guards.
/// So each context becomes its automaton: a definition for each state, with a branch for each case.
class AutomatonWriter {
 public:
  AutomatonWriter(const Model& model, const std::vector<std::string>& names, const Budget& budget)
      : model_(model), contexts_(model.contexts), names_(names), budget_(budget) {}

  std::string name_of(const ProcessState& state) {
    if (state.id == Contexts::stop) return "nil";
    const auto [entry, is_new] = numbers_.try_emplace(state, states_.size());
    if (is_new) states_.push_back(state);
    return fmt::format("k{}", entry->second);
  }

  /// Of the states named so far and all that they lead to.
  std::vector<std::string> definitions() {
    std::vector<std::string> lines;
    while (lines.size() < states_.size()) {
      std::vector<std::string> branches;
      for (const Move& move : moves_of(contexts_, states_[lines.size()], [](GuardId /*guard*/) { return true; })) {
        add_branches(move, branches);
      }
      const std::string choice = branches.empty() ? "nil" : join(branches, " + ");
      lines.push_back(fmt::format("k{} = {}", lines.size(), branches.size() > 1 ? "(" + choice + ")" : choice));
    }
    return lines;
  }

 private:
  static constexpr std::size_t most_branches = 200'000;

  RuleGraph::Ref condition(const logic::Formula& formula) {
    const bool is_all = formula.op != logic::Op::Or && formula.op != logic::Op::False;
    RuleGraph::Ref value = RuleGraph::constant(is_all);
    if (formula.op == logic::Op::Not) return !condition(formula.operands[0]);
    if (formula.op == logic::Op::Implies)
      return graph_.either(!condition(formula.operands[0]), condition(formula.operands[1]));
    if (formula.op == logic::Op::Atom) {
      const Atom& atom = model_.atoms[formula.atom];
      const bool is_any = atom.kind == Atom::Kind::NonEmpty;
      for (EntityId entity = 0; is_any && entity < names_.size(); ++entity)
        value = graph_.both(value, !graph_.variable(entity));
      for (const Amount amount : atom.amounts)
        value = graph_.both(value, amount.level > 1 ? RuleGraph::constant(false) : graph_.variable(amount.entity));
      return is_any ? !value : value;
    }
    for (const logic::Formula& operand : formula.operands) {
      const RuleGraph::Ref next = condition(operand);
      value = is_all ? graph_.both(value, next) : graph_.either(value, next);
    }
    return value;
  }

  void add_branches(const Move& move, std::vector<std::string>& branches) {
    graph_.clear();
    RuleGraph::Ref guard = RuleGraph::constant(true);
    for (const GuardId id : move.guards) guard = graph_.both(guard, condition(contexts_.guards[id]));
    const auto terms = graph_.sum_of_products(guard, budget_);
    const Offer offer = offer_of(contexts_, move);
    const std::size_t subsets = std::size_t{1} << std::min<std::size_t>(offer.optional.size(), 30);
    if (!terms || (branches_ += terms->size() * subsets) > most_branches) {
      throw LimitReached(
          fmt::format("as BioResolve would need it, the context has more than the limit of {} branches",
                      grouped(most_branches)));
    }
    const std::string next = name_of(move.next);
    for (const RuleGraph::Term& term : *terms) {
      std::array<std::vector<std::string>, 2> sides;
      for (const std::uint32_t literal : term) sides[literal % 2].push_back(names_[literal / 2]);
      for (Word subset = 0; subset < subsets; ++subset) {
        auto supplied = texts_of(offer.supplied, [&](Amount amount) { return names_[amount.entity]; });
        for_each_bit(std::span(&subset, 1),
                     [&](std::uint32_t bit) { supplied.push_back(names_[offer.optional[bit]]); });
        const std::string set = "{" + join(supplied, ",") + "}";
        branches.push_back(term.empty() ? fmt::format("{}.{}", set, next)
                                        : fmt::format("?{{{}}},{{{}}},{}?.{}", join(sides[0], ","),
                                                      join(sides[1], ","), set, next));
      }
    }
  }

  const Model& model_;
  const Contexts& contexts_;
  const std::vector<std::string>& names_;
  const Budget& budget_;
  RuleGraph graph_;
  std::map<ProcessState, std::size_t> numbers_;
  std::vector<ProcessState> states_;
  std::size_t branches_ = 0;
};

}  // namespace

void write_bioresolve(const Model& model, Conversion& conversion, const Budget& budget) {
  // Reactions may quote any name. The strings that hold the contexts may not.
  BitSet in_strings = supplied_by(model, {model.contexts.environment});
  for (const logic::Formula& guard : model.contexts.guards) {
    for (const logic::AtomId id : logic::atoms_of(guard)) {
      for (const Amount amount : model.atoms[id].amounts) in_strings.insert(amount.entity);
      for (EntityId entity = 0; model.atoms[id].kind == Atom::Kind::NonEmpty && entity < model.entity_count();
           ++entity)
        in_strings.insert(entity);
    }
  }
  const std::vector<std::string> names = allowed_names(
      model,
      [&](EntityId entity, std::string_view name) { return !in_strings.contains(entity) || is_prolog_word(name); },
      conversion.losses);
  const auto listed = [&](const auto& items) {
    return "[" + join(texts_of(items, [&](const auto& item) { return prolog_atom(names[item.entity]); }), ",") +
           "]";
  };
  const auto reactions = texts_of(model.reactions, [&](const Reaction& reaction) {
    return fmt::format("  react({},{},{})", listed(reaction.reactants), listed(reaction.inhibitors),
                       listed(reaction.products));
  });

  AutomatonWriter automaton(model, names, budget);
  const ProcessState start = start_of(model.contexts, model.contexts.environment);
  const bool is_parallel = model.contexts[start.id].kind == Process::Kind::Parallel;
  const auto running = texts_of(is_parallel ? start.parts : std::vector{start},
                                [&](const ProcessState& part) { return automaton.name_of(part); });
  std::vector<std::string> definitions = automaton.definitions();
  // BioResolve cannot read an empty environment.
  if (definitions.empty()) definitions.emplace_back("k0 = nil");
  conversion.text = fmt::format(
      "myentities({}).\nmyreactions([\n{}\n]).\nmyenvironment(\"[\n  {}\n]\").\nmycontext(\"[{}]\").\n",
      listed(model.initial), join(reactions, ",\n"), join(definitions, ",\n  "), join(running, ","));
}

}  // namespace microtome::rs
