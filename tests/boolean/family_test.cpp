// Partly known networks, against writing out every completion.

#include "boolean/family/family.hpp"

#include "boolean/formats/readers.hpp"
#include "boolean/random_cases.hpp"
#include "helpers/commands.hpp"
#include "helpers/reaction_systems.hpp"
#include "helpers/seeds.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

struct Regulator {
  std::uint64_t node = 0;
  std::string arrow;
};

/// Each function of two regulators that their arrows allow, as text.
std::vector<std::string> rules_allowed_by(const std::array<Regulator, 2>& regulators) {
  std::vector<std::string> rules;
  for (unsigned table = 0; table < 16; ++table) {
    bool fits = true;
    std::string text = "0";
    for (unsigned i = 0; i < 2; ++i) {
      std::set<int> effects;
      for (const unsigned other : {0U, 2U >> i})
        effects.insert(static_cast<int>(table >> (other | 1U << i) & 1) - static_cast<int>(table >> other & 1));
      const std::string& arrow = regulators[i].arrow;
      fits = fits && !(arrow[1] == '>' && effects.contains(-1)) && !(arrow[1] == '|' && effects.contains(1)) &&
             (arrow.size() == 3 || effects != std::set{0});
    }
    for (unsigned row = 0; row < 4; ++row) {
      if ((table >> row & 1) != 0)
        text += fmt::format(" | {}n{} & {}n{}", row % 2 == 1 ? "" : "!", regulators[0].node, row >= 2 ? "" : "!",
                            regulators[1].node);
    }
    if (fits) rules.push_back(text);
  }
  return rules;
}

TEST(Family, CountsTheCompletionsThatAgreeWithARow) {
  constexpr std::uint64_t nodes = 5;
  const std::array arrows{"->", "-|", "->", "-|", "-?", "->?"};
  int in_some = 0;
  for (std::uint64_t seed = 0; seed < seeds(60); ++seed) {
    Random random(seed);
    std::string open = "$n0: n0\n";
    std::vector<std::string> completions{"n0, n0\n"};
    for (std::uint64_t node = 1; node < nodes; ++node) {
      const std::uint64_t first = random.below(nodes);
      const std::array<Regulator, 2> regulators{
          {{first, arrows[random.below(6)]},
           {(first + 1 + random.below(nodes - 1)) % nodes, arrows[random.below(4)]}}};
      for (const Regulator& one : regulators) open += fmt::format("n{} {} n{}\n", one.node, one.arrow, node);
      for (const std::string& known : std::exchange(completions, {})) {
        for (const std::string& rule : rules_allowed_by(regulators))
          completions.push_back(fmt::format("{}n{}, {}\n", known, node, rule));
      }
    }
    // Both readers number the nodes as they meet them.
    std::string declared;
    for (std::uint64_t node = 0; node < nodes; ++node) declared += fmt::format(" | n{} & 0", node);
    open.replace(0, 7, "$n0: n0" + declared);
    Warnings ignored;
    const rs::Model model = boolean::read_aeon(Source("m.aeon", open), ignored, Budget::unlimited());
    const std::vector rows{random_case(model, random)};
    const rs::Update update = every_update[seed % 3];
    boolean::Family family(model, false, rows, update, Budget::unlimited());
    ASSERT_EQ(family.count(family.all()), completions.size()) << open;
    const auto agreeing = std::ranges::count_if(completions, [&](std::string text) {
      return passes_by_enumeration(
          model_of("targets, factors\n" + text.replace(0, 6, "n0, n0" + declared), "m.bnet"), rows[0], update,
          seed % 2 == 0);
    });
    ASSERT_EQ(family.count(family.agreeing(rows[0], seed % 2 == 0)), agreeing) << seed << "\n" << open;
    in_some += agreeing > 0 && agreeing < std::ssize(completions) ? 1 : 0;
  }
  EXPECT_GT(in_some, often_enough(25));
}

using PartlyKnown = CommandTest;

