#pragma once

#include <microtome/requests.hpp>

#include <optional>
#include <stdexcept>

namespace microtome::cli {

/// A command line that cannot be made into a request.
struct UsageError {
  std::string text;
  std::string hint;
};

struct CommandLine {
  std::string file;
  Request request;
};

/// The name of the one command that is no request: it answers many.
inline constexpr std::string_view worker_command = "worker";
inline constexpr std::string_view worker_summary =
    "Answer JSON requests on standard input, and keep models loaded";

/// Returns nothing after it has answered --help or --version. Throws UsageError.
std::optional<CommandLine> parse_command_line(int argc, const char* const* argv);

}  // namespace microtome::cli
