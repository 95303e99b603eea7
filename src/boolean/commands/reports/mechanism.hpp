// How `why` and `intervene` put a mechanism and an oscillation into words.
#pragma once

#include "boolean/attractors/oscillation.hpp"
#include "boolean/model/wiring.hpp"
#include "boolean/traps/mechanisms.hpp"
#include "output/report.hpp"

namespace microtome::boolean {

/// A label, such as "loop", and its text.
using LabelledLines = std::vector<std::pair<std::string, std::string>>;

LabelledLines lines_of(const rs::Model& model, const Mechanism& mechanism);
LabelledLines lines_of(const rs::Model& model, const Oscillation& oscillation);
/// What is given and the loops, on one line.
std::string outline_of(const rs::Model& model, const Mechanism& mechanism);
void write_lines(Terminal& out, const LabelledLines& lines, std::string_view indent);

/// The member "text".
void write_lines_json(JsonWriter& json, const LabelledLines& lines);
/// These write the members "given", "loop", "chain" and "text".
void write_members(JsonWriter& json, const rs::Model& model, const Mechanism& mechanism);
void write_members(JsonWriter& json, const rs::Model& model, const Oscillation& oscillation);

void draw_on(Wiring& wiring, const Mechanism& mechanism);
void draw_on(Wiring& wiring, const Oscillation& oscillation);

}  // namespace microtome::boolean
