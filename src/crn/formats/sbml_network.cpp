// Reads SBML core as a stochastic network. An amount is a number of molecules and a kinetic law is a propensity.
// Constants, rules and function definitions are written out wherever they are used, so that the simulator sees
// only species and the parameters that events change.

#include <fmt/core.h>
#include <sbml/Model.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "crn/formats/net_rate.hpp"
#include "crn/formats/network_reader.hpp"
#include "crn/formats/sbml_math.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

using SbmlOp = Expression::Op;

/// Whether the time stands only as one whole side of a comparison, so that it is known when the value changes.
bool compares_time_only(const Expression& trigger) {
  if (trigger.is_comparison()) {
    for (const int side : {0, 1}) {
      if (trigger.operands[side].op == SbmlOp::Time) return !reads_time(trigger.operands[1 - side]);
    }
  }
  return trigger.op != SbmlOp::Time && std::ranges::all_of(trigger.operands, compares_time_only);
}

/// Whether an expression over whole counts is sure to be whole.
bool is_whole(const Expression& value, const Network& network) {
  const auto all_whole = [&](std::size_t first) {
    return std::ranges::all_of(std::span(value.operands).subspan(first),
                               [&](const Expression& operand) { return is_whole(operand, network); });
  };
  switch (value.op) {
    case SbmlOp::Constant: return value.value == std::round(value.value);
    case SbmlOp::Variable: return network.species[value.variable].kind != Species::Kind::Parameter;
    case SbmlOp::Floor:
    case SbmlOp::Ceiling:
    case SbmlOp::Factorial: return true;
    case SbmlOp::Choose: return all_whole(1);
    case SbmlOp::Add:
    case SbmlOp::Subtract:
    case SbmlOp::Multiply:
    case SbmlOp::Modulo:
    case SbmlOp::Min:
    case SbmlOp::Max:
    case SbmlOp::Abs: return all_whole(0);
    default: return value.is_comparison();
  }
}

class SbmlNetworkReader {
 public:
  SbmlNetworkReader(const Source& source, const libsbml::Model& model, Warnings& warnings)
      : source_(source), model_(model), warnings_(warnings), math_(source, model) {
    network_.file = source.name();
  }

  Network read() {
    refuse_other_features();
    refuse_map();
    choose_names();
    declare_variables();
    for (unsigned i = 0; i < model_.getNumRules(); ++i) read_rule(*model_.getRule(i));
    for (unsigned i = 0; i < model_.getNumReactions(); ++i) read_reaction(*model_.getReaction(i));
    for (unsigned i = 0; i < model_.getNumEvents(); ++i) read_event(*model_.getEvent(i));
    if (network_.species.empty()) fail(model_, "this model has no species");
    warn_of_split_laws();
    return std::move(network_);
  }

 private:
  [[noreturn]] void fail(const libsbml::SBase& element, std::string message, std::string hint = {}) const {
    throw InputError(diagnose_element(source_, element, std::move(message), std::move(hint)));
  }
  [[noreturn]] void refuse(const libsbml::SBase& element, std::string_view feature, std::string hint = {}) const {
    fail(element, fmt::format("{} are not supported in a stochastic network", feature), std::move(hint));
  }

  void refuse_other_features() const {
    const libsbml::SBMLDocument& document = *model_.getSBMLDocument();
    const libsbml::XMLNamespaces& spaces = *document.getNamespaces();
    for (int i = 0; i < spaces.getNumNamespaces() && document.getLevel() >= 3; ++i) {
      // Level 3 Version 2 math is core, although libSBML keeps it as a package.
      if (spaces.getURI(i).ends_with("/core") || spaces.getPrefix(i).empty()) continue;
      if (const_cast<libsbml::SBMLDocument&>(document).getPackageRequired(spaces.getURI(i))) {
        fail(document, fmt::format("the SBML package '{}' is not supported", spaces.getPrefix(i)));
      }
    }
    if (model_.getNumInitialAssignments() > 0) refuse(*model_.getInitialAssignment(0U), "initial assignments");
    if (model_.getNumConstraints() > 0) refuse(*model_.getConstraint(0), "constraints");
    if (model_.isSetConversionFactor()) refuse(model_, "conversion factors");
    for (unsigned i = 0; i < model_.getNumRules(); ++i) {
      const libsbml::Rule& rule = *model_.getRule(i);
      if (!rule.isAssignment()) refuse(rule, rule.isRate() ? "rate rules" : "algebraic rules");
    }
  }

