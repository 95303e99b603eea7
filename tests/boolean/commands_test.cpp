// The commands about the long run, as a user meets them.

#include <cmath>

#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// An input with three levels drives Q up as far as its own level, and P is on while Q is at exactly 1.
constexpr const char* graded_model = R"(<?xml version="1.0"?>
<!DOCTYPE gxl SYSTEM "no-such-file.dtd">
<gxl><graph class="regulatory" id="g" nodeorder="In Q P">
<node id="In" maxvalue="2" input="true"/>
<node id="Q" maxvalue="2"><parameter idActiveInteractions=" In:Q:1" val="1"/><value val="2"><exp str="In:2"/></value></node>
<node id="P" maxvalue="1"><parameter idActiveInteractions="low" val="1"/></node>
<edge id="In:Q" from="In" to="Q" effects="1:positive 2:positive"/>
<edge id="low" from="Q" to="P" minvalue="1" maxvalue="1" sign="positive"/>
</graph></gxl>)";

class NetworkCommands : public CommandTest {
 protected:
  NetworkCommands() {
    write("graded.ginml", graded_model);
    write("switch.bnet", "targets, factors\na, !b & s\nb, !a\nout, a\n");
  }
};

TEST_F(NetworkCommands, SpeciesAreSetAndReportedByLevel) {
  for (const char* update : {"sync", "async", "mp"}) {
    EXPECT_EQ(
        microtome(fmt::format("phenotypes graded.ginml --readouts Q,P --csv --update {} | cut -d, -f1,6-", update))
            .out,
        "condition,Q,P,attractors\nno input on,0,0,1\nIn=1,1,1,1\nIn=2,2,0,1\n");
    EXPECT_EQ(json(fmt::format("attractors graded.ginml --count --update {}", update))["count"], "3");
  }
  EXPECT_THAT(prose("why graded.ginml 'Q >= 2' --long-run --set In=2"), HasSubstr("In >= 2"));
  EXPECT_EQ(microtome("check graded.ginml --set In=1 --property 'AG !(Q >= 2)'").exit, 0);
  EXPECT_EQ(microtome("check graded.ginml --init In=2 --property 'AG !(Q >= 2)'").exit, 1);
  expect_refused("run graded.ginml --init Q=3", "the highest level of 'Q' is 2");
}

TEST_F(NetworkCommands, TheNodesThatStandForLevelsStayOutOfSight) {
  EXPECT_EQ(microtome("graph graded.ginml --csv").out, "from,to,sign\nIn,Q,+\nQ,P,both\n");
  EXPECT_THAT(prose("graph graded.ginml --set In=1 --attractor 1"), HasSubstr("Q = 1 (on): activated by In"));
  EXPECT_EQ(
      json("intervene graded.ginml --long-run --set In=2 --prevent Q --by edge")["interventions"][0]["block"],
      nlohmann::json::parse(R"([{"from": "In", "to": "Q"}])"));
  EXPECT_THAT(prose("why graded.ginml Q=1 --long-run"), HasSubstr("'Q >= 1, Q < 2' holds throughout 1"));
  EXPECT_THAT(prose("why graded.ginml 'Q < 2' --long-run"), HasSubstr("holds throughout 2"));
  EXPECT_EQ(json("phenotypes graded.ginml --set In=0 --forced 1 --among Q")["rows"].size(), 3U);
  write("drop.bnet", "X_b1, X_b2 | a & !b\nX_b2, X_b1 & a & !b\na, 1\nb, X_b2\n");
  EXPECT_EQ(microtome("check drop.bnet --update mp --property 'never (X_b2 & !X_b1)'").exit, 0);
  expect_refused("phenotypes graded.ginml --conditions " + write("c.csv", "force\nQ=0\n"), "c.csv:2:2");
}

