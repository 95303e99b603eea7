#include "command/context.hpp"

#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <sstream>

#include "api/backstop.hpp"
#include "microtome/console.hpp"
#include "output/graphviz.hpp"
#include "support/output_file.hpp"

namespace microtome::command {
namespace {

constexpr std::size_t most_warnings = 10;

}  // namespace

Invocation::Invocation(Arguments arguments, Source source, command::Format format, Budget& budget,
                       command::Shard* merged)
    : Arguments(std::move(arguments)),
      source_(std::move(source)),
      format_(format),
      budget_(budget),
      merged_(merged) {
  exclude(option::json, option::csv);
  refuse_to_overwrite(file);
  std::map<std::filesystem::path, std::string_view> writers;
  for (const Option& target : option::outputs) {
    const auto path = text(target);
    if (path && (*path != "-" || target.flag != option::output.flag)) require_writable(*path);
    if (!path || path->starts_with("/dev/")) continue;
    std::error_code unknown;
    const auto [earlier, is_new] = writers.emplace(
        std::filesystem::weakly_canonical(std::filesystem::absolute(*path, unknown), unknown), target.flag);
    if (!is_new && !unknown)
      throw InputError(fmt::format("{} and {} both name '{}'", earlier->second, target.flag, *path));
  }
}

void Invocation::refuse_to_overwrite(const std::string& input) const {
  for (const Option& target : option::outputs) {
    std::error_code missing;
    if (const auto path = text(target); path && std::filesystem::equivalent(*path, input, missing)) {
      throw InputError(fmt::format("{} would overwrite the input file '{}'", target.flag, input),
                       "choose another name");
    }
  }
}

Source Invocation::read(const std::string& path) {
  refuse_to_overwrite(path);
  if (merged_ != nullptr) {
    if (!has_file(path)) throw InputError(fmt::format("the shards do not hold the file '{}'", path));
    return {path, merged_->job.files.at(path)};
  }
  Source source = Source::read(path);
  if (has(option::shard)) files_read_[path] = source.verbatim();
  return source;
}

bool Invocation::has_file(const std::string& path) const {
  std::error_code missing;
  return merged_ != nullptr ? merged_->job.files.contains(path) : std::filesystem::exists(path, missing);
}

const std::map<std::string, std::string>& Invocation::files_read() {
  files_read_[source_.name()] = source_.verbatim();
  return files_read_;
}

Invocation::~Invocation() {
  flush_warnings();
}

void Invocation::warn(std::string message, std::string hint) {
  warnings_.push_back({.message = std::move(message), .hint = std::move(hint)});
}

void Invocation::warn_unused(const Option& option, std::string_view reason) {
  if (has(option) && unused_.insert(option.flag).second)
    warn(fmt::format("{} has no effect: {}", option.flag, reason));
}

void Invocation::warn_unless_text(const Option& option) {
  for (const Option& form : {option::json, option::csv}) {
    if (has(form)) warn_unused(option, fmt::format("it shapes the text, and {} prints everything", form.flag));
  }
}

void Invocation::flush_warnings() {
  Terminal errors = error_terminal();
  for (std::size_t i = 0; i < std::min(warnings_.size(), most_warnings); ++i) {
    errors.diagnostic("warning", warnings_[i]);
  }
  if (warnings_.size() > most_warnings) errors.line("... and {} more warnings", warnings_.size() - most_warnings);
  warnings_.clear();
}

void Invocation::write_side_files(const Report& report) {
  for (const Option& picture : {option::dot, option::svg}) {
    if (has(picture) && !report.dot)
      throw InputError(fmt::format("this result has no graph for {}", picture.flag));
  }
  if (const auto path = text(option::html)) {
    const std::string name = std::filesystem::path(source_.name()).filename();
    write_file(*path, [&](std::ostream& out) { write_html(out, report, name); });
  }
  if (const auto path = text(option::junit)) write_file(*path, report.junit);
  if (const auto path = text(option::dot)) write_file(*path, report.dot);
  if (const auto path = text(option::svg)) {
    std::ostringstream graph;
    report.dot(graph);
    const std::string picture = draw_with_graphviz(graph.str(), budget_);
    write_file(*path, [&](std::ostream& out) { out << picture; });
  }
}

void Invocation::write_main_form(std::ostream& out, const Report& report, bool colour) {
  if (has(option::json)) {
    write_json(out, report, std::filesystem::path(source_.name()).filename().string());
  } else if (has(option::csv)) {
    if (!report.csv) throw InputError("this result has no table for --csv");
    report.csv(out);
  } else {
    Terminal terminal(out, colour);
    report.text(terminal);
  }
}

void Invocation::write_output(const std::function<void(std::ostream&)>& write) {
  flush_warnings();
  if (const auto path = text(option::output); path && *path != "-") {
    write_file(*path, write);
  } else {
    api::Backstop::stand_down();
    write(std::cout);
    finish_standard_output();
  }
}

void Invocation::emit(const Report& report) {
  flush_warnings();
  write_side_files(report);
  write_output([&](std::ostream& out) {
    write_main_form(out, report, !has(option::output) && wants_colour(STDOUT_FILENO));
  });
}

void Invocation::print(const Report& report) {
  flush_warnings();
  write_side_files(report);
  api::Backstop::stand_down();
  write_main_form(std::cout, report, wants_colour(STDOUT_FILENO));
  finish_standard_output();
}

}  // namespace microtome::command
