// An option is used, or draws a warning. The first test goes through every option of every command, as the
// reference lists them, and demands a command line on which it changes the result or is said to have no effect.
#include <map>

#include "helpers/commands.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

struct Usage {
  /// The command and the kind of model, as in "`run`, for a stochastic network".
  std::string title;
  /// Each flag, with a value if it takes one.
  std::vector<std::pair<std::string, bool>> options;
};

std::vector<Usage> usages_in(const std::string& reference) {
  std::vector<Usage> usages;
  for (const std::string_view line : split(reference, '\n')) {
    if (line.starts_with("## `")) usages.push_back({std::string(line.substr(3))});
    if (usages.empty()) continue;
    if (!line.starts_with("| `-")) continue;
    const std::string_view written = line.substr(3, line.find('`', 3) - 3);
    usages.back().options.emplace_back(written.substr(0, written.find(' ')),
                                       written.find(' ') != std::string_view::npos);
  }
  return usages;
}

using Texts = std::vector<std::string>;

/// The command lines to add an option to, for a title that starts so.
const std::map<std::string, Texts> starts_by_title{
    {"`info`, for a reaction", {"info m.rxs", "info m.bnet"}},
    {"`info`, for a stochastic", {"info m.crn"}},
    {"`run`, for a reaction", {"run m.rxs --steps 3", "run m.rxs"}},
    {"`run`, for a stochastic", {"run m.crn --time 0.1", "run m.crn", "run m.crn --ode", "run m.crn --runs 9"}},
    {"`slice`, for a stochastic", {"slice m.crn --mark B", "slice long.crn --mark C", "slice m.crn"}},
    {"`why`, for a stochastic", {"why m.crn B"}},
    {"`step`, for a stochastic", {"step m.crn", "step m.crn --do next", "step m.crn --do 1 --do 2"}},
    {"`lint`, for a stochastic", {"lint idle.crn", "lint m.crn"}},
    {"`check`, for a test suite", {"check m.tests", "check long.tests --init A=50"}},
    {"`conserved`, for a stochastic", {"conserved m.crn"}},
    {"`compare`, for a stochastic",
     {"compare m.crn --set k=2 --runs 20", "compare m.crn --init A=3", "compare m.crn long.crn"}},
    {"`screen`, for a stochastic",
     {"screen m.crn --sweep k=1..2 --runs 9", "screen m.crn --sweep A=1..9", "screen m.crn"}},
    {"`convert`, for a stochastic", {"convert m.crn --to prism", "convert m.crn"}},
    {"`run`, for a CSP script",
     {"run m.csp --process P", "run m.csp --process Hidden", "run m.csp --process Long --steps 50", "run m.csp"}},
    {"`lint`, for a CSP script", {"lint m.csp", "lint idle.csp"}},
    {"`step`, for a CSP-OZ",
     {"step m.cspoz --class Two", "step m.cspoz --class Two --do 'next 9'", "step m.cspoz --do 1"}},
    {"`run`, for a CSP-OZ", {"run m.cspoz --class Two", "run m.cspoz"}},
    {"`slice`, for a reaction", {"slice m.rxs --mark c", "slice m.rxs --forward a", "slice m.rxs"}},
    {"`why`, for a reaction", {"why m.rxs c", "why m.rxs '!y'", "why m.rxs"}},
    {"`step`, for a reaction", {"step m.rxs", "step m.rxs --do next"}},
    {"`lint`, for a reaction", {"lint many.rxs", "lint m.rxs"}},
    {"`check`, for a reaction",
     {"check m.rxs", "check m.rxs --property 'G F c'", "check chain.bnet --property 'AG !x60'"}},
    {"`check --async`",
     {"check chain.bnet --async --property 'AG !x60'", "check m.bnet --async --property 'EF c'",
      "check m.bnet --async", "check m.bnet --property 'EF c'"}},
    {"`states --async`", {"states m.bnet --async", "states m.bnet --async --init a", "states m.bnet"}},
    {"`check --update`", {"check m.bnet --update mp --property 'EF c'", "check m.bnet --update mp"}},
    {"`attractors --update`",
     {"attractors m.bnet --update async", "attractors m.bnet --count", "attractors m.bnet --update mp"}},
    {"`run --runs`", {"run m.bnet --update async", "run m.bnet --runs 3"}},
    {"`why --long-run`", {"why m.bnet '!c' --long-run", "why m.bnet c"}},
    {"`phenotypes`", {"phenotypes m.bnet", "phenotypes m.bnet --knockouts 1"}},
    {"`screen --long-run`",
     {"screen m.bnet --long-run --knockouts 1", "screen m.bnet --long-run --forced 1",
      "screen m.bnet --knockouts 1 --target c"}},
    {"`intervene --long-run`",
     {"intervene m.bnet --long-run --prevent c", "intervene m.bnet --long-run --reach c",
      "intervene m.bnet --long-run", "intervene m.bnet --prevent c"}},
    {"`graph`", {"graph m.bnet", "graph m.bnet --upstream c"}},
    {"`test`, for a reaction", {"test m.bnet --cases seen.csv", "test m.bnet", "test m.bnet --cases midas.csv"}},
    {"`test --edges`", {"test m.sif --cases seen.csv", "test m.sif", "test m.sif --cases midas.csv"}},
    {"`phenotypes --edges`",
     {"phenotypes m.sif", "phenotypes m.sif --cases seen.csv", "phenotypes m.sif --cases midas.csv"}},
    {"`check --edges`",
     {"check m.sif --property 'AG !c'", "check m.sif", "check m.sif --property 'AG !c' --cases seen.csv",
      "check m.sif --property 'AG !c' --cases midas.csv"}},
    {"`repair`, for a reaction",
     {"repair m.bnet --cases seen.csv", "repair m.bnet --property 'EF c'", "repair m.bnet --cases midas.csv",
      "repair m.bnet --cases two.csv"}},
    {"`invariants`, for a reaction", {"invariants m.bnet", "invariants m.rxs"}},
    {"`info`, for a list", {"info m.req"}},
    {"`run`, for a list", {"run m.req"}},
    {"`why`, for a list", {"why m.req 'the lamp is lit'"}},
    {"`lint`, for a list", {"lint m.req", "lint idle.req"}},
    {"`states`, for a list", {"states m.req"}},
    {"`check`, for a list", {"check m.req"}},
    {"`info`, for a test suite", {"info m.tests"}},
    {"`info`, for a CSP script", {"info m.csp"}},
    {"`info`, for a CSP-OZ", {"info m.cspoz --class Two", "info m.cspoz"}},
    {"`graph`, for a stochastic", {"graph m.crn"}},
    {"`step`, for a CSP script",
     {"step m.csp --process P", "step m.csp --process P --do 'next 9'", "step m.csp --do 1",
      "step m.csp --do 'eval 1'"}},
    {"`worker`", {}},
    {"`check`, for a stochastic",
     {"check long.crn --property 'G(C < 40)'", "check m.crn --property 'G(A > 0)'",
      "check m.crn --property 'P=? [F B == 2]'", "check m.crn"}},
    {"`check`, for a CSP script",
     {"check m.csp", "check m.csp --property 'Knot :[deadlock free]'", "check m.csp --property 'G [a]'"}},
    {"`check`, for a CSP-OZ",
     {"check examples/cspoz/bioreactor.cspoz", "check m.cspoz --class Two", "check m.cspoz"}},
    {"`states`, for a reaction", {"states m.rxs", "states m.rxs --dot out.dot", "states chain.bnet"}},
    {"`states`, for a stochastic", {"states m.crn"}},
    {"`states`, for a CSP script", {"states m.csp --process P", "states m.csp"}},
    {"`states`, for a CSP-OZ", {"states m.cspoz --class Two", "states m.cspoz"}},
    {"`reduce`, for a reaction", {"reduce m.rxs -o out.rxs"}},
    {"`reduce`, for a CSP-OZ",
     {"reduce examples/cspoz/bioreactor.cspoz", "reduce m.cspoz --class Two", "reduce m.cspoz"}},
    {"`attractors`, for",
     {"attractors m.bnet", "attractors m.bnet --why '!c'", "attractors m.bnet --why x",
      "attractors two.bnet --why on", "attractors wide.bnet --top 1"}},
    {"`conserved`, for a reaction", {"conserved m.rxs"}},
    {"`compare`, for a reaction", {"compare m.rxs --knockout b", "compare m.rxs many.rxs", "compare m.rxs"}},
    {"`compare`, for a CSP script",
     {"compare m.csp --coarse P --detailed Q", "compare m.csp --coarse Long --detailed Q",
      "compare m.csp --coarse Q --detailed Hidden",
      "compare m.csp --coarse 'a -> STOP' --detailed '(a -> STOP |~| STOP) ||| c.1 -> STOP' --semantics F",
      "compare m.csp --coarse Long --detailed 'Long [| {a} |] STOP'", "compare m.csp --coarse P",
      "compare m.csp --coarse P --detailed Q --outputs '{b}'", "compare m.csp --detailed Q"}},
    {"`screen`, for a reaction",
     {"screen m.rxs --target c --knockouts 1", "screen m.rxs --target c", "screen m.rxs"}},
    {"`intervene`, for",
     {"intervene m.rxs --prevent c", "intervene m.rxs --prevent 'b | c'", "intervene m.rxs --prevent x",
      "intervene either.rxs --prevent goal", "intervene m.rxs"}},
    {"`test`, for a test suite",
     {"test m.tests --runs 5", "test m.tests --runs 5 --cases cases.csv", "test m.tests"}},
    {"`test`, for a CSP",
     {"test m.csp --process P --purpose Goal", "test m.csp --process P", "test m.csp --purpose Goal"}},
    {"`mutate`",
     {"mutate m.tests --runs 5 --random 2", "mutate m.tests --runs 5 --random 2 --cases cases.csv",
      "mutate m.tests --runs 5", "mutate m.tests --random 2"}},
    {"`convert`, for a reaction", {"convert m.rxs --to rxs", "convert m.rxs --to bnet", "convert m.rxs"}},
    {"`merge`", {"merge 1.json"}},
    {"`info`, for a BPMN", {"info n/sample-analysis.bpmn"}},
    {"`run`, for a BPMN", {"run n/sample-analysis.bpmn"}},
    {"`states`, for a BPMN", {"states n/sample-analysis.bpmn", "states n/sample-analysis.bpmn --untimed"}},
    {"`check`, for a BPMN", {"check n/sample-analysis.bpmn", "check long.bpmn --property 'EF finished'"}},
    {"`convert`, for a BPMN", {"convert n/sample-analysis.bpmn --to uppaal", "convert n/sample-analysis.bpmn"}},
    {"`info`, for a sequence", {"info two.puml"}},
    {"`states`, for a sequence", {"states two.puml"}},
    {"`convert`, for a sequence", {"convert two.puml --to csp", "convert n/order-design.puml"}},
    {"`compare`, for a sequence",
     {"compare two.puml --diagram 1 --other-diagram 2", "compare two.puml --diagram 1",
      "compare two.puml --other-diagram 2"}},
    {"`info`, for a page", {"info n/freezer.md"}},
    {"`lint`, for a page", {"lint typos.md"}},
    {"`test`, for a page", {"test n/freezer.md"}},
    {"`compare`, for a page", {"compare n/freezer.md n/freezer.md"}},
    {"`convert`, for a page", {"convert n/freezer.md"}},
    {"`info`, for rules", {"info n/centrifuge.steps"}},
    {"`test`, for rules", {"test n/centrifuge.steps", "test n/centrifuge.steps 'Start Spin'"}},
    {"`info`, for a ROBO", {"info n/courier.map"}},
    {"`run`, for a ROBO", {"run n/courier.irobo"}},
    {"`states`, for a ROBO", {"states n/courier.irobo"}},
    {"`check`, for a ROBO", {"check n/courier.irobo", "check long.irobo --map n/courier.map"}},
    {"`convert`, for a ROBO", {"convert n/courier.irobo", "convert n/courier.irobo --to csp"}},
    {"`info`, for a Learn", {"info n/microscopy.learn"}},
    {"`lint`, for a Learn", {"lint n/microscopy.learn", "lint bare.learn"}},
    {"`check`, for a Learn", {"check n/microscopy.learn"}},
    {"`test`, for a Learn", {"test n/microscopy.learn"}},
    {"`compare`, for a Learn", {"compare n/microscopy.learn", "compare n/microscopy.learn n/microscopy.learn"}},
    {"`convert`, for a Learn", {"convert n/microscopy.learn"}},
    {"`conflicts`, for a reaction", {"conflicts named.rxs"}},
    {"`conflicts`, for a stochastic", {"conflicts named.crn"}},
    {"`check --one-step`, for a reaction", {"check m.bnet --one-step", "check m.bnet"}},
    {"`check --one-step`, for a CSP-OZ",
     {"check m.cspoz --one-step", "check examples/cspoz/elevator.cspoz --one-step",
      "check m.cspoz --class Two --one-step", "check m.cspoz --class Two"}},
    {"`compare`, for a CSP-OZ", {"compare m.cspoz m.cspoz", "compare examples/cspoz/cache.cspoz"}},
    {"`info`, for an Event-B", {"info m.eventb"}},
    {"`run`, for an Event-B", {"run m.eventb"}},
    {"`lint`, for an Event-B", {"lint m.eventb", "lint calls.eventb"}},
    {"`states`, for an Event-B", {"states m.eventb"}},
    {"`check`, for an Event-B", {"check m.eventb", "check n/incubator.eventb"}},
    {"`check --one-step`, for an Event-B", {"check m.eventb --one-step", "check m.eventb"}},
    {"`compare`, for an Event-B", {"compare m.eventb", "compare m.eventb m.eventb"}},
    {"`reduce`, for an Event-B", {"reduce m.eventb", "reduce m.eventb --property true"}},
    {"`convert`, for an Event-B", {"convert m.eventb", "convert m.eventb --to eventb"}},
    {"`info`, for a graph", {"info n/polymer.ggx"}},
    {"`states`, for a graph", {"states n/polymer.ggx --max-growth 4", "states n/polymer.ggx"}},
    {"`check`, for a graph",
     {"check n/polymer.ggx --max-growth 4", "check n/polymer.ggx", "check n/polymer.ggx --property 'EF trimer'"}},
    {"`conflicts`, for a graph", {"conflicts n/polymer.ggx"}},
    {"`convert`, for a graph",
     {"convert n/polymer.ggx", "convert n/polymer.ggx --sequence bind,part", "convert second.ggx"}},
    {"`info`, for a modal", {"info n/pump-design.kmts"}},
    {"`compare`, for a modal", {"compare n/pump-outline.kmts n/pump-design.kmts"}},
    {"`repair`, for a modal",
     {"repair n/pump-design.kmts", "repair n/pump-design.kmts --against n/pump-outline.kmts"}},
    {"`info`, for a graded", {"info n/infection.graded"}},
    {"`check`, for a graded", {"check n/infection.graded", "check n/infection.graded --property well"}},
    {"`info`, for a linked", {"info n/tree.heap"}},
    {"`states`, for a linked", {"states n/tree.heap"}},
    {"`invariants`, for a linked", {"invariants n/tree.heap --scope 1", "invariants m.heap"}},
    {"`render`", {"render m.md", "render m.md -o out.md", "render m.md --model m.eventb"}},
};

