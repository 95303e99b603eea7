// What `repair` shows and writes.

#include "api/notations.hpp"
#include "boolean/repair/patches.hpp"
#include "helpers/cases.hpp"
#include "helpers/commands.hpp"
#include "rs/commands/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

TEST(Patches, EveryEditReadsBackAndKeepsTheOtherLines) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"m.bnet",
            "# kept\r\ntargets, factors\r\nx,   !(a | b) & c | y#why\r\ny, maj(a, x, !b) & (c)\r\nz, 1\r\n\"a "
            "b\", x ^ z & x"},
           {"m.csv", "# kept\ntargets;factors\nx;\"a & !b\"\ny;x | c\n"},
           {"m.booleannet", "# kept\na = True\n1: x* = a and not (b or y)\ny *= x or c\n"},
           {"m.rules", "# kept\nx(t+1) = a(t) AND NOT(b(t) OR y(t))\ny = x OR c; z = y\n"},
           {"m.aeon", "# kept\na -> x\nb -| x\n$x: a & !b\nx -> y\nc ->? y\n$y: x | c"},
           {"m.rxs",
            "# kept\nfirst:  a + \"b#\" -> c | d  # why\nmaybe c(2), d -> a + e after 2 for 3\n-> d after 0 for "
            "1\nproperty p = "
            "never e\n"},
           {"m.rsy", "# kept\na b, c, d\nd, , a c # why\n., a, b\n"},
           {"arrows.rsy", "# kept\na + b -> d | c e\nd -> a\n---\na b\n"}}) {
    const Budget budget;
    Warnings ignored;
    const command::ModelFile file = api::catalogue().open(Source(name, text));
    const boolean::Draft whole{file.read<rs::Model>(rs::model_kind, ignored, budget)};
    const boolean::Suspects all(whole.model.entity_count(), true);
    const auto editor = boolean::editor_of(whole, {&all, 1}, budget);
    int edits = 0;
    for (const auto novelty : {boolean::Novelty::SameLinks, boolean::Novelty::NewLink}) {
      editor->for_each_edit(novelty, [&, &name = name](boolean::Edit edit) {
        const boolean::Draft draft = editor->applied(edit);
        const std::string patched = boolean::patches_of(whole.model, draft, file.format->name, budget)[0].text();
        const auto read = command::ModelFile{Source(name, patched), file.format}.read<rs::Model>(rs::model_kind,
                                                                                                 ignored, budget);
        EXPECT_TRUE(boolean::reads_back(read, draft) && patched.starts_with("# kept")) << patched;
        EXPECT_TRUE(file.format->name == "brsim" || read.entity_count() == whole.model.entity_count()) << patched;
        EXPECT_EQ(patched.find("why") == std::string::npos, file.source.text().find("why") == std::string::npos)
            << patched;
        ++edits;
        return !::testing::Test::HasFailure();
      });
    }
    EXPECT_GT(edits, 30) << name;
  }
}

using RepairCommand = CommandTest;

TEST_F(RepairCommand, OffersThePhosphorylatedFormFirstAndChangesOnlyItsLine) {
  const nlohmann::json first =
      json("repair examples/apoptosis.rxs --cases examples/apoptosis.csv -o mended.rxs")["repairs"][0]["edits"];
  ASSERT_EQ(first.size(), 1U);
  EXPECT_EQ(first[0]["line"], 23);
  EXPECT_EQ(first[0]["old"], "p53");
  EXPECT_EQ(first[0]["new"], "p53_P");
  EXPECT_EQ(sandbox_.read("mended.rxs"),
            sandbox_.shell("sed 's/p53 -> PUMA/p53_P -> PUMA/' examples/apoptosis.rxs").out);
  EXPECT_EQ(microtome("test mended.rxs --cases examples/apoptosis.csv").exit, 0);
  EXPECT_THAT(prose("repair mended.rxs --cases examples/apoptosis.csv"), HasSubstr("needs no repair"));
  write("lasting.csv", "UV,growth_factor,death\n1,1,1\n");
  EXPECT_EQ(json("repair examples/apoptosis.rxs --cases lasting.csv")["repairs"][0]["edits"], first);
}

TEST_F(RepairCommand, FindsTheMisspeltNameInErbB) {
  REQUIRE_CASES();
  const nlohmann::json edit =
      json(fmt::format("repair {} --property 'F EGFR_EGFR_EGF_Lysosome' --max 1 -o mended.rsy",
                       case_path("reaction-systems/erbb.rsy")))["repairs"][0]["edits"][0];
  EXPECT_EQ(edit["text"], "write PIP3_345 for PIP2_345 in the contexts");
  EXPECT_EQ(sandbox_
                .shell(fmt::format("sed 's/PIP2_345/PIP3_345/' {} | cmp - mended.rsy",
                                   case_path("reaction-systems/erbb.rsy")))
                .exit,
            0);
}

