#include "support/child_process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include <cstring>
#include "support/error.hpp"

namespace microtome {
namespace {

constexpr int milliseconds_between_checks = 10;
constexpr double seconds_to_start = 60;

template <class Transfer>
bool transfer_all(std::size_t size, Transfer transfer) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = transfer(done);
    if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
    if (moved > 0) done += static_cast<std::size_t>(moved);
  }
  return true;
}

/// A message is its length and then its bytes.
bool send_message(int socket, const std::string& message) {
  const std::size_t size = message.size();
  const std::string bytes = std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  return transfer_all(bytes.size(), [&](std::size_t done) {
    return send(socket, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
  });
}

std::optional<std::string> receive_message(int socket) {
  const auto fill = [&](char* bytes, std::size_t size) {
    return transfer_all(size, [&](std::size_t done) { return recv(socket, bytes + done, size - done, 0); });
  };
  std::size_t size = 0;
  if (!fill(reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string message(size, '\0');
  return fill(message.data(), size) ? std::optional(message) : std::nullopt;
}

[[noreturn]] void fail_to_start(const std::string& cause) {
  throw LimitReached("cannot start a second process: " + cause);
}

}  // namespace

void ChildProcess::serve_if_child(const char* program_name, const char* role,
                                  Server (*make_server)(const std::string& briefing)) {
  if (program_name == nullptr || std::strcmp(program_name, role) != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    // An empty message tells the parent that the child is ready.
    const std::optional<std::string> briefing =
        send_message(STDIN_FILENO, "") ? receive_message(STDIN_FILENO) : std::nullopt;
    if (!briefing) _exit(1);
    const Server serve = make_server(*briefing);
    while (const std::optional<std::string> request = receive_message(STDIN_FILENO)) {
      if (!send_message(STDIN_FILENO, serve(*request))) break;
    }
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

void ChildProcess::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_to_start(std::generic_category().message(errno));

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  // Ctrl-C reaches the whole process group, and is for the parent to act on.
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &interrupt);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const std::array<char*, 2> arguments{role_.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawn(&child, "/proc/self/exe", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    close(ends[0]);
    fail_to_start(std::generic_category().message(failure));
  }

  child_ = child;
  socket_ = ends[0];
  bytes_at_start_ = UINT64_MAX;
  if (!await_reply(seconds_to_start) || !receive_message(socket_)) fail_to_start("it did not answer");
  bytes_at_start_ = resident_bytes(child_);
  send_message(socket_, briefing_);
}

void ChildProcess::stop() {
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  close(socket_);
  while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
  child_ = 0;
}

bool ChildProcess::await_reply(double seconds) const {
  const auto start = std::chrono::steady_clock::now();
  pollfd reply{.fd = socket_, .events = POLLIN};
  while (poll(&reply, 1, milliseconds_between_checks) <= 0) {
    budget_.check();
    budget_.reserve(std::max(resident_bytes(child_), bytes_at_start_) - bytes_at_start_);
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() >= seconds) return false;
  }
  return true;
}

std::optional<std::string> ChildProcess::ask(const std::string& request, double seconds) {
  // A quick child could otherwise beat a limit of no time at all, on some runs and not on others.
  if (seconds <= 0) return std::nullopt;
  std::optional<std::string> reply;
  try {
    if (child_ == 0) start();
    if (send_message(socket_, request) && await_reply(seconds)) reply = receive_message(socket_);
  } catch (...) {
    stop();
    throw;
  }
  if (!reply) stop();
  return reply;
}

}  // namespace microtome