TEST_F(PartlyKnown, ObservationsNarrowTheCompletions) {
  const std::string table = " --cases examples/growth/observations.csv";
  const nlohmann::json result = json("test examples/growth/growth.sif" + table);
  EXPECT_EQ(result["completions"], "72");
  EXPECT_EQ(result["consistent"], "1");
  EXPECT_EQ(result["open_rules"][3]["rules"], nlohmann::json({"ERK & Akt & !p21"}));
  const std::string check =
      "check examples/growth/growth.sif --init Insulin --property 'AF Akt' --property 'AF AG Growth' --property "
      "'EF ERK'";
  const auto extents = [&](const std::string& command) {
    std::string text;
    const nlohmann::json answer = json(command);
    for (const auto& one : answer["results"]) text += one["in"].get<std::string>() + " ";
    return text;
  };
  EXPECT_EQ(extents(check), "some some no ");
  EXPECT_EQ(extents(check + table), "all no no ");
  EXPECT_EQ(json("phenotypes examples/growth/growth.sif" + table)["rows"][0]["phenotypes"].size(), 1U);
}

TEST_F(PartlyKnown, RowsThatClashAreNamed) {
  write("m.sif", "a 1 c\nb 1 c\n");
  write("t.csv", "a,b,c\n1,0,1\n1,1,1\n0,1,0\n");
  EXPECT_EQ(microtome("test m.sif --cases t.csv").exit, 1);
  EXPECT_THAT(prose("test m.sif --cases t.csv"), HasSubstr("none even does with rows 1 and 3 together."));
  EXPECT_EQ(json("test m.sif --cases t.csv --edges optional")["open_rules"][0]["rules"], nlohmann::json({"a"}));
}

TEST_F(PartlyKnown, AnOptionalEdgeMayBeTheOnlyOne) {
  write("m.sif", "a -1 b\n");
  write("t.csv", "a,b\n0,0\n");
  EXPECT_EQ(microtome("test m.sif --cases t.csv").exit, 1);
  const nlohmann::json result = json("test m.sif --cases t.csv --edges optional");
  EXPECT_EQ(result["completions"], "3");
  EXPECT_EQ(result["open_rules"][0]["rules"], nlohmann::json({"0"}));
}

TEST_F(PartlyKnown, AnUnknownFunctionIsSharedByItsCalls) {
  write("m.aeon", "a -? x\na -? y\n$x: f(a)\n$y: !f(a)\n");
  const nlohmann::json result = json("phenotypes m.aeon");
  EXPECT_EQ(result["completions"], "2");
  for (const auto& phenotype : result["rows"][0]["phenotypes"])
    EXPECT_NE(phenotype["values"]["x"], phenotype["values"]["y"]);
  write("m.aeon", "a -> x\n$x: f(a) & f(a, a)\n");
  expect_refused("phenotypes m.aeon", "m.aeon:2:12: error: 'f' has 2 arguments here, and 1 elsewhere");
  write("m.aeon", "a -> x\nb -> x\n$x: f(a)\n");
  expect_refused("phenotypes m.aeon", "no rule for 'x' fits its regulations");
}

TEST_F(PartlyKnown, EdgesAreReadAsPeopleSaveThem) {
  for (const auto& [name, text] :
       std::vector<std::pair<std::string, std::string>>{{"m.sif", "a\t1\tc\rb\t-1\tc\r"},
                                                        {"m.txt", "a activates c # seen in 2019\nb inhibits c\n"},
                                                        {"m.csv", "source,target,sign\na,c,1\nb,c,-1\n"},
                                                        {"gate.sif", "a 1 and1\nb -1 and1\nand1 1 c\n"}}) {
    write(name, text);
    EXPECT_EQ(microtome("graph --csv " + name).out, "from,to,sign\na,c,+\nb,c,-\n") << name;
  }
  EXPECT_EQ(microtome("run gate.sif --steps 1").exit, 0);
  expect_refused("run m.sif", "'c' has regulators and no rule, so the file describes a family of networks");
  EXPECT_EQ(microtome("run m.sif --steps 1 --rule 'c = a & !b'").exit, 0);
  write("m.sif", "a pp b\n");
  expect_refused("graph m.sif", "m.sif:1:3: error: expected a sign, found 'pp'");
  write("m.sif", "a 1 x\nb 1 x\nc 1 x\nd 1 x\ne 1 x\nf 1 x\ng 1 x\n");
  expect_refused("phenotypes m.sif", "the limit is 6");
}

}  // namespace
}  // namespace microtome::testing
