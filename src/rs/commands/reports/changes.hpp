// What the reports of screen and intervene share.
#pragma once

#include "output/report.hpp"
#include "rs/perturb/changes.hpp"

namespace microtome::rs {

/// How reports speak of one kind of change.
struct ChangeWords {
  Change::Kind kind;
  /// The JSON key, and the heading of a CSV column.
  std::string_view key;
  std::string_view verb;
};
inline constexpr std::array<ChangeWords, 4> change_words{{{Change::Kind::KnockOut, "knockout", "knock out"},
                                                          {Change::Kind::Force, "force", "force"},
                                                          {Change::Kind::Withhold, "withhold", "withhold"},
                                                          {Change::Kind::Supply, "supply", "supply"}}};

/// The entities that get this kind of change, sorted.
std::vector<std::string> names_changed_so(const Model& model, const Changes& changes, Change::Kind kind);
/// "knock out a and b, force c".
std::string changes_text(const Model& model, const Changes& changes);
/// The member "knockout", and a member for each other kind that occurs.
void write_changes(JsonWriter& json, const Model& model, const Changes& changes);

}  // namespace microtome::rs
