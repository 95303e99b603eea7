// Time and peak memory of each main command, at its usual size and at ten times that.

#include <functional>

#include "erbb.hpp"
#include "support/text.hpp"

namespace {

using namespace microtome;
using namespace microtome::bench;

using Words = std::vector<std::string>;

/// `arguments` gives the command's arguments for a scale of 1 or 10.
void measure_row(const std::string& command, const std::string& size, const std::function<Words(int)>& arguments) {
  fmt::print("| `{}` | {} |", command, size);
  std::array<double, 2> seconds{};
  for (const int scale : {1, 10}) {
    const auto name = split_words(command);
    Words words{MICROTOME_PROGRAM, std::string(name[0])};
    for (std::string& word : arguments(scale)) words.push_back(std::move(word));
    words.insert(words.end(), name.begin() + 1, name.end());
    Usage usage;
    seconds[scale / 10] = least_of(3, [&] { return (usage = run_program(words)).seconds; });
    fmt::print(" {:.2f} s, {:.0f} MB |", seconds[scale / 10], usage.megabytes);
  }
  fmt::print(" {:.1f} |\n", seconds[1] / seconds[0]);
}

std::string example(const std::string& name) {
  return MICROTOME_ROOT "/examples/" + name;
}

/// An example in which the number after `setting` is ten times as large.
std::string scaled_example(const std::string& name, const std::string& setting) {
  std::string text(Source::read(example(name)).text());
  ensure(text.find(setting) != std::string::npos, "the example has the setting");
  return text.insert(text.find(setting) + setting.size(), "0");
}

/// A program's peak memory starts from that of the one that ran it, so a large text is made in another process.
void write_from_child(const std::string& path, std::string (*make_text)()) {
  const pid_t child = fork();
  if (child == 0) _exit(std::ofstream(path) << make_text() << std::flush ? 0 : 1);
  int status = 1;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) throw std::runtime_error("cannot write " + path);
}

void measure_reaction_systems() {
  const Scratch tenfold("tenfold.rsy");
  const Scratch written("written.rxs");
  write_from_child(tenfold.path(), tenfold_erbb);

  const std::vector<std::pair<std::string, Words>> commands{
      {"run", {"--last"}},
      {"slice", {"--monitor", "never " + lysosome}},
      {"why", {lysosome}},
      {"why --minimal", {lysosome}},
      {"lint", {}},
      {"convert", {"-o", written.path()}},
      {"check", {"--property", "AG !" + lysosome}},
      {"reduce", {"--property", "AG !" + lysosome, "-o", written.path()}},
      {"states", {}},
      {"screen", {"--knockouts", "1", "--target", lysosome}},
      {"intervene", {"--prevent", lysosome}},
      {"compare", {"--knockout", "Src"}}};
  for (const auto& command : commands) {
    measure_row(command.first, "ErbB, 6,720 reactions", [&](int scale) {
      Words words = command.second;
      words.insert(words.begin(), scale == 1 ? erbb_path() : tenfold.path());
      return words;
    });
  }
}

/// Each node is on when the one before it is on and the one before that is off, and a first node holds them.
std::string cascade_network(int nodes) {
  std::string text = "n0, n0\nn1, n0 & !n2\n";
  for (int i = 2; i < nodes; ++i) text += fmt::format("n{}, n{} & !n{}\n", i, i - 1, i - 2);
  return text;
}

void measure_boolean_networks() {
  const Scratch usual("usual.bnet", cascade_network(50));
  const Scratch tenfold("tenfold.bnet", cascade_network(500));
  measure_row("attractors", "Boolean cascade, 50 nodes",
              [&](int scale) { return Words{(scale == 1 ? usual : tenfold).path()}; });
}

void measure_stochastic_networks() {
  const auto with = [](const std::string& file, const std::string& option, int usual, const Words& more = {}) {
    return [=](int scale) {
      Words words{example("crn/" + file), option + std::to_string(usual * scale)};
      words.insert(words.end(), more.begin(), more.end());
      return words;
    };
  };
  measure_row("run", "oscillator, 16 runs", with("oscillator.crn", "--runs=", 16));
  measure_row("test", "hailstone suite, 100 runs", with("hailstone.tests", "--runs=", 100));
  measure_row("mutate", "subtraction suite, 100 runs", with("subtraction.tests", "--runs=", 100));
  measure_row("states", "hailstone, input 10", with("hailstone.crn", "--init=X1=", 10));
  measure_row("check", "approximate majority, 12 against 8", [](int scale) {
    return Words{example("crn/majority.crn"), fmt::format("--init=X1={},X2={}", 12 * scale, 8 * scale),
                 "--property", "FG(U == 0)"};
  });
}

void measure_csp() {
  const Scratch ring("ring.csp", scaled_example("csp/ring.csp", "N = 100"));
  measure_row("check", "CSP, 100 philosophers",
              [&](int scale) { return Words{scale == 1 ? example("csp/ring.csp") : ring.path()}; });
  measure_row("states", "CSP, kanban with 20 cards", [](int scale) {
    return Words{example("csp/kanban.csp"), "--process", fmt::format("KANBAN({})", 20 * scale)};
  });
  const std::string usual = example("cspoz/bioreactor.cspoz");
  const Scratch tenfold("bioreactor.cspoz", scaled_example("cspoz/bioreactor.cspoz", "Capacity = 12"));
  const Scratch slice("slice.cspoz");
  measure_row("reduce", "CSP-OZ, bioreactor of 12 litres",
              [&](int scale) { return Words{scale == 1 ? usual : tenfold.path(), "-o", slice.path()}; });
  measure_row("check", "CSP-OZ, bioreactor of 12 litres",
              [&](int scale) { return Words{scale == 1 ? usual : tenfold.path()}; });
}

}  // namespace

int main() try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("| Command | Usual size | At that size | At ten times | Ratio of times |\n|---|---|---|---|---|\n");
  measure_boolean_networks();
  measure_stochastic_networks();
  measure_csp();
  measure_reaction_systems();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
