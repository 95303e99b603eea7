#include "crn/formats/init_option.hpp"

#include <set>

#include "crn/formats/crn_reader.hpp"

namespace microtome::crn {
namespace {

/// Sets the network's initial values, and returns those of the primed inputs.
GivenCounts read_initial_values(const Source& source, Network& network, std::span<const SpeciesId> inputs) {
  GivenCounts follow_up(inputs.size());
  std::set<std::pair<SpeciesId, bool>> given;
  Scanner in(source);
  do {
    const std::size_t start = in.offset();
    const SpeciesId id = read_known_species(in, network);
    const std::size_t input = std::ranges::find(inputs, id) - inputs.begin();
    const bool primed = in.accept("'");
    if (primed && input == inputs.size())
      source.fail(in.span_from(start), "only a suite's input can differ in the follow-up");
    if (!given.emplace(id, primed).second) source.fail(in.span_from(start), "this is given twice");
    in.expect("=", "write it as A=10,B=5");
    const bool is_count = network.species[id].kind != Species::Kind::Parameter || input < inputs.size();
    const double value = is_count ? read_count(in) : in.real("a number");
    if (primed) follow_up[input] = value;
    if (!primed) network.species[id].initial = value;
  } while (in.accept(","));
  in.expect_end();
  return follow_up;
}

}  // namespace

void read_initial_counts(const Source& source, Network& network) {
  read_initial_values(source, network, {});
}

Candidate read_single_case(const Source& source, Suite& suite) {
  Candidate candidate{.follow_up = read_initial_values(source, suite.network, suite.inputs)};
  for (const SpeciesId input : suite.inputs) candidate.base.inputs.push_back(suite.network.species[input].initial);
  return candidate;
}

}  // namespace microtome::crn
