#pragma once

#include <rapidjson/writer.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "output/destination.hpp"

namespace microtome {

/// Writes JSON as it goes, since the steps of a long run would not fit in memory as a document. RapidJSON does the
/// writing. This adds nesting by functions, which keeps the JSON whole when a limit ends a cursor.
class JsonWriter {
 public:
  explicit JsonWriter(Destination destination)
      : to_(std::move(destination)), buffer_{to_.stream}, writer_(buffer_) {}

  const Budget& budget() const { return to_.budget; }
  /// Calls `fill`, and returns false if a limit ends it. The JSON can then go on with the next member.
  bool until_limit(const std::function<void()>& fill);
  /// The limit that cut an array or object short, if one did.
  const std::string& limit() const { return limit_; }

  /// Starts a member; a value, object or array follows.
  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  /// Infinity and NaN become null.
  void value(double number);
  void value(bool truth) { raw(truth ? "true" : "false"); }
  void value(std::nullopt_t /*nothing*/) { raw("null"); }
  template <std::integral Integer>
  void value(Integer number) {
    raw(std::to_string(number));
  }
  template <class Value>
  void value(const std::optional<Value>& maybe) {
    if (maybe) {
      value(*maybe);
    } else {
      value(std::nullopt);
    }
  }
  /// A value that is JSON already.
  void raw(std::string_view json);

  /// An object whose members `fill` writes.
  template <class Fill>
  void object(Fill&& fill) {
    nest(true, std::ref(fill));
  }
  /// An array whose items `fill` writes.
  template <class Fill>
  void array(Fill&& fill) {
    nest(false, std::ref(fill));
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
  /// The stream that RapidJSON writes to.
  struct Buffer {
    using Ch = char;

    std::ostream& stream;
    std::string text;

    void Put(char c) {
      // Only a string can hold a "<". Escaping it makes the JSON safe inside the script element of a page.
      if (c == '<') {
        text += "\\u003c";
      } else {
        text += c;
      }
    }
    void Flush() {
      stream << text;
      text.clear();
    }
  };

  void nest(bool is_object, const std::function<void()>& fill);

  Destination to_;
  Buffer buffer_;
  rapidjson::Writer<Buffer> writer_;
  int depth_ = 0;
  bool awaits_value_ = false;
  std::string limit_;
};

}  // namespace microtome
