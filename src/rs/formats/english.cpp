#include "rs/formats/english.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "logic/sentences.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using logic::Formula;
using logic::on_paths;
using logic::Op;

constexpr std::string_view sentence_hint =
    "say, for example, 'a is never produced', 'whenever a is present, eventually b is absent' or "
    "'for some path, in the future, a is present'";
class StatementReader {
 public:
  StatementReader(Scanner& in, Phrases& phrases) : in_(in), phrases_(phrases) {}

  Formula read() { return at_list() ? statement_on_list() : statement(); }

 private:
  bool accept(std::string_view words) { return logic::accept_words(in_, words, name_joiners); }

  /// As in "a, b and c are".
  bool at_list() {
    const std::size_t start = in_.offset();
    std::size_t names = 0;
    do ++names;
    while ((in_.quoted() || !in_.word(name_joiners).empty()) && (accept("and") || in_.accept(",")));
    const bool is_list = names > 1 && accept("are");
    in_.rewind(start);
    return is_list;
  }

  Formula statement_on_list() {
    std::vector<Formula> presences;
    do presences.push_back(at_least(phrases_.entity(in_, Phrases::Names::Require, name_joiners), 1));
    while (accept("and") || in_.accept(","));
    accept("are");
    const Formula all = logic::junction(Op::And, presences);
    const Formula any = logic::junction(Op::Or, presences);
    const auto always = [](Formula state) { return on_paths(Op::ForAll, Op::Globally, std::move(state)); };
    if (accept("never present together")) return always(logic::negation(all));
    if (accept("never absent together")) return always(any);
    if (accept("never present")) return always(logic::negation(any));
    if (accept("always present or absent together")) return always(logic::binary(Op::Implies, any, all));
    if (accept("always present")) return always(all);
    if (accept("present")) return all;
    if (accept("absent")) return logic::negation(any);
    in_.fail_expected("'present', 'absent', 'never present together' or the like");
  }

  Formula at_least(EntityId entity, std::uint64_t level) {
    if (level == 0) return logic::constant(true);
    return logic::atom(phrases_.model().add_atom({.amounts = {{entity, static_cast<Level>(level)}}}));
  }

  std::uint64_t level() {
    if (accept("true")) return 1;
    return accept("false") ? 0 : in_.integer("a level, 'true' or 'false'", highest_level - 1);
  }

  Formula exactly(EntityId entity) {
    if (accept("true")) return at_least(entity, 1);
    const std::uint64_t wanted = level();
    Formula no_more = logic::negation(at_least(entity, wanted + 1));
    return wanted == 0 ? no_more : logic::binary(Op::And, at_least(entity, wanted), std::move(no_more));
  }

  Formula statement() {
    if (in_.peek() != '"' && in_.peek_word().empty()) in_.fail_expected("an entity", std::string(sentence_hint));
    const std::size_t start = in_.offset();
    if (!in_.quoted()) in_.word(name_joiners);
    const bool has_subject = lower_case(in_.peek_word()) == "is";
    if (accept("changes to")) {
      in_.place_from(start).fail("a state does not remember the one before it",
                                 "say 'a is absent and for some path, in the next state, a is present'");
    }
    if (!has_subject) in_.fail_expected("'is'", std::string(sentence_hint));
    in_.rewind(start);
    const EntityId entity = phrases_.entity(in_, Phrases::Names::Require, name_joiners);
    in_.word();
    // What is there at the start was not produced.
    const auto after_start = [&](Op op, Formula state) {
      return on_paths(Op::ForAll, Op::Next, on_paths(Op::ForAll, op, std::move(state)));
    };
    if (accept("never produced")) return after_start(Op::Globally, logic::negation(at_least(entity, 1)));
    if (accept("always produced")) return after_start(Op::Globally, at_least(entity, 1));
    if (accept("eventually produced")) return after_start(Op::Finally, at_least(entity, 1));
    if (accept("never")) return on_paths(Op::ForAll, Op::Globally, logic::negation(predicate(entity)));
    if (accept("always")) return on_paths(Op::ForAll, Op::Globally, predicate(entity));
    if (accept("eventually")) return on_paths(Op::ForAll, Op::Finally, predicate(entity));
    return accept("not") ? logic::negation(predicate(entity)) : predicate(entity);
  }

  Formula predicate(EntityId entity) {
    if (accept("present") || accept("produced")) return at_least(entity, 1);
    if (accept("absent")) return logic::negation(at_least(entity, 1));
    if (accept("equal to")) return exactly(entity);
    if (accept("greater than or equal to")) return at_least(entity, level());
    if (accept("greater than")) return at_least(entity, level() + 1);
    if (accept("lower than or equal to")) return logic::negation(at_least(entity, level() + 1));
    if (accept("lower than")) return logic::negation(at_least(entity, level()));
    in_.fail_expected("'present', 'absent', 'produced' or a comparison such as 'greater than 2'");
  }

  Scanner& in_;
  Phrases& phrases_;
};

}  // namespace

bool at_sentence(Scanner& in) {
  constexpr std::array<std::string_view, 4> openings{"for all", "for some", "check sentence", "changes to"};
  const std::size_t start = in.offset();
  bool found = false;
  for (std::string word; !found && !in.at_line_end();) {
    const std::string before = std::exchange(word, in.quoted() ? "name" : lower_case(in.word(name_joiners)));
    if (word.empty()) in.take(1);
    // An entity may be named "is", and then U or R may follow it.
    const bool is_operand = !word.empty() && word != "u" && word != "r";
    found = std::ranges::count(openings, fmt::format("{} {}", before, word)) > 0 ||
            ((before == "is" || before == "are" || before == "whenever") && is_operand);
  }
  in.rewind(start);
  return found;
}

logic::Formula read_sentence(Scanner& in, Phrases& phrases) {
  return logic::parse_sentence(in,
                               {[&](Scanner& at) { return StatementReader(at, phrases).read(); }, name_joiners});
}

}  // namespace microtome::rs