TEST_F(NetworkCommands, ATableOfConditionsIsNeverHalfRead) {
  EXPECT_THAT(microtome("phenotypes switch.bnet --conditions " + write("c.csv", "s,a\n1,0\n")).err,
              HasSubstr("its column sets nothing"));
  expect_refused("phenotypes switch.bnet --conditions " + write("c.csv", "s,knockout\n1,s\n"), "both on and off");
  const nlohmann::json rows = json("phenotypes switch.bnet --inputs off --conditions " +
                                   write("c.csv", "condition,s\nfed,1\nplain,\n"))["rows"];
  EXPECT_EQ(rows[0]["inputs"]["s"], 1);
  EXPECT_EQ(rows[1]["inputs"]["s"], 0);
}

TEST_F(NetworkCommands, AnAssertionChoosesAnAttractorByItsStates) {
  write("loop.bnet", "A, B\nB, A\nC, A\n");
  EXPECT_EQ(json("intervene loop.bnet --long-run --from 'A | B' --reach C")["needless"], false);
  write("nand.bnet", "A, !(A & B)\nB, !(A & B)\n");
  EXPECT_EQ(microtome("graph nand.bnet --async --attractor 'A | B'").exit, 0);
  expect_refused("graph nand.bnet --async --attractor 'A & B'", "throughout no attractor");
}

TEST_F(NetworkCommands, SampledAnswersHeedTheirSetting) {
  const std::string fate = " examples/cell-fate.bnd ";
  EXPECT_NEAR(json("run" + fate + "--inputs free")["mean"]["TNF"][0].get<double>(), 0.5, 0.03);
  EXPECT_EQ(json("run switch.bnet --runs 50 --steps 1 --inputs init")["mean"]["s"][0], 0);
  expect_refused("run" + fate + "--context '{CASP3}'", "read no context");
  const std::string screen = "screen" + fate + "--long-run --set TNF=1 --knockouts 1 --among BCL2 --runs 4000 ";
  EXPECT_THAT(microtome(screen + "--score Apoptosis --time 2").err, HasSubstr("has not settled"));
  EXPECT_EQ(microtome(screen + "--score Apoptosis").err, "");
  write("race.bnd", "node M { logic = 1; }\nnode A { rate_up = B ? 0 : M ? 99 : 1; }\nnode B { rate_up = !A; }");
  write("race.cfg", "M.istate = 1; A.istate = 0; B.istate = 0;");
  EXPECT_EQ(json("screen race.bnd --long-run --knockouts 1 --among M --readouts A --runs 500")["ranked"].size(),
            1U);
  EXPECT_THAT(prose("check switch.bnet --async --property 'never a'"), HasSubstr("open input is off"));
}

TEST_F(NetworkCommands, ASlipInAMabossFileIsNamed) {
  expect_refused("lint " + write("m.bnd", "node A { logic = \"!A\"; }"), "leave out the quotes");
  expect_refused("lint " + write("m.bnd", "node A { rate_up = -1; }"), "below 0");
  EXPECT_THAT(microtome("lint " + write("m.bnd", "node A { Logic = !A; }")).err, HasSubstr("nothing uses"));
  EXPECT_THAT(microtome("convert examples/cell-fate.bnd --to rxs").err, HasSubstr("cannot keep the rates"));
}

TEST_F(NetworkCommands, AGinsimFileWithAFaultIsRefusedAtItsPlace) {
  sandbox_.shell(
      "sed 's/In:2/Out/' graded.ginml > a.ginml; sed 's/=.low. val/=\"high\" val/' graded.ginml > b.ginml; head "
      "-n 5 graded.ginml > c.ginml");
  expect_refused("run a.ginml", "a.ginml:5:");
  expect_refused("run b.ginml", "'high' is no interaction");
  expect_refused("run c.ginml", "this XML is damaged");
}

