#include "output/json_writer.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <cmath>

#include "support/typography.hpp"

namespace microtome {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  awaits_value_ = true;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  awaits_value_ = false;
  // A file's name can be any bytes, and JSON has to be UTF-8.
  std::string mended;
  if (!is_plain_ascii(text)) text = mended = utf8::replace_invalid(spelled(text, to_.spelling));
  writer_.String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
}

void JsonWriter::value(double number) {
  raw(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

void JsonWriter::raw(std::string_view json) {
  awaits_value_ = false;
  writer_.RawValue(json.data(), json.size(), rapidjson::kNumberType);
}

void JsonWriter::nest(bool is_object, const std::function<void()>& fill) {
  constexpr std::size_t most_buffered = 1 << 16;
  const bool is_record = is_object && depth_ == 2 && !awaits_value_;
  awaits_value_ = false;
  if (is_object) {
    writer_.StartObject();
  } else {
    writer_.StartArray();
  }
  // A line for each record of a top-level list keeps the output readable and easy to compare.
  if (is_record) buffer_.text.insert(buffer_.text.size() - 1, "\n");

  ++depth_;
  const bool is_whole = until_limit(fill);
  --depth_;

  if (is_object) {
    writer_.EndObject();
  } else {
    writer_.EndArray();
  }
  if (depth_ == 0) buffer_.Put('\n');
  if (depth_ == 0 || buffer_.text.size() > most_buffered) buffer_.Flush();
  // An object that was cut short also ends the array that it is an item of.
  if (is_object && !is_whole) throw LimitReached(limit_);
}

bool JsonWriter::until_limit(const std::function<void()>& fill) {
  try {
    fill();
    return true;
  } catch (const LimitReached& limit) {
    if (limit_.empty()) limit_ = limit.what();
    if (awaits_value_) value(std::nullopt);
    return false;
  }
}

}  // namespace microtome
