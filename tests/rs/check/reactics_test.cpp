#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "helpers/cases.hpp"
#include "helpers/errors.hpp"
#include "helpers/seeds.hpp"
#include "rs/check/check.hpp"
#include "rs/check/states.hpp"
#include "rs/formats/reactics/reader.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using ::testing::HasSubstr;

rs::Model reactics_model(const std::string& text) {
  Warnings warnings;
  return rs::read_reactics(Source("model.rs", text), warnings, Budget());
}

std::string_view verdict_in(rs::Model model, const std::string& formula, rs::Engine engine = rs::Engine::Auto) {
  Warnings warnings;
  const rs::Property property{"p", rs::read_reactics_property(model, Source("formula", formula), warnings)};
  return name_of(rs::check(model, property, {.engine = engine}, Budget()).verdict);
}

TEST(Reactics, EveryExpectedRowMatchesSlow) {
  REQUIRE_CASES();
  const Sandbox sandbox;
  const std::string table = read_whole(case_path("reactics/expected.csv"));
  int rows = 0;
  for (const std::string_view line : split(table, '\n')) {
    if (line.empty() || line.starts_with("model,")) continue;
    const auto cells = texts_of(split(line, ','), std::identity());
    const std::string file = case_path("reactics/" + cells[0]);
    const Outcome checked = sandbox.run({"check", file, "--property", cells[1], "--json"});
    EXPECT_EQ(checked.json()["results"][0]["verdict"], cells[2]) << line;
    EXPECT_EQ(checked.exit, cells[2] == "holds" ? 0 : 1) << line;
    for (const char* engine : {"explicit", "dd"}) {
      if (cells[3].empty()) break;
      EXPECT_EQ(sandbox.run({"states", file, "--engine", engine, "--json"}).json()["states"], cells[3]) << line;
    }
    ++rows;
  }
  EXPECT_EQ(rows, 53);
}

TEST(Reactics, EveryPublishedModelRunsSlow) {
  REQUIRE_CASES();
  const Sandbox sandbox;
  for (const auto& file : case_files("reactics", ".rs")) {
    const Outcome ran = sandbox.run({"run", file, "--steps", "30", "--json"});
    EXPECT_EQ(ran.err, "") << file;
    EXPECT_EQ(ran.json()["steps"].size(), 31U) << file;
  }
}

/// ReactICS's own answers, but for until, common knowledge and its default mode's IMPLIES, which it gets wrong.
TEST(Reactics, AgreesWithTheProbes) {
  REQUIRE_CASES();
  const std::string log = read_whole(case_path("reactics/probes/reactics-output.txt"));
  std::string probe;
  int compared = 0;
  for (const std::string_view line : split(log, '\n')) {
    if (line.starts_with("== ")) probe = line.substr(3);
    const std::size_t arrow = line.find("  => rc=");
    if (arrow == std::string_view::npos || line.find(" Formula ") == std::string_view::npos ||
        probe == "p20_dupprop")
      continue;
    const std::string formula(line.substr(0, arrow));
    if (formula.find("U(") != std::string::npos || formula.find("C[") != std::string::npos) continue;
    const rs::Model model = reactics_model(read_whole(case_path("reactics/probes/" + probe + ".rs")));
    for (const auto engine : {rs::Engine::Auto, rs::Engine::Explicit, rs::Engine::Dd}) {
      EXPECT_EQ(verdict_in(model, formula, engine), line.ends_with("holds") ? "holds" : "fails")
          << probe << ": " << formula;
    }
    ++compared;
  }
  EXPECT_GT(compared, 60);
}

constexpr const char* two_cells = R"(options { use-context-automaton; };
reactions { p { {{a}, {} -> {b}}; {{b}, {} -> {c}}; {{z}, {} -> {n}}; }; q { {{x}, {} -> {y}}; }; };
context-automaton { states { s0, s1 };
  transitions { {p={a}}: s0 -> s1; {p={a} q={x}}: s0 -> s1; {p={}}: s1 -> s1 }; };
)";

TEST(Reactics, UntilAndCommonKnowledgeHaveTheirTextbookMeaning) {
  const rs::Model model = reactics_model(two_cells);
  EXPECT_EQ(verdict_in(model, "EU(~p.c, p.n)"), "fails");
  EXPECT_EQ(verdict_in(model, "EU(p.n, ~p.b)"), "holds");
  EXPECT_EQ(verdict_in(model, "AU(~p.c, p.c)"), "holds");
  EXPECT_EQ(verdict_in(model, "C[p](p.b AND ~p.b)"), "fails");
  EXPECT_EQ(verdict_in(model, "AG(q.y IMPLIES C[q](q.y))"), "holds");
  EXPECT_EQ(verdict_in(model, "AG(q.y IMPLIES C[p,q](q.y))"), "fails");
  EXPECT_EQ(verdict_in(model, "AX NC[p,q](p.c)"), "holds");
}

