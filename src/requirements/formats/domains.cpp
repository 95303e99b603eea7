#include "requirements/formats/domains.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "support/text.hpp"

namespace microtome::requirements {
namespace {

constexpr std::int64_t most_values = 10'000;

/// An input that had only the values that are mentioned could never change from the only one.
void complete_words(Variable& variable) {
  std::vector<Constant>& domain = variable.domain;
  const auto lacks = [&](const char* word) { return std::ranges::count(domain, word, &Constant::words) == 0; };
  for (const auto& [one, other] : {std::pair("true", "false"), std::pair("on", "off")}) {
    if (std::ranges::any_of(domain, [&, one = one, other = other](const Constant& value) {
          return value.words != one && value.words != other;
        }))
      continue;
    for (const char* word : {one, other}) {
      if (lacks(word)) domain.push_back({.words = word});
    }
    return;
  }
  if (variable.is_input && lacks("something else")) domain.push_back({.words = "something else"});
}

/// The greatest common divisor of all that is added to the variable, or 0 if nothing is.
std::int64_t stride_of(const Model& model, VariableId id) {
  std::int64_t stride = 0;
  for (const Requirement& requirement : model.requirements) {
    const Action* const action = requirement.action_on(id);
    if (action != nullptr && action->adds) stride = std::gcd(stride, *action->constant.number);
  }
  return stride;
}

}  // namespace

void complete_domain(Model& model, VariableId id, const std::optional<StatedRange>& range) {
  Variable& variable = model.variables[id];
  std::int64_t stride = stride_of(model, id);
  if (!variable.domain.empty() && !variable.domain[0].number) {
    if (range || stride != 0)
      (range ? range->place : variable.place)
          .fail(fmt::format("the {} has words as values, so it cannot be counted with", variable.name));
    return complete_words(variable);
  }
  std::set<std::int64_t> numbers;
  for (const Constant& value : variable.domain) numbers.insert(*value.number);
  if (numbers.empty() && !range)
    variable.place.fail(fmt::format("nothing says which values the {} can have", variable.name),
                        fmt::format("add a sentence such as: The {} ranges from 0 to 9.", variable.name));
  const std::int64_t least = range ? range->least : *numbers.begin();
  const std::int64_t most = range ? range->most : *numbers.rbegin();
  std::erase_if(numbers, [&](std::int64_t number) { return number < least || number > most; });
  if (numbers.empty()) numbers.insert(least);
  if (range && stride == 0) stride = 1;
  for (const std::int64_t mentioned : std::set(numbers)) {
    for (std::int64_t number = stride == 0 ? most + 1 : least + (mentioned - least) % stride;
         number <= most && std::ssize(numbers) <= most_values; number += stride)
      numbers.insert(number);
  }
  if (std::ssize(numbers) > most_values)
    (range ? range->place : variable.place)
        .fail(fmt::format("the {} has more than the limit of {} values", variable.name, grouped(most_values)),
              "count in a larger unit");
  variable.domain.clear();
  variable.is_any_number = variable.is_input && !range;
  for (const std::int64_t number : numbers) {
    if (variable.is_any_number) {
      variable.add_number(number);
    } else {
      variable.domain.push_back({number});
    }
  }
}

}  // namespace microtome::requirements
