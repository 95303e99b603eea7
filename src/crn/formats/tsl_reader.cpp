#include "crn/formats/tsl_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "logic/parser.hpp"
#include "support/name_table.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

constexpr const char* value_hint = "bind it as in [value 7], [value odd 11..99] or [value small even]";

/// Narrows `set` by a word such as "even". False if the word says nothing of counts, or contradicts an earlier
/// one.
bool apply_count_word(std::string_view word, CountSet& set) {
  using Size = CountSet::Size;
  const std::map<std::string, Size> sizes{{"small", Size::Small}, {"med", Size::Medium}, {"medium", Size::Medium},
                                          {"large", Size::Large}, {"max", Size::Cap},    {"any", Size::Inside}};
  const std::string lowered = lower_case(word);
  const bool is_parity = lowered == "even" || lowered == "odd";
  if (is_parity ? set.parity != CountSet::Parity::Any : set.size != Size::Inside) return false;
  if (is_parity) {
    set.parity = lowered == "even" ? CountSet::Parity::Even : CountSet::Parity::Odd;
  } else if (lowered == "zero" || lowered == "one") {
    set.size = Size::Listed;
    set.least = set.most = lowered == "one" ? 1 : 0;
  } else if (sizes.contains(lowered)) {
    set.size = sizes.at(lowered);
  } else {
    return false;
  }
  return true;
}

void read_count_range(Scanner& in, CountSet& set) {
  const std::size_t start = in.offset();
  set.size = CountSet::Size::Listed;
  set.least = set.most = in.integer("a count", largest_count);
  if (in.accept("..")) set.most = in.integer("a count", largest_count);
  if (set.most < set.least) in.source().fail(in.span_from(start), "this range ends before it starts");
}

class TslReader {
 public:
  TslReader(const Source& source, const Suite& suite)
      : source_(source),
        inputs_(texts_of(suite.inputs, [&](SpeciesId id) { return suite.network.species[id].name; })) {}

  Partition read() {
    for (std::size_t number = 1; number <= source_.line_count(); ++number) {
      const std::string_view line = trim(source_.line(number).substr(0, source_.line(number).find('#')));
      if (line.ends_with(':')) {
        // One with no choices, such as "Parameters:", is only a heading.
        refuse_empty_category();
        heading_ = trim(line.substr(0, line.size() - 1));
      } else if (!line.empty()) {
        read_choice(line);
      }
    }
    refuse_empty_category();
    if (std::ranges::none_of(partition_.categories,
                             [](const auto& category) { return category.input.has_value(); })) {
      throw InputError(
          Diagnostic{.message = "this partition has no category for an input",
                     .hint = "a category is an input's name and a colon, with a choice on each line below",
                     .file = source_.name()});
    }
    return std::move(partition_);
  }

 private:
  void refuse_empty_category() const {
    if (!heading_ || std::ranges::count(inputs_, *heading_) == 0) return;
    source_.fail(source_.span_of(*heading_), fmt::format("the category '{}' has no choices", *heading_),
                 "give it one, or leave it out to keep the model's count");
  }

