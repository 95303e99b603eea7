#include <fmt/core.h>
#include <sbml/Model.h>
#include <sbml/packages/qual/extension/QualModelPlugin.h>

#include "boolean/formats/network_builder.hpp"
#include "boolean/formats/readers.hpp"
#include "support/sbml/document.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

class QualReader {
 public:
  QualReader(const Source& source, Warnings& warnings, const Budget& budget)
      : source_(source),
        warnings_(warnings),
        budget_(budget),
        builder_(source, warnings, budget),
        graph_(builder_.graph()) {}

  rs::Model read(const libsbml::Model& sbml) {
    const auto* qual = dynamic_cast<const libsbml::QualModelPlugin*>(sbml.getPlugin("qual"));
    if (qual == nullptr) fail(sbml, "this model does not use the SBML-qual package");
    const std::map<std::string, int> reached = levels_reached(*qual);
    for (unsigned i = 0; i < qual->getNumQualitativeSpecies(); ++i) {
      const libsbml::QualitativeSpecies& species = *qual->getQualitativeSpecies(i);
      const auto used = reached.find(species.getId());
      add_species(species, used == reached.end() ? 1 : used->second);
    }
    for (unsigned i = 0; i < qual->getNumTransitions(); ++i) add_transition(*qual->getTransition(i));
    return builder_.finish();
  }

 private:
  using Ref = rs::RuleGraph::Ref;
  /// A number: entry k says that it is above k.
  using Number = std::vector<Ref>;
  struct Species {
    std::vector<rs::EntityId> nodes;
    bool constant = false;
  };

  [[noreturn]] void fail(const libsbml::SBase& element, std::string message, std::string hint = {}) const {
    throw InputError(diagnose_element(source_, element, std::move(message), std::move(hint)));
  }
  Place place_of(const libsbml::SBase& element) {
    return builder_.model().place_of_line(std::min<std::size_t>(element.getLine(), source_.line_count()));
  }

  /// Notes the level that each comparison with a number asks a species to reach: 2 in "A >= 2" and in "1 < A".
  static void note_compared_levels(const libsbml::ASTNode& math, std::map<std::string, int>& reached) {
    for (unsigned i = 0; i < math.getNumChildren(); ++i) note_compared_levels(*math.getChild(i), reached);
    if (!math.isRelational() || math.getNumChildren() != 2) return;
    for (const unsigned side : {0U, 1U}) {
      const libsbml::ASTNode& name = *math.getChild(side);
      const libsbml::ASTNode& bound = *math.getChild(1 - side);
      if (name.getType() != libsbml::AST_NAME || !bound.isNumber() || !(bound.getValue() >= 0)) continue;
      const bool must_exceed =
          math.getType() == (side == 0 ? libsbml::AST_RELATIONAL_GT : libsbml::AST_RELATIONAL_LT);
      const int level = static_cast<int>(std::min<double>(bound.getValue(), highest_species_level + 1));
      reached[name.getName()] = std::max(reached[name.getName()], level + (must_exceed ? 1 : 0));
    }
  }

  /// The highest level that the transitions give or ask for, for files that leave out maxLevel.
  static std::map<std::string, int> levels_reached(const libsbml::QualModelPlugin& qual) {
    std::map<std::string, int> reached;
    for (unsigned i = 0; i < qual.getNumTransitions(); ++i) {
      const libsbml::Transition& transition = *qual.getTransition(i);
      const auto raise = [&](const std::string& id, int level) {
        reached[id] = std::max({reached[id], level, 1});
      };
      for (unsigned t = 0; t < transition.getNumFunctionTerms(); ++t) {
        if (const auto* math = transition.getFunctionTerm(t)->getMath()) note_compared_levels(*math, reached);
      }
      for (unsigned k = 0; k < transition.getNumInputs(); ++k) {
        const libsbml::Input& input = *transition.getInput(k);
        if (input.isSetThresholdLevel()) raise(input.getQualitativeSpecies(), input.getThresholdLevel());
      }
      for (unsigned k = 0; k < transition.getNumOutputs(); ++k) {
        const std::string& id = transition.getOutput(k)->getQualitativeSpecies();
        if (transition.isSetDefaultTerm()) raise(id, transition.getDefaultTerm()->getResultLevel());
        for (unsigned t = 0; t < transition.getNumFunctionTerms(); ++t)
          raise(id, transition.getFunctionTerm(t)->getResultLevel());
      }
    }
    return reached;
  }

