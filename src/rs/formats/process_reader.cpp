#include "rs/formats/process_reader.hpp"

#include <ranges>
#include <utility>

namespace microtome::rs {
namespace {

class ProcessReader {
 public:
  ProcessReader(Scanner& in, Phrases& phrases) : in_(in), phrases_(phrases), contexts_(phrases.model().contexts) {}

  ProcessId parallel() {
    std::vector<ProcessId> parts;
    do parts.push_back(choice());
    while (accept_operator("|"));
    return contexts_.combine(Process::Kind::Parallel, std::move(parts));
  }

 private:
  bool accept_operator(std::string_view symbol) {
    const std::size_t start = in_.offset();
    // A line that starts ". ->" is the next reaction.
    if (in_.next_statement() && in_.accept(symbol) && !in_.looking_at("->")) {
      in_.next_statement();
      return true;
    }
    in_.rewind(start);
    return false;
  }

  ProcessId choice() {
    const Scanner::Nesting nesting(in_);
    std::vector<ProcessId> parts;
    do parts.push_back(chain());
    while (accept_operator("+"));
    return contexts_.combine(Process::Kind::Choice, std::move(parts));
  }

  /// Prefixes are read in a loop, since a recorded run has thousands in a row.
  ProcessId chain() {
    std::vector<Process> links;
    ProcessId next = Contexts::stop;
    for (int guards_in_a_row = 0;;) {
      if (in_.accept("[")) {
        if (++guards_in_a_row > Scanner::deepest_nesting) in_.fail("too many guards in a row", "join them with &");
        contexts_.guards.push_back(phrases_.guard(in_));
        in_.expect("]");
        in_.next_statement();
        links.push_back({Process::Kind::Guarded, static_cast<GuardId>(contexts_.guards.size() - 1)});
        continue;
      }
      guards_in_a_row = 0;
      std::optional<Process> step = prefix();
      if (!step) next = ending();
      if (step && step->count > 0) links.push_back(std::move(*step));
      if (!step || !accept_operator(".")) break;
    }
    for (Process& link : std::views::reverse(links)) {
      link.next = next;
      next = contexts_.add(std::move(link));
    }
    return next;
  }

  std::optional<Process> prefix() {
    if (in_.accept("<")) {
      Process bounded{.kind = Process::Kind::Bounded, .count = in_.integer("a number of steps")};
      in_.expect(",");
      bounded.parts = {bracketed(">")};
      return bounded;
    }
    const std::size_t start = in_.offset();
    const bool is_any = in_.accept_word("any");
    if (in_.peek() != '{') {
      in_.rewind(start);
      return std::nullopt;
    }
    Offer offer{phrases_.set(in_, Phrases::Names::Declare)};
    if (is_any) {
      for (const Amount amount : std::exchange(offer.supplied, {})) {
        if (amount.level != 1) in_.source().fail(in_.span_from(start), "any{...} takes entities without levels");
        offer.optional.push_back(amount.entity);
      }
    }
    return Process{.kind = Process::Kind::Prefix,
                   .index = contexts_.add_offer(std::move(offer)),
                   .count = in_.accept("^") ? in_.integer("a number of steps") : 1};
  }

  ProcessId bracketed(std::string_view closer) {
    in_.next_statement();
    const ProcessId inner = parallel();
    const std::size_t end = in_.offset();
    if (!in_.next_statement() || !in_.looking_at(closer)) in_.rewind(end);
    in_.expect(closer);
    return inner;
  }

  ProcessId ending() {
    if (in_.accept_word("0")) return Contexts::stop;
    if (in_.accept("(")) return bracketed(")");
    const bool is_recursion = in_.accept_word("rec");
    if (in_.peek() != '"' && in_.peek_word().empty()) {
      in_.fail_expected("a context", "a context reads {a, b}.{a}^20.0, where 0 stops it");
    }
    const std::size_t start = in_.offset();
    const std::string name = in_.name("a context", "-");
    if (is_recursion) return recursion(name, in_.place_from(start));
    for (const std::uint32_t bound : std::views::reverse(bound_)) {
      if (contexts_.definitions[bound].name == name) return contexts_.call(bound);
    }
    return contexts_.call(contexts_.declare(name, in_.place_from(start)));
  }

  ProcessId recursion(const std::string& name, const Place& place) {
    if (!accept_operator(".")) in_.fail_expected("'.'", "recursion reads: rec X. {a}.X");
    const auto definition = static_cast<std::uint32_t>(contexts_.definitions.size());
    contexts_.definitions.push_back({.name = name, .place = place, .local = true});
    bound_.push_back(definition);
    const ProcessId body = choice();
    bound_.pop_back();
    contexts_.definitions[definition].body = body;
    return contexts_.call(definition);
  }

  Scanner& in_;
  Phrases& phrases_;
  Contexts& contexts_;
  /// The definitions that an enclosing `rec` made.
  std::vector<std::uint32_t> bound_;
};

}  // namespace

ProcessId read_process(Scanner& in, Phrases& phrases) {
  in.next_statement();
  return ProcessReader(in, phrases).parallel();
}

}  // namespace microtome::rs
