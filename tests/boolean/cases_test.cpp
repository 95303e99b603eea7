// `test` on reaction systems and networks.

#include "helpers/cases.hpp"
#include "boolean/data/judge.hpp"
#include "boolean/random_cases.hpp"
#include "helpers/commands.hpp"
#include "helpers/reaction_systems.hpp"
#include "helpers/seeds.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

TEST(Judge, AgreesWithEnumerationAndExplainsEachMismatch) {
  int passed = 0;
  int explained = 0;
  for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
    const rs::Model model = model_of(random_network_text(seed, 5), "m.bnet");
    Random random(seed);
    const std::vector rows{random_case(model, random), random_case(model, random), random_case(model, random)};
    const boolean::Standard standard{every_update[seed % 3], seed % 2 == 0};
    boolean::Judge judge(model, rows, standard, Budget::unlimited());
    for (const boolean::Case& row : rows) {
      const bool passes = judge.passes(row);
      ASSERT_EQ(passes, passes_by_enumeration(model, row, standard.update, standard.some)) << seed;
      passed += passes ? 1 : 0;
      const boolean::Observation& first = row.observed[0];
      if (judge.levels_of(row, first.readout) == std::vector{first.level}) continue;
      const boolean::Mismatch mismatch = judge.mismatch_of(row, first);
      explained += mismatch.mechanism || mismatch.oscillation ? 1 : 0;
    }
  }
  EXPECT_GT(passed, often_enough(100));
  EXPECT_GT(explained, often_enough(400));
}

class ObservationTables : public CommandTest {
 protected:
  ObservationTables() { write("m.bnet", "targets, factors\nRaf, EGF\nErk, Raf\nGrowth, Erk & !Stress\n"); }

  std::string verdicts(const std::string& table, const std::string& options = {},
                       const std::string& model = "m.bnet") const {
    write("t.csv", table);
    std::string text;
    const nlohmann::json result = json(fmt::format("test {} --cases t.csv {}", model, options));
    for (const auto& row : result["cases"])
      text += fmt::format("{}{}", row["row"].get<int>(), row["verdict"] == "pass" ? "+" : "-");
    return text;
  }
};

TEST_F(ObservationTables, AreReadAsPeopleSaveThem) {
  for (const char* table : {"EGF,Stress,knockout,Erk,Growth\n1,0,,1,1\n1,0,Raf,0,1\n1,1,,,0\n",
                            "\xEF\xBB\xBF"
                            "egf;Stress;KO;Erk;Growth\r\n1;0;;1,0;1\r\n1;0;Raf;0;1\r\n1;1;none;NA;0\r\n;;;;\r\n",
                            "Results of "
                            "May\n\nEGF\tStress\tKnockout\tErk\tGrowth\nyes\tno\t\ton\tTRUE\n+\t-"
                            "\t\"Raf\"\toff\t1.0\n1\t1\t-\tn/a\t0\n"})
    EXPECT_EQ(verdicts(table), "1+2-3+") << table;
}

TEST_F(ObservationTables, AnInputThatARowLeavesOpenTakesEveryValue) {
  const std::string table = "EGF,Growth\n1,1\n0,0\n";
  EXPECT_EQ(verdicts(table), "1-2+");
  EXPECT_EQ(verdicts(table, "--some"), "1+2+");
  EXPECT_EQ(verdicts(table, "--inputs off"), "1+2+");
  EXPECT_EQ(verdicts(table, "--set Stress=1"), "1-2+");
  EXPECT_THAT(prose("test m.bnet --cases t.csv"), HasSubstr("covers all values of Stress"));
}

TEST_F(ObservationTables, ARowMayNameItsSteps) {
  EXPECT_EQ(verdicts("EGF,step,Erk\n1,1,0\n1,2,1\n1,2..9,1\n1,1..9,1\n1,0..3,*\n1,,1\n"), "1+2+3+4-5+6+");
  expect_refused("test m.bnet --cases t.csv --async", "t.csv:2:1: error: only synchronous update has steps");
}

TEST_F(ObservationTables, AStartLeavesOutTheAttractorsThatItCannotReach) {
  write("switch.bnet", "targets, factors\na, !b\nb, !a\n");
  EXPECT_EQ(verdicts("a\n1\n", "--async", "switch.bnet"), "1-");
  EXPECT_EQ(verdicts("a\n1\n", "--async --init a", "switch.bnet"), "1+");
  EXPECT_EQ(verdicts("a\n1\n", "--init b", "switch.bnet"), "1-");
}