  void add_species(const libsbml::QualitativeSpecies& species, int reached) {
    const std::string& id = species.getId();
    const int start = species.isSetInitialLevel() ? species.getInitialLevel() : 0;
    const int levels = std::max(1, species.isSetMaxLevel() ? species.getMaxLevel() : std::max(reached, start));
    if (id.empty() || species_.contains(id))
      fail(species, fmt::format("each species needs an id of its own, and this has '{}'", id));
    if (levels > highest_species_level)
      fail(species, fmt::format("'{}' has more than the limit of {} levels", id, highest_species_level));
    if (start > levels) fail(species, fmt::format("'{}' starts above its highest level", id));
    if (start < 0) fail(species, fmt::format("'{}' starts below level 0", id));
    if (reached > levels) {
      warnings_.push_back(diagnose_element(
          source_, species,
          fmt::format("a transition speaks of level {} of '{}', whose maxLevel is {}", reached, id, levels),
          "it never gets above its maxLevel"));
    }
    const std::string shown = join(texts_of(split(species.getName(), '\n'), [](auto part) { return part; }), " ");
    const Species& own =
        species_[id] = {builder_.add_species(id, shown, levels, place_of(species)), species.getConstant()};
    for (int level = 1; level <= levels; ++level) {
      first_node_.push_back(own.nodes[0]);
      if (start >= level) builder_.model().initial.push_back({own.nodes[level - 1]});
    }
  }

  Number levels_of(const std::string& id, const libsbml::Transition& transition) {
    const auto species = species_.find(id);
    if (species == species_.end()) fail(transition, fmt::format("unknown species '{}'", id));
    Number number;
    for (const rs::EntityId node : species->second.nodes) number.push_back(graph_.variable(node));
    return number;
  }

  const libsbml::Input* bare_input(const libsbml::ASTNode& math, const libsbml::Transition& transition) const {
    const bool is_other_name = math.getType() == libsbml::AST_NAME && !species_.contains(math.getName());
    return is_other_name ? transition.getInput(math.getName()) : nullptr;
  }

  Number number_of(const libsbml::ASTNode& math, const libsbml::Transition& transition) {
    double value = math.isNumber() ? math.getValue() : 0;
    if (math.getType() == libsbml::AST_NAME) {
      const std::string name = math.getName();
      if (species_.contains(name)) return levels_of(name, transition);
      const libsbml::Input* input = transition.getInput(name);
      if (input == nullptr || !input->isSetThresholdLevel()) {
        fail(transition, fmt::format("'{}' is neither a species nor an input with a threshold", name));
      }
      value = input->getThresholdLevel();
    } else if (!math.isNumber()) {
      return {condition_of(math, transition)};
    }
    if (!(value >= 0) || value != std::floor(value)) fail(transition, "a level must be a whole number from 0 up");
    return Number(static_cast<std::size_t>(std::min<double>(value, highest_species_level + 1)),
                  rs::RuleGraph::constant(true));
  }

  Ref at_least(const Number& left, const Number& right) {
    const auto above = [](const Number& number, std::size_t k) {
      return k < number.size() ? number[k] : rs::RuleGraph::constant(false);
    };
    Ref all = rs::RuleGraph::constant(true);
    for (std::size_t k = 0; k < right.size(); ++k) {
      // Against a constant, one threshold says it all.
      if (above(right, k + 1) == rs::RuleGraph::constant(true)) continue;
      all = graph_.both(all, graph_.either(!right[k], above(left, k)));
      if (above(left, k) == rs::RuleGraph::constant(false)) break;
    }
    return all;
  }

