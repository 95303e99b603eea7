#include "support/child_process.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include "support/error.hpp"

namespace microtome {
namespace {

constexpr int milliseconds_between_checks = 10;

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

/// Never returns into the caller's frames, and flushes none of its buffers.
[[noreturn]] void serve_until_closed(int socket, pid_t parent, const Worker::Server& serve) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Ctrl-C reaches the whole process group, and is for the parent to act on.
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_BLOCK, &interrupt, nullptr);
  try {
    while (getppid() == parent) {
      const std::optional<std::string> request = receive_message(socket);
      if (!request || !send_message(socket, serve(*request))) break;
    }
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

[[noreturn]] void fail_to_start(int code) {
  throw LimitReached("cannot start a second process: " + std::generic_category().message(code));
}

}  // namespace

void Worker::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to_start(errno);
  const pid_t parent = getpid();
  inherited_bytes_ = resident_bytes(parent);
  const pid_t child = fork();
  const int failure = errno;
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) serve_until_closed(ends[1], parent, serve_);
  if (child < 0) {
    close(ends[0]);
    fail_to_start(failure);
  }
  child_ = child;
  socket_ = ends[0];
}

void Worker::stop() {
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  close(socket_);
  while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
  child_ = 0;
}

bool Worker::await_reply(double seconds) const {
  const auto start = std::chrono::steady_clock::now();
  pollfd reply{.fd = socket_, .events = POLLIN};
  while (poll(&reply, 1, milliseconds_between_checks) <= 0) {
    budget_.check();
    budget_.reserve(std::max(resident_bytes(child_), inherited_bytes_) - inherited_bytes_);
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() >= seconds) return false;
  }
  return true;
}

std::optional<std::string> Worker::ask(const std::string& request, double seconds) {
  if (child_ == 0) start();
  std::optional<std::string> reply;
  try {
    if (send_message(socket_, request) && await_reply(seconds)) reply = receive_message(socket_);
  } catch (...) {
    stop();
    throw;
  }
  if (!reply) stop();
  return reply;
}

}  // namespace microtome