TEST(Reactics, FaultsAreLocated) {
  const auto fault = [](const std::string& from, const std::string& to) {
    std::string text = two_cells;
    return error_of([&] { reactics_model(text.replace(text.find(from), from.size(), to)); });
  };
  EXPECT_THAT(fault("{p={a}}:", "{p={drug}}:"), HasSubstr("4:21: unknown entity 'drug'"));
  EXPECT_THAT(fault("s1 -> s1", "s1 -> s9"), HasSubstr("unknown location 's9'"));
  EXPECT_THAT(fault("s1 -> s1", "s1 -> s1 : r.b"), HasSubstr("unknown process 'r'"));
  EXPECT_THAT(fault("{{a}, {} ->", "{{a} ->"), HasSubstr("2:22: expected ','"));
  EXPECT_THAT(fault("reactions", "reaction"), HasSubstr("did you mean 'reactions'"));
  EXPECT_THAT(error_of([] { reactics_model("reactions { p { {{a}, {} -> {b}}; }; };"); }),
              HasSubstr("no context automaton"));
  std::string chain = "p.b";
  for (int i = 0; i < 40; ++i) chain += " XOR p.c";
  EXPECT_THAT(error_of([&] { verdict_in(reactics_model(two_cells), chain); }), HasSubstr("too large"));
}

/// A random network, with its semantics written straight from ReactICS's definition. Sets of species are bit
/// masks.
struct RandomNetwork {
  static constexpr unsigned species = 4;
  struct Rule {
    unsigned reactants, inhibitors, products;
  };
  struct Transition {
    std::map<std::size_t, unsigned> contexts;
    std::uint64_t source, target;
  };
  std::vector<std::vector<Rule>> processes;
  std::vector<Transition> transitions;

  explicit RandomNetwork(Random random) : processes(2 + random.below(5)) {
    const auto one = [&] { return 1U << random.below(species); };
    for (auto& rules : processes) {
      while (rules.size() < 3)
        rules.push_back({one() | (random.chance(0.3) ? one() : 0), random.chance(0.5) ? one() : 0, one()});
    }
    processes[0].push_back({15, 15, 15});
    while (transitions.size() < 6) {
      Transition& added = transitions.emplace_back(Transition{{}, random.below(2), random.below(2)});
      for (std::size_t p = 0; p < processes.size(); ++p) {
        if (random.chance(0.65)) added.contexts[p] = random.chance(0.5) ? one() : 0;
      }
    }
  }

  static std::string set_text(unsigned mask) {
    std::string text;
    for (unsigned e = 0; e < species; ++e) text += ((mask >> e) & 1) != 0 ? fmt::format("e{},", e) : "";
    return "{" + text + "}";
  }

  std::string text() const {
    std::string out = "reactions {";
    for (std::size_t p = 0; p < processes.size(); ++p) {
      out += fmt::format("p{} {{", p);
      for (const Rule& rule : processes[p])
        out += fmt::format("{{{}, {} -> {}}};", set_text(rule.reactants), set_text(rule.inhibitors),
                           set_text(rule.products));
      out += "};";
    }
    out += "}; context-automaton { states {s0, s1}; transitions {";
    for (const Transition& transition : transitions) {
      out += "{";
      for (const auto& [p, context] : transition.contexts) out += fmt::format("p{}={} ", p, set_text(context));
      out += fmt::format("}} : s{} -> s{};", transition.source, transition.target);
    }
    return out + "}; };";
  }

  /// Each state is what the processes hold, and then the location.
  std::set<std::vector<unsigned>> reachable() const {
    std::vector<std::vector<unsigned>> queue{std::vector<unsigned>(processes.size() + 1)};
    std::set<std::vector<unsigned>> seen(queue.begin(), queue.end());
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const Transition& transition : transitions) {
        std::vector<unsigned> next = queue[i];
        if (std::exchange(next.back(), transition.target) != transition.source) continue;
        unsigned shared = 0;
        for (const auto& [p, context] : transition.contexts) shared |= std::exchange(next[p], 0);
        for (const auto& [p, context] : transition.contexts) {
          for (const auto [reactants, inhibitors, products] : processes[p]) {
            if ((reactants & ~(shared | context)) == 0 && (inhibitors & (shared | context)) == 0)
              next[p] |= products;
          }
        }
        if (seen.insert(next).second) queue.push_back(next);
      }
    }
    return seen;
  }
};

TEST(Reactics, LoweringKeepsTheStatesOfRandomNetworks) {
  int with_shared_entities = 0;
  for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
    const RandomNetwork network{Random(seed)};
    const rs::Model model = reactics_model(network.text());
    const auto states = network.reachable();
    with_shared_entities += model.contexts.guards.empty() ? 0 : 1;
    for (const auto engine : {rs::Engine::Explicit, rs::Engine::Dd}) {
      ASSERT_EQ(rs::count_reachable(model, engine, Budget()).states, std::to_string(states.size()))
          << network.text();
    }
    std::vector<std::string> literals;
    for (std::size_t p = 0; p < network.processes.size(); ++p) {
      for (unsigned e = 0; e < RandomNetwork::species; ++e) {
        literals.push_back(fmt::format("{}p{}.e{}", (((*states.rbegin())[p] >> e) & 1) != 0 ? "" : "~", p, e));
      }
    }
    ASSERT_EQ(verdict_in(model, "EF(" + join(literals, " AND ") + ")"), "holds") << network.text();
  }
  EXPECT_GT(with_shared_entities, often_enough(20));
}

}  // namespace
}  // namespace microtome::testing
