#include "csp/commands/reports/assertions.hpp"

#include "output/state_graph.hpp"

namespace microtome::csp {
namespace {

/// "explicit, 120 states", for a result that needed a search.
std::string search_summary(const AssertionResult& result) {
  return fmt::format("{}, {}", name_of(*result.engine), counted_decimal(result.states, "state"));
}

}  // namespace

std::vector<std::string> AssertionsReport::notes(std::size_t index) const {
  const AssertionResult& result = results[index];
  std::vector<std::string> notes;
  if (result.line > 0) notes.push_back(fmt::format("line {}", result.line));
  if (result.engine) notes.push_back(search_summary(result));
  return notes;
}

void AssertionsReport::write_evidence(Terminal& out, std::size_t index) const {
  const AssertionResult& result = results[index];
  if (!result.limit.empty()) out.wrapped("  ", result.limit);
  if (result.witness) write_witness(out, *result.witness, detail);
}

void AssertionsReport::write_evidence(JsonWriter& json, std::size_t index, bool /*for_page*/) const {
  const AssertionResult& result = results[index];
  if (result.engine) json.key("search").value(search_summary(result));
  if (!result.witness) return;
  json.key("trace").values(result.witness->trace());
  json.key("witness").object([&] { write_witness_json(json, *result.witness); });
}

}  // namespace microtome::csp