/// The values to try, for the options that take one.
const std::map<std::string, Texts> values_by_flag{
    {"--html", {"out.html"}},
    {"--dot", {"out.dot"}},
    {"--svg", {"out.svg"}},
    {"--junit", {"out.xml"}},
    {"--witness", {"out.rxs"}},
    {"--nusmv", {"out.smv"}},
    {"--shard", {"1/2"}},
    {"--seed", {"7"}},
    {"--steps", {"1", "3"}},
    {"--pick", {"2 -o out.rxs"}},
    {"--context", {"'{a}^2.{c}^9.0'", "'{a}'", "keys.csv"}},
    {"--other-context", {"'{b}.0'"}},
    {"--init", {"c", "x", "A=2"}},
    {"--knockout", {"b", "a"}},
    {"--force", {"b", "x"}},
    {"--time", {"0.01"}},
    {"--points", {"2"}},
    {"--runs", {"2", "30"}},
    {"--max-firings", {"1"}},
    {"--max-states", {"1"}},
    {"--class", {"Two"}},
    {"--mark", {"b", "B"}},
    {"--until", {"'B > 0'"}},
    {"--run", {"2"}},
    {"--sweep", {"k=1,3"}},
    {"--measure", {"A+B"}},
    {"--scale", {"log"}},
    {"--tolerance", {"0.01"}},
    {"--at", {"3"}},
    {"--from", {"1", "better"}},
    {"--monitor", {"'never c'"}},
    {"--forward", {"b"}},
    {"--depth", {"1"}},
    {"--fair", {"c"}},
    {"--line", {"9"}},
    {"--property",
     {"'AG !b'", "'G(A > 1)'", "'Q [T= Q'", "'G F tick'", "'whenever the key is on, the lamp is lit'", "true",
      "'never c'"}},
    {"--engine", {"dd", "explicit"}},
    {"--process", {"P"}},
    {"--proof-time", {"0"}},
    {"--colour", {"b"}},
    {"--group", {"b"}},
    {"--graph", {"flow"}},
    {"--inputs", {"init", "on"}},
    {"--why", {"c"}},
    {"--in", {"1", "2"}},
    {"--top", {"1", "2"}},
    {"--max", {"1"}},
    {"--show", {"behaviour", "quantiles"}},
    {"--on", {"a", "A"}},
    {"--bisimulation", {"c"}},
    {"--coarse", {"P"}},
    {"--detailed", {"Q"}},
    {"--rename", {"'a <- b'"}},
    {"--semantics", {"F"}},
    {"--target", {"c", "b"}},
    {"--knockouts", {"1"}},
    {"--forced", {"1"}},
    {"--withheld", {"1"}},
    {"--list", {"list.txt"}},
    {"--among", {"b", "1"}},
    {"--exclude", {"b"}},
    {"--random-contexts", {"9"}},
    {"--random-starts", {"9"}},
    {"--prevent", {"c"}},
    {"--reach", {"x"}},
    {"--by", {"context", "edge"}},
    {"--size", {"2", "1"}},
    {"--threshold", {"0.9"}},
    {"--edges", {"optional"}},
    {"--model", {"long.crn", "m.eventb"}},
    {"--test", {"spent"}},
    {"--cases", {"cases.csv", "seen.csv"}},
    {"--where", {"A=2"}},
    {"--partition", {"m.tsl"}},
    {"--trials", {"2"}},
    {"--purpose", {"Goal", "1A", "quiz"}},
    {"--marks", {"'{a}'"}},
    {"--count", {"2"}},
    {"--mutants", {"mutants.csv"}},
    {"--random", {"1"}},
    {"--to", {"rxs", "sbml", "csp", "uppaal", "eventb"}},
    {"--do", {"next"}},
    {"--set", {"a=1", "k=0"}},
    {"--rule", {"'c = a'"}},
    {"--update", {"sync", "mp", "async"}},
    {"--config", {"list.txt"}},
    {"--readouts", {"b", "B", "a", "A"}},
    {"--against", {"b", "n/pump-outline.kmts"}},
    {"--conditions", {"conditions.csv"}},
    {"--score", {"c"}},
    {"--upstream", {"b"}},
    {"--attractor", {"1", "2"}},
    {"--graphml", {"out.xml"}},
    {"--outputs", {"'{b}'"}},
    {"--diagram", {"1"}},
    {"--other-diagram", {"2"}},
    {"--map", {"open.map"}},
    {"--strategy", {"lectures"}},
    {"--path", {"safety"}},
    {"--machine", {"One"}},
    {"--reading", {"contract"}},
    {"--matches", {"any"}},
    {"--start", {"Solution"}},
    {"--max-growth", {"0"}},
    {"--level", {"first"}},
    {"--sequence", {"bind,bind"}},
    {"--overlaps", {"greatest"}},
    {"--max-models", {"1"}},
    {"--scope", {"2"}},
    {"--examples", {"heaps.json"}},
    {"--max-heaps", {"1"}},
};

