#include "support/deep_stack.hpp"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <future>

namespace microtome {
namespace {

constexpr std::size_t deep_stack_bytes = std::size_t{256} << 20;
/// Enough to build a message and throw it.
constexpr std::size_t spare_stack_bytes = std::size_t{256} << 10;

std::uintptr_t end_of_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

}  // namespace

bool stack_is_low() {
  thread_local const std::uintptr_t end = end_of_stack();
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < end + spare_stack_bytes;
}

void with_deep_stack(const std::function<void()>& work, const std::function<void()>& watch) {
  using Task = std::packaged_task<void()>;
  Task task(std::cref(work));
  std::future<void> done = task.get_future();
  const auto run = [](void* given) -> void* {
    (*static_cast<Task*>(given))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, deep_stack_bytes);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, run, &task) == 0;
  pthread_attr_destroy(&attributes);
  // Where address space is rationed, the ordinary stack still serves all but the deepest inputs.
  if (!started) return work();

  // Ctrl-C has to reach the thread that reads the keyboard, or the reading would not be broken off.
  sigset_t interrupt;
  sigset_t before;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &before);
  Task watching([&] {
    while (watch && done.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) watch();
  });
  watching();
  pthread_join(thread, nullptr);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  watching.get_future().get();
  done.get();
}

}  // namespace microtome
