#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "output/destination.hpp"

namespace microtome {

struct JunitCase {
  enum class State { Passed, Failed, Skipped };
  std::string name;
  State state = State::Passed;
  std::string message;
  std::string details;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

/// The XML that continuous-integration servers read.
void write_junit(const Destination& to, std::string_view name, std::span<const JunitSuite> suites);

}  // namespace microtome
