#include "support/child_process.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "support/error.hpp"

namespace microtome::testing {
namespace {

constexpr double patience = 600;

constexpr const char* role = "microtome-test-child";

ChildProcess::Server counting_server(const std::string& briefing) {
  return [served = std::stoi(briefing)](const std::string& request) mutable {
    if (request == "hang") pause();
    if (request == "crash") raise(SIGKILL);
    if (request == "throw") throw std::runtime_error("no");
    return request + std::to_string(++served);
  };
}

[[gnu::constructor(101)]] void serve_as_child(int /*argc*/, char** argv) {
  ChildProcess::serve_if_child(argv[0], role, counting_server);
}

TEST(ChildProcess, KeepsItsStateBetweenRequestsOfAnyLength) {
  const Budget budget;
  ChildProcess child(role, "0", budget);
  const std::string large(3'000'000, '\0');
  EXPECT_EQ(child.ask("", patience), "1");
  EXPECT_TRUE(child.ask(large, patience) == large + "2");
}

TEST(ChildProcess, StartsAfreshAfterAHangOrACrash) {
  const Budget budget;
  ChildProcess child(role, "0", budget);
  for (const std::string fault : {"hang", "crash", "throw"}) {
    EXPECT_EQ(child.ask("a", patience), "a1");
    EXPECT_EQ(child.ask(fault, fault == "hang" ? 0.02 : patience), std::nullopt);
  }
}

TEST(ChildProcess, SpendsItsOwnersBudget) {
  const Budget budget({.seconds = 0.02});
  EXPECT_THROW(ChildProcess(role, "0", budget).ask("hang", patience), LimitReached);
}

}  // namespace
}  // namespace microtome::testing
