#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace microtome {

using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;

constexpr std::size_t words_for(std::size_t bits) {
  return (bits + word_bits - 1) / word_bits;
}
inline bool test_bit(std::span<const Word> words, std::size_t index) {
  return ((words[index / word_bits] >> (index % word_bits)) & 1) != 0;
}
inline void set_bit(std::span<Word> words, std::size_t index, bool value = true) {
  Word& word = words[index / word_bits];
  word = (word & ~(Word{1} << (index % word_bits))) | (Word{value} << (index % word_bits));
}

/// Calls `visit` with the index of each set bit, in rising order.
template <class Visit>
void for_each_bit(std::span<const Word> words, Visit&& visit) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (Word word = words[i]; word != 0; word &= word - 1) {
      visit(static_cast<std::uint32_t>(i * word_bits + std::countr_zero(word)));
    }
  }
}

/// A set of small numbers. Two sets that are combined must have the same capacity.
class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(std::size_t capacity) : words_(words_for(capacity)) {}

  bool contains(std::size_t index) const { return test_bit(words_, index); }
  void insert(std::size_t index) { set_bit(words_, index); }
  void erase(std::size_t index) { set_bit(words_, index, false); }
  void clear() { std::ranges::fill(words_, 0); }
  bool empty() const {
    return std::ranges::all_of(words_, [](Word word) { return word == 0; });
  }
  std::size_t size() const {
    std::size_t count = 0;
    for (const Word word : words_) count += std::popcount(word);
    return count;
  }
  std::vector<std::uint32_t> members() const {
    std::vector<std::uint32_t> indices;
    for_each_bit(words_, [&](std::uint32_t index) { indices.push_back(index); });
    return indices;
  }

  BitSet& operator|=(const BitSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  BitSet& operator&=(const BitSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }
  BitSet& operator-=(const BitSet& other) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  auto operator<=>(const BitSet&) const = default;

  std::span<Word> words() { return words_; }
  std::span<const Word> words() const { return words_; }

 private:
  std::vector<Word> words_;
};

}  // namespace microtome
