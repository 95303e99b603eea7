// --rule gives what the same rule would give in the file.

#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

class NewRules : public CommandTest {
 protected:
  NewRules() {
    write("old.bnet", "a, x\nb, a & !c\nc, b\n");
    write("new.bnet", "a, x\nb, a | c\nc, b\n");
  }
};

TEST_F(NewRules, MeanWhatTheyWouldInTheFile) {
  for (const auto& [command, key] :
       std::vector<std::pair<std::string, std::string>>{{"attractors --inputs free", "attractors"},
                                                        {"attractors --update async", "attractors"},
                                                        {"run --set x=1 --steps 5", "steps"},
                                                        {"run --update async --runs 50", "mean"},
                                                        {"graph", "edges"}}) {
    const nlohmann::json changed = json(command + " old.bnet --rule 'b = a | c'");
    EXPECT_EQ(changed[key], json(command + " new.bnet")[key]) << command;
    EXPECT_NE(changed[key], json(command + " old.bnet")[key]) << command;
  }
}

TEST_F(NewRules, AreToldInTheSettingAndInReasons) {
  EXPECT_THAT(prose("why old.bnet b --set x=1 --steps 4 --rule 'b = a | c'"),
              ::testing::AllOf(HasSubstr("New rules: b = a | c"), HasSubstr("the new rule a | c")));
  expect_warned("run examples/cell-fate.bnd --runs 5 --rule 'BCL2 = TNF'", "loses its rates");
}

TEST_F(NewRules, NameOnlyTheNodesThatThereAre) {
  expect_refused("run old.bnet --rule 'b = a | cc'", "did you mean 'c'?");
  expect_refused("run old.bnet --rule 'd = a'", "'d'");
  expect_refused("run examples/apoptosis.rxs --rule 'p53 = ATM'", "has no --rule");
}

TEST_F(NewRules, ATreatmentLeavesBothRunsTheirInputs) {
  const nlohmann::json compared = json("compare old.bnet --set x=1 --steps 6 --rule 'b = a | c'");
  EXPECT_EQ(compared["differences"], json("compare old.bnet new.bnet --set x=1 --steps 6")["differences"]);
  const nlohmann::json treated = json("compare old.bnet --set x=1 --steps 6 --knockout c");
  ASSERT_FALSE(treated["differences"].empty());
  for (const nlohmann::json& difference : treated["differences"]) EXPECT_NE(difference["entity"], "a");
}

}  // namespace
}  // namespace microtome::testing
