#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "helpers/program.hpp"

namespace microtome::testing {

/// A fixture for tests that write small files and run the program on them.
class CommandTest : public ::testing::Test {
 protected:
  /// Runs "microtome " and the rest of a shell command.
  Outcome microtome(const std::string& command) const { return sandbox_.shell("microtome " + command); }
  nlohmann::json json(const std::string& command) const {
    const Outcome outcome = microtome(command + " --json");
    EXPECT_FALSE(outcome.out.empty()) << command << "\n" << outcome.err;
    return outcome.out.empty() ? nlohmann::json() : outcome.json();
  }
  std::string write(const std::string& name, const std::string& text) const { return sandbox_.write(name, text); }

  void expect_refused(const std::string& command, const std::string& message) const {
    const Outcome outcome = microtome(command);
    EXPECT_EQ(outcome.exit, 2) << command << "\n" << outcome.out;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr(message)) << command;
  }
  void expect_warned(const std::string& command, const std::string& message) const {
    const Outcome outcome = microtome(command);
    EXPECT_LE(outcome.exit, 1) << command << "\n" << outcome.err;
    EXPECT_THAT(outcome.err, ::testing::AllOf(::testing::HasSubstr("warning: "), ::testing::HasSubstr(message)))
        << command;
  }
  /// Standard output with one blank for each run of blanks and line ends, so that wrapping does not matter.
  std::string prose(const std::string& command) const {
    return sandbox_.shell("microtome " + command + " | tr -s ' \\n' ' '").out;
  }

  Sandbox sandbox_;
};

}  // namespace microtome::testing