  Ref comparison(libsbml::ASTNodeType_t relation, const Number& left, const Number& right) {
    switch (relation) {
      case libsbml::AST_RELATIONAL_GEQ: return at_least(left, right);
      case libsbml::AST_RELATIONAL_LEQ: return at_least(right, left);
      case libsbml::AST_RELATIONAL_LT: return !at_least(left, right);
      case libsbml::AST_RELATIONAL_GT: return !at_least(right, left);
      default: break;
    }
    const Ref equal = graph_.both(at_least(left, right), at_least(right, left));
    return relation == libsbml::AST_RELATIONAL_EQ ? equal : !equal;
  }

  Ref condition_of(const libsbml::ASTNode& math, const libsbml::Transition& transition) {
    const libsbml::ASTNodeType_t type = math.getType();
    const unsigned count = math.getNumChildren();
    const auto operand = [&](unsigned i) { return condition_of(*math.getChild(i), transition); };
    if (type == libsbml::AST_CONSTANT_TRUE || type == libsbml::AST_CONSTANT_FALSE)
      return rs::RuleGraph::constant(type == libsbml::AST_CONSTANT_TRUE);
    if (const libsbml::Input* input = bare_input(math, transition)) {
      // As in bioLQM, an input that stands alone says that its species has reached the threshold.
      const int threshold = input->isSetThresholdLevel() ? input->getThresholdLevel() : 1;
      return at_least(levels_of(input->getQualitativeSpecies(), transition),
                      Number(std::clamp(threshold, 0, highest_species_level + 1), rs::RuleGraph::constant(true)));
    }
    if (type == libsbml::AST_NAME || math.isNumber())
      return at_least(number_of(math, transition), {rs::RuleGraph::constant(true)});
    if (type == libsbml::AST_LOGICAL_NOT && count == 1) return !operand(0);
    if (is_implication(math)) return graph_.either(!operand(0), operand(1));
    Ref value = rs::RuleGraph::constant(type == libsbml::AST_LOGICAL_AND || math.isRelational());
    if (math.isRelational() && count >= 2) {
      for (unsigned i = 1; i < count; ++i) {
        const Number left = number_of(*math.getChild(i - 1), transition);
        value = graph_.both(value, comparison(type, left, number_of(*math.getChild(i), transition)));
      }
      return value;
    }
    if (type != libsbml::AST_LOGICAL_AND && type != libsbml::AST_LOGICAL_OR && type != libsbml::AST_LOGICAL_XOR) {
      fail(transition, "a condition may use only comparisons, and, or, xor, not and implies");
    }
    for (unsigned i = 0; i < count; ++i) {
      const Ref next = operand(i);
      value = type == libsbml::AST_LOGICAL_AND  ? graph_.both(value, next)
              : type == libsbml::AST_LOGICAL_OR ? graph_.either(value, next)
                                                : graph_.differ(value, next);
    }
    return value;
  }

  /// Whether the transition's target level is at least `level`.
  Ref aims_for(const libsbml::Transition& transition, int level) {
    const bool by_default =
        transition.isSetDefaultTerm() && transition.getDefaultTerm()->getResultLevel() >= level;
    Ref exceptions = rs::RuleGraph::constant(false);
    for (unsigned i = 0; i < transition.getNumFunctionTerms(); ++i) {
      const libsbml::FunctionTerm& term = *transition.getFunctionTerm(i);
      if ((term.getResultLevel() >= level) == by_default) continue;
      exceptions = graph_.either(exceptions, condition_of(*term.getMath(), transition));
    }
    return by_default ? !exceptions : exceptions;
  }

  /// Whether some state meets both conditions. False too if that is too costly to find out.
  bool can_both_hold(const libsbml::FunctionTerm& one, const libsbml::FunctionTerm& other,
                     const libsbml::Transition& transition) {
    const Ref both =
        graph_.both(condition_of(*one.getMath(), transition), condition_of(*other.getMath(), transition));
    const auto terms = graph_.sum_of_products(both, budget_);
    graph_.clear();
    const auto is_state = [&](const rs::RuleGraph::Term& term) {
      // The literals are sorted, so a level that is off comes right before the higher one that is on.
      return std::ranges::adjacent_find(term, [&](std::uint32_t lower, std::uint32_t higher) {
               return lower % 2 == 1 && higher % 2 == 0 && first_node_[lower / 2] == first_node_[higher / 2];
             }) == term.end();
    };
    return terms && std::ranges::any_of(*terms, is_state);
  }

