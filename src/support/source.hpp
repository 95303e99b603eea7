#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/typography.hpp"

namespace microtome {

/// A stretch of a Source, in bytes.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 1;
};

/// Decoded text with a name: a file, or the value of an option. Every reader starts from one.
/// Copies share the text.
class Source {
 public:
  /// Decodes `bytes` as decode_text does.
  Source(std::string name, std::string bytes);
  /// Reads a whole file; "-" is standard input.
  static Source read(const std::string& path);

  const std::string& name() const { return content_->name; }
  /// The plain spelling of the text, which is what readers scan.
  std::string_view text() const { return content_->text; }
  /// A part of text() with the blanks and quotes that the file has there.
  std::string as_written(Span span) const;
  /// The file in UTF-8, with its own quotes, blanks and line ends: for a library that parses it, and for copies.
  std::string_view verbatim() const { return content_->verbatim.empty() ? text() : content_->verbatim; }

  std::size_t line_count() const { return content_->line_starts.size(); }
  /// Lines count from 1.
  std::size_t line_of(std::size_t offset) const;
  std::string_view line(std::size_t number) const;
  /// Where `part`, a view into text(), lies.
  Span span_of(std::string_view part) const;

  Diagnostic diagnose(Span span, std::string message, std::string hint = {}) const;
  [[noreturn]] void fail(Span span, std::string message, std::string hint = {}) const;

 private:
  struct Content {
    std::string name;
    std::string text;
    std::string verbatim;
    std::vector<Variant> variants;
    std::vector<std::size_t> line_starts;
  };
  std::shared_ptr<const Content> content_;
};

/// Gives a further file that a model names, or nothing if there is none at that path.
using FileReader = std::function<std::optional<Source>(const std::string& path)>;
std::optional<Source> read_if_on_disk(const std::string& path);

/// Where something was written, kept for messages that come after reading. Empty for what code made.
struct Place {
  std::optional<Source> source;
  Span span;

  /// 0 when it is not known.
  std::size_t line() const { return source ? source->line_of(span.offset) : 0; }
  Diagnostic diagnose(std::string message, std::string hint = {}) const;
  [[noreturn]] void fail(std::string message, std::string hint = {}) const;
};

}  // namespace microtome
