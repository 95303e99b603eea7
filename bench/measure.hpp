// What the benchmarks share. Times are CPU times, which a busy machine disturbs least.
#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace microtome::bench {

/// A file in the temporary folder, which goes when this does.
class Scratch {
 public:
  explicit Scratch(const std::string& name, const std::string& content = {})
      : path_(std::filesystem::temp_directory_path() / fmt::format("microtome-bench-{}-{}", getpid(), name)) {
    std::ofstream(path_) << content;
  }
  ~Scratch() {
    std::error_code gone;
    std::filesystem::remove(path_, gone);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::string& path() const { return path_; }
  std::string text() const { return (std::ostringstream() << std::ifstream(path_).rdbuf()).str(); }

 private:
  std::string path_;
};

template <class Work>
double cpu_seconds(Work&& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <class Work>
double wall_seconds(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The least of several measurements.
template <class Measure>
double least_of(int rounds, Measure&& measure) {
  double least = measure();
  for (int round = 1; round < rounds; ++round) least = std::min(least, measure());
  return least;
}

struct Usage {
  double seconds = 0;
  double megabytes = 0;
  /// -1 if a signal ended it.
  int exit = 0;
  std::string output;
};

/// Runs a program from the PATH with no input, and drops what it writes to standard error.
inline Usage try_program(std::vector<std::string> words) {
  const Scratch output("output");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.path().c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  rusage usage{};
  if (status != 0 || wait4(child, &status, 0, &usage) < 0) throw std::runtime_error("cannot run " + words[0]);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024,
          WIFEXITED(status) ? WEXITSTATUS(status) : -1, output.text()};
}

/// As try_program, but throws unless it exits with 0 or 1.
inline Usage run_program(const std::vector<std::string>& words) {
  Usage usage = try_program(words);
  if (usage.exit != 0 && usage.exit != 1)
    throw std::runtime_error(fmt::format("{} ended with {}", words[0], usage.exit));
  return usage;
}

/// The folder of outside models.
inline std::string case_path(const std::string& name) {
  const char* const chosen = std::getenv("MICROTOME_CASES");
  return std::filesystem::path(MICROTOME_ROOT) / (chosen != nullptr ? chosen : "../shared/cases") / name;
}

inline std::vector<std::filesystem::path> published_networks() {
  const std::filesystem::directory_iterator folder(case_path("boolean/models"));
  std::vector<std::filesystem::path> paths(begin(folder), end(folder));
  std::erase_if(paths, [](const auto& path) { return path.extension() != ".bnet"; });
  std::ranges::sort(paths);
  return paths;
}

}  // namespace microtome::bench