TEST_F(NetworkCommands, RatesHaveMabossMeaning) {
  write("m.bnd",
        "# decay\nNode A { rate_up = 0; rate_down = $k; }\nNode B { k = 1.5; rate_up = A XOR 1 ? 0 : @k; "
        "rate_down = 0; }\n"
        "Node C { logic = 0; rate_up = 1e-3 * 700; }\n");
  write("m.cfg", "$k = 1; A.istate = 1; [B, C].istate = 3 [0, 0], 1 [1, 0]; max_time = 1; sample_count = 200000;");
  write("fast.cfg", "$k = 2 * $k;");
  const nlohmann::json mean = json("run m.bnd --config fast.cfg")["mean"];
  EXPECT_NEAR(mean["A"].back(), std::exp(-2), 0.004);
  // B has to rise before A falls, and a rate that is given holds whatever the logic says.
  EXPECT_NEAR(mean["B"].back(), 0.25 + 0.75 * 1.5 / 3.5 * (1 - std::exp(-3.5)), 0.005);
  EXPECT_NEAR(mean["C"].back(), 0.7 / 1.7 * (1 - std::exp(-1.7)), 0.005);
  EXPECT_EQ(json("run m.bnd --threads 1"), json("run m.bnd"));
}

TEST_F(NetworkCommands, AMabossFileWithAFaultIsRefusedAtItsPlace) {
  expect_refused("run " + write("a.bnd", "node A { logic = Bee; }\nnode Be { logic = A; }"),
                 "a.bnd:1:18: error: unknown entity 'Bee'");
  expect_refused("run " + write("b.bnd", "node A { rate_up = $u; }"), "$u is not set");
  expect_warned("attractors b.bnd", "$u is not set");
  expect_refused("run " + write("c.bnd", "node A { logic = @logic; }"), "defined by itself");
  expect_refused("run " + write("d.bnd", "node A { rate_up = -1; }"), "can be below 0");
  expect_refused("run b.bnd --config " + write("b2.cfg", "$u = 1;\nmax_tme = 3;"), "did you mean 'max_time'");
}

TEST_F(NetworkCommands, ManyRunsOfAReactionSystemGiveFrequencies) {
  const nlohmann::json result =
      json("run " + write("m.rxs", "a + b -> c\nenvironment rec X. any{a, b}.X") + " --runs 20000 --steps 2");
  EXPECT_THAT(result["time"], ElementsAre(0, 1, 2));
  EXPECT_NEAR(result["mean"]["c"][2], 0.25, 0.012);
}

TEST_F(NetworkCommands, ProbabilitiesOfPhenotypesAddUp) {
  const nlohmann::json rows =
      json("phenotypes switch.bnet --update async --runs 4000 --conditions " +
           write("c.csv", "Plan\n\ncondition;s;knockout;out\nfree;1;;1\nlost;1;b;\n"))["rows"];
  EXPECT_EQ(rows[0]["condition"], "free");
  EXPECT_NEAR(rows[0]["phenotypes"][1]["probability"], 0.5, 0.03);
  EXPECT_EQ(rows[0]["undecided"], 0);
  EXPECT_EQ(rows[1]["phenotypes"].size(), 1U);
  EXPECT_EQ(rows[1]["phenotypes"][0]["values"]["out"], 1);
  expect_refused("phenotypes switch.bnet --conditions " + write("c.csv", "s,knockout\n2,a\n"), "c.csv:2:1");
}

TEST_F(NetworkCommands, AContrastNamesTheLoopThatIsLost) {
  const nlohmann::json result = json("why switch.bnet out --long-run --against 'force b'");
  EXPECT_EQ(result["against"]["lost"], result["mechanisms"]);
  EXPECT_EQ(result["mechanisms"][0]["loop"].size(), 2U);
  EXPECT_EQ(result.dump().find("\\u00"), std::string::npos) << "the terminal's marks stay out of JSON";
  EXPECT_EQ(result["against"]["blockers"][0]["given"][0]["entity"], "b");
  const nlohmann::json from_mutant = json("why switch.bnet out --long-run --force b --against wild-type");
  for (const char* key : {"lost", "gained"}) EXPECT_EQ(from_mutant["against"][key], result["against"][key]);
  EXPECT_EQ(json("why switch.bnet out --long-run --against b=1")["against"], result["against"]);
}

