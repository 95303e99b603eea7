#include "command/async.hpp"
#include "crn/commands/network_options.hpp"
#include "crn/formats/premises.hpp"
#include "crn/formats/query_reader.hpp"
#include "crn/lowering/species_counts.hpp"
#include "output/async.hpp"

namespace microtome::crn {
namespace {

struct CheckRequest {
  std::vector<std::string> properties;
  std::optional<std::string> init;
  KineticOptions kinetics;
  std::uint64_t max_states = 2'000'000;
  bool full = false;
};

OptionTable check_options(CheckRequest& request) {
  return OptionTable{{"property", &request.properties, "FORMULA",
                      "Such as 'G(A + B == 10)', 'FG(Y == 2 * X[0])' or 'P=? [F X == 0]'"},
                     init_option(request.init),
                     {"max-states",
                      &request.max_states,
                      "N",
                      "For a probability, a time or a share, explore at most N states",
                      {.least = 1, .most = 1'000'000'000}},
                     command::full_option(request.full)} +
         options_of(request.kinetics);
}

/// Gives a model the atoms of formulas, with each initial count put in.
class AtomBinder {
 public:
  AtomBinder(const WrittenFormula& written, const Suite& suite, SpeciesCounts& model)
      : written_(written), suite_(suite), model_(model) {}

  /// Where an atom divides by zero, it takes the value that favours the formula if `helps` is set, and otherwise
  /// the value that goes against it.
  logic::Formula bind(logic::Formula formula, bool helps) {
    if (formula.op == logic::Op::Atom) formula.atom = model_.add_atom(bound(written_.atoms[formula.atom], helps));
    for (std::size_t i = 0; i < formula.operands.size(); ++i) {
      const bool is_negated = formula.op == logic::Op::Not || (formula.op == logic::Op::Implies && i == 0);
      formula.operands[i] = bind(std::move(formula.operands[i]), helps != is_negated);
    }
    return formula;
  }

 private:
  Atom bound(Atom atom, bool value_if_undefined) const {
    using Op = Expression::Op;
    for (const Expression& divisor : risky_divisors(atom.condition)) {
      Expression test = operation(value_if_undefined ? Op::Equal : Op::NotEqual, divisor, number(0));
      atom.condition = operation(value_if_undefined ? Op::Or : Op::And, std::move(test), atom.condition);
    }
    atom.condition = written_.with_initial_counts(atom.condition, suite_);
    return atom;
  }

  const WrittenFormula& written_;
  const Suite& suite_;
  SpeciesCounts& model_;
};

/// Reads a formula as a suite's oracle is read, and gives its atoms to the model.
command::AsyncProperty read_network_property(const std::string& text, const Suite& suite, SpeciesCounts& model,
                                             Warnings& warnings) {
  const Source source = command::option_text("property", text);
  Scanner in(source, suite_syntax);
  const Definitions no_definitions;
  const WrittenFormula written = AtomReader(in, suite, no_definitions, nullptr).formula();
  in.expect_end();
  if (!holds(precondition_of(written, suite.variables()), suite.valuation({}))) {
    warnings.push_back(written.place.diagnose("this holds vacuously: the initial counts do not meet its premise",
                                              OPTION("init") " gives others"));
  }
  AtomBinder binder(written, suite, model);
  command::AsyncProperty property{
      .name = text,
      .formula = engine::branching_form(binder.bind(written.formula, true), written.place),
      .place = written.place};
  const auto divides = [](const Atom& atom) { return !risky_divisors(atom.condition).empty(); };
  if (std::ranges::any_of(written.atoms, divides))
    property.if_undefined_fails = engine::branching_form(binder.bind(written.formula, false), written.place);
  return property;
}

Result check_network(const CheckRequest& request, Context& context) {
  const Suite suite{.network = load_network(request.init, request.kinetics, context)};
  if (request.properties.empty())
    throw InputError("a stochastic network has no properties of its own",
                     "give one with " OPTION("property") ", such as 'FG(Y == 2 * X[0])'");
  // The model for saturation refuses most kinetic laws, so it is built only if a property asks for a verdict.
  std::shared_ptr<SpeciesCounts> model;
  std::vector<std::variant<Query, command::AsyncProperty>> questions;
  for (const std::string& text : request.properties) {
    if (std::optional<Query> query = read_query(command::option_text("property", text), suite)) {
      questions.emplace_back(std::move(*query));
      continue;
    }
    if (!model) model = std::make_shared<SpeciesCounts>(suite.network);
    questions.emplace_back(read_network_property(text, suite, *model, context.warnings()));
  }
  if (std::ranges::none_of(questions,
                           [](const auto& question) { return std::holds_alternative<Query>(question); })) {
    for (const char* id : {"max-states", "halved"}) context.warn_unused(id, "no property asks for a number");
  }
  const auto report = std::make_shared<AsyncCheckReport>();
  std::optional<engine::AsyncChecker> checker;
  if (model) checker.emplace(*model, context.budget());
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const Query* const query = std::get_if<Query>(&questions[i]);
    report->results.push_back(
        query != nullptr
            ? engine::AsyncResult{measure(suite.network, *query, request.max_states, context.budget())}
            : command::check_async_property(*checker, *model, std::get<command::AsyncProperty>(questions[i])));
    report->results.back().name = request.properties[i];
  }
  report->model = model;
  report->unabridged = request.full;
  return command::result_of_checks(report);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .kind = network_kind,
          .summary = "Decide properties over all runs, or compute probabilities and times",
          .example = "examples/crn/hailstone.crn --init X1=8 --property 'FG(Y == 4)'",
          .offers = {"csv", "html", "junit"},
          .new_request = command::requests(check_options, check_network)};
}

}  // namespace microtome::crn
