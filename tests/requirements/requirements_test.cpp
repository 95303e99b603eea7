// Requirements in controlled English: the engine against the definitions, and the commands.

#include "helpers/cases.hpp"
#include "helpers/commands.hpp"
#include "helpers/seeds.hpp"
#include "requirements/check/check.hpp"
#include "requirements/formats/reader.hpp"
#include "support/random.hpp"

namespace microtome::testing {
namespace {

using requirements::Model;
using requirements::State;
using ::testing::AllOf;
using ::testing::HasSubstr;

std::string random_statement(Random& random) {
  const std::array forms{"the counter is {}",
                         "the counter is lower than {}",
                         "the counter is greater than or equal to {}",
                         "the lamp is red",
                         "the lamp is not green",
                         "the button changes to down",
                         "the button is down",
                         "the lamp changes from red to amber"};
  return fmt::format(fmt::runtime(forms[random.below(forms.size())]), random.below(5));
}

std::string random_requirements(Random& random) {
  const std::array actions{"add 1 to the counter", "subtract 2 from the counter", "reset the counter",
                           "assign red to the lamp", "assign amber to the lamp"};
  std::string text =
      "The counter ranges from 0 to 4.\nWhen the button is down and the lamp is amber and the lamp is red, the "
      "system shall assign green to the lamp, add 1 to the counter.\n";
  for (int i = 0; i < 4; ++i) {
    const std::string first = random_statement(random);
    const std::string condition =
        random.chance(0.5) ? first : first + (random.chance(0.5) ? ", and " : " or ") + random_statement(random);
    text += fmt::format("When {}, the system shall {}.\n", condition, actions[random.below(actions.size())]);
  }
  if (random.chance(0.8)) text += "Initially, the counter is 1 and the lamp is green.\n";
  if (random.chance(0.8)) text += "Otherwise, every variable keeps its value.\n";
  const std::array sentences{"for all paths, globally, it is not true that {} and {}",
                             "whenever {}, eventually {}",
                             "for all paths, globally, {} implies for some path, in the next state, {}",
                             "for some path, in the future, {} and {}"};
  const std::string first = random_statement(random);
  return text + "check sentence: " +
         fmt::format(fmt::runtime(sentences[random.below(sentences.size())]), first, random_statement(random)) +
         ".";
}

/// The state graph, and CTL by its fixed points.
class StateGraphByDefinition {
 public:
  explicit StateGraphByDefinition(const Model& model) : model_(model), first_(states_after(nullptr)) {
    for (std::vector<State> waiting = first_; !waiting.empty();) {
      const State state = waiting.back();
      waiting.pop_back();
      if (!next_.contains(state))
        std::ranges::copy(next_[state] = states_after(&state), std::back_inserter(waiting));
    }
  }

  std::size_t size() const { return next_.size(); }
  bool holds(const logic::Formula& formula) const {
    const std::set<State> states = where(formula);
    return std::ranges::all_of(first_, [&](const State& state) { return states.contains(state); });
  }

 private:
  std::vector<State> states_after(const State* before) const {
    std::vector<State> states(1);
    for (requirements::VariableId id = 0; id < model_.variables.size(); ++id) {
      const auto due =
          before == nullptr ? model_.variables[id].initial : requirements::next_value(model_, id, *before);
      for (const State& partial : std::exchange(states, {})) {
        for (requirements::Value value = 0; value < model_.variables[id].domain.size(); ++value) {
          if (due.value_or(value) != value) continue;
          states.emplace_back(partial).now.push_back(value);
          states.back().past.push_back(before != nullptr && model_.has_past(id) ? before->now[id] : value);
        }
      }
    }
    return states;
  }

  std::set<State> those(const std::function<bool(const State&)>& is_wanted) const {
    std::set<State> states;
    for (const auto& [state, next] : next_) {
      if (is_wanted(state)) states.insert(state);
    }
    return states;
  }

  std::set<State> where(const logic::Formula& formula) const {
    using logic::Op;
    if (logic::logic_of(formula) == logic::Logic::Assertion)
      return those([&](const State& state) { return requirements::holds_in(model_, formula, state); });
    if (formula.op == Op::Implies) {
      const std::set<State> premise = where(formula.operands[0]);
      const std::set<State> conclusion = where(formula.operands[1]);
      return those([&](const State& state) { return !premise.contains(state) || conclusion.contains(state); });
    }
    const Op temporal = formula.operands[0].op;
    const std::set<State> inner = where(formula.operands[0].operands[0]);
    for (std::set<State> found = inner;;) {
      const std::set<State> next = those([&](const State& state) {
        const auto is_found = [&](const State& one) { return found.contains(one); };
        const bool leads_on = formula.op == Op::ForAll ? std::ranges::all_of(next_.at(state), is_found)
                                                       : std::ranges::any_of(next_.at(state), is_found);
        return temporal == Op::Next      ? leads_on
               : temporal == Op::Finally ? inner.contains(state) || leads_on
                                         : inner.contains(state) && leads_on;
      });
      if (temporal == Op::Next || next == std::exchange(found, next)) return next;
    }
  }

