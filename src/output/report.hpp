#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "output/json_writer.hpp"
#include "output/terminal.hpp"

namespace microtome {

/// A result in each form that it can take. A form that it lacks is left empty.
struct Report {
  /// The JSON key "view": which of the page's views shows this result.
  std::string view;
  std::function<void(Terminal&)> text;
  /// Writes the members of the top-level object.
  std::function<void(JsonWriter&)> json;
  /// What the page holds, if it needs more than `json` writes: the same JSON under other options.
  std::function<void(JsonWriter&)> page_json;
  std::function<void(std::ostream&)> csv;
  std::function<void(std::ostream&)> dot;
  std::function<void(std::ostream&)> junit;
};

/// The whole JSON object: "format", "view", "model" and the report's own members.
void write_json(std::ostream& out, const Report& report, std::string_view model_name);

/// One self-contained page that holds the same JSON, and shows it.
void write_html(std::ostream& out, const Report& report, std::string_view model_name);

}  // namespace microtome
