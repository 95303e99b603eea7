// What `step` shares among the kinds of model: lines come in one at a time, and each is answered in text.
#pragma once

#include <sstream>

#include "command/command.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::command {

struct DialogueOptions {
  std::vector<std::string> lines;
  bool last = false;
};
OptionTable options_of(DialogueOptions& options);

/// One word of a console's language, for its help.
struct Verb {
  std::string_view name;
  std::string_view argument;
  std::string_view help;
};
void write_verbs(Terminal& out, const std::vector<Verb>& verbs);
std::string_view first_word(std::string_view line);

/// The verbs of one kind of console, each with the member that carries it out.
template <class Owner>
struct Verbs {
  struct Entry : Verb {
    /// Gets the text after the verb.
    void (Owner::*run)(const Source&);
  };
  std::vector<Entry> entries;

  /// Returns false if the line does not begin with a verb.
  bool perform(Owner& owner, std::string_view line) const {
    const std::string_view word = first_word(line);
    const auto entry = std::ranges::find(entries, word, &Verb::name);
    if (entry == entries.end()) return false;
    (owner.*entry->run)(Source(std::string(word), std::string(trim(line.substr(word.size())))));
    return true;
  }
  /// What can be completed: the verbs, and then `names`.
  std::vector<std::string> with_names(const std::vector<std::string>& names) const {
    std::vector<std::string> all = texts_of(entries, [](const Verb& verb) { return verb.name; });
    all.emplace_back("quit");
    all.insert(all.end(), names.begin(), names.end());
    return all;
  }
  void write_help(Terminal& out) const { write_verbs(out, {entries.begin(), entries.end()}); }
};

/// Reads the rest of a line, which may hold how often to do something. `what` names that number in a message.
std::uint64_t read_repeats(Scanner in, std::string_view what);
inline constexpr std::uint64_t most_repeats = 1'000'000;

/// The little language in which one kind of model is stepped.
class Console {
 public:
  virtual ~Console() = default;
  /// Throws InputError for a line that cannot be carried out.
  virtual void perform(std::string_view line) = 0;
  virtual void show_state() = 0;
  /// The verbs and the model's names, for completion.
  virtual std::vector<std::string> words() const = 0;

 protected:
  /// Refuses a line that begins with neither a verb nor a name. `what` is the kind of name, such as "an entity".
  [[noreturn]] void refuse_line(std::string_view line, std::string_view what) const;
};

/// A subclass adds the run that was made.
struct DialogueReport : Report {
  struct Reply {
    std::string line;
    std::string text;
  };
  /// The first is the state at the start, and answers no line.
  std::vector<Reply> replies;
  /// Whether the text was shown as the lines came, so that none is left to write.
  bool was_shown = false;

  bool is_document(Form form) const override { return was_shown && form == Form::Text; }
  void write_text(Terminal& out) const override;
  /// The member "replies".
  void write_json(JsonWriter& json) const override;
};

class Dialogue {
 public:
  /// The arguments must outlive it.
  Dialogue(const DialogueOptions& options, Context& context);

  /// Where the console is to write.
  Terminal& out() { return out_; }
  /// Has the console answer every line, and gives the result that `report` is the report of.
  Result hold(Console& console, const std::shared_ptr<DialogueReport>& report);

 private:
  const DialogueOptions& options_;
  Context& context_;
  std::ostringstream kept_;
  std::optional<Terminal> live_;
  Terminal out_;
};

}  // namespace microtome::command