  const Model& model_;
  std::vector<State> first_;
  std::map<State, std::vector<State>> next_;
};

TEST(Requirements, AreCheckedAsTheirStateGraphIs) {
  int held = 0;
  for (std::uint64_t seed = 0; seed < seeds(150); ++seed) {
    Random random(seed);
    const std::string text = random_requirements(random);
    const Model model = requirements::read_requirements(Source("m.req", text));
    const StateGraphByDefinition graph(model);
    ASSERT_EQ(requirements::count_states(model, Budget::unlimited()), std::to_string(graph.size())) << text;
    const bool holds = graph.holds(model.properties[0].formula);
    ASSERT_EQ(requirements::check(model, model.properties[0], Budget::unlimited()).verdict, verdict_of(holds))
        << text;
    ASSERT_TRUE(
        requirements::is_run(model, requirements::simulate(model, {}, 10, seed, Budget::unlimited()).states));
    held += holds ? 1 : 0;
  }
  EXPECT_GT(held, often_enough(40));
}

class RequirementsCommands : public CommandTest {
 protected:
  std::string verdicts(const std::string& file) const {
    std::string text;
    const nlohmann::json answer = json("check " + file);
    for (const auto& result : answer["results"]) text += result["verdict"].get<std::string>() + " ";
    return text;
  }

