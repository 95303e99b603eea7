#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/typography.hpp"

namespace microtome {

/// Numbers names from 0 in the order that they are met. Names with the same plain spelling are one name, which is
/// shown as it was first written.
class NameTable {
 public:
  std::uint32_t intern(std::string_view name) {
    if (const auto known = find(name)) return *known;
    names_.emplace_back(name);
    return numbers_.emplace(plain_spelling(name), static_cast<std::uint32_t>(names_.size() - 1)).first->second;
  }
  std::optional<std::uint32_t> find(std::string_view name) const {
    auto entry = numbers_.find(name);
    if (entry == numbers_.end() && !is_plain_ascii(name)) entry = numbers_.find(plain_spelling(name));
    return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
  }
  const std::string& operator[](std::uint32_t number) const { return names_[number]; }
  std::span<const std::string> names() const { return names_; }
  std::size_t size() const { return names_.size(); }

 private:
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>()(name); }
  };
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> numbers_;
};

}  // namespace microtome
