#include "analysis/async/species_counts.hpp"
#include "cli/async.hpp"
#include "cli/crn/network_options.hpp"
#include "formats/crn/premises.hpp"

namespace microtome::cli {
namespace {

constexpr Option network_property{"--property", "FORMULA", "Such as 'G(A + B == 10)' or 'FG(Y == 2 * X[0])'",
                                  true};

/// Reads a formula as a suite's oracle is read, and gives its atoms to the model.
logic::Formula read_network_property(const Source& text, const crn::Suite& suite, analysis::SpeciesCounts& model,
                                     Warnings& warnings) {
  Scanner in(text, formats::suite_syntax);
  const formats::Definitions no_definitions;
  formats::WrittenFormula written = formats::AtomReader(in, suite, no_definitions, nullptr).formula();
  in.expect_end();
  const crn::TestVariables variables = suite.variables();
  if (!crn::holds(formats::precondition_of(written, variables), suite.valuation({}))) {
    warnings.push_back(written.place.diagnose("this holds vacuously: the initial counts do not meet its premise",
                                              "--init gives others"));
  }
  logic::AtomId first = UINT32_MAX;
  for (crn::Atom& atom : written.atoms) {
    atom.condition = crn::substitute(atom.condition, [&](std::uint32_t variable) {
      if (variables.is_primed(variable))
        written.place.fail("a primed count compares two runs, which only 'test' does");
      const crn::SpeciesId id = variables.species_of(variable);
      return variables.is_count(variable) ? crn::variable(id) : crn::number(suite.network.species[id].initial);
    });
    first = std::min(first, model.add_atom(std::move(atom)));
  }
  logic::renumber_atoms(written.formula, [&](logic::AtomId id) { return id + first; });
  return analysis::branching_form(written.formula, written.place);
}

Exit check_network(Invocation& invocation) {
  const crn::Suite suite{.network = load_network(invocation)};
  if (!invocation.has(network_property)) {
    throw InputError("a stochastic network has no properties of its own",
                     "give one with --property, such as 'FG(Y == 2 * X[0])'");
  }
  analysis::SpeciesCounts model(suite.network);
  std::vector<AsyncProperty> properties;
  for (const std::string& text : invocation.texts(network_property)) {
    properties.push_back(
        {.name = text,
         .formula = read_network_property(Source("--property", text), suite, model, invocation.warnings())});
  }
  return check_async_properties(invocation, model, properties);
}

const Registration check_crn({
    .name = "check",
    .kind = formats::ModelKind::StochasticNetwork,
    .summary = "Decide properties over all runs",
    .example = "examples/crn/hailstone.crn --init X1=8 --property 'FG(Y == 4)'",
    .options = {network_property, network_option::init, network_option::mass_action, async_option::full,
                option::html},
    .run = check_network,
});

}  // namespace
}  // namespace microtome::cli