TEST_F(NetworkCommands, ATemporaryChangeThrowsASwitchAndAnEdgeCanBeBlocked) {
  const std::string command = "intervene switch.bnet --long-run --update async --set s=1 --reach out --csv ";
  EXPECT_EQ(microtome(command + "--from b --temporary").out, "knockout,force,block\nb,,\n,a,\n");
  EXPECT_EQ(microtome(command + "--by edge").out, "knockout,force,block\n,,b on a\n");
}

TEST_F(NetworkCommands, ShardsMergeIntoTheWholeResult) {
  for (const std::string command : {"intervene examples/cell-fate.bnd --long-run --reach Necrosis --size 2",
                                    "screen examples/cell-fate.bnd --long-run --knockouts 1 --score Survival "
                                    "--readouts Apoptosis --runs 50"}) {
    for (const char* shard : {"1/3 -o 1.json", "2/3 -o 2.json", "3/3 -o 3.json"})
      microtome(command + " --shard " + shard);
    EXPECT_EQ(json("merge 1.json 2.json 3.json"), json(command));
  }
}

TEST_F(NetworkCommands, CountsAreExactWhereAListIsCutOff) {
  std::string text = "targets, factors\nclock, !clock & i0 & i1\n";
  for (int i = 0; i < 70; ++i) text += fmt::format("o{0}, i{0}\n", i);
  const Outcome outcome = microtome("attractors " + write("wide.bnet", text) + " --update async --max 3 --json");
  EXPECT_EQ(outcome.exit, 3);
  EXPECT_EQ(outcome.json()["complete"], false);
  EXPECT_EQ(outcome.json()["count"], "1180591620717411303424");
  EXPECT_EQ(outcome.json()["attractors"].size(), 6U);
  EXPECT_EQ(json("attractors wide.bnet --fixed-points --count")["count"], "885443715538058477568");
}

TEST_F(NetworkCommands, MostPermissiveUpdateReachesWhatNoOrderDoes) {
  write("loop.bnet", "targets, factors\na, 1\nb, a\nc, !a & b\n");
  EXPECT_EQ(microtome("check loop.bnet --async --property 'EF c'").exit, 1);
  EXPECT_THAT(prose("check loop.bnet --update mp --property 'EF c'"), HasSubstr("holds EF c"));
  expect_refused("check loop.bnet --update mp --property 'AG EF c'", "only what can be reached");
  expect_refused("slice loop.bnet --mark a --update async", "has no --update async");
}

TEST_F(NetworkCommands, RulesStayRules) {
  std::string rule = "Out, Act & !((a0 & b0)";
  for (int i = 1; i < 21; ++i) rule += fmt::format(" | (a{0} & b{0})", i);
  write("large.bnet", rule + ")\n");
  EXPECT_EQ(microtome("run large.bnet --init Act,a3 --steps 1 --results").out, "Act Out a3\n");
  EXPECT_EQ(json("graph large.bnet")["edges"].size(), 43U);
  const nlohmann::json findings =
      json("lint " + write("idle.bnet", "targets, factors\nx, (k & i) | (k & !i)\ni, x & !x\n"))["findings"];
  EXPECT_EQ(findings[0]["message"], "the rule for 'i' is never true");
  EXPECT_EQ(findings[1]["message"], "'i' has no effect in the rule for 'x'");
}

TEST_F(NetworkCommands, TheWiringKeepsNamesAsTextAndCanBeCut) {
  write("odd.rxs", "\"<a>\" -> b | c\nb -> d\n");
  microtome("graph odd.rxs --graphml g.xml");
  EXPECT_THAT(sandbox_.read("g.xml"), HasSubstr("&lt;a&gt;</data>"));
  EXPECT_EQ(microtome("graph odd.rxs --upstream b --csv").out, "from,to,sign\n<a>,b,+\nc,b,-\n");
  EXPECT_EQ(microtome("graph odd.rxs --upstream d --force b --csv").out, "from,to,sign\nb,d,+\n");
}

}  // namespace
}  // namespace microtome::testing