class Options : public CommandTest {
 protected:
  Options() {
    write("m.rxs",
          "a -> b | x\nb -> c\nc + y -> c\nb + z -> c\ninit y\nenvironment {a}^5.0\nproperty safe = never c");
    write("m.bnet", "targets, factors\nb, a\nc, b & !x\n");
    std::string chain = "targets, factors\nx0, 1\n";
    std::string wide = "targets, factors\n";
    std::string many = "a -> b\nenvironment {a}.0\n";
    for (int i = 1; i <= 60; ++i) chain += fmt::format("x{}, x{}\n", i, i - 1);
    for (int i = 1; i <= 20; ++i) wide += fmt::format("x{}, 0\n", i);
    for (int i = 1; i <= 20; ++i) many += fmt::format("lacking{0} -> made{0}\n", i);
    write("two.bnet", "targets, factors\non, 1\nlatch, latch\n");
    write("either.rxs", "s -> a + b\na -> goal\nb -> goal\nenvironment {s}.{}^3.0");
    write("chain.bnet", chain);
    write("wide.bnet", wide);
    write("many.rxs", many);
    write("m.crn", "const k = 1\n2 A -> B\nA -> C @ k\ninit A = 9");
    std::string idle;
    for (int i = 1; i <= 20; ++i) idle += fmt::format("lacking{0} -> A\n", i);
    write("idle.crn", idle + "init A = 1");
    write("long.crn", "A + T -> B + U\nB + U -> C + T\ninit A = 50, T = 1");
    write("long.tests", "model long.crn\ninputs A\ntest few: G(C < 40)");
    write("m.tests", "model m.crn\ninputs A\ntest spent: FG(A == 0)\ntest some: F(B > 0)");
    write("cases.csv", "A\n2\n3\n");
    write("m.tsl", "A:\n  3.\n");
    write("mutants.csv", "name,operation,reaction,new\nless,remove,1,\n");
    write("m.sif", "a 1 b\nb 1 c\nx -1 c\n");
    write("seen.csv", "a,c\n1,1\n1,1\n");
    write("two.csv", "a,x,b,c\n1,1,0,\n0,1,1,1\n0,0,1,0\n");
    write("midas.csv", "TR:a,TR:x,DA:ALL,DV:c\n1,0,5,0.8\n");
    write("keys.csv", "key\non\non\n");
    write("m.req",
          "The count ranges from 0 to 40. Initially, the count is 0 and the lamp is dark.\n"
          "When the key is on, the unit shall add 1 to the count, assign lit to the lamp.\n"
          "Otherwise, the count keeps its value. check sentence: for all paths, globally, the count is lower than "
          "40.");
    std::string uncovered;
    for (int i = 1; i <= 10; ++i)
      uncovered += fmt::format("When the key is on, the unit shall assign lit to the lamp{}.\n", i);
    write("idle.req", uncovered);
    write("list.txt", "b\n");
    write("conditions.csv", "a\n1\n");
    write("m.csp",
          "channel a, b, accept\nchannel c : {0..99}\nP = a -> P [] b -> P\nQ = a -> Q |~| b -> (a -> STOP ||| "
          "c.1 -> STOP)\n"
          "Count(n) = if n == 90 then a -> STOP else c.n -> Count(n + 1)\nLong = Count(0)\nHidden = (c.0 -> a -> "
          "b -> c.2 -> STOP ||| accept -> STOP) \\ {c.0}\n"
          "Goal = [] e : {a, b} @ e -> accept -> STOP\nassert Long :[deadlock free]\nassert RUN({a, b, accept}) "
          "[T= Hidden\n"
          "assert RUN({a}) [T= (b -> STOP ||| a -> c.1 -> STOP) \\ {b}\n"
          "Knot = (a -> b -> STOP [| {a, b} |] b -> a -> STOP) ||| c.0 -> STOP\nMixed = {1, true}\n");
    write("idle.csp", "channel a, b, c, d, e, f, g, h, i, j\n");
    const std::string body =
        "  chan tick, tock\n  main = tick -> main [] tock -> main\n  property ticks = G F tick\nend\n";
    write("m.cspoz", "class One\n" + body + "class Two\n" + body);
    microtome("test m.tests --runs 2 --shard 1/1 -o 1.json");
    write_further_notations();
  }

