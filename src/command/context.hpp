#pragma once

#include <functional>
#include <iosfwd>
#include <set>

#include "command/options.hpp"
#include "command/shard.hpp"
#include "output/report.hpp"
#include "support/budget.hpp"
#include "support/source.hpp"

namespace microtome::command {

/// One use of a command: its arguments, the file that it read, and the way out for its results.
class Invocation : public Arguments {
 public:
  /// `merged` is for a command that `merge` runs again, and must outlive the invocation.
  Invocation(Arguments arguments, Source source, command::Format format, Budget& budget,
             command::Shard* merged = nullptr);
  /// Prints any warnings that are left, also when an error ends the command.
  ~Invocation();
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;

  const Source& source() const { return source_; }
  command::Format format() const { return format_; }
  Budget& budget() const { return budget_; }
  std::uint64_t seed() const { return count(option::seed, 0, UINT64_MAX).value_or(1); }

  /// Reads a further input file, and keeps its text for a shard. Under `merge`, the text comes from the shards.
  Source read(const std::string& path);
  /// Whether there is such a file for `read`.
  bool has_file(const std::string& path) const;
  const std::map<std::string, std::string>& files_read();
  command::Shard* merged() const { return merged_; }
  /// Throws if an output option names this input file.
  void refuse_to_overwrite(const std::string& input) const;

  Warnings& warnings() { return warnings_; }
  void warn(std::string message, std::string hint = {});
  /// If the option was given, warns that it changes nothing here, and why.
  void warn_unused(const Option& option, std::string_view reason);
  /// The same for an option that only shapes the text, if JSON or CSV was asked for.
  void warn_unless_text(const Option& option);
  /// Prints the warnings gathered so far.
  void flush_warnings();

  /// Writes the files that --html, --dot, --svg and --junit ask for, then the text, JSON or CSV to -o or standard
  /// output.
  void emit(const Report& report);
  /// As emit, for a command whose -o names another file: the report goes to standard output.
  void print(const Report& report);
  /// Hands -o's file or standard output to `write`, for a form that Report does not have.
  void write_output(const std::function<void(std::ostream&)>& write);

 private:
  void write_side_files(const Report& report);
  void write_main_form(std::ostream& out, const Report& report, bool colour);

  Source source_;
  command::Format format_;
  Budget& budget_;
  command::Shard* merged_;
  std::map<std::string, std::string> files_read_;
  Warnings warnings_;
  std::set<std::string_view> unused_;
};

}  // namespace microtome::command
