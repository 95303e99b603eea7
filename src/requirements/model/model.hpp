// Requirements in controlled English, as a machine whose variables all update together (Barza, Carvalho, Iyoda,
// Sampaio, Mota and Barros, 2016).
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "logic/formula.hpp"
#include "support/source.hpp"

namespace microtome::requirements {

using VariableId = std::uint32_t;
/// A place in the domain of a variable.
using Value = std::uint32_t;

/// A whole number, or else some words.
struct Constant {
  std::optional<std::int64_t> number;
  std::string words;

  std::string text() const { return number ? std::to_string(*number) : words; }
  auto operator<=>(const Constant&) const = default;
};

struct Variable {
  std::string name;
  Place place;
  /// Numbers are in rising order.
  std::vector<Constant> domain;
  /// No requirement assigns it, so it takes any value at each step.
  bool is_input = true;
  /// For an input without a range, which may be any number. Its domain has a number for each stretch that no
  /// comparison tells apart.
  bool is_any_number = false;
  /// What it does where no requirement applies. Nothing if the file does not say, and it then takes any value.
  std::optional<bool> keeps_its_value;
  /// Without one, it may start with any value.
  std::optional<Value> initial;

  std::optional<Value> value_of(const Constant& constant) const;
  /// Gives a variable that may be any number this one, and one on either side of it.
  void add_number(std::int64_t number);
};

enum class Relation : std::uint8_t { Equal, Lower, LowerOrEqual, Greater, GreaterOrEqual };

/// An atom of a condition or a property.
struct Comparison {
  VariableId variable = 0;
  Relation relation = Relation::Equal;
  Constant constant;
  /// Whether it reads the value one step ago. At the first step that is the value itself.
  bool of_past = false;

  bool holds_of(const Constant& value) const;
  bool operator==(const Comparison&) const = default;
};

struct Action {
  VariableId variable = 0;
  Constant constant;
  /// Whether the constant is added, and not assigned.
  bool adds = false;
};

struct Requirement {
  /// Its label, or "the requirement on line 7".
  std::string name;
  Place place;
  logic::Formula condition;
  std::vector<Action> actions;

  const Action* action_on(VariableId variable) const;
};

struct Property {
  /// The sentence itself.
  std::string name;
  logic::Formula formula;
  /// 0 if it is not in the file.
  std::size_t line = 0;
};

struct Model {
  std::vector<Variable> variables;
  std::vector<Comparison> comparisons;
  std::vector<Requirement> requirements;
  std::vector<Property> properties;

  /// Whether any comparison reads the variable's past, which is then a part of the state.
  bool has_past(VariableId variable) const;
};

struct State {
  /// These two are by variable.
  std::vector<Value> now;
  std::vector<Value> past;

  auto operator<=>(const State&) const = default;
};

// The semantics, written straight from the definitions. It replays every run before a user sees it.

bool holds_in(const Model& model, const logic::Formula& assertion, const State& state);
/// Nothing if the sum is no value of the variable.
std::optional<Value> result_of(const Model& model, const Action& action, Value before);
/// The first requirement that assigns the variable and whose condition holds. It is the one that counts.
const Requirement* requirement_for(const Model& model, VariableId variable, const State& state);
/// Nothing if the variable may take any value. A sum that leaves its range leaves it as it is.
std::optional<Value> next_value(const Model& model, VariableId variable, const State& state);
/// Whether the states are a run from a first state.
bool is_run(const Model& model, std::span<const State> states);

}  // namespace microtome::requirements
