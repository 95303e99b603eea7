// A file is read as what it is, or is refused by its name.
#include <array>
#include <filesystem>

#include "api/notations.hpp"
#include "helpers/commands.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

std::string_view recognised(const std::string& name, const std::string& text) {
  return api::catalogue().open(Source(name, text)).format->name;
}

class Recognition : public CommandTest {
 protected:
  std::string rules_in(const std::string& name, const std::string& text) const {
    const Outcome outcome = microtome("convert --lossy --to bnet " + write(name, text));
    return outcome.out.empty() ? outcome.err : outcome.out.substr(outcome.out.find('\n') + 1);
  }
};

TEST_F(Recognition, AKnownExtensionOutranksAGuess) {
  EXPECT_EQ(recognised("m.csp", "test x: 1\nP = a -> P"), "csp");
  EXPECT_EQ(recognised("m.crn", "A + B <=> C"), "crn");
  EXPECT_EQ(recognised("m.rxs", "test one: a -> b"), "rxs");
  EXPECT_EQ(recognised("m.rsy", "a, b, c*=d"), "brsim");
  EXPECT_EQ(recognised("m.aeon", "a -> b"), "aeon");
  EXPECT_EQ(recognised("m.rs", "gene, factor, protein"), "brsim");
  // An opening that no other format has outranks both.
  EXPECT_EQ(recognised("m.rxs", "targets, factors\na, b"), "bnet");
  EXPECT_EQ(recognised("m.rs", "reactions {\n};"), "reactics");
}

TEST_F(Recognition, CommentsNeverDecide) {
  const std::vector<std::string> decoys{"test 1: it works", "context c = d", "myreactions([]).", "A* = B", "$a: b",
                                        "channel c : Bool", "a -> b @ 1",    "targets, factors"};
  for (const std::string& decoy : decoys) {
    for (const std::string& comment : {"{- Plan:\n" + decoy + "\n-}\n", "-- " + decoy + "\n"})
      EXPECT_EQ(recognised("m", comment + "channel a\nassert STOP [T= STOP\n"), "csp") << comment;
    EXPECT_EQ(recognised("m", "# " + decoy + "\na, b, c # " + decoy), "brsim") << decoy;
    EXPECT_EQ(recognised("m", "/*\n" + decoy + "\n*/\n% " + decoy + "\nmyreactions([])."), "bioresolve") << decoy;
  }
  EXPECT_EQ(recognised("m.xml", "<sbml><!-- <qualitativeSpecies/> --><notes>qualitativeSpecies</notes></sbml>"),
            "sbml");
  EXPECT_EQ(recognised("m.xml", "<!-- <gxl> --><sbml><q:qualitativeSpecies id='a'/></sbml>"), "sbml-qual");
}

TEST_F(Recognition, ALongLineIsReadToItsEnd) {
  std::string line = "g";
  for (int i = 0; i < 1000; ++i) line += fmt::format(" + gene_{}", i);
  EXPECT_EQ(recognised("m.txt", line + " -> p"), "brsim");
}

TEST_F(Recognition, RulesAreReadAsToolsAndPapersWriteThem) {
  for (const auto& [name, text] : std::vector<std::pair<std::string, std::string>>{
           {"r.csv", "\"targets\",\"factors\"\n\"A\",\"B & !C\"\n\"B\",\"A\"\n"},
           {"r.csv", "\"\",\"targets\",\"factors\"\n\"1\",\"A\",\"B & !C\"\n\"2\",\"B\",\"A\"\n"},
           {"r.csv", "\"A\",\"B & !C\"\n\"B\",\"A\"\n"},
           {"r.csv", "Target, Factor\nA, all(B, !C)\nB, A\n"},
           {"r.csv", "My model;;\n;;\nNode;Boolean rule;\nA;\"ALL(B, !C)\";\n;;\nB;A;\nC;;\n"},
           {"r.txt", "\"targets\",\"factors\"\n\"A\",\"B & !C\"\n\"B\",\"A\"\n"},
           {"r.txt", "Gene\tRule\nA\tB and not C\nB\tA\n"},
           {"r.txt", "A = ( B ) AND NOT ( C )\nB = A\n"},
           {"r.txt", "A: B & !C\nB: A\n"},
           {"r.txt", "A(t+1) = B(t) ∧¬C(t)\nB(t+1) = A(t)\n"},
           {"r.txt", "A <- B & ~C;\nB <- A;\n"},
           {"r.net", "B&^C -> A\nA -> B\n"},
           {"r.net", "B -> A\nC -| A\nA -> B\n"},
           {"r.txt", ".v 3\n.l 1 A\n.l 2 B\n.l 3 C\n.n 1 2 2 3\n10 1\n-1 0\n.n 2 1 1\n1 1\n.n 3 0\n.e\n"}}) {
    const std::string rules = rules_in(name, text);
    EXPECT_THAT(rules, ::testing::AllOf(HasSubstr("A, B & !C\n"), HasSubstr("B, A\n"), HasSubstr("C, C\n")))
        << text;
    EXPECT_EQ(std::ranges::count(rules, '\n'), 3) << text;
  }
}

