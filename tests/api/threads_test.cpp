// Limits and cancellation belong to a request, and not to the process.

#include <gmock/gmock.h>

#include <future>
#include <microtome/requests.hpp>

#include "helpers/endless.hpp"
#include "helpers/program.hpp"

namespace microtome::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

/// A request on a thread of its own.
class Running {
 public:
  Running(const Model& model, const Request& request) {
    result_ = std::async(std::launch::async, [this, model, request] {
      Context context;
      context.stop = &stop_;
      context.on_progress = [this](auto... /*progress*/) { has_progressed_ = true; };
      return send(model, request, context);
    });
  }
  ~Running() { stop_ = true; }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;

  void wait_for_progress() const {
    while (!has_progressed_ && !ends_within(10ms)) std::this_thread::yield();
  }
  void cancel() { stop_ = true; }
  bool ends_within(std::chrono::milliseconds time) const {
    return result_.wait_for(time) == std::future_status::ready;
  }
  Result result() { return result_.get(); }

 private:
  std::atomic<bool> stop_ = false;
  std::atomic<bool> has_progressed_ = false;
  std::future<Result> result_;
};

Model example_model(const std::string& name) {
  return Model::load(project_root() / "examples" / name);
}

Request endless_check(const std::string& engine) {
  return {"check", {{"property", {"AG !full"}}, {"engine", {engine}}}};
}

TEST(Threads, FourRequestsKeepTheirOwnLimitsAndOneIsCancelled) {
  const Model counter = Model::parse(counter_network(60), "counter.bnet");
  const Model suite = example_model("crn/subtraction.tests");
  const Request tests{"test", {{"runs", {"300"}}, {"threads", {"1"}}, {"time-limit", {"600"}}}};
  const std::string tests_alone = send(suite, tests).render(Form::Json);

  Running cancelled(counter, endless_check("sat"));
  Running timed(counter, {"run", {{"last", {}}, {"steps", {"1000000000000"}}, {"time-limit", {"2.5"}}}});
  Running outlasting(counter,
                     {"screen", {{"knockouts", {"1"}}, {"target", {"full"}}, {"steps", {"1000000000000"}}}});
  cancelled.wait_for_progress();
  Running whole(suite, tests);

  cancelled.cancel();
  EXPECT_TRUE(cancelled.ends_within(1s));
  const Result partial = cancelled.result();
  EXPECT_EQ(partial.status(), Status::Interrupted);
  EXPECT_FALSE(partial.is_complete());

  EXPECT_EQ(whole.result().render(Form::Json), tests_alone);
  const Result at_limit = timed.result();
  EXPECT_EQ(at_limit.status(), Status::Undecided);
  EXPECT_THAT(at_limit.render(Form::Text), HasSubstr("the time limit of 2.5 s was reached"));
  EXPECT_FALSE(outlasting.ends_within(0s));
}

TEST(Threads, TheWaitForAnotherRequestsBddsObeysTheLimits) {
  const Model counter = Model::parse(counter_network(60), "counter.bnet");
  Running first(counter, endless_check("dd"));
  first.wait_for_progress();
  Request second{"states", {{"engine", {"dd"}}, {"time-limit", {"0.2"}}}};
  EXPECT_EQ(send(example_model("crossing.rxs"), second).status(), Status::Undecided);
  first.cancel();
  EXPECT_EQ(first.result().status(), Status::Interrupted);
  second.options.erase("time-limit");
  EXPECT_EQ(send(example_model("crossing.rxs"), second).status(), Status::Done);
}

TEST(Threads, ProofsRunSideBySideInAProcessThatHasThreads) {
  const Model elevator = example_model("cspoz/elevator.cspoz");
  const std::string alone = send(elevator, {"check"}).render(Form::Json);
  Running one(elevator, {"check"});
  Running other(elevator, {"check"});
  EXPECT_EQ(one.result().render(Form::Json), alone);
  EXPECT_EQ(other.result().render(Form::Json), alone);
}

TEST(Threads, ACallerNeedsNoDeepStack) {
  const Model model = Model::parse(
      "channel a\nsum(n) = if n == 0 then 0 else 1 + sum(n - 1)\nP = sum(5000) == 5000 & a -> P\n"
      "assert P :[deadlock free]\n",
      "deep.csp");
  EXPECT_EQ(Running(model, {"check"}).result().status(), Status::Done);
}

}  // namespace
}  // namespace microtome::testing
