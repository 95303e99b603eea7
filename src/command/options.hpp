#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "command/command.hpp"

namespace microtome::command {

/// A command line, split into its parts. The getters throw InputError for a value of the wrong form.
struct Arguments {
  std::string command;
  std::string file;
  std::vector<std::string> operands;
  /// Each option that was given, with its values.
  std::map<std::string, std::vector<std::string>, std::less<>> given;

  bool has(const Option& option) const { return given.contains(option.flag); }
  std::optional<std::string> text(const Option& option) const;
  /// Every value of an option that repeats.
  std::vector<std::string> texts(const Option& option) const;
  std::optional<std::uint64_t> count(const Option& option, std::uint64_t least = 0,
                                     std::uint64_t most = INT64_MAX) const;
  /// A finite number that is not negative.
  std::optional<double> real(const Option& option) const;
  /// A number of bytes, with an optional K, M, G or T.
  std::optional<std::uint64_t> size(const Option& option) const;
  /// The place of the value among the words of `option.value`, as in "auto|explicit|sat"; 0 if not given.
  std::size_t choice(const Option& option) const;
  /// Throws if both were given.
  void exclude(const Option& one, const Option& other) const;
  /// Throws if `option` was given without `needed`.
  void require(const Option& option, const Option& needed) const;
};

/// Returns nothing after it has answered --help or --version.
std::optional<Arguments> parse_command_line(int argc, const char* const* argv,
                                            const std::vector<Command>& commands);

}  // namespace microtome::command
