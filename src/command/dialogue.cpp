#include "command/dialogue.hpp"

#include <utility>

#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::command {
namespace {

/// Gives the lines of the request, or else those that the caller reads.
class Script {
 public:
  Script(const DialogueOptions& request, const Context& context)
      : given_(request.lines), caller_(context.caller()) {}

  bool is_interactive() const { return given_.empty() && caller_.is_interactive; }

  /// The next line that is no comment. Nothing at the end.
  std::optional<std::string> next(const std::vector<std::string>& words) {
    while (const std::optional<std::string> typed = read(words)) {
      const std::string line(trim(plain_spelling(*typed)));
      if (line == "quit" || line == "exit") break;
      if (!line.empty() && !line.starts_with('#')) return line;
    }
    return std::nullopt;
  }

 private:
  std::optional<std::string> read(const std::vector<std::string>& words) {
    if (!given_.empty()) return next_ < given_.size() ? std::optional(given_[next_++]) : std::nullopt;
    return caller_.read_line ? caller_.read_line(words) : std::nullopt;
  }

  const std::vector<std::string>& given_;
  const microtome::Context& caller_;
  std::size_t next_ = 0;
};

}  // namespace

OptionTable options_of(DialogueOptions& options) {
  return {
      {"do", &options.lines, "LINE", "Carry out this line, in place of reading standard input; may be repeated"},
      {"last", &options.last, "", "Give only the last reply and the last state", {.needs = {"do"}}}};
}

void write_verbs(Terminal& out, const std::vector<Verb>& verbs) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(verbs.size() + 1);
  for (const Verb& verb : verbs)
    rows.push_back({fmt::format("{} {}", verb.name, verb.argument), std::string(verb.help)});
  rows.push_back({"quit", "Leave; so does Ctrl-D"});
  out.table(rows);
}

std::string_view first_word(std::string_view line) {
  return line.substr(0, line.find_first_of(" \t"));
}

void Console::refuse_line(std::string_view line, std::string_view what) const {
  const std::string near = did_you_mean(first_word(line), words());
  throw InputError(fmt::format("'{}' is neither a command nor {}", abbreviate(first_word(line)), what),
                   near.empty() ? "try 'help'" : near);
}

std::uint64_t read_repeats(Scanner in, std::string_view what) {
  const std::uint64_t count = in.at_end() ? 1 : in.integer(what, most_repeats);
  in.expect_end();
  return count;
}

void DialogueReport::write_text(Terminal& out) const {
  for (const Reply& reply : replies) out.stream() << reply.text;
}

void DialogueReport::write_json(JsonWriter& json) const {
  json.key("replies").objects(replies, [&](const Reply& reply) {
    json.key("line").value(reply.line);
    json.key("text").value(reply.text);
  });
}

Dialogue::Dialogue(const DialogueOptions& options, Context& context)
    : options_(options),
      context_(context),
      live_(options.last ? std::nullopt : context.live_text()),
      out_(live_.value_or(Terminal({kept_, context.budget(), spelling_of(context.caller())}))) {
  context.flush_warnings();
  if (options.lines.empty()) context.parts().watch.is_on = false;
}

Result Dialogue::hold(Console& console, const std::shared_ptr<DialogueReport>& report) {
  const auto finish_reply = [&](const std::string& line) {
    out_.stream().flush();
    if (options_.last) report->replies.clear();
    if (!live_) report->replies.push_back({line, std::exchange(kept_, {}).str()});
  };
  report->was_shown = live_.has_value();
  Script script(options_, context_);
  if (live_) write_setting(out_, context_.setting());
  if (script.is_interactive()) out_.line("Type 'help' for the commands. Tab completes names.");
  console.show_state();
  finish_reply("");

  Result result{report};
  const std::vector<std::string> words = console.words();
  while (result.limit.empty()) {
    const std::optional<std::string> line = script.next(words);
    if (!line) break;
    context_.budget().restart();
    try {
      console.perform(Source("input", *line).text());
    } catch (const InputError& error) {
      // Without a terminal to show it on, a mistake in one line would go unseen among the replies to the others.
      if (!live_) throw;
      out_.stream().flush();
      context_.tell("error", error.diagnostic());
      for (const Diagnostic& other : error.others) context_.tell("error", other);
      if (!script.is_interactive()) result.status = Status::BadInput;
    } catch (const LimitReached& limit) {
      // A limit or Ctrl-C ends one line. Only a script has to end with it.
      if (script.is_interactive()) {
        context_.tell("stopped", {.message = limit.what()});
        console.show_state();
      } else {
        result.limit = limit.what();
      }
    }
    finish_reply(*line);
  }
  return result;
}

}  // namespace microtome::command
