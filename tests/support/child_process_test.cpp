#include "support/child_process.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "support/error.hpp"

namespace microtome::testing {
namespace {

constexpr double patience = 600;

Worker::Server counting_server() {
  return [served = 0](const std::string& request) mutable {
    if (request == "hang") pause();
    if (request == "crash") raise(SIGKILL);
    if (request == "throw") throw std::runtime_error("no");
    return request + std::to_string(++served);
  };
}

TEST(Worker, KeepsItsStateBetweenRequestsOfAnyLength) {
  const Budget budget;
  Worker worker(counting_server(), budget);
  const std::string large(3'000'000, '\0');
  EXPECT_EQ(worker.ask("", patience), "1");
  EXPECT_TRUE(worker.ask(large, patience) == large + "2");
}

TEST(Worker, StartsAfreshAfterAHangOrACrash) {
  const Budget budget;
  Worker worker(counting_server(), budget);
  for (const std::string fault : {"hang", "crash", "throw"}) {
    EXPECT_EQ(worker.ask("a", patience), "a1");
    EXPECT_EQ(worker.ask(fault, fault == "hang" ? 0.02 : patience), std::nullopt);
  }
}

TEST(Worker, SpendsItsOwnersBudget) {
  const Budget budget({.seconds = 0.02});
  EXPECT_THROW(Worker(counting_server(), budget).ask("hang", patience), LimitReached);
}

}  // namespace
}  // namespace microtome::testing