  /// SBML-qual forbids two terms with different levels to hold at once. Where both lie on one side of the default
  /// level, the one further from it is taken to be meant.
  void check_terms_agree(const libsbml::Transition& transition) {
    const int by_default = transition.isSetDefaultTerm() ? transition.getDefaultTerm()->getResultLevel() : 0;
    for (unsigned i = 0; i < transition.getNumFunctionTerms(); ++i) {
      const libsbml::FunctionTerm& term = *transition.getFunctionTerm(i);
      if (!term.isSetMath() || !term.isSetResultLevel())
        fail(term, "a function term needs a condition and a resultLevel");
      for (unsigned k = 0; k < i; ++k) {
        const libsbml::FunctionTerm& earlier = *transition.getFunctionTerm(k);
        const int low = std::min(earlier.getResultLevel(), term.getResultLevel());
        const int high = std::max(earlier.getResultLevel(), term.getResultLevel());
        if (low == high || !can_both_hold(earlier, term, transition)) continue;
        const std::string clash = fmt::format("the terms for level {} and level {} can hold at once", low, high);
        if (low < by_default && by_default < high) fail(term, clash, "make their conditions exclude each other");
        warnings_.push_back(diagnose_element(source_, term, clash,
                                             fmt::format("level {} then wins", low < by_default ? low : high)));
      }
    }
  }

  void add_transition(const libsbml::Transition& transition) {
    for (unsigned i = 0; i < transition.getNumInputs(); ++i) {
      if (transition.getInput(i)->getTransitionEffect() != libsbml::INPUT_TRANSITION_EFFECT_CONSUMPTION) continue;
      fail(transition, "this transition consumes an input, as in a Petri net", "only logical models are read");
    }
    for (unsigned i = 0; i < transition.getNumOutputs(); ++i) {
      const libsbml::Output& output = *transition.getOutput(i);
      const std::string& id = output.getQualitativeSpecies();
      const auto species = species_.find(id);
      if (species == species_.end()) fail(output, fmt::format("unknown species '{}'", id));
      if (output.getTransitionEffect() == libsbml::OUTPUT_TRANSITION_EFFECT_PRODUCTION) {
        fail(output, "this transition adds to its output, as in a Petri net", "only logical models are read");
      }
      if (species->second.constant || (transition.getNumFunctionTerms() == 0 && !transition.isSetDefaultTerm())) {
        warnings_.push_back(diagnose_element(
            source_, transition,
            fmt::format("'{}' keeps its value, since {}", id,
                        species->second.constant ? "it is constant" : "its transition has no terms")));
        continue;
      }
      check_terms_agree(transition);
      builder_.add_level_rules(species->second.nodes, place_of(transition),
                               [&](int level) { return aims_for(transition, level); });
    }
  }

  const Source& source_;
  Warnings& warnings_;
  const Budget& budget_;
  NetworkBuilder builder_;
  rs::RuleGraph& graph_;
  std::map<std::string, Species> species_;
  /// By node: the node for level 1 of its species.
  std::vector<rs::EntityId> first_node_;
};

}  // namespace

rs::Model read_sbml_qual(const Source& source, Warnings& warnings, const Budget& budget) {
  const auto document = read_sbml_document(source, warnings);
  rs::Model model = QualReader(source, warnings, budget).read(*document->getModel());
  if (model.network && !model.network->multi_valued.empty()) {
    const auto& names = model.network->multi_valued;
    warnings.push_back(
        {.message =
             fmt::format("this multi-valued model is made Boolean by levels: {}", prose_list(names, "and", 5)),
         .hint =
             fmt::format("{0}_b2 says that {0} is at level 2 or above; a level moves by one each step", names[0]),
         .file = source.name()});
  }
  return model;
}

}  // namespace microtome::boolean
