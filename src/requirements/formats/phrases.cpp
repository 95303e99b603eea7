#include "requirements/formats/phrases.hpp"

#include <fmt/core.h>

#include "logic/sentences.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::requirements {
namespace {

using logic::Formula;
using logic::Op;

constexpr std::string_view word_joiners = "-/";

}  // namespace

bool Phrases::accept(std::string_view words) {
  return logic::accept_words(in_, words, word_joiners);
}

void Phrases::expect(std::string_view words, std::string hint) {
  if (!accept(words)) in_.fail_expected(fmt::format("'{}'", words), std::move(hint));
}

bool Phrases::is_at(std::string_view words) {
  const std::size_t start = in_.offset();
  const bool is_there = in_.peek() != ',' && accept(words);
  in_.rewind(start);
  return is_there;
}

std::string Phrases::words_before(std::span<const std::string_view> stops) {
  if (const auto quoted = in_.quoted()) return lower_case(*quoted);
  std::vector<std::string> words;
  while (!in_.peek_word(word_joiners).empty() &&
         std::ranges::none_of(stops, [&](std::string_view stop) { return is_at(stop); }))
    words.push_back(lower_case(in_.word(word_joiners)));
  return join(words, " ");
}

VariableId Phrases::variable() {
  static constexpr auto stops = std::to_array<std::string_view>(
      {"is", "are", "changes", "becomes", "ranges", "keeps", "takes", "and", "or", "to", "shall", "the", "when"});
  accept("the");
  const std::size_t start = in_.offset();
  const std::string name = words_before(stops);
  if (name.empty()) in_.fail_expected("a variable");
  const auto known = std::ranges::find(model_.variables, name, &Variable::name);
  if (known != model_.variables.end()) return known - model_.variables.begin();
  if (domains_ == Domains::Closed) {
    const std::vector<std::string> names =
        texts_of(model_.variables, [](const Variable& one) { return one.name; });
    const std::string near = did_you_mean(name, names);
    in_.place_from(start).fail(fmt::format("no requirement speaks of '{}'", abbreviate(name)),
                               near.empty() ? "the variables are " + prose_list(names, "and", 8) : near);
  }
  model_.variables.push_back({name, in_.place_from(start)});
  return model_.variables.size() - 1;
}

std::int64_t Phrases::number() {
  constexpr std::uint64_t largest = 1'000'000'000;
  const bool is_negative = in_.accept("-");
  const auto size = static_cast<std::int64_t>(in_.integer("a whole number", largest));
  if (const std::string_view rest = in_.rest();
      rest.size() > 1 && rest[0] == '.' && rest[1] >= '0' && rest[1] <= '9')
    in_.fail("a value is a whole number, or some words", "count in a smaller unit");
  return is_negative ? -size : size;
}

Constant Phrases::constant(bool ends_at_to) {
  static constexpr auto stops = std::to_array<std::string_view>(
      {"to", "and", "or", "implies", "if and", "for all", "for some", "the", "shall", "is", "when", "within",
       "unless", "after", "before", "until", "while", "except", "than"});
  const std::string_view first = in_.peek_word(word_joiners);
  if (in_.peek() == '-' || (!first.empty() && first.find_first_not_of("0123456789") == std::string_view::npos))
    return {number()};
  Constant value{.words = words_before(std::span(stops).subspan(ends_at_to ? 0 : 1))};
  if (value.words.empty()) in_.fail_expected("a value");
  return value;
}

void Phrases::mention(VariableId variable, const Constant& value, const Place& place) {
  Variable& one = model_.variables[variable];
  if (!one.domain.empty() && one.domain[0].number.has_value() != value.number.has_value())
    place.fail(fmt::format("the {} has both numbers and words as values: '{}' and '{}'", one.name,
                           one.domain[0].text(), value.text()),
               "a comparison reads 'is lower than', 'is greater than or equal to' and so on");
  if (one.is_any_number) return one.add_number(*value.number);
  if (std::ranges::count(one.domain, value) > 0) return;
  if (domains_ == Domains::Open) return one.domain.push_back(value);
  if (value.number) return;
  const std::vector<std::string> values = texts_of(one.domain, [](const Constant& other) { return other.text(); });
  place.fail(fmt::format("the {} is never '{}'", one.name, abbreviate(value.words)),
             "its values are " + prose_list(values, "and", 8));
}