  void write_further_notations() const {
    sandbox_.shell("ln -s examples/notations n");
    std::string tasks;
    std::string steps = "|Id|Action|Response|\n|-|-|-|\n";
    std::string objects;
    for (int i = 0; i < 40; ++i) {
      tasks += fmt::format(
          "<task id='t{0}'/><task id='u{0}'/><sequenceFlow id='f{0}' sourceRef='t{0}' targetRef='u{0}'/>", i);
      steps += fmt::format("|{0}|Press the button {0}|Press a button {0}|\n", i);
      objects += fmt::format("<'o{}>, ", i);
    }
    write("long.bpmn", "<definitions xmlns='http://www.omg.org/spec/BPMN/20100524/MODEL'><process>" + tasks +
                           "</process></definitions>");
    write("typos.md", steps);
    write("bare.learn", "course on \"c\" teaches " + objects + "<'last>");
    write("two.puml", "@startuml\nA -> B : a\n@enduml\n@startuml\nA -> B : b\n@enduml\n");
    write("open.map", "@");
    write("long.irobo", "left(50)");
    write("named.rxs", "a -> b\nb -> c\nc -> a");
    write("named.crn", "A -> B\nB -> A");
    const std::string machine =
        " sees C variables x invariants x : 0..1 events event INITIALISATION then x := 0 end event ";
    write("m.eventb", "context C constants a axioms a : 0..1 end machine Zero" + machine +
                          "go then x :: 0..1 end end machine One refines Zero" + machine +
                          "go refines go then x :: 0..1 end end machine Two refines One" + machine +
                          "go refines go then x :: 0..1 end end");
    std::string calls = "machine M events interface event never where false end";
    for (int i = 0; i < 20; ++i) calls += fmt::format(" event e{} then never() end", i);
    write("calls.eventb", calls + " end");
    sandbox_.shell(
        "sed 's/\"part\"/\"2rule_left_x\"/; s/\"trimer\"/\"2rule_right_x\"/' n/polymer.ggx >second.ggx");
    write("m.heap", "sig List { head : Node? } sig Node { next : Node? } scope 1\nrepOK(h) = head(h) == Null");
    write("heaps.json", R"([{"valid": true}])");
    write("m.md", "\\probrepl{a = 0}");
  }

