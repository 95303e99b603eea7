#include "rs/commands/reports/watch.hpp"

#include "support/text.hpp"

namespace microtome::rs {

Report unviolated_report(const Watch& watch, const std::string& monitor, Step bound) {
  const bool holds = watch.verdict == Watch::Verdict::Holds;
  const std::string scope = watch.searched  ? "on every run"
                            : watch.repeats ? "on the run, which repeats itself for ever"
                                            : "on the whole run";
  const std::string summary =
      holds ? fmt::format("The monitor '{}' holds {}.", monitor, scope)
            : fmt::format("The monitor '{}' is not violated within the bound of {}. Later steps are undecided.",
                          monitor, counted(bound, "step"));
  return {.view = "unviolated",
          .text = [=](Terminal& out) { out.wrapped("", out.paint(holds ? Tone::Good : Tone::Notice, summary)); },
          .json =
              [=](JsonWriter& json) {
                json.key("verdict").value(holds ? "holds" : "unknown");
                json.key("summary").value(summary);
                json.key("at").value(std::nullopt);
                json.key("steps").array([] {});
              }};
}

}  // namespace microtome::rs