TEST_F(Recognition, NamesMayHoldSigns) {
  const auto first_results = [&](const std::string& name, const std::string& text) {
    return microtome("run --steps 2 --results " + write(name, text)).out;
  };
  EXPECT_EQ(first_results("m.txt", "Ca2+c = True\nNa+/K+* = Ca2+c\nPI3K--Akt* = Na+/K+ and not Cl-\n"),
            "Ca2+c Na+/K+\nCa2+c Na+/K+ PI3K--Akt\n");
  EXPECT_EQ(first_results("m.txt", "a, b, c#1 # a comment\n---\na\n"), "c#1\n");
  EXPECT_EQ(first_results("m.txt", "A = True\nB = C = not A\nD = A or B\nA* = B\nB* = A and D\n"), "B D\nA D\n");
  expect_refused("run " + write("m.txt", "B = not A\nA* = B\n"), "not yet True or False");
  expect_warned("run " + write("m.txt", "A = B+C\nB = C\n"), "rules have no plus");
  expect_refused("run " + write("m.txt", "A = B ^ C\n"), "write AND or XOR");
  expect_refused("run " + write("m.txt", "A = B AND OR C\n"), "expected a node");
  expect_refused("run " + write("m.aeon", "a -> c\n$c: any(a)\n"), "'c' has an unknown function");
}

TEST_F(Recognition, AWordInPlaceOfARuleIsNotTakenForANodeInSilence) {
  EXPECT_EQ(rules_in("r.csv", "targets,factors\nA,NA\nB,NA\n"), "A, A\nB, B\n");
  for (const char* rules : {"A = ON", "A = Input", "Node: Rule\nA: A", "NF-kB = A\nB = NF–kB"})
    expect_warned("run " + write("r.txt", rules), "is read as the name of an input");
}

TEST_F(Recognition, WhatOnlyResemblesAnotherFormatKeepsItsMeaning) {
  EXPECT_EQ(rules_in("r.bnet", "gene, factor\nfactor, !gene\n"), "gene, factor\nfactor, !gene\n");
  EXPECT_EQ(rules_in("r.csv", "targets, factors\nB, B, 1\n"), "B, B\n");
  EXPECT_EQ(microtome("run " + write("r.bnet", "\"a;b\", B\n")).exit, 0);
  EXPECT_EQ(recognised("m.net", "a -> b\nb -> c"), "brsim");
  EXPECT_EQ(recognised("m.rules", "a + b -> c | d"), "brsim");
}

TEST_F(Recognition, ADoubtfulGuessDrawsAWarningUntilItIsConfirmed) {
  const std::string oscillator = write("m.txt", "A + B -> 2B\n");
  expect_warned("run " + oscillator, "'2B' looks like a stoichiometry");
  EXPECT_EQ(microtome("run --format brsim " + oscillator).err, "");
  EXPECT_EQ(microtome("run " + write("m.rsy", "A + B -> 4EBP1\n")).err, "");
  expect_warned("run " + write("m.txt", "a*b + c -> d\n"), "a part of a formula");
  expect_warned("run " + write("m.txt", "'a', 'b', 'c'\n"), "quoted text");
  expect_warned("run " + write("m.bnet", "targets, factors\nA, \"B & C\"\n"), "quotes make one name");
}

TEST_F(Recognition, AFormatThatIsNotReadIsNamedBeforeAnyOption) {
  for (const auto& [name, text, message] :
       std::vector<std::array<std::string, 3>>{{"m.ant", "k = 1\n", "Antimony"},
                                               {"m.txt", "S -> P; k*S\nk = 0.5; S = 10\n", "Antimony"},
                                               {"m.txt", "@model:3.1.1=SIR\n", "SBML-shorthand"},
                                               {"m.omex", "PK\x03\x04", "COMBINE archive"},
                                               {"m.xml", "<?xml version='1.0'?><sedML><sbml/></sedML>", "SED-ML"},
                                               {"m.xml", "<model/>", "root element is <model>"}}) {
    expect_refused("run --time 10 --steps 3 " + write(name, text), message);
  }
}

TEST_F(Recognition, NetworksAreReadAsNuskellWritesThem) {
  write("ours.crn", "A + B <-> C @ 2, 3\nB -> 0\n0 -> A @ 0.5\ninit A = 9, B = 9");
  write("theirs.crn", "A + B <=> C [kf = 2, kr = 3]\nB ->\n-> A [k = 0.5]\ninit A = 9, B = 9");
  EXPECT_EQ(microtome("run theirs.crn --time 1").out, microtome("run ours.crn --time 1").out);
  expect_refused("run " + write("m.crn", "A -> B\n->\n"), "expected a species");
}

TEST_F(Recognition, InputPastALimitIsRefusedBeforeItIsTakenIn) {
  std::filesystem::resize_file(sandbox_.path(write("huge.rxs", "")), 1100U << 20);
  expect_refused("run huge.rxs --memory-limit 500M", "limit of 1 GiB");
  std::string rule = "a, maj(x";
  for (int i = 0; i < 60; ++i) rule += fmt::format(", x{}", i);
  expect_refused("slice --mark a --memory-limit 500M " + write("m.bnet", rule + ")"), "1,000,000 terms");
}

}  // namespace
}  // namespace microtome::testing