  /// The exit code of a command, with all that it prints and writes.
  std::string effect_of(const std::string& command) const {
    const std::string script = "rm -f out.*; microtome " + command +
                               " >printed 2>messages; echo $?; cat printed out.*; " +
                               "grep -c 'is of type' messages";
    return sandbox_.shell(script, "next 2\nuntil x\nwhy !y at 1\n").out;
  }

  bool is_used_or_named(const std::string& command, const std::string& flag, const std::string& value) const {
    // An option that selects the command is in all of its lines.
    if ((command + " ").find(flag + " ") != std::string::npos) return flag == "--update";
    const std::string with = effect_of(fmt::format("{} {} {}", command, flag, value));
    if (with.starts_with("2\n")) return sandbox_.read("messages").find("has no " + flag) != std::string::npos;
    return sandbox_.read("messages").find(flag + " has no effect") != std::string::npos ||
           with != plain_effect_of(command);
  }

  const std::string& plain_effect_of(const std::string& command) const {
    if (!plain_effects_.contains(command)) plain_effects_[command] = effect_of(command);
    return plain_effects_[command];
  }

  mutable std::map<std::string, std::string> plain_effects_;
};

TEST_F(Options, SlowEachIsUsedOrDrawsAWarning) {
  std::size_t tried = 0;
  for (const Usage& usage : usages_in(microtome("--reference").out)) {
    // The server never ends, and tests/web/server.test.mjs tries its options.
    if (usage.title == "`serve`") continue;
    const auto starts = std::ranges::find_if(
        starts_by_title, [&](const auto& entry) { return usage.title.starts_with(entry.first); });
    ASSERT_NE(starts, starts_by_title.end()) << "give " << usage.title << " command lines to try";
    for (const auto& [flag, takes_value] : usage.options) {
      ASSERT_TRUE(!takes_value || values_by_flag.contains(flag)) << "give " << flag << " a value to try";
      bool is_used = false;
      for (const std::string& value : takes_value ? values_by_flag.at(flag) : Texts{""}) {
        for (const std::string& start : starts->second) is_used = is_used || is_used_or_named(start, flag, value);
      }
      EXPECT_TRUE(is_used) << flag << " of " << usage.title << " is ignored in silence";
      ++tried;
    }
  }
  EXPECT_GT(tried, 250U);
}

