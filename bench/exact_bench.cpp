// Exact numbers for chains of a hundred thousand and of a million states.

#include <nlohmann/json.hpp>

#include "measure.hpp"

int main() try {
  using namespace microtome::bench;
  for (const int molecules : {446, 1413}) {
    const Scratch network(
        "majority.crn",
        fmt::format("X + Y -> X + B\nX + Y -> Y + B\nX + B -> 2 X\nY + B -> 2 Y\ninit X = {}, Y = {}",
                    molecules / 2 + 10, molecules - molecules / 2 - 10));
    for (const char* question : {"P=? [F X + B == 0]", "T=? [F X + B == 0 | Y + B == 0]"}) {
      const Usage usage =
          run_program({MICROTOME_PROGRAM, "check", network.path(), "--property", question, "--json"});
      const nlohmann::json result = nlohmann::json::parse(usage.output)["results"][0];
      fmt::print("{:<34} {:>8} states  {:.9g} within {:.0e}  {:5.1f} s  {:4.0f} MB\n", question,
                 result["states"].get<std::string>(), result["value"].get<double>(), result["error"].get<double>(),
                 usage.seconds, usage.megabytes);
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