  void refuse_map() const {
    unsigned laws = 0;
    for (unsigned i = 0; i < model_.getNumReactions(); ++i)
      laws += model_.getReaction(i)->isSetKineticLaw() ? 1 : 0;
    if (laws > 0 || model_.getNumReactions() == 0) return;
    fail(*model_.getReaction(0), "no reaction has a kinetic law, so this is a map and cannot be simulated",
         "give each reaction a law, or derive a Boolean network from the map, for example with CaSQ");
  }

  /// Ids are what a modeller types, except in SimBiology's files, where they are GUIDs and the names are.
  void choose_names() {
    constexpr std::size_t guid_length = 32;
    std::vector<const libsbml::SBase*> named;
    named.reserve(model_.getNumSpecies() + model_.getNumParameters() + model_.getNumCompartments());
    for (unsigned i = 0; i < model_.getNumSpecies(); ++i) named.push_back(model_.getSpecies(i));
    for (unsigned i = 0; i < model_.getNumParameters(); ++i) named.push_back(model_.getParameter(i));
    for (unsigned i = 0; i < model_.getNumCompartments(); ++i) named.push_back(model_.getCompartment(i));
    std::multiset<std::string> taken;
    for (const libsbml::SBase* element : named) taken.insert({element->getId(), element->getName()});
    for (const libsbml::SBase* element : named) {
      const std::string& id = element->getId();
      if (id.empty()) fail(*element, fmt::format("this {} has no id", element->getElementName()));
      const bool by_name =
          id.size() >= guid_length && element->isSetName() && taken.count(element->getName()) == 1;
      if (!names_.emplace(id, by_name ? element->getName() : id).second) {
        fail(*element, fmt::format("the id '{}' is used twice", id));
      }
    }
  }

  void declare_variables() {
    std::set<std::string> assigned;
    for (unsigned i = 0; i < model_.getNumEvents(); ++i) {
      const libsbml::Event& event = *model_.getEvent(i);
      for (unsigned j = 0; j < event.getNumEventAssignments(); ++j)
        assigned.insert(event.getEventAssignment(j)->getVariable());
    }
    const auto declare = [&](const std::string& id, double initial, Species::Kind kind) {
      variables_[id] = network_.species.size();
      network_.species.push_back({names_.at(id), initial, kind});
    };
    for (unsigned i = 0; i < model_.getNumSpecies(); ++i) {
      const libsbml::Species& species = *model_.getSpecies(i);
      if (species.isSetConversionFactor()) refuse(species, "conversion factors");
      if (model_.getRule(species.getId()) != nullptr) continue;
      const bool fixed = species.getBoundaryCondition() || species.getConstant();
      declare(species.getId(), initial_count(species), fixed ? Species::Kind::Boundary : Species::Kind::Counted);
    }
    for (unsigned i = 0; i < model_.getNumParameters(); ++i) {
      const libsbml::Parameter& parameter = *model_.getParameter(i);
      if (assigned.contains(parameter.getId()) && model_.getRule(parameter.getId()) == nullptr) {
        declare(parameter.getId(), value_of(parameter), Species::Kind::Parameter);
      }
    }
  }

  double value_of(const libsbml::Parameter& parameter) const {
    if (!parameter.isSetValue())
      fail(parameter, fmt::format("the parameter '{}' has no value", parameter.getId()));
    return parameter.getValue();
  }

  /// A compartment with no size has the size 1.
  double size_of(const std::string& id, const libsbml::SBase& owner) const {
    const libsbml::Compartment* const compartment = model_.getCompartment(id);
    if (compartment == nullptr) fail(owner, fmt::format("'{}' is not a species, parameter or compartment", id));
    if (model_.getRule(id) != nullptr) refuse(*model_.getRule(id), "compartments that change their size");
    return compartment->isSetSize() ? compartment->getSize() : 1;
  }

  /// What the value of a species in math must be multiplied by to give its amount.
  double amount_per_unit(const libsbml::Species& species) const {
    return species.getHasOnlySubstanceUnits() ? 1 : size_of(species.getCompartment(), species);
  }

  double initial_count(const libsbml::Species& species) const {
    const std::string& name = names_.at(species.getId());
    if (!species.isSetInitialAmount() && !species.isSetInitialConcentration()) {
      fail(species, fmt::format("the species '{}' has no initial amount", name));
    }
    const double amount = species.isSetInitialAmount()
                              ? species.getInitialAmount()
                              : species.getInitialConcentration() * size_of(species.getCompartment(), species);
    if (!(amount >= 0 && amount <= largest_count)) {
      fail(species, fmt::format("'{}' starts with {} molecules; the range is 0 to 1e15", name, amount));
    }
    const double count = std::round(amount);
    if (std::abs(count - amount) > 1e-6 * amount) {
      warnings_.push_back(diagnose_element(
          source_, species, fmt::format("the amount {} of '{}' is rounded to {}", amount, name, count),
          "amounts are read as numbers of molecules, whatever their units"));
    }
    return count;
  }

