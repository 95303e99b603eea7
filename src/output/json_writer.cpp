#include "output/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

namespace microtome {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  buffer_ += ':';
  needs_comma_ = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  literal({});
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<'; };
  if (std::ranges::all_of(text, is_plain)) {
    buffer_.append(1, '"').append(text) += '"';
    return;
  }
  for (const char c : nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    c == '<' ? buffer_ += "\\u003c" : buffer_ += c;
  }
}

void JsonWriter::value(double number) {
  literal(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

void JsonWriter::literal(std::string_view text) {
  if (needs_comma_) buffer_ += ',';
  buffer_ += text;
  needs_comma_ = true;
}

void JsonWriter::open(char bracket) {
  if (needs_comma_) buffer_ += ',';
  // A line for each record of a top-level list keeps the output readable and easy to compare.
  if (depth_ == 2 && bracket == '{') buffer_ += '\n';
  buffer_ += bracket;
  needs_comma_ = false;
  ++depth_;
}

void JsonWriter::close(char bracket) {
  buffer_ += bracket;
  needs_comma_ = true;
  if (--depth_ == 0) buffer_ += '\n';
  if (depth_ == 0 || buffer_.size() > 1 << 16) {
    out_ << buffer_;
    buffer_.clear();
  }
}

}  // namespace microtome
