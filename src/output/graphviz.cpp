#include "output/graphviz.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <memory>
#include <thread>

#include "support/error.hpp"

namespace microtome {

std::string draw_with_graphviz(const std::string& graph, const Budget& budget) {
  // Unnamed files, unlike pipes, cannot fill up and leave both programs waiting.
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File input(std::tmpfile(), &std::fclose);
  const File output(std::tmpfile(), &std::fclose);
  if (!input || !output || std::fwrite(graph.data(), 1, graph.size(), input.get()) != graph.size() ||
      std::fflush(input.get()) != 0) {
    throw InputError("cannot write a temporary file for Graphviz");
  }
  lseek(fileno(input.get()), 0, SEEK_SET);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), STDOUT_FILENO);
  std::string program = "dot";
  std::string format = "-Tsvg";
  const std::array<char*, 3> arguments{program.data(), format.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawnp(&child, "dot", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw InputError(
        OPTION("svg") " needs Graphviz's 'dot' program, which was not found",
        "install it with 'sudo apt install graphviz' or from graphviz.org; " OPTION("html") " needs nothing");
  }

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (budget.exhausted()) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      budget.check();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (status != 0)
    throw InputError("Graphviz could not draw the graph", OPTION("dot") " writes it without drawing");

  std::string picture(lseek(fileno(output.get()), 0, SEEK_END), '\0');
  ensure(pread(fileno(output.get()), picture.data(), picture.size(), 0) == std::ssize(picture),
         "Graphviz's output can be read back");
  return picture;
}

}  // namespace microtome