TEST_F(ObservationTables, MidasIsReadAtItsLastTimeWithAStatedThreshold) {
  const std::string table =
      "TR:HepG2:CellLine,TR:EGF,TR:Stress,TR:Rafi,DA:Erk,DA:Growth,DA:Jnk,DV:Erk,DV:Growth,DV:Jnk\r"
      "1,1,0,0,0,0,0,0,0,0\r1,1,0,0,30,30,30,0.9,0.6,0.1\r1,1,,1,30,30,30,0.2,NaN,0.1\r";
  EXPECT_EQ(verdicts(table), "2+3+");
  EXPECT_EQ(verdicts(table, "--threshold 0.7"), "2-3+");
  EXPECT_THAT(prose("test m.bnet --cases t.csv"),
              HasSubstr("counts as on from 0.5 up. The last measurements, at time 30, stand for the long run; 2 "
                        "earlier values are left out."));
  expect_warned("test m.bnet --cases t.csv", "this column is named after no node");
}

TEST_F(ObservationTables, NoMeasurementIsLostInSilence) {
  EXPECT_EQ(verdicts("TR:EGF,TR:Stress,DA:Erk,DA:Growth,DV:Erk,DV:Growth\n1,0,10,60,0.1,0.9\n0,0,5,5,0.9,0\n"),
            "1-2-");
  write("t.csv", "condition,EGF,Erk\n#1,1,0\nfine,0,0\n");
  expect_warned("test m.bnet --cases t.csv", "t.csv:2:1: warning: this row starts with '#'");
}

TEST_F(ObservationTables, AFaultHasAPlaceAndACause) {
  for (const auto& [table, message] : std::vector<std::pair<std::string, std::string>>{
           {"EGF,Growt\n1,1\n", "t.csv:1:5: error: unknown node 'Growt'"},
           {"EGF,Growth\n1,0.73\n", "--threshold"},
           {"EGF,Growth\n1,high\n", "t.csv:2:3: error: expected 0 or 1, found 'high'"},
           {"EGF,Growth,growth\n1,1,1\n", "has two columns"},
           {"EGF,Stress\n1,1\n", "no column holds observations"},
           {"EGF,Growth\n1,\n", "no row has an observation"},
           {"knockout,Growth\nRas,1\n", "t.csv:2:1: error: unknown entity 'Ras'"},
           {"step,Growth\n5..2,1\n", "the last step comes before the first"},
           {"context,Growth\n{EGF}.0,1\n", "only a reaction system takes a context"},
           {"TR:EGF,TR:Meki,DA:ALL,DV:Erk\n1,0,5,1\n", "unknown node 'Mek'"},
           {"TR:EGF,DA:ALL,DV:Erk\n1,5,2310\n", "the data are not normalised"}}) {
    write("t.csv", table);
    expect_refused("test m.bnet --cases t.csv", message);
  }
}

TEST_F(ObservationTables, AReactionSystemIsTestedOnItsRuns) {
  write("m.rxs", "a -> b\nb -> c | x\nc -> c\ncontext Maybe = any{a}.{}^4.0\nenvironment {a}.{}^4.0\n");
  EXPECT_EQ(verdicts("x,step,c\n0,2,1\n1,2,1\n0,,1\n", "", "m.rxs"), "1+2-3+");
  EXPECT_THAT(prose("test m.rxs --cases t.csv"), HasSubstr("chain: x -> no c"));
  const std::string with_choices = "context,step,c\nMaybe,2,1\nMaybe,,1\nMaybe,1,0\n";
  EXPECT_EQ(verdicts(with_choices, "", "m.rxs"), "1-2-3+");
  EXPECT_EQ(verdicts(with_choices, "--some", "m.rxs"), "1+2+3+");
  write("t.csv", "step,c\n9,1\n");
  expect_refused("test m.rxs --cases t.csv", "ends after 5 steps, before step 9");
  write("t.csv", "context,c\n{q}.0,1\n");
  expect_refused("test m.rxs --cases t.csv", "t.csv:2:1: error: unknown entity 'q'");
}

TEST_F(ObservationTables, JunitHasACaseForEachRow) {
  write("t.csv", "condition,EGF,Erk\n<b>,1,0\nfine,0,0\n");
  EXPECT_EQ(microtome("test m.bnet --cases t.csv --junit out.xml").exit, 1);
  EXPECT_THAT(sandbox_.read("out.xml"),
              ::testing::AllOf(HasSubstr("failures=\"1\""), HasSubstr("row 1: &lt;b"), HasSubstr("row 2: fine")));
}

TEST_F(ObservationTables, TheLastRowOfMapkFailsSinceFoxo3NeedsJnk) {
  REQUIRE_CASES();
  const std::string command = fmt::format("test {} --cases {}", case_path("boolean/models/070.bnet"),
                                          case_path("boolean/long-run/mapk-observations.csv"));
  EXPECT_THAT(prose(command + " --async"), ::testing::AllOf(HasSubstr("no v_JNK -> no v_FOXO3 -> no v_Apoptosis"),
                                                            HasSubstr("4 of 5 rows pass")));
  EXPECT_THAT(prose(command), HasSubstr("asynchronous update is worth a try"));
}

}  // namespace
}  // namespace microtome::testing
