#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace microtome {

/// A stretch of a Source, in bytes.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 1;
};

/// Decoded text with a name: a file, or the value of an option. Every reader starts from one.
class Source {
 public:
  /// Decodes `bytes` as decode_text does.
  Source(std::string name, std::string bytes);
  /// Reads a whole file; "-" is standard input.
  static Source read(const std::string& path);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  std::size_t line_count() const { return line_starts_.size(); }
  /// Lines count from 1.
  std::size_t line_of(std::size_t offset) const;
  std::string_view line(std::size_t number) const;
  /// Where `part`, a view into text(), lies.
  Span span_of(std::string_view part) const;

  Diagnostic diagnose(Span span, std::string message, std::string hint = {}) const;
  [[noreturn]] void fail(Span span, std::string message, std::string hint = {}) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

}  // namespace microtome
