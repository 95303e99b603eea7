// What slicing saves `check`, with the program's start, the proofs and the slicing all counted.

#include <cstdio>
#include <nlohmann/json.hpp>

#include "measure.hpp"

namespace {

using namespace microtome::bench;

std::string states_of(const std::string& path) {
  return nlohmann::json::parse(run_program({MICROTOME_PROGRAM, "states", path, "--json"}).output)["states"];
}

Usage checked(const std::string& path, const std::vector<std::string>& options) {
  std::vector<std::string> words{MICROTOME_PROGRAM, "check", path, "--threads", "1"};
  words.insert(words.end(), options.begin(), options.end());
  Usage usage = run_program(words);
  if (usage.exit != 0) throw std::runtime_error("the property of " + path + " should hold");
  return usage;
}

void compare(const std::string& name) {
  const std::string path = MICROTOME_ROOT "/examples/cspoz/" + name + ".cspoz";
  const Scratch slice("slice.cspoz");
  run_program({MICROTOME_PROGRAM, "reduce", path, "-o", slice.path()});
  const Usage whole = checked(path, {"--no-reduce"});
  const Usage sliced = checked(path, {});
  fmt::print("| {} | {} | {} | {:.2f} s, {:.0f} MB | {:.2f} s, {:.0f} MB | {:.1f} |\n", name, states_of(path),
             states_of(slice.path()), whole.seconds, whole.megabytes, sliced.seconds, sliced.megabytes,
             whole.seconds / sliced.seconds);
}

}  // namespace

int main() {
  try {
    fmt::print(
        "| Class | States | States of the slice | `check --no-reduce` | `check` | Ratio "
        "|\n|---|---|---|---|---|---|\n");
    compare("elevator");
    compare("bioreactor");
  } catch (const std::exception& error) {
    std::fputs(fmt::format("cspoz_bench: {}\n", error.what()).c_str(), stderr);
    return 1;
  }
}
