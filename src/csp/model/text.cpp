// Values and states as CSPM, for messages and reports.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "csp/model/evaluator.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

constexpr int deepest_data_shown = 40;
constexpr int deepest_process_shown = 4;
constexpr std::size_t most_items_shown = 12;

}  // namespace

/// A global name says more than a local one, and one with few arguments more than one with many.
void Evaluator::name(Value process, Value call) {
  const auto [entry, is_new] = names_.emplace(process, call);
  const Definition& offered = *definition_of(call);
  const Definition& held = *definition_of(entry->second);
  const auto arguments = [](const Definition& one) { return std::reduce(one.arities.begin(), one.arities.end()); };
  if (!offered.is_local && (held.is_local || arguments(offered) < arguments(held))) entry->second = call;
}

std::string Evaluator::text(Value value, int depth) const {
  if (depth > deepest_data_shown) return "...";
  const auto call = names_.find(value);
  return structure_text(call != names_.end() ? call->second : value, depth);
}

std::string Evaluator::structure_text(Value value, int depth) const {
  const ValueSpan parts = values_.parts(value);
  const auto part = [&](std::size_t index) { return text(parts[index], depth + 1); };
  const auto joined = [&](std::string_view separator, std::size_t first = 0, std::size_t most = SIZE_MAX) {
    std::vector<std::string> texts;
    std::size_t length = 0;
    for (std::size_t i = first; i < parts.size() && texts.size() < most && length < 1000; ++i) {
      length += texts.emplace_back(part(i)).size();
    }
    if (first + texts.size() < parts.size()) texts.emplace_back("...");
    return join(texts, separator);
  };
  const auto operation = [&](const std::string& inner) { return depth > 0 ? "(" + inner + ")" : inner; };
  if (values_.kind(value) >= Kind::Prefix && depth > deepest_process_shown) return "...";
  switch (values_.kind(value)) {
    case Kind::None: return "";
    case Kind::Tau: return "τ";
    case Kind::Tick: return "✓";
    case Kind::Stop: return "STOP";
    case Kind::Skip: return "SKIP";
    case Kind::Omega: return "Ω";
    case Kind::Div: return "DIV";
    case Kind::Boolean: return parts[0] != 0 ? "true" : "false";
    case Kind::Integer: return std::to_string(values_.number(value));
    case Kind::Text: return '"' + std::string(parts.begin(), parts.end()) + '"';
    case Kind::Symbol: return script_.symbols[parts[0]].name;
    case Kind::Dot: return joined(".");
    case Kind::Tuple:
    case Kind::TupleProduct: return "(" + joined(", ") + ")";
    case Kind::Sequence: return "<" + joined(", ") + ">";
    case Kind::Link: return parts[0] == parts[1] ? part(0) : joined("<->");
    case Kind::Set: return depth > 0 && parts.size() > most_items_shown ? "{...}" : "{" + joined(", ") + "}";
    case Kind::Range: return "{" + joined("..") + "}";
    case Kind::Completions: return "{|" + part(0) + "|}";
    case Kind::DotProduct: return joined(".");
    case Kind::Sequences: return "Seq(" + part(0) + ")";
    case Kind::Subsets: return "Set(" + part(0) + ")";
    case Kind::Union: return "Union({" + joined(", ", 0, most_items_shown) + "})";
    case Kind::Intersection: return "inter(" + joined(", ") + ")";
    case Kind::Difference: return "diff(" + joined(", ") + ")";
    case Kind::Builtin: return std::string(builtin_names[parts[0]].name);
    case Kind::Definition: return script_.definitions[parts[0]].name;
    case Kind::Call: return part(0) + "(" + joined(", ", 1) + ")";
    case Kind::Closure: {
      const Place& place = script_.expressions[parts[0]].place;
      if (!place.source) return "...";
      std::string written(
          place.source->text().substr(place.span.offset, std::min<std::size_t>(place.span.length, 400)));
      std::ranges::replace(written, '\n', ' ');
      return abbreviate(join(texts_of(split_words(written), [](std::string_view word) { return word; }), " "), 40);
    }
    case Kind::Relation: return "...";
    case Kind::Prefix: return part(0) + " -> " + (values_.parts(parts[1]).size() > 1 ? "..." : part(1));
    case Kind::ExternalChoice: return operation(joined(" [] ", 0, 4));
    case Kind::InternalChoice: return operation(joined(" |~| ", 0, 4));
    case Kind::Later:
    case Kind::Then: return operation(joined(" ; "));
    case Kind::Timeout: return operation(joined(" [> "));
    case Kind::Interrupt: return operation(joined(" /\\ "));
    case Kind::Exception: return operation(part(0) + " [|...|> " + part(1));
    case Kind::Parallel:
      return operation(part(0) + (values_.parts(parts[2]).empty() ? " ||| " : " || ") + part(1));
    // Hiding and renaming never change, so they say nothing about the state.
    case Kind::Hide:
    case Kind::Rename: return text(parts[0], depth);
    case Kind::Run: return "RUN(" + part(0) + ")";
    case Kind::Chaos: return "CHAOS(" + part(0) + ")";
  }
  return "?";
}

}  // namespace microtome::csp
