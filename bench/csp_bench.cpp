// Saturation against Meddly and against breadth-first search, and explicit search against Spin, in CPU time on one
// core. docs/studies/performance/csp.md has the method.
//
//   csp_bench [MEDDLY_EXAMPLES_FOLDER [SPIN]]

#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "csp/check/checker.hpp"
#include "csp/formats/cspm_reader.hpp"
#include "measure.hpp"
#include "support/deep_stack.hpp"

namespace {

using namespace microtome;
using namespace microtome::bench;

constexpr int rounds = 5;
constexpr int explicit_philosophers = 14;

struct Printed {
  std::string text;
  double seconds = 0;

  /// The word that follows `lead`.
  std::string after(std::string_view lead) const {
    if (text.find(lead) == std::string::npos)
      throw std::runtime_error(fmt::format("a peer did not print '{}'", lead));
    const std::size_t start = text.find(lead) + lead.size();
    return text.substr(start, text.find_first_of(" \n", start) - start);
  }
};

Printed run_shell(const std::string& command) {
  const Usage usage = try_program({"sh", "-c", fmt::format("({}) 2>&1 | head -c 1000000", command)});
  return {usage.output, usage.seconds};
}

/// An example script, with its constant N replaced if it has one.
Source example(const std::string& name, int size) {
  std::string text(Source::read(MICROTOME_ROOT "/examples/csp/" + name).text());
  if (const std::size_t line = text.find("\nN = "); line != std::string::npos) {
    text.replace(line + 5, text.find('\n', line + 5) - line - 5, std::to_string(size));
  }
  return {name, text};
}

struct Loaded {
  Loaded(const Source& source, const std::string& process)
      : script(csp::read_cspm(source, warnings)),
        evaluator(script, budget),
        semantics(evaluator),
        network(semantics, evaluator.process(csp::read_cspm_expression(script, Source("process", process)))) {}

  Warnings warnings;
  Budget budget;
  csp::Script script;
  csp::Evaluator evaluator;
  csp::Semantics semantics;
  csp::Network network;
};

struct Model {
  std::string file;
  int size = 0;