Constant Phrases::value_for(VariableId variable, bool ends_at_to) {
  const std::size_t start = in_.offset();
  Constant value = constant(ends_at_to);
  mention(variable, value, in_.place_from(start));
  return value;
}

Formula Phrases::comparison(VariableId variable, Relation relation, Constant constant, bool of_past) {
  const Comparison wanted{variable, relation, std::move(constant), of_past};
  const auto id =
      static_cast<logic::AtomId>(std::ranges::find(model_.comparisons, wanted) - model_.comparisons.begin());
  if (id == model_.comparisons.size()) model_.comparisons.push_back(wanted);
  return logic::atom(id);
}

Formula Phrases::change(VariableId variable) {
  std::optional<Constant> from;
  if (accept("from")) {
    from = value_for(variable, true);
    expect("to");
  } else if (!accept("to")) {
    in_.fail_expected("'to' or 'from'");
  }
  const Constant to = value_for(variable);
  const Formula before = comparison(variable, Relation::Equal, from.value_or(to), true);
  return logic::binary(Op::And, from ? before : logic::negation(before),
                       comparison(variable, Relation::Equal, to));
}

bool Phrases::accept_before_number(std::string_view word) {
  const std::size_t start = in_.offset();
  if (accept(word) && (in_.at_digit() || in_.peek() == '-')) return true;
  in_.rewind(start);
  return false;
}

Formula Phrases::predicate(VariableId variable) {
  Relation relation = Relation::Equal;
  if (accept("lower than") || accept("less than") || accept("smaller than") || accept_before_number("below") ||
      accept_before_number("under")) {
    relation = accept("or equal to") ? Relation::LowerOrEqual : Relation::Lower;
  } else if (accept("greater than") || accept("higher than") || accept("more than") ||
             accept_before_number("above") || accept_before_number("over")) {
    relation = accept("or equal to") ? Relation::GreaterOrEqual : Relation::Greater;
  } else if (accept("at least")) {
    relation = Relation::GreaterOrEqual;
  } else if (accept("at most")) {
    relation = Relation::LowerOrEqual;
  } else {
    accept("equal to");
  }
  const std::size_t start = in_.offset();
  const Constant value = relation == Relation::Equal ? constant() : Constant{number()};
  mention(variable, value, in_.place_from(start));
  return comparison(variable, relation, value);
}

Formula Phrases::statement() {
  const VariableId subject = variable();
  if (accept("changes")) return change(subject);
  if (accept("becomes")) {
    const Constant to = value_for(subject);
    const Formula before = comparison(subject, Relation::Equal, to, true);
    return logic::binary(Op::And, logic::negation(before), comparison(subject, Relation::Equal, to));
  }
  if (!accept("is") && !accept("are")) in_.fail_expected("'is', 'changes to' or 'becomes'");
  if (is_at("no longer"))
    in_.fail("'no longer' may mean a state or a change", "say 'is not', or 'changes from ... to ...'");
  return accept("not") || accept("different from") ? logic::negation(predicate(subject)) : predicate(subject);
}

Formula read_sentence(Scanner& in, Model& model) {
  return logic::parse_sentence(
      in, {[&](Scanner& at) { return Phrases(at, model, Phrases::Domains::Closed).statement(); }, word_joiners});
}

Formula read_sentence(const Source& text, Model& model) {
  Scanner in(text, prose_syntax);
  Formula formula = read_sentence(in, model);
  in.expect_end("give one sentence at a time");
  return formula;
}

Formula read_facts(const Source& text, Model& model) {
  Scanner in(text, prose_syntax);
  Phrases phrases(in, model, Phrases::Domains::Closed);
  std::vector<Formula> facts;
  do facts.push_back(phrases.statement());
  while (phrases.accept("and") || in.accept(","));
  in.accept(".");
  in.expect_end("a fact reads: the semaphore is red and the counter is 6");
  return logic::junction(Op::And, std::move(facts));
}

}  // namespace microtome::requirements
