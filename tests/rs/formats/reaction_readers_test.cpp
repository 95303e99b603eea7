#include <gmock/gmock.h>

#include "helpers/cases.hpp"
#include "helpers/errors.hpp"
#include "helpers/reaction_systems.hpp"
#include "rs/lowering/transition_system.hpp"
#include "rs/model/notation.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string first_reaction(const std::string& text, const std::string& name = "model.rxs") {
  const rs::Model model = model_of(text, name);
  return rs::written_reaction(model, model.reactions.at(0));
}

TEST(RxsReader, ReadsEachFormOfReaction) {
  for (const char* text :
       {"a -> b + c | d", ". -> a", "a -> b | b after 1 for 2", "a(x+1) + b(2x+3) -> c(x+1) + d(4) | b(9)",
        "\"hsf3:hse\" + IL-6 -> NF.kB + β-catenin", "\"init\" -> \"after\""}) {
    EXPECT_EQ(first_reaction(text), text);
  }
  EXPECT_EQ(first_reaction("slow: a,b->c | d e for 2 # note"), "a + b -> c | d + e for 2");
  EXPECT_EQ(first_reaction("init -> context"), "\"init\" -> \"context\"");
}

TEST(RxsReader, AFormulaMayComeBeforeItsReactions) {
  const rs::Model model = model_of("property p = never fired(late) | b\nfirst: . -> a\nlate: a -> b");
  EXPECT_EQ(model.atoms.at(0).reaction, 1U);
}

TEST(RxsReader, FaultsAreLocated) {
  const auto error = [](const std::string& text) { return error_of([&] { model_of(text); }); };
  EXPECT_THAT(error("a -> b\nc d -> e"), StartsWith("2:3: expected '+' or '->', found 'd'"));
  EXPECT_THAT(error("a -> b\nenviroment X"), HasSubstr("did you mean 'environment'?"));
  EXPECT_THAT(error("a -> "), StartsWith("1:6: expected an entity"));
  EXPECT_THAT(error("r: a -> b\nr: b -> c"), StartsWith("2:1: the reaction 'r' is already defined on line 1"));
  EXPECT_THAT(error("a -> b(x+1)"), HasSubstr("a product uses x, and no reactant does"));
  EXPECT_THAT(error("a(x+1) -> b | c(x+1)"), HasSubstr("an inhibitor's level cannot use x"));
  EXPECT_THAT(error("a(0) -> b"), HasSubstr("levels start at 1"));
  EXPECT_THAT(error("a -> b for 0"), HasSubstr("a duration is at least 1"));
  EXPECT_THAT(error("a -> b after 99999999999"), HasSubstr("too large"));
  EXPECT_THAT(error("a -> hsf3:hse"), HasSubstr("needs double quotes"));
  EXPECT_EQ(error("alpha -> b\nproperty p = never alpah"), "2:20: unknown entity 'alpah' | did you mean 'alpha'?");
}

TEST(BrsimReader, APlusMayEndAName) {
  EXPECT_EQ(first_reaction("Ca2+ + CaM -> a+b | c d\n---\n.", "m.rs"), "\"Ca2+\" + CaM -> a + b | c + d");
  EXPECT_THAT(error_of([] { model_of("a -> b -> c\n---", "m.rs"); }), StartsWith("1:8:"));
}

TEST(BrsimReader, ReadsFilesAsTheyWereTyped) {
  REQUIRE_CASES();
  const std::map<std::string, std::string> unusual{{"blank.rsy", " / b / b"},
                                                   {"wsline.rsy", " / b / b"},
                                                   {"typo.rsy", " / "},
                                                   {"noctx.rsy", " /  / "},
                                                   {"conserved-missed.rs", " /  / "}};
  const auto files = case_files("reaction-systems/as-typed", "");
  EXPECT_EQ(files.size(), 13U);
  for (const auto& path : files) {
    if (path.filename() == "two.rsy") {
      EXPECT_THAT(error_of([&] { model_in(path); }), StartsWith("1:1: expected 3 columns"));
    } else {
      EXPECT_EQ(results_of(model_in(path), 2),
                unusual.contains(path.filename()) ? unusual.at(path.filename()) : " / b")
          << path;
    }
  }
}

TEST(BioResolveReader, ReadsTheLanguage) {
  const std::string text = R"(myentities([rec]). % mycontext("[nil]").
    other(X) :- write('a. b'), mycontext(X).
    myreactions([ react([lig,rec],[drug],['Sig']), /* kept */ react([rec],[],[rec]) ]).
    myenvironment("[ feed = {lig}.feed, dose = (?{},{drug},{drug}?.dose + nil) ]").
    mycontext("[feed, <1,dose>.{}.nil]").)";
  EXPECT_EQ(results_of(model_of(text, "m.pl"), 9), "rec / rec / Sig rec");
  EXPECT_THAT(error_of([] { model_of("myreactions([react([A],[],[b])]).", "m.pl"); }),
              StartsWith("1:21: Prolog reads this as a variable"));
  EXPECT_THAT(error_of([] { model_of("myreactions([]).\nmyenvironment('[x = x]').", "m.pl"); }),
              HasSubstr("unguarded"));
}

TEST(BioResolveReader, EveryCaseRunsAndHasBioResolvesStates) {
  REQUIRE_CASES();
  // As BioResolve counts them.
  const std::map<std::string, std::uint64_t> states{
      {"toy-student.pl", 6}, {"BT474.pl", 5}, {"datamod23.pl", 2541}, {"mex3.pl", 27}, {"mex6.pl", 319}};
  const auto files = case_files("bioresolve", ".pl");
  EXPECT_EQ(files.size(), 8U);
  for (const auto& path : files) {
    const rs::Model model = model_in(path);
    EXPECT_GT(trace_of(model, 20).length(), 0U) << path;
    if (!states.contains(path.filename())) continue;
    const Budget budget;
    rs::ModelSystem system(model, budget);
    EXPECT_EQ(engine::count_states(system, budget).states, states.at(path.filename())) << path;
  }
}

TEST(RxsReader, WarnsWhenTwoReactionsWouldBeShownAlike) {
  Warnings warnings;
  model_of("r2: a -> b\nb -> a\nr1: a -> a\n", "m.rxs", &warnings);
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_EQ(warnings[0].line, 2U);
  EXPECT_EQ(warnings[0].message, "this reaction is shown as r2, which is also the name of the one on line 1");
}

}  // namespace
}  // namespace microtome::testing
