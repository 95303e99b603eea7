// The library names an option by its id, and leaves the spelling to the front end.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace microtome {

/// Names an option inside a string literal: "raise " OPTION("steps"). The two marks are control characters, which
/// no Source can hold, so a user's text is never taken for the name of an option.
#define OPTION(id) "\x01" id "\x02"

/// The same for an id that is not a literal.
std::string option_name(std::string_view id);

/// Turns the id of an option into the name that a front end's users know.
using Spelling = std::function<std::string(std::string_view id)>;
/// The command line's spelling: "--steps", or "-o".
std::string flag_of(std::string_view id);

inline bool names_an_option(std::string_view text) {
  return text.find('\x01') != std::string_view::npos;
}
/// `text` with each option that it names spelled out.
std::string spelled(std::string_view text, const Spelling& spelling = flag_of);

}  // namespace microtome
