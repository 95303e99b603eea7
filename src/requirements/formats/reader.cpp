#include "requirements/formats/reader.hpp"

#include <fmt/core.h>

#include "requirements/formats/domains.hpp"
#include "requirements/formats/phrases.hpp"
#include "support/text.hpp"

namespace microtome::requirements {
namespace {

constexpr const char* requirement_form =
    "a requirement reads: When the counter is 6, the system shall reset the counter.";

class RequirementsReader {
 public:
  explicit RequirementsReader(const Source& source)
      : in_(source, prose_syntax), phrases_(in_, model_, Phrases::Domains::Open) {}

  Model read() {
    while (!in_.at_end()) sentence();
    if (model_.requirements.empty())
      throw InputError(Diagnostic{
          .message = "the file has no requirement", .hint = requirement_form, .file = in_.source().name()});
    finish_variables();
    // A property may stand above the requirements that give its variables their values.
    for (const std::size_t start : properties_) {
      in_.rewind(start);
      logic::Formula formula = read_sentence(in_, model_);
      const Span span = in_.span_from(start);
      model_.properties.push_back({single_spaced(in_.source().text().substr(span.offset, span.length)),
                                   std::move(formula), in_.source().line_of(start)});
    }
    return std::move(model_);
  }

 private:
  struct StatedValue {
    VariableId variable = 0;
    Constant value;
    Place place;
  };

  /// "Requirement 1:" or "REQ-7:". A bullet, or a number in a list, is no name.
  std::string label() {
    if (!in_.accept("-")) in_.accept("*");
    const std::size_t start = in_.offset();
    if (in_.at_digit() && !in_.word().empty() && (in_.accept(".") || in_.accept(")")))
      return "requirement " + std::string(in_.source().text().substr(start, in_.span_from(start).length - 1));
    in_.rewind(start);
    constexpr int most_words = 3;
    for (int words = 0; words < most_words && !phrases_.is_at("when") && !phrases_.is_at("check sentence") &&
                        !in_.word("-.").empty();
         ++words) {
      const Span span = in_.span_from(start);
      if (in_.accept(":") || in_.accept("- "))
        return single_spaced(in_.source().text().substr(span.offset, span.length));
    }
    in_.rewind(start);
    return {};
  }

  void sentence() {
    const std::size_t start = in_.offset();
    const std::string name = label();
    if (phrases_.accept("check sentence")) return skip_property();
    if (phrases_.accept("when") || phrases_.accept("if")) {
      requirement(name, start);
    } else if (phrases_.accept("initially")) {
      initial_values();
    } else if (phrases_.accept("otherwise")) {
      default_behaviour();
    } else {
      range();
    }
    if (!in_.accept(".") && !in_.at_end()) in_.fail_expected("a full stop", requirement_form);
  }

  void skip_property() {
    in_.expect(":");
    properties_.push_back(in_.offset());
    while (!in_.at_end() && !in_.accept(".")) {
      if (!in_.quoted()) in_.take(1);
    }
  }

  logic::Formula junction(logic::Op op) {
    std::vector<logic::Formula> parts;
    const std::string_view word = op == logic::Op::Or ? "or" : "and";
    do parts.push_back(op == logic::Op::Or ? junction(logic::Op::And) : phrases_.statement());
    while (phrases_.is_at(word) && phrases_.accept(word));
    return logic::junction(op, std::move(parts));
  }

  /// A comma binds loosest, so "A or B, and C" needs C.
  logic::Formula condition() {
    std::vector<logic::Formula> parts{junction(logic::Op::Or)};
    std::optional<logic::Op> op;
    for (std::size_t start = in_.offset(); in_.peek() == ','; start = in_.offset()) {
      const bool is_and = phrases_.accept("and");
      if (!is_and && !phrases_.accept("or")) break;
      if (op && (op == logic::Op::And) != is_and)
        in_.place_from(start).fail("', and' beside ', or' can be read in two ways",
                                   "leave out the comma before the one that binds tighter");
      op = is_and ? logic::Op::And : logic::Op::Or;
      parts.push_back(junction(logic::Op::Or));
    }
    return logic::junction(op.value_or(logic::Op::And), std::move(parts));
  }

  Action action() {
    const std::size_t start = in_.offset();
    Action action;
    if (phrases_.accept("reset")) {
      action = {phrases_.variable(), {0}};
    } else if (phrases_.accept("set")) {
      action.variable = phrases_.variable();
      phrases_.expect("to");
      action.constant = phrases_.constant();
    } else if (phrases_.accept("assign")) {
      action.constant = phrases_.constant(true);
      phrases_.expect("to", "put a value that has 'to', 'and' or 'the' in it in double quotes");
      action.variable = phrases_.variable();
    } else {
      const bool adds = phrases_.accept("add");
      if (!adds && !phrases_.accept("subtract"))
        in_.fail_expected("'assign', 'set', 'reset', 'add' or 'subtract'");
      const std::int64_t amount = phrases_.number();
      // The paper subtracts "to" a variable.
      if (adds || !phrases_.accept("from")) phrases_.expect("to");
      if (amount == 0) in_.place_from(start).fail("adding 0 changes nothing");
      return {phrases_.variable(), {adds ? amount : -amount}, true};
    }
    phrases_.mention(action.variable, action.constant, in_.place_from(start));
    assigned_.push_back({action.variable, action.constant, in_.place_from(start)});
    return action;
  }