  Expression lookup(const std::string& id, const libsbml::SBase& owner) {
    if (const libsbml::Rule* const rule = model_.getRule(id)) return convert(rule->getMath(), *rule);
    if (const auto known = variables_.find(id); known != variables_.end()) {
      const libsbml::Species* const species = model_.getSpecies(id);
      const double scale = species != nullptr ? amount_per_unit(*species) : 1;
      const Expression amount = variable(known->second);
      return scale == 1 ? amount : operation(SbmlOp::Divide, amount, number(scale));
    }
    const libsbml::Parameter* const parameter = model_.getParameter(id);
    return number(parameter != nullptr ? value_of(*parameter) : size_of(id, owner));
  }

  Expression convert(const libsbml::ASTNode* math, const libsbml::SBase& owner) {
    return math_.convert(math, owner,
                         [&](const std::string& id, const libsbml::SBase& user) { return lookup(id, user); });
  }

  /// The math of a rule or event that sets `id`, as an amount if that is a species.
  Expression convert_setting(const std::string& id, const libsbml::ASTNode* math, const libsbml::SBase& owner) {
    if (model_.getCompartment(id) != nullptr) refuse(owner, "compartments that change their size");
    if (!names_.contains(id)) fail(owner, fmt::format("'{}' is not a species or parameter", id));
    const libsbml::Species* const species = model_.getSpecies(id);
    const double scale = species != nullptr ? amount_per_unit(*species) : 1;
    Expression value = convert(math, owner);
    return scale == 1 ? value : operation(SbmlOp::Multiply, value, number(scale));
  }

  void read_rule(const libsbml::Rule& rule) {
    Expression value = convert_setting(rule.getVariable(), rule.getMath(), rule);
    network_.rules.push_back({names_.at(rule.getVariable()), std::move(value)});
  }

  Complex read_side(const libsbml::ListOf& references, std::uint32_t most_copies) const {
    Complex complex;
    for (unsigned i = 0; i < references.size(); ++i) {
      const auto& reference = static_cast<const libsbml::SpeciesReference&>(*references.get(i));
      if (reference.isSetStoichiometryMath()) refuse(reference, "stoichiometries given by math");
      // Level 3 has no default, and yet its writers leave out a 1.
      const double copies = reference.isSetStoichiometry() ? reference.getStoichiometry() : 1;
      if (!(copies >= 0 && copies <= most_copies) || copies != std::floor(copies) ||
          reference.getDenominator() != 1) {
        fail(reference,
             fmt::format("a stoichiometry must be a whole number up to {}, not {}", most_copies, copies));
      }
      const libsbml::Species* const species = model_.getSpecies(reference.getSpecies());
      if (species == nullptr) fail(reference, fmt::format("unknown species '{}'", reference.getSpecies()));
      if (const auto known = variables_.find(species->getId()); known != variables_.end()) {
        add_term(complex, {known->second, static_cast<std::uint32_t>(copies)});
      } else if (!species->getBoundaryCondition()) {
        fail(reference, fmt::format("'{}' is set both by a rule and by a reaction", species->getId()));
      }
    }
    return complex;
  }

  void read_reaction(const libsbml::Reaction& reaction) {
    if (reaction.isSetFast() && reaction.getFast()) refuse(reaction, "fast reactions");
    const libsbml::KineticLaw* const law = reaction.getKineticLaw();
    if (law == nullptr) fail(reaction, fmt::format("the reaction '{}' has no kinetic law", reaction.getId()));
    Expression propensity =
        math_.convert(law->getMath(), *law, [&](const std::string& id, const libsbml::SBase& owner) {
          const libsbml::Parameter* const local = law->getParameter(id);
          return local != nullptr ? number(value_of(*local)) : lookup(id, owner);
        });
    if (reads_time(propensity))
      refuse(*law, "laws that depend on time", "an event can change a parameter at a given time");
    Reaction read{.name = reaction.isSetName() ? reaction.getName() : reaction.getId(),
                  .reactants = read_side(*reaction.getListOfReactants(), most_reactant_copies),
                  .products = read_side(*reaction.getListOfProducts(), most_product_copies),
                  .law = std::move(propensity),
                  .line = reaction.getLine()};
    std::optional<Reaction> reverse = split_off_reverse(reaction, read);
    network_.reactions.push_back(std::move(read));
    if (reverse) network_.reactions.push_back(std::move(*reverse));
  }

