#include "support/suggest.hpp"

#include <algorithm>
#include <tuple>

#include "support/text.hpp"

namespace microtome {
namespace {

/// The cost of an ordinary edit. Characters that are easily taken for each other cost a fraction of it.
constexpr int full_edit = 4;
constexpr std::size_t most_suggestions = 3;
constexpr std::size_t longest_compared = 200;

/// Names are retyped from print, where these characters are hard to tell apart.
int substitution_cost(char a, char b) {
  if (a == b) return 0;
  const auto fold = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
  if (fold(a) == fold(b)) return 1;
  for (const std::string_view alike : {"1lI", "0O", "_-:. "}) {
    if (alike.find(a) != std::string_view::npos && alike.find(b) != std::string_view::npos) return 1;
  }
  return full_edit;
}

}  // namespace

// This is the edit distance in which swapping two neighbours is one edit.
int edit_cost(std::string_view a, std::string_view b) {
  std::vector<int> before(b.size() + 1);
  std::vector<int> above(b.size() + 1);
  std::vector<int> row(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) row[j] = static_cast<int>(j) * full_edit;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(before, above);
    std::swap(above, row);
    row[0] = static_cast<int>(i) * full_edit;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min(std::min(above[j], row[j - 1]) + full_edit,
                        above[j - 1] + substitution_cost(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + full_edit);
      }
    }
  }
  return row.back();
}

std::vector<std::string> nearest_names(std::string_view typed, std::span<const std::string> names) {
  if (typed.size() > longest_compared) return {};
  const std::size_t most_edits = std::max<std::size_t>(1, (typed.size() + 1) / 3);
  // Any name is one edit from a name of one letter.
  const int reach = typed.size() == 1 ? 1 : static_cast<int>(most_edits) * full_edit;
  const std::string lowered = lower_case(typed);
  std::vector<std::tuple<int, std::size_t, std::string>> near;
  for (const std::string& name : names) {
    if (name == typed) continue;
    const bool comparable = name.size() <= typed.size() + most_edits && typed.size() <= name.size() + most_edits;
    const int cost = comparable ? edit_cost(typed, name) : reach + 1;
    const bool holds_typed = typed.size() >= 4 && lower_case(name).find(lowered) != std::string::npos;
    if (cost <= reach || holds_typed) near.emplace_back(std::min(cost, reach + 1), name.size(), name);
  }
  std::ranges::sort(near);
  near.resize(std::min(near.size(), most_suggestions));
  return texts_of(near, [](const auto& candidate) { return std::get<2>(candidate); });
}

std::string did_you_mean(std::string_view typed, std::span<const std::string> names) {
  const auto near =
      texts_of(nearest_names(typed, names), [](const std::string& name) { return "'" + name + "'"; });
  return near.empty() ? "" : "did you mean " + prose_list(near, "or") + "?";
}

}  // namespace microtome