  /// The requirements on these lines of Barza and others (2016), which lie beside the outside cases.
  std::string from_paper(const std::string& lines) const {
    return sandbox_
        .shell(fmt::format("sed -n {}p '{}' | grep ^Requirement", lines, case_path("../papers/sbmf-2016.txt")))
        .out;
  }
};

TEST_F(RequirementsCommands, ThePapersTrafficLightIsSafeOnlyFromItsStart) {
  const std::string light = from_paper("4533,4545");
  if (light.empty()) GTEST_SKIP() << "the paper is not beside the outside cases";
  const std::string property =
      "check sentence: it is not true that for some path, in the future, the semaphore is red and the counter is "
      "0.\n";
  write("free.req", light + property);
  write("m.req", light + property + "Initially, the counter is 0, and the semaphore is green.");
  EXPECT_EQ(verdicts("free.req"), "fails ");
  EXPECT_EQ(verdicts("m.req"), "holds ");
  EXPECT_EQ(json("states m.req")["states"], "7");
  EXPECT_THAT(
      prose("lint m.req"),
      AllOf(HasSubstr("Requirement 4 and Requirement 5 give the counter different values when the counter is 6"),
            HasSubstr("Requirement 5 takes the counter out of its range, 0 to 6, when the counter is 6")));
}

TEST_F(RequirementsCommands, ThePapersCoffeeMachineCanResetItsTimerButNeedNot) {
  std::string machine = from_paper("4716,4726");
  if (machine.empty()) GTEST_SKIP() << "the paper is not beside the outside cases";
  machine += "The coffee counter ranges from 82 to 130.\n";
  for (const char* paths : {"some path", "all paths"})
    machine += fmt::format(
        "check sentence: whenever the coffee request button changes to pressed, for {}, in the next state, the "
        "request timer is 0.\n",
        paths);
  write("m.txt", machine);
  write("keeps.req", machine + "Otherwise, every variable keeps its value.");
  EXPECT_EQ(verdicts("m.txt"), "holds fails ");
  EXPECT_EQ(verdicts("keeps.req"), "fails fails ");
  const nlohmann::json variables = json("info m.txt")["variables"];
  EXPECT_EQ(variables.size(), 6U);
  EXPECT_EQ(variables[0]["values"].size(), 4U);
  EXPECT_EQ(variables[3]["values"].size(), 17U);
}

TEST_F(RequirementsCommands, ACounterexampleAndACauseAreToldInEnglish) {
  EXPECT_THAT(prose("check examples/requirements/gate.req"),
              AllOf(HasSubstr("The gate becomes open, by R1"), HasSubstr("At step 6 the gate is closing.")));
  write("inputs.csv", "Ticket Reader,car sensor\nidle,false\n,\nvalid,\nidle,\n");
  EXPECT_THAT(prose("why examples/requirements/gate.req 'the gate is open' --context inputs.csv"),
              HasSubstr("Step 3: The gate is open, by R1: at step 2 the gate is closed and the ticket reader "
                        "changes from idle to valid."));
}

TEST_F(RequirementsCommands, DoubtfulRequirementsAndPropertiesDrawWarnings) {
  write("m.req",
        "When the key is on, the unit shall set the lamp to lit.\nWhen the key is on, the unit shall set the lamp "
        "to dark.\n");
  expect_warned("run m.req", "no requirement sets the lamp when the key is off");
  expect_warned("run m.req", "the requirement on line 2 never sets the lamp");
  expect_warned("check m.req --property 'whenever the key is on and the key is off, the lamp is lit'",
                "holds vacuously");
  EXPECT_EQ(microtome("lint m.req --strict").exit, 1);
}

TEST_F(RequirementsCommands, AnInputWithoutARangeMayBeAnyNumber) {
  write("m.req",
        "Initially, the heater is off, and the heat is 5. Otherwise, every variable keeps its value.\n"
        "When the heat is below 0, the unit shall set the heater to on.\n"
        "check sentence: for all paths, globally, the heat is lower than 100.\n"
        "check sentence: for all paths, globally, the heater is off.\n"
        "check sentence: the heat is 5 and for some path, in the next state, the heat is -40.\n");
  EXPECT_EQ(verdicts("m.req"), "fails fails holds ");
  write("heat.csv", "heat\n5\n-17\n35\n");
  EXPECT_THAT(microtome("run m.req --context heat.csv --csv").out, HasSubstr("1,off,-17\n2,on,35"));
}

TEST_F(RequirementsCommands, ASlipInANameOrAValueIsFound) {
  write("m.req",
        "Initially, the valve is closed, and the lamp is off. Otherwise, every variable keeps its value.\n"
        "When the key is on, the unit shall set the valve to opened.\nWhen the valve is open, the unit shall set "
        "the lmap to on.\n");
  EXPECT_THAT(prose("lint m.req"), AllOf(HasSubstr("whether the valve is open, which no requirement makes it"),
                                         HasSubstr("'lamp' and 'lmap' are two variables")));
}

TEST_F(RequirementsCommands, ABadSentenceHasAPlace) {
  const std::string good =
      "When the key is on, the unit shall add 1 to the count, assign lit to the lamp.\nThe count ranges from 0 to "
      "3.\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"The lamp is nice.", "3:1: error: expected 'When'"},
           {"When the key is on, the unit shall explode.", "3:36: error: expected 'assign'"},
           {"When the key is on, the lamp is lit, the unit shall reset the count.",
            "join conditions with 'and' or 'or'"},
           {"When the key is on, and the lamp is lit, or the count is 1, the unit shall reset the count.",
            "can be read in two ways"},
           {"When the count is small, the unit shall reset the count.\nWhen the count is 1, the unit shall "
            "reset the count.",
            "has both numbers and words"},
           {"When the key is on, the unit shall set the lamp to lit within 2 seconds.",
            "3:56: error: expected a full stop"},
           {"When the count is 2.5, the unit shall reset the count.", "a value is a whole number"},
           {"When the key is on, the unit shall assign 7 to the count.", "7 is outside the range of the count"},
           {"When the key is on, the unit shall add 1 to the score.",
            "nothing says which values the score can have"},
           {"The score ranges from 0 to 999999999.", "more than the limit of 10,000 values"},
           {"check sentence: for all paths, globally, the lamb is lit.", "did you mean 'lamp'?"},
           {"check sentence: for all paths, globally, the lamp is blue.", "the lamp is never 'blue'"}}) {
    write("m.req", good + text);
    expect_refused("info m.req", message);
  }
}

TEST_F(RequirementsCommands, TheNusmvModuleHasAListOfCasesForEachVariable) {
  microtome("check examples/requirements/gate.req --nusmv m.smv");
  EXPECT_THAT(sandbox_.read("m.smv"), AllOf(HasSubstr("next(past_ticket_reader) := the_ticket_reader;"),
                                            HasSubstr("the_timer in {0, 1, 2} : the_timer + (1);"),
                                            HasSubstr("CTLSPEC AG EF (the_gate = is_closed)")));
}

}  // namespace
}  // namespace microtome::testing
