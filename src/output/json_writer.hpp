#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace microtome {

/// Writes JSON as it goes, since the steps of a long run would not fit in memory as a document.
/// "<" is always escaped, so the text is also safe inside an HTML script element.
class JsonWriter {
 public:
  explicit JsonWriter(std::ostream& out) : out_(out) {}

  /// Starts a member; a value, object or array follows.
  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  /// Infinity and NaN become null.
  void value(double number);
  void value(bool truth) { literal(truth ? "true" : "false"); }
  void value(std::nullopt_t /*nothing*/) { literal("null"); }
  template <std::integral Integer>
  void value(Integer number) {
    literal(std::to_string(number));
  }
  template <class Value>
  void value(const std::optional<Value>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }

  /// An object whose members `fill` writes.
  template <class Fill>
  void object(Fill&& fill) {
    open('{');
    fill();
    close('}');
  }
  /// An array whose items `fill` writes.
  template <class Fill>
  void array(Fill&& fill) {
    open('[');
    fill();
    close(']');
  }
  template <class Range>
  void values(const Range& items) {
    array([&] {
      for (const auto& item : items) value(item);
    });
  }
  /// An array with one object per item, whose members `fill(item)` writes.
  template <class Range, class Fill>
  void objects(const Range& items, Fill&& fill) {
    array([&] {
      for (const auto& item : items) object([&] { fill(item); });
    });
  }

 private:
  void literal(std::string_view text);
  void open(char bracket);
  void close(char bracket);

  std::ostream& out_;
  std::string buffer_;
  int depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace microtome
