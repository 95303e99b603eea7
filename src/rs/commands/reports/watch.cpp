#include "rs/commands/reports/watch.hpp"

#include "support/text.hpp"

namespace microtome::rs {
namespace {

std::string unviolated_summary(const UnviolatedReport& report) {
  if (report.watch.verdict != Verdict::Holds) {
    return fmt::format("The monitor '{}' is not violated within the bound of {}. Later steps are undecided.",
                       report.monitor, counted(report.bound, "step"));
  }
  std::string_view scope = "on the whole run";
  if (report.watch.repeats) scope = "on the run, which repeats itself for ever";
  if (report.watch.searched) scope = "on every run";
  return fmt::format("The monitor '{}' holds {}.", report.monitor, scope);
}

}  // namespace

void UnviolatedReport::write_text(Terminal& out) const {
  out.wrapped("",
              out.paint(watch.verdict == Verdict::Holds ? Tone::Good : Tone::Notice, unviolated_summary(*this)));
}

void UnviolatedReport::write_json(JsonWriter& json) const {
  json.key("verdict").value(name_of(watch.verdict));
  json.key("summary").value(unviolated_summary(*this));
  json.key("at").value(std::nullopt);
  json.key("steps").array([] {});
}

}  // namespace microtome::rs
