#include <fmt/core.h>

#include <ranges>
#include <set>

#include "rs/formats/readers.hpp"
#include "support/scanner.hpp"
#include "support/sorted.hpp"

namespace microtome::rs {
namespace {

constexpr Syntax prolog{
    .line_comment = "%", .block_comment_open = "/*", .block_comment_close = "*/", .skips_newlines = true};

/// Reads the items between two brackets.
template <class ReadItem>
void read_list(Scanner& in, std::string_view brackets, ReadItem read_item) {
  in.expect(brackets.substr(0, 1));
  if (in.accept(brackets.substr(1))) return;
  do read_item();
  while (in.accept(","));
  if (!in.accept(brackets.substr(1))) in.fail_expected(fmt::format("',' or '{}'", brackets[1]));
}

/// Passes over a Prolog string, which may span lines, and returns what is inside it.
Span read_string(Scanner& in) {
  const char quote = in.peek();
  if (quote != '"' && quote != '\'') in.fail_expected("a string in quotes");
  const std::string_view text = in.rest();
  std::size_t end = 1;
  while (end < text.size() && text[end] != quote) end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) in.fail("this quote is never closed");
  const Span inside{in.offset() + 1, end - 1};
  in.take(end + 1);
  return inside;
}

class BioResolveReader {
 public:
  BioResolveReader(const Source& source, Warnings& warnings)
      : source_(source), warnings_(warnings), model_{.source = source} {}

  Model read() {
    Scanner in(source_, prolog);
    std::set<std::string_view> seen;
    while (!in.at_end()) {
      const std::size_t start = in.offset();
      const std::string_view name = in.word();
      const bool is_known =
          name == "myentities" || name == "myreactions" || name == "myenvironment" || name == "mycontext";
      if (is_known && seen.insert(name).second) {
        fact(in, name);
        continue;
      }
      if (is_known)
        warn(in.place_from(start), fmt::format("this second '{}' is ignored, as BioResolve does", name));
      skip_clause(in);
    }
    if (!seen.contains("myreactions")) source_.fail({0, 1}, "the file has no myreactions([...]) clause");
    for (Definition& definition : model_.contexts.definitions) {
      if (definition.body) continue;
      warn(definition.place,
           fmt::format("no context is named '{}', so the run stops where it is reached", definition.name));
      definition.body = Contexts::stop;
    }
    model_.contexts.validate();
    return std::move(model_);
  }

 private:
  void warn(const Place& place, std::string message) { warnings_.push_back(place.diagnose(std::move(message))); }

  static void skip_clause(Scanner& in) {
    while (!in.at_end()) {
      if (in.peek() == '"' || in.peek() == '\'') {
        read_string(in);
        continue;
      }
      const std::size_t at = in.offset();
      if (in.take(1) == "." && (in.at_end() || in.offset() > at + 1)) return;
    }
  }

  void fact(Scanner& in, std::string_view name) {
    in.expect("(");
    if (name == "myentities") {
      model_.initial = amounts(in, "[]");
    } else if (name == "myreactions") {
      read_list(in, "[]", [&] { reaction(in); });
    } else {
      Scanner inside(source_, read_string(in), {.line_comment = {}, .skips_newlines = true});
      std::vector<ProcessId> parts;
      read_list(inside, "[]",
                [&] { name == "mycontext" ? parts.push_back(process(inside)) : definition(inside); });
      inside.expect_end();
      if (name == "mycontext")
        model_.contexts.environment = model_.contexts.combine(Process::Kind::Parallel, parts);
    }
    in.expect(")");
    in.expect(".", "only plain facts are read here, not rules");
  }

  std::vector<Amount> amounts(Scanner& in, std::string_view brackets) {
    std::vector<Amount> found;
    read_list(in, brackets, [&] {
      const std::size_t start = in.offset();
      if (brackets == "[]" && (in.peek() == '_' || (in.peek() >= 'A' && in.peek() <= 'Z'))) {
        in.fail("Prolog reads this as a variable", "put a name with a capital in single quotes");
      }
      const std::optional<std::string> quoted = in.quoted('\'');
      const std::string name = quoted ? *quoted : in.name("an entity");
      if (name.empty()) in.place_from(start).fail("a name cannot be empty");
      found.push_back({model_.entity(name, in.place_from(start))});
    });
    sort_unique(found);
    return found;
  }

  void reaction(Scanner& in) {
    Reaction read{.line = in.line()};
    in.accept_word("react");
    in.expect("(", "a reaction reads react([reactants], [inhibitors], [products])");
    for (auto* terms : {&read.reactants, &read.inhibitors, &read.products}) {
      for (const Amount amount : amounts(in, "[]")) terms->push_back({amount.entity});
      in.expect(terms == &read.products ? ")" : ",");
    }
    model_.reactions.push_back(std::move(read));
  }

  void definition(Scanner& in) {
    const std::size_t start = in.offset();
    const std::string name = in.name("a context's name");
    const Place place = in.place_from(start);
    in.expect("=");
    const ProcessId body = process(in);
    Definition& defined = model_.contexts.definitions[model_.contexts.declare(name, place)];
    if (defined.body)
      return warn(place, fmt::format("this second definition of '{}' is ignored, as BioResolve does", name));
    defined.body = body;
    defined.place = place;
  }

  /// "?{a},{b}," up to the set that is supplied.
  Process guard(Scanner& in) {
    std::vector<logic::Formula> literals;
    for (const bool present : {true, false}) {
      for (const Amount amount : amounts(in, "{}")) {
        logic::Formula has = model_.presence(amount.entity);
        literals.push_back(present ? std::move(has) : logic::negation(std::move(has)));
      }
      in.expect(",");
    }
    model_.contexts.guards.push_back(logic::junction(logic::Op::And, std::move(literals)));
    return {Process::Kind::Guarded, static_cast<GuardId>(model_.contexts.guards.size() - 1)};
  }

  ProcessId process(Scanner& in) {
    const Scanner::Nesting nesting(in);
    Contexts& contexts = model_.contexts;
    std::vector<Process> links;
    while (in.peek() == '{' || in.peek() == '?' || in.peek() == '<') {
      if (in.accept("<")) {
        Process bounded{.kind = Process::Kind::Bounded, .count = in.integer("a number of steps")};
        in.expect(",");
        bounded.parts = {process(in)};
        in.expect(">");
        if (bounded.count > 0) links.push_back(std::move(bounded));
      } else {
        const bool is_guarded = in.accept("?");
        if (is_guarded) links.push_back(guard(in));
        links.push_back({Process::Kind::Prefix, contexts.add_offer({amounts(in, "{}")})});
        if (is_guarded) in.expect("?");
      }
      in.expect(".", "end a context with .nil");
    }
    ProcessId next = ending(in);
    for (Process& link : std::views::reverse(links)) {
      link.next = next;
      next = contexts.add(std::move(link));
    }
    return next;
  }

  ProcessId ending(Scanner& in) {
    if (in.accept_word("nil")) return Contexts::stop;
    const std::size_t start = in.offset();
    if (!in.accept("(")) {
      const std::string name = in.name("a context");
      return model_.contexts.call(model_.contexts.declare(name, in.place_from(start)));
    }
    std::vector<ProcessId> branches;
    do branches.push_back(process(in));
    while (in.accept("+"));
    in.expect(")");
    return model_.contexts.combine(Process::Kind::Choice, std::move(branches));
  }

  const Source& source_;
  Warnings& warnings_;
  Model model_;
};

}  // namespace

Model read_bioresolve(const Source& source, Warnings& warnings) {
  return BioResolveReader(source, warnings).read();
}

}  // namespace microtome::rs
