// The words that requests and results are described in. What is here keeps working in later releases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "microtome/microtome.hpp"

namespace microtome {

/// How a request ended. Each value is the program's exit code.
enum class Status : std::uint8_t {
  Done = 0,
  /// A property is violated, a test fails, or two things compared differ.
  Violated = 1,
  BadInput = 2,
  /// A bound or a limit was reached.
  Undecided = 3,
  InternalError = 4,
  /// The caller asked to stop.
  Interrupted = 130,
};

/// The forms in which a result can be written. Every result has the first two.
enum class Form : std::uint8_t { Text, Json, Csv, Html, Dot, Svg, Junit };

/// A warning or an error.
struct Message {
  /// "warning", "error", "undecided" or "stopped".
  std::string severity;
  std::string text;
  std::string hint;
  /// The file or option that it is about. `line` and `column` count from 1, and are 0 when it has no place.
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
  /// All of the above as the program prints it, with the line in question and a caret.
  std::string printed;
};

/// Bad input, with the parts of its message.
class RequestError : public Error {
 public:
  explicit RequestError(Message message) : Error(message.printed), message_(std::move(message)) {}
  const Message& message() const { return message_; }

 private:
  Message message_;
};

/// One row of a command's option table.
struct OptionInfo {
  enum class Type : std::uint8_t { Switch, Text, Texts, Count, Number, Size, Choice };

  /// The key in Request::options, such as "time-limit".
  std::string id;
  /// The command line's spelling, such as "--time-limit".
  std::string flag;
  Type type = Type::Switch;
  /// What a value looks like, such as "SECONDS". It is in square brackets if it may be left out.
  std::string value;
  std::string help;
  std::optional<std::string> default_value;
  std::vector<std::string> choices;
  /// The range of a Count.
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  /// The ids of the options that must, and that must not, be given with it.
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
  /// Whether its value is a file that the command writes.
  bool names_output_file = false;
  /// Whether the command does nothing without it.
  bool is_required = false;
  /// If this is not empty, the option is only a second name for the one with this id.
  std::string same_as;
};

/// What one command does for one kind of model. Entries that share a name are one command to the user.
struct CommandInfo {
  std::string name;
  /// Such as "a CSP script".
  std::string kind;
  /// The id of the switch that selects this entry among those of the same name and kind, if there is one.
  std::string selector;
  std::string summary;
  /// The arguments of a command line that uses it.
  std::string example;
  /// What follows the model on a command line, such as "FACT". Empty if nothing does.
  std::string operands;
  std::vector<OptionInfo> options;
  /// The user's question that it answers, such as "Why did it happen?". Commands with the same one stand together.
  std::string question = {};
};

}  // namespace microtome