  std::string name() const { return fmt::format("{} {}", std::filesystem::path(file).stem().string(), size); }
  std::string process() const { return file == "kanban.csp" ? fmt::format("KANBAN({})", size) : "SYSTEM"; }
};

/// Each time is the least of several rounds.
struct Phases {
  double reading = HUGE_VAL;
  double ordering = HUGE_VAL;
  double reaching = HUGE_VAL;
  std::string states;
  std::size_t peak_nodes = 0;
  std::size_t final_nodes = 0;
};

Phases reach(const Model& model, bool breadth_first) {
  Phases best;
  for (int round = 0; round < (breadth_first ? 1 : rounds); ++round) {
    std::optional<Loaded> loaded;
    std::optional<csp::SymbolicNetwork> network;
    std::optional<mdd::StateSpace> space;
    std::optional<mdd::StateSet> states;
    best.reading =
        std::min(best.reading, cpu_seconds([&] {
                   network.emplace(loaded.emplace(example(model.file, model.size), model.process()).network);
                 }));
    best.ordering = std::min(best.ordering, cpu_seconds([&] { space.emplace(*network, loaded->budget); }));
    best.reaching = std::min(best.reaching, cpu_seconds([&] {
                               states = breadth_first ? space->reachable_breadth_first() : space->reachable();
                             }));
    best.states = space->count(*states);
    best.peak_nodes = space->peak_nodes();
    best.final_nodes = space->nodes_of(*states);
  }
  return best;
}

void against_meddly(const std::string& folder) {
  fmt::print(
      "| Model | Read script | Order levels | Saturate | Meddly: build relation | Meddly: saturate | Ratio |\n");
  for (const Model& model : {Model{"kanban.csp", 50}, Model{"ring.csp", 1000}}) {
    const Phases ours = reach(model, false);
    double building = HUGE_VAL;
    double saturating = HUGE_VAL;
    for (int round = 0; round < rounds && !folder.empty(); ++round) {
      const Printed peer =
          run_shell(model.file == "kanban.csp"
                        ? fmt::format("timeout 300 '{}/kanban' {} -sat1 -exact", folder, model.size)
                        : fmt::format("timeout 300 '{}/dining_phils' -sat1 -exact -n{}", folder, model.size));
      ensure(peer.after("Exactly ") == ours.states, "Meddly counts as many states");
      building = std::min(building, std::stod(peer.after("Next-state function construction took ")));
      saturating = std::min(saturating, std::stod(peer.after("Reachability set construction took ")));
    }
    fmt::print(
        "| {} | {:.4f} s | {:.4f} s | {:.4f} s |{}\n", model.name(), ours.reading, ours.ordering, ours.reaching,
        folder.empty()
            ? " | | |"
            : fmt::format(" {:.3f} s | {:.3f} s | {:.1f} |", building, saturating, saturating / ours.reaching));
  }
  if (folder.empty()) return;
  const Scratch ring("ring.csp", std::string(example("ring.csp", 1000).text()));
  const auto least_time = [](const std::vector<std::string>& words) {
    return least_of(rounds, [&] { return run_program(words).seconds; });
  };
  fmt::print("Whole commands for 1,000 philosophers: {:.3f} s, of which {:.3f} s to start; Meddly {:.3f} s\n",
             least_time({MICROTOME_PROGRAM, "states", ring.path(), "--threads", "1"}),
             least_time({MICROTOME_PROGRAM, "--version"}),
             least_time({folder + "/dining_phils", "-sat1", "-exact", "-n1000"}));
}

void against_breadth_first() {
  fmt::print("\n| Model | Final nodes | Saturation | Peak nodes | Breadth first | Peak nodes | Ratio |\n");
  for (const Model& model : {Model{"kanban.csp", 20}, Model{"ring.csp", 100}}) {
    const Phases fast = reach(model, false);
    const Phases slow = reach(model, true);
    ensure(fast.states == slow.states, "both methods reach the same states");
    fmt::print("| {} | {} | {:.4f} s | {} | {:.2f} s | {} | {:.0f} |\n", model.name(), fast.final_nodes,
               fast.reaching, fast.peak_nodes, slow.reaching, slow.peak_nodes, slow.reaching / fast.reaching);
  }
}

/// MENDED of philosophers.csp. A fork is one bit, which gives the same states and spares Spin a process.
std::string philosophers_in_promela() {
  std::string text;
  for (int i = 0; i < explicit_philosophers; ++i) text += fmt::format("bit f{};\n", i);
  for (int left = 0; left < explicit_philosophers; ++left) {
    const int right = (left + 1) % explicit_philosophers;
    text += fmt::format(
        "active proctype p{0}() {{ do :: d_step {{ !f{2} -> f{2} = 1 }}; d_step {{ !f{3} -> f{3} = 1 }}; f{0} = "
        "0; f{1} = 0 od }}\n",
        left, right, left == 0 ? right : left, left == 0 ? left : right);
  }
  return text;
}

void against_spin(const std::string& spin) {
  csp::AssertionResult result;
  const double ours = cpu_seconds([&] {
    Loaded loaded(example("philosophers.csp", explicit_philosophers), "MENDED");
    const csp::Assertion assertion =
        csp::read_cspm_assertion(loaded.script, Source("assertion", "MENDED :[deadlock free]"));
    result = csp::Checker(loaded.evaluator, engine::Engine::Explicit).check(assertion);
  });
  fmt::print("\n| Search of {} states | Time | Ratio |\n| Microtome | {:.2f} s | |\n", result.states, ours);
  if (spin.empty()) return;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("csp_bench-{}", getpid());
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "table.pml") << philosophers_in_promela();
  for (const auto& [name, flags] : {std::pair("breadth first", "-DBFS"), std::pair("depth first", "")}) {
    run_shell(fmt::format("cd '{}' && '{}' -a table.pml && cc -O2 -DSAFETY -DNOREDUCE -DNOFAIR {} -o pan pan.c",
                          folder.string(), spin, flags));
    const Printed peer = run_shell(fmt::format("cd '{}' && timeout 600 ./pan -w24 -m5000000", folder.string()));
    ensure(peer.text.find(result.states + " states, stored") != std::string::npos && peer.after("errors: ") == "0",
           "Spin searches as many states");
    fmt::print("| Spin, {} | {:.2f} s | {:.1f} |\n", name, peer.seconds, peer.seconds / ours);
  }
  std::filesystem::remove_all(folder);
}

/// The whole command in wall time, on a script with two assertions that take about as long as each other.
void on_two_cores() {
  constexpr int seats = 3000;
  std::string text(example("philosophers.csp", seats).text());
  text = text.substr(0, text.find("\nassert")) +
         "\nOTHER = Table(\\ i @ if i == 1 then Contrary(i) else Phil(i))"
         "\nassert MENDED :[deadlock free]\nassert OTHER :[deadlock free]\n";
  const Scratch script("two.csp", text);
  const auto seconds_on = [&](const char* threads) {
    return least_of(rounds, [&] {
      return wall_seconds([&] {
        ensure(try_program({MICROTOME_PROGRAM, "check", script.path(), "--threads", threads}).exit == 0,
               "both hold");
      });
    });
  };
  const double one = seconds_on("1");
  const double two = seconds_on("2");
  fmt::print(
      "\n| Two assertions on {} philosophers | One thread | Two | Ratio |\n| | {:.2f} s | {:.2f} s | {:.1f} |\n",
      seats, one, two, one / two);
}

}  // namespace

int main(int argc, char** argv) {
  const tbb::global_control one_core(tbb::global_control::max_allowed_parallelism, 1);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    with_deep_stack([&] {
      against_meddly(argc > 1 ? argv[1] : "");
      against_breadth_first();
      on_two_cores();
      against_spin(argc > 2 ? argv[2] : "");
    });
  } catch (const std::exception& error) {
    std::fputs(fmt::format("csp_bench: {}\n", error.what()).c_str(), stderr);
    return 1;
  }
}