TEST_F(Options, OneThatAnotherMakesIdleIsNamed) {
  for (const auto& [command, flag] : std::vector<std::pair<std::string, std::string>>{
           {"screen examples/apoptosis.rxs --target death --list <(echo ATM) --exclude ATM", "--exclude"},
           {"screen examples/apoptosis.rxs --target death --among ATM", "--among"},
           {"screen examples/apoptosis.rxs --target death --knockouts 1 --csv --top 1", "--top"},
           {"run examples/apoptosis.rxs --whole", "--whole"},
           {"run examples/apoptosis.rxs --csv --labels", "--labels"},
           {"run examples/apoptosis.rxs --seed 2", "--seed"},
           {"why examples/crossing.rxs --monitor 'never on-east' --seed 2", "--seed"},
           {"check examples/crossing.rxs --brief --depth 1", "--depth"},
           {"attractors examples/stress-response.bnet --inputs free --init damage", "--init"},
           {"attractors examples/stress-response.bnet --why p53 --basins", "--basins"},
           {"check examples/csp/philosophers.csp --json --reveal", "--reveal"},
           {"reduce examples/cspoz/elevator.cspoz --graph flow", "--graph"},
           {"check examples/cspoz/elevator.cspoz --no-reduce --proof-time 1", "--proof-time"}}) {
    expect_warned(command, flag + " has no effect");
  }
}

}  // namespace
}  // namespace microtome::testing