TEST_F(RepairCommand, WarnsOfVacuityAndRanksItLast) {
  write("m.rxs", "a -> b\nb -> c\nenvironment rec X. any{a}.X\n");
  expect_warned("repair m.rxs --property 'never c'", "may hold vacuously: nothing can make c any more");
  write("m.rxs", "a -> b\nb -> c | a\nenvironment rec X. any{a}.X\n");
  const nlohmann::json repairs = json("repair m.rxs --property 'G (b -> X c)' --max 50")["repairs"];
  EXPECT_TRUE(repairs.front()["warnings"].empty());
  EXPECT_FALSE(repairs.back()["warnings"].empty());
}

TEST_F(RepairCommand, TheExperimentComesOutAsEachRepairPredicts) {
  const std::string table = " --cases examples/growth/observations.csv";
  const nlohmann::json result = json("repair examples/growth/growth.bnet --max 2" + table);
  const nlohmann::json& experiment = result["experiment"];
  const std::string forced = experiment.at("force").at(0);
  EXPECT_NE(experiment["predictions"][0], experiment["predictions"][1]);
  for (std::size_t i = 0; i < 2; ++i) {
    const std::string line = result["repairs"][i]["diff"][0]["after"];
    write("t.csv", fmt::format("force,Growth\n{},{}\n", forced, experiment["predictions"][i]["Growth"][0].dump()));
    EXPECT_EQ(
        microtome(fmt::format("test examples/growth/growth.bnet --inputs off --cases t.csv --rule '{}'", line))
            .exit,
        0)
        << line;
  }
}

TEST_F(RepairCommand, SaysHowFarASearchIsComplete) {
  write("m.bnet", "targets, factors\nx, a\ny, a\n");
  write("t.csv", "a,x,y\n1,0,0\n0,1,1\n");
  const Outcome outcome = microtome("repair m.bnet --cases t.csv --size 1 -o new.bnet");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.out, HasSubstr("There is no repair of up to 1 edit."));
  EXPECT_THAT(outcome.err, HasSubstr("new.bnet was not written"));
  EXPECT_THAT(prose("repair m.bnet --cases t.csv"), HasSubstr("2 edits are enough, and needed"));
  expect_refused("repair m.bnet", "say what the model is to do");
  expect_refused("repair m.bnet --cases t.csv -o m.bnet", "m.bnet");
}

TEST_F(RepairCommand, AFormatWithoutLinesForRulesIsWrittenAnew) {
  const std::string table = " --cases examples/growth/observations.csv";
  ASSERT_EQ(microtome("convert examples/growth/growth.bnet -o m.sbml").exit, 0);
  expect_warned("repair m.sbml -o new.sbml --knockout Apoptosis --property 'G !Apoptosis'", "written anew");
  EXPECT_EQ(microtome("check new.sbml --init Stress --property 'F Apoptosis'").exit, 0);
  expect_warned("repair m.sbml -o new.sbml" + table, "written anew");
  EXPECT_EQ(microtome("test new.sbml" + table).exit, 0);
}

TEST_F(RepairCommand, EachRepairPassesTheTestThatAskedForIt) {
  for (const auto& [model, table] : std::vector<std::pair<std::string, std::string>>{
           {"stress -> a\na -> b | c\nenvironment rec X. {stress}.{stres}.X\n", "a,b\n1,1\n"},
           {"stress -> a\na -> b | stress\nenvironment rec X. {stress}.{stres}.X\n", "a,b\n1,1\n"},
           {"x -> y\n", "x,y\n1,0\n"},
           {"x -> y\ny -> z\nw -> v\n", "x,w,y,v\n1,0,0,0\n"}}) {
    write("m.rxs", model);
    write("t.csv", table);
    EXPECT_EQ(microtome("repair m.rxs --cases t.csv -o new.rxs").exit, 0) << model;
    EXPECT_EQ(json("test new.rxs --cases t.csv")["readouts"], json("test m.rxs --cases t.csv")["readouts"])
        << model;
    EXPECT_EQ(microtome("test new.rxs --cases t.csv").exit, 0) << model;
  }
}

TEST_F(RepairCommand, WhatNoRepairCanMendIsRefusedAtOnce) {
  write("t.csv", "EGF,Akt\n1,1\n0,0\n1,0\n");
  expect_refused("repair examples/growth/growth.bnet --cases t.csv",
                 "t.csv:4:1: error: rows 1 and 3 have the same condition, and disagree on Akt");
  expect_refused("repair examples/growth/growth.sif --cases t.csv", "there is no one network to repair");
  expect_refused("repair examples/cell-fate.bnd --property 'EF Survival' -o new.bnd",
                 "cannot be written as maboss");
}

TEST_F(RepairCommand, AnAeonFileKeepsItsRegulationsInStep) {
  write("m.aeon", "a -> x\nb -> x\n$x: a & b\n");
  write("t.csv", "a,b,x\n1,0,1\n1,1,0\n0,0,0\n");
  EXPECT_EQ(microtome("repair m.aeon --cases t.csv -o -").out, "a -> x\nb -| x\n$x: a & !b\n");
}

}  // namespace
}  // namespace microtome::testing
