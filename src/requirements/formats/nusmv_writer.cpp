#include "requirements/formats/nusmv_writer.hpp"

#include <fmt/core.h>

#include <map>

#include "support/text.hpp"

namespace microtome::requirements {
namespace {

class ModuleWriter {
 public:
  explicit ModuleWriter(const Model& model) : model_(model) {}

  std::string write(std::span<const Property> properties) {
    std::string variables;
    std::string assignments;
    for (VariableId id = 0; id < model_.variables.size(); ++id) {
      const Variable& variable = model_.variables[id];
      const std::string name = name_of(id, false);
      variables += fmt::format("  {} : {};\n", name, set_of(variable.domain));
      if (variable.initial)
        assignments += fmt::format("  init({}) := {};\n", name, text_of(variable.domain[*variable.initial]));
      if (!variable.is_input || variable.keeps_its_value == true)
        assignments += fmt::format("  next({}) := case\n{}  esac;\n", name, cases_of(id));
      if (!model_.has_past(id)) continue;
      variables += fmt::format("  {} : {};\n", name_of(id, true), set_of(variable.domain));
      assignments += fmt::format("  init({0}) := {1};\n  next({0}) := {1};\n", name_of(id, true), name);
    }
    std::string text = "MODULE main\nVAR\n" + variables + "ASSIGN\n" + assignments;
    for (const Property& property : properties)
      text += fmt::format("\n-- {}\nCTLSPEC {}\n", single_spaced(property.name), text_of(property.formula));
    return text;
  }

 private:
  /// The prefixes keep variables, values and NuSMV's keywords apart.
  std::string identifier(const std::string& prefix, const std::string& words) {
    std::string& name = identifiers_[prefix + words];
    if (!name.empty()) return name;
    std::string plain = prefix + words;
    std::ranges::replace_if(plain, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '_');
    while (std::ranges::count(identifiers_, plain, [](const auto& entry) { return entry.second; }) > 0)
      plain += '_';
    return name = plain;
  }
  std::string name_of(VariableId id, bool of_past) {
    return identifier(of_past ? "past_" : "the_", model_.variables[id].name);
  }
  std::string text_of(const Constant& value) {
    return value.number ? value.text() : identifier("is_", value.words);
  }
  std::string set_of(const std::vector<Constant>& values) {
    return "{" + join(texts_of(values, [&](const Constant& value) { return text_of(value); })) + "}";
  }

  std::string text_of(const logic::Formula& formula) {
    return logic::to_text(formula, [&](logic::AtomId id) {
      constexpr std::array signs{"=", "<", "<=", ">", ">="};
      const Comparison& one = model_.comparisons[id];
      return fmt::format("({} {} {})", name_of(one.variable, one.of_past),
                         signs[static_cast<std::size_t>(one.relation)], text_of(one.constant));
    });
  }

  std::string cases_of(VariableId id) {
    const Variable& variable = model_.variables[id];
    const std::string name = name_of(id, false);
    std::string cases;
    for (const Requirement& requirement : model_.requirements) {
      const Action* const action = requirement.action_on(id);
      if (action == nullptr) continue;
      const std::string condition = "(" + text_of(requirement.condition) + ")";
      std::vector<Constant> fitting;
      for (Value value = 0; action->adds && value < variable.domain.size(); ++value) {
        if (result_of(model_, *action, value)) fitting.push_back(variable.domain[value]);
      }
      if (!fitting.empty())
        cases += fmt::format("    {0} & {1} in {2} : {1} + ({3});\n", condition, name, set_of(fitting),
                             *action->constant.number);
      cases += fmt::format("    {} : {};\n", condition, action->adds ? name : text_of(action->constant));
    }
    return cases +
           fmt::format("    TRUE : {};\n", variable.keeps_its_value == true ? name : set_of(variable.domain));
  }

  const Model& model_;
  std::map<std::string, std::string> identifiers_;
};

}  // namespace

std::string to_nusmv(const Model& model, std::span<const Property> properties) {
  return ModuleWriter(model).write(properties);
}

}  // namespace microtome::requirements