  void requirement(const std::string& name, std::size_t start) {
    Requirement read{name.empty() ? fmt::format("the requirement on line {}", in_.source().line_of(start)) : name,
                     in_.place_from(start)};
    read.condition = condition();
    in_.accept(",");
    constexpr int longest_agent = 8;
    for (int words = 0; !phrases_.accept("shall"); ++words) {
      if (words == longest_agent || phrases_.is_at("is") || phrases_.is_at("changes") || in_.word("-/").empty())
        in_.fail_expected("'the system shall'",
                          "join conditions with 'and' or 'or'; " + std::string(requirement_form));
    }
    in_.accept(":");
    do {
      const std::size_t at = in_.offset();
      const Action next = action();
      Variable& variable = model_.variables[next.variable];
      if (read.action_on(next.variable) != nullptr)
        in_.place_from(at).fail(fmt::format("this requirement changes the {} twice", variable.name));
      variable.is_input = false;
      read.actions.push_back(next);
    } while (phrases_.accept("and") || in_.accept(",") || in_.accept(";"));
    model_.requirements.push_back(std::move(read));
  }

  void initial_values() {
    in_.accept(",");
    do {
      const std::size_t start = in_.offset();
      const VariableId variable = phrases_.variable();
      phrases_.expect("is", "say: Initially, the counter is 0, and the semaphore is green.");
      phrases_.accept("equal to");
      const Constant value = phrases_.value_for(variable);
      if (std::ranges::count(initial_, variable, &StatedValue::variable) > 0)
        in_.place_from(start).fail(fmt::format("the {} has two initial values", model_.variables[variable].name));
      initial_.push_back({variable, value, in_.place_from(start)});
    } while (phrases_.accept("and") || in_.accept(","));
  }

  void default_behaviour() {
    in_.accept(",");
    const std::size_t start = in_.offset();
    const bool is_about_all = phrases_.accept("every variable") || phrases_.accept("each variable");
    std::optional<bool>& choice = is_about_all ? all_keep_ : model_.variables[phrases_.variable()].keeps_its_value;
    const bool keeps = phrases_.accept("keeps its value");
    if (!keeps && !phrases_.accept("takes any value")) in_.fail_expected("'keeps its value' or 'takes any value'");
    if (choice.value_or(keeps) != keeps) in_.place_from(start).fail("this contradicts an earlier 'Otherwise'");
    choice = keeps;
  }

  void range() {
    const std::size_t start = in_.offset();
    const std::string_view sentence = in_.rest().substr(0, in_.rest().find('.'));
    if (lower_case(sentence).find("ranges") == std::string::npos)
      in_.fail_expected("'When', 'Initially', 'Otherwise', a range or 'check sentence:'",
                        "start a heading or a remark with #; " + std::string(requirement_form));
    const VariableId variable = phrases_.variable();
    phrases_.expect("ranges from");
    const std::int64_t least = phrases_.number();
    phrases_.expect("to");
    const StatedRange stated{least, phrases_.number(), in_.place_from(start)};
    if (stated.most < least) stated.place.fail("this range has no values");
    if (!ranges_.emplace(variable, stated).second)
      stated.place.fail(fmt::format("the {} has two ranges", model_.variables[variable].name));
  }

  void finish_variables() {
    for (VariableId id = 0; id < model_.variables.size(); ++id) {
      complete_domain(model_, id, ranges_.contains(id) ? std::optional(ranges_.at(id)) : std::nullopt);
      Variable& variable = model_.variables[id];
      if (!variable.is_input && !variable.keeps_its_value) variable.keeps_its_value = all_keep_;
    }
    for (const std::vector<StatedValue>* values : {&assigned_, &initial_}) {
      for (const auto& [id, value, place] : *values) {
        Variable& variable = model_.variables[id];
        if (!variable.value_of(value))
          place.fail(fmt::format("{} is outside the range of the {}", value.text(), variable.name));
        if (values == &initial_) variable.initial = variable.value_of(value);
      }
    }
  }

  Scanner in_;
  Model model_;
  Phrases phrases_;
  std::vector<std::size_t> properties_;
  std::vector<StatedValue> assigned_;
  std::vector<StatedValue> initial_;
  std::map<VariableId, StatedRange> ranges_;
  std::optional<bool> all_keep_;
};

}  // namespace

Model read_requirements(const Source& source) {
  return RequirementsReader(source).read();
}

}  // namespace microtome::requirements
