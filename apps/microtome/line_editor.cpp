#include "line_editor.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <cstring>
#include <iostream>
#include <memory>

#include "console.hpp"

namespace microtome::cli {
namespace {

std::vector<std::string>& completion_words() {
  static std::vector<std::string> words;
  return words;
}

/// libedit asks for match 0, 1, ... and frees each.
char* nth_completion(const char* start, int wanted) {
  for (const std::string& word : completion_words()) {
    if (word.starts_with(start) && wanted-- == 0) return strdup(word.c_str());
  }
  return nullptr;
}

}  // namespace

bool is_interactive() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

LineEditor::LineEditor(std::vector<std::string> words) : interactive_(is_interactive()) {
  if (!interactive_) return;
  static std::string word_breaks = " \t,{}()!&|";
  completion_words() = std::move(words);
  std::setlocale(LC_CTYPE, "");
  rl_completion_entry_function = nth_completion;
  rl_basic_word_break_characters = word_breaks.data();
  rl_completer_word_break_characters = word_breaks.data();
}

std::optional<std::string> LineEditor::read(const std::string& prompt) const {
  std::cout.flush();
  if (!interactive_) {
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
  }
  const std::unique_ptr<char, void (*)(void*)> line(readline(prompt.c_str()), std::free);
  if (!line) std::cout << '\n';
  // Ctrl-C drops the line, as in a shell.
  if (interrupt_flag().exchange(false) && !line) return "";
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

}  // namespace microtome::cli