  void open_category(std::string_view heading) {
    Partition::Category category;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (heading == inputs_[i] || (!category.input && lower_case(heading) == fmt::format("input_{}", i + 1)))
        category.input = i;
    }
    const std::string lowered = lower_case(heading);
    const auto mentions = [&](std::string_view word) { return lowered.find(word) != std::string::npos; };
    if (!category.input && !mentions("cap") && !mentions("max") && !mentions("concentration")) {
      const std::string near = did_you_mean(heading, inputs_);
      source_.fail(
          source_.span_of(heading), fmt::format("the category '{}' is not an input", heading),
          near.empty() ? "name it for one of the suite's inputs, or 'Cap' if it gives the largest count" : near);
    }
    if (std::ranges::count(partition_.categories, category.input, &Partition::Category::input) > 0) {
      source_.fail(source_.span_of(heading), fmt::format("there is already a category for {}",
                                                         category.input ? inputs_[*category.input] : "the cap"));
    }
    partition_.categories.push_back(std::move(category));
  }

  void read_choice(std::string_view line) {
    if (heading_) open_category(*std::exchange(heading_, std::nullopt));
    if (partition_.categories.empty())
      source_.fail(source_.span_of(line), "this choice is in no category", "start one with 'X1:'");
    const std::size_t bracket = std::min(line.find('['), line.size());
    std::string_view name = trim(line.substr(0, bracket));
    if (name.ends_with('.')) name.remove_suffix(1);
    // A label, as in "2) Odd".
    if (name.find(')') < name.find('(')) name = trim(name.substr(name.find(')') + 1));
    if (name.empty()) source_.fail(source_.span_of(line), "this choice has no name");

    Partition::Choice choice{.name = std::string(name), .place = {source_, source_.span_of(name)}};
    bool bound = false;
    if (bracket < line.size()) {
      Scanner in(source_, source_.span_of(line.substr(bracket)), {});
      while (!in.at_end()) bound = read_constraint(in, choice) || bound;
    }
    if (!bound) bind_by_name(choice);
    if (!partition_.categories.back().input && choice.counts.size != CountSet::Size::Listed) {
      choice.place.fail("a cap must be a number or a range", "as in '50.' or 'High. [value 200]'");
    }
    partition_.categories.back().choices.push_back(std::move(choice));
  }

  void bind_by_name(Partition::Choice& choice) const {
    if (choice.name.find_first_not_of("0123456789.") == std::string::npos) {
      Scanner in(source_, choice.place.span, {});
      read_count_range(in, choice.counts);
      in.expect_end("a count is a whole number");
      return;
    }
    std::string spaced = choice.name;
    std::ranges::replace(spaced, '_', ' ');
    bool bound = false;
    bool understood = true;
    for (const std::string_view word : split_words(spaced)) {
      const bool known = apply_count_word(word, choice.counts);
      bound = bound || known;
      // A tag such as "i1" means nothing, but the "not" of "not zero" or the "10" of "even 10" does.
      const bool is_tag = word[0] > '9' && word.back() <= '9';
      understood = understood && (known || is_tag);
    }
    if (!bound || !understood)
      choice.place.fail(fmt::format("the choice '{}' is not bound to counts", choice.name), value_hint);
  }

  /// Returns whether it bound the choice.
  bool read_constraint(Scanner& in, Partition::Choice& choice) {
    in.expect("[");
    const bool binds = in.accept_word("value");
    if (binds) {
      do read_value(in, choice.counts);
      while (in.peek() != ']');
    } else if (in.accept_word("property")) {
      auto& properties = choice.otherwise ? *choice.otherwise : choice.properties;
      do properties.push_back(properties_.intern(in.name("a property")));
      while (in.accept(","));
    } else if (in.accept_word("if")) {
      choice.condition = logic::parse_assertion(in, {.read_atom = [&](Scanner& at) { return read_property(at); }});
    } else if (in.accept_word("else")) {
      choice.otherwise.emplace();
    } else if (in.accept_word("single") || in.accept_word("error")) {
      // Before any [if] it speaks of both arms.
      if (!choice.otherwise) choice.single = true;
      if (choice.otherwise || choice.condition.op == logic::Op::True) choice.single_otherwise = true;
    } else {
      in.fail_expected("'value', 'property', 'if', 'else', 'single' or 'error'");
    }
    in.expect("]");
    return binds;
  }

  static void read_value(Scanner& in, CountSet& counts) {
    if (in.at_digit() && counts.size != CountSet::Size::Inside)
      in.fail("a choice has one count or range", "give each value a choice of its own");
    if (in.at_digit()) return read_count_range(in, counts);
    if (!apply_count_word(in.peek_word(), counts))
      in.fail_expected("one count, range or size, and perhaps 'even' or 'odd'", value_hint);
    in.word();
  }

  std::optional<logic::AtomId> read_property(Scanner& in) const {
    if (in.peek_word().empty()) return std::nullopt;
    const auto known = properties_.find(in.peek_word());
    if (!known) {
      in.fail(fmt::format("no choice above has the property '{}'", in.peek_word()),
              did_you_mean(in.peek_word(), properties_.names()));
    }
    in.word();
    return known;
  }

  const Source& source_;
  std::vector<std::string> inputs_;
  std::optional<std::string_view> heading_;
  NameTable properties_;
  Partition partition_;
};

}  // namespace

Partition read_tsl(const Source& source, const Suite& suite) {
  return TslReader(source, suite).read();
}

}  // namespace microtome::crn
