// The line ends, blanks and quotes that word processors and web pages put into a text. All of our languages read
// them as their plain counterparts, so that a model can be pasted from a paper.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace microtome {

/// A character of a text that the languages read as another.
struct Variant {
  /// Where the plain character stands in the plain spelling of the text.
  std::size_t offset = 0;
  std::string_view written;
  std::string_view plain;
};

/// Whether `text` is ASCII with no control character but tabs and "\n", and so is its own plain spelling.
bool is_plain_ascii(std::string_view text);

/// `text` with "\n" for each line end, " " for each blank and ASCII for each quote, and without invisible
/// characters. `variants` gets each blank, quote and invisible character as it was written.
std::string plain_spelling(std::string_view text, std::vector<Variant>* variants = nullptr);

/// How many bytes at the start of `text` have the first `length` bytes of its plain spelling.
std::size_t written_length(std::string_view text, std::size_t length);

}  // namespace microtome