  /// If the law of `forward` is a net rate, leaves it the forward rate and returns the reverse reaction.
  std::optional<Reaction> split_off_reverse(const libsbml::Reaction& element, Reaction& forward) {
    NetRate rate = examine_law(network_, forward);
    if (!element.getReversible()) {
      // The flag is trusted, unless the law has the very form kf*A - kr*B. It is not to be mistaken for k*(N - B).
      const auto reads_only_side = [](const Expression& law, const Complex& side, const Complex& other) {
        return reads_any(law, [&](SpeciesId id) {
          return std::ranges::count(side, id, &Term::species) > std::ranges::count(other, id, &Term::species);
        });
      };
      const bool converts = reads_only_side(rate.forward, forward.reactants, forward.products) &&
                            reads_only_side(rate.backward, forward.products, forward.reactants);
      if (rate.kind != NetRate::Kind::Split || !converts) return std::nullopt;
    }
    constexpr const char* remedy = "write one reaction for each direction, with reversible=\"false\"";
    if (rate.kind == NetRate::Kind::Unclear) {
      fail(element,
           fmt::format("the law of '{}' may be a net rate, and does not fall into a forward and a reverse "
                       "propensity",
                       forward.name),
           remedy);
    }
    if (rate.kind == NetRate::Kind::Limited) {
      warnings_.push_back(diagnose_element(
          source_, element,
          fmt::format("the law of '{}' can be negative, and is read as the propensity of one direction",
                      forward.name),
          fmt::format("if it is a net rate, {}", remedy)));
    }
    if (rate.kind != NetRate::Kind::Split) return std::nullopt;
    split_.push_back(forward.name);
    forward.law = std::move(rate.forward);
    return Reaction{.name = forward.name + "_reverse",
                    .reactants = read_side(*element.getListOfProducts(), most_reactant_copies),
                    .products = forward.reactants,
                    .law = std::move(rate.backward),
                    .line = forward.line};
  }

  void warn_of_split_laws() {
    if (split_.empty()) return;
    warnings_.push_back(
        {.message =
             fmt::format("a law that is a net rate is split into two reactions: {}", prose_list(split_, "and", 5)),
         .hint = "what the law adds is the forward propensity, and what it subtracts the reverse one",
         .file = source_.name()});
  }

  void read_event(const libsbml::Event& event) {
    const libsbml::Trigger* const trigger = event.getTrigger();
    if (trigger == nullptr) fail(event, "this event has no trigger");
    Event read{.name = event.isSetName() ? event.getName() : event.getId(),
               .trigger = convert(trigger->getMath(), *trigger),
               .initially_true = trigger->getInitialValue(),
               .persistent = trigger->getPersistent(),
               .uses_values_from_trigger_time = event.getUseValuesFromTriggerTime(),
               .line = event.getLine()};
    if (!compares_time_only(read.trigger)) {
      refuse(*trigger, "triggers that compute with time", "let time be one whole side of a comparison: time >= T");
    }
    if (event.isSetDelay()) read.delay = convert(event.getDelay()->getMath(), *event.getDelay());
    if (event.isSetPriority()) read.priority = convert(event.getPriority()->getMath(), *event.getPriority());
    for (unsigned i = 0; i < event.getNumEventAssignments(); ++i) {
      const libsbml::EventAssignment& assignment = *event.getEventAssignment(i);
      const std::string& id = assignment.getVariable();
      Expression value = convert_setting(id, assignment.getMath(), assignment);
      if (!variables_.contains(id))
        fail(assignment, fmt::format("'{}' is set both by a rule and by an event", id));
      if (model_.getSpecies(id) != nullptr && !is_whole(value, network_)) {
        const std::string amount = value.is_constant() ? fmt::format("{}, which", value.value) : "an amount that";
        warnings_.push_back(diagnose_element(
            source_, assignment,
            fmt::format("an event sets '{}' to {} is rounded to a whole number", names_.at(id), amount),
            "amounts are read as numbers of molecules, whatever their units"));
      }
      read.assignments.push_back({variables_.at(id), std::move(value)});
    }
    network_.events.push_back(std::move(read));
  }

  const Source& source_;
  const libsbml::Model& model_;
  Warnings& warnings_;
  SbmlMath math_;
  Network network_;
  /// The reactions whose laws were split.
  std::vector<std::string> split_;
  std::map<std::string, std::string> names_;
  std::map<std::string, SpeciesId> variables_;
};

}  // namespace

Network read_sbml_network(const Source& source, Warnings& warnings) {
  const auto document = read_sbml_document(source, warnings);
  return SbmlNetworkReader(source, *document->getModel(), warnings).read();
}

}  // namespace microtome::crn
