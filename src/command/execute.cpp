#include "command/execute.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <mutex>
#include <sstream>

#include "support/deep_stack.hpp"
#include "support/output_file.hpp"

namespace microtome::command {
namespace {

Limits limits_of(const CommonOptions& common, const microtome::Context& caller) {
  // Stopping short of the machine's memory gives a message where the kernel would give none.
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  Limits limits{.seconds = common.time_limit,
                .bytes = common.memory_limit.bytes.value_or(installed / 4 * 3),
                .interrupt = caller.stop};
  if (caller.on_progress)
    limits.on_progress = [&caller](const Progress& progress) {
      caller.on_progress(progress.unit, progress.done, progress.total);
    };
  return limits;
}

void with_threads(std::optional<std::uint64_t> most, const std::function<void()>& work) {
  if (!most) return work();
  tbb::task_arena(std::min(static_cast<int>(*most), tbb::info::default_concurrency())).execute(work);
}

bool offers(const Command& command, Form form) {
  return form == Form::Text || form == Form::Json || std::ranges::count(command.offers, name_of(form)) > 0;
}

/// The option "output" takes whatever would be printed, so text can end up in a file that is named like a table.
void warn_of_misleading_name(const Command& command, Context& context) {
  const std::string path = context.common().output.value_or("");
  for (const Form form : {Form::Json, Form::Csv, Form::Html, Form::Dot, Form::Svg}) {
    if (context.main_form() != Form::Text || !path.ends_with(fmt::format(".{}", name_of(form)))) continue;
    const std::string option = option_name(name_of(form));
    std::string hint = fmt::format("give {} in place of " OPTION("output"), option);
    if (form == Form::Json || form == Form::Csv) hint = "add " + option;
    if (!offers(command, form)) hint = fmt::format("'{}' has no {} here", command.name, option);
    context.warn(fmt::format("'{}' gets the text of the answer, whatever its name says", path), hint);
  }
}

/// Makes a callback wait until no other that shares the mutex is running.
template <class... Arguments>
void take_turns(std::function<void(Arguments...)>& callback, std::mutex& mutex) {
  if (!callback) return;
  callback = [&mutex, call = std::move(callback)](Arguments... arguments) {
    const std::lock_guard lock(mutex);
    call(arguments...);
  };
}

/// One request, from its options to its last byte of output.
class Execution {
 public:
  Execution(const Catalogue& catalogue, microtome::Request request, const CommonOptions& common,
            microtome::Context& caller, const std::string& path, Exchange* exchange)
      : request_(std::move(request)),
        caller_(caller),
        budget_(limits_of(common, caller)),
        parts_{catalogue,
               request_,
               common,
               caller,
               budget_,
               watch_,
               exchange != nullptr ? &exchange->models : nullptr},
        model_name_(std::filesystem::path(path).filename()),
        exchange_(exchange) {}

  Result run(const ModelFile* loaded, const std::string& path) {
    const auto watch = [&] { look_for_overrun(); };
    with_deep_stack([&] { with_threads(parts_.common.threads, [&] { work(loaded, path); }); },
                    parts_.caller.on_overrun ? std::function<void()>(watch) : nullptr);
    return std::move(result_);
  }

 private:
  void work(const ModelFile* loaded, const std::string& path) {
    const CommonOptions& common = parts_.common;
    const std::string_view fixed =
        std::ranges::find(parts_.catalogue.commands(), parts_.request.command, &Command::name)->format;
    const std::optional<std::string> format = fixed.empty() ? common.format : std::string(fixed);
    std::optional<ModelFile> opened;
    try {
      if (loaded == nullptr || common.format || (format && loaded->format->name != fixed))
        opened =
            parts_.catalogue.open(loaded != nullptr ? loaded->source : read_source(parts_.caller, path), format);
    } catch (const InputError&) {
      // Ctrl-C makes the reading of a pipe fail.
      if (budget_.is_interrupted()) throw Interrupted();
      throw;
    }
    if (opened && loaded != nullptr) opened->changes = loaded->changes;
    Context context(parts_, opened ? *opened : *loaded);
    const Command& command = parts_.catalogue.command_for(parts_.request, context.file());
    if (!command.writes_model) warn_of_misleading_name(command, context);
    run_by_first_names(command, context);
    context.flush_warnings();

    for (const Form form : {Form::Html, Form::Junit, Form::Dot, Form::Svg}) {
      const auto side_file = parts_.request.options.find(name_of(form));
      if (side_file != parts_.request.options.end()) write_to_file(side_file->second[0], form, context);
    }
    if (exchange_ != nullptr) {
      render_forms(context);
      render_spare_forms(command, context);
      exchange_->files_read = context.files_read();
    }
    bool text_tells_limit = false;
    if (common.output && *common.output != "-" && !command.writes_model) {
      write_to_file(*common.output, context.main_form(), context);
    } else if (parts_.caller.out != nullptr) {
      text_tells_limit = write_to_caller(context.main_form());
    }

    if (result_.limit.empty()) return;
    if (result_.status == Status::Done) result_.status = Status::Undecided;
    if (budget_.is_interrupted()) result_.status = Status::Interrupted;
    if (!text_tells_limit)
      context.tell(budget_.is_interrupted() ? "stopped" : "undecided", {.message = result_.limit});
  }

  /// A command knows each option by its first name, and its messages have to use the name that the user gave.
  void run_by_first_names(const Command& command, Context& context) {
    const OptionTable options = command.new_request().options;
    for (const Option& option : options) {
      if (!option.rules.same_as.empty() && request_.options.contains(option.id))
        given_names_.emplace(option.rules.same_as, option.id);
    }
    use_first_names(options, request_.options);
    if (given_names_.empty()) {
      result_ = run_command(command, context);
      return;
    }
    const auto given_name = [this](std::string_view id) {
      const auto found = given_names_.find(id);
      return found == given_names_.end() ? id : found->second;
    };
    caller_.spelling = [given_name, spelling = spelling_of(caller_)](std::string_view id) {
      return spelling(given_name(id));
    };
    try {
      result_ = run_command(command, context);
    } catch (const InputError& error) {
      Diagnostic diagnostic = error.diagnostic();
      for (std::string* const text : {&diagnostic.message, &diagnostic.hint, &diagnostic.file})
        *text = spelled(*text, [&](std::string_view id) { return option_name(given_name(id)); });
      InputError renamed(std::move(diagnostic));
      renamed.others = error.others;
      throw std::move(renamed);
    }
  }

  /// Returns why the form is unfinished or missing, if it is so and has no way to say it.
  std::string write(Form form, std::ostream& out, bool colour) {
    is_reporting_ = true;
    budget_.extend_for_report(!result_.limit.empty(), std::max<std::size_t>(1, parts_.request.forms.size()));
    std::string cut;
    std::string failure;
    try {
      cut = write_result(result_, form, {out, budget_, spelling_of(parts_.caller), colour},
                         !parts_.caller.on_message);
    } catch (const LimitReached& limit) {
      failure = cut = limit.what();
    } catch (const MissingForm& missing) {
      failure = missing.diagnostic().message;
    }
    if (result_.limit.empty()) result_.limit = cut;
    return failure;
  }

  void render_forms(const Context& context) {
    for (const Form form : parts_.request.forms) {
      std::ostringstream text;
      if (const std::string failure = write(form, text, false); !failure.empty()) {
        context.tell("warning", {.message = fmt::format("the form '{}' is left out: {}", name_of(form), failure)});
      } else {
        exchange_->rendered[form] = std::move(text).str();
      }
    }
  }

  /// A spare form that is missing or unfinished takes nothing from the answer, so it draws no warning.
  void render_spare_forms(const Command& command, const Context& context) {
    const double seconds = budget_.elapsed();
    const std::string limit = result_.limit;
    for (const auto& [form, least_seconds] : exchange_->spare_forms) {
      if (!offers(command, form) || context.has_left_out(form) || exchange_->rendered.contains(form) ||
          (seconds < least_seconds && limit.empty()))
        continue;
      std::ostringstream text;
      if (write(form, text, false).empty() && result_.limit == limit)
        exchange_->rendered[form] = std::move(text).str();
      result_.limit = limit;
    }
  }

  void hand_over_file(const std::string& path, Form form, const Context& context) {
    std::ostringstream text;
    const std::string failure = result_.report ? write(form, text, false) : result_.limit;
    if (failure.empty()) return parts_.caller.on_file(path, std::move(text).str());
    context.tell("warning", {.message = fmt::format("'{}' was not written: {}", path, failure)});
  }

  void write_to_file(const std::string& path, Form form, const Context& context) {
    if (parts_.caller.on_file) return hand_over_file(path, form, context);
    OutputFile file(path);
    const std::string failure = result_.report ? write(form, file.stream(), false) : result_.limit;
    // The first rows of a table are worth having, but nothing in it can say that the others are missing.
    const bool is_rows =
        result_.report && !result_.limit.empty() && (form == Form::Csv || result_.report->is_document(form));
    if (!failure.empty() && !is_rows)
      return context.tell("warning", {.message = fmt::format("'{}' was not written: {}", path, failure)});
    // Whoever presses Ctrl-C has not asked for an older, whole result to be replaced.
    std::error_code missing;
    const bool spares_older = (is_rows || (!result_.limit.empty() && budget_.is_interrupted())) &&
                              std::filesystem::is_regular_file(path, missing) && !path.starts_with("/dev/");
    file.commit(spares_older ? ".partial" : "");
    if (spares_older) {
      context.tell("warning", {.message = fmt::format(
                                   "'{0}' is as it was, and the partial result is in '{0}.partial'", path)});
    } else if (is_rows) {
      context.tell("warning", {.message = fmt::format("'{}' has only the rows that were finished", path)});
    }
  }

  /// Returns whether what was written tells a person of any limit.
  bool write_to_caller(Form form) {
    const std::lock_guard lock(caller_stream_);
    watch_.is_on = false;
    if (has_written_stub_ || (!result_.report && form != Form::Json)) return false;
    const std::string failure = write(form, *parts_.caller.out, parts_.caller.colours_text);
    if (!failure.empty() && result_.limit.empty()) throw InputError(failure);
    parts_.caller.out->flush();
    return form == Form::Text && !result_.report->is_document(form);
  }

  /// Some work polls no budget: one operation on BDDs, say, or libSBML reading a file.
  void look_for_overrun() {
    constexpr int looks_to_heed_interrupt = 100;
    const std::unique_lock lock(caller_stream_, std::try_to_lock);
    if (!lock || !watch_.is_on) return;
    try {
      if (budget_.is_interrupted() && !is_reporting_ && ++unheeded_looks_ > looks_to_heed_interrupt)
        throw Interrupted();
      budget_.check_overrun();
    } catch (const LimitReached& limit) {
      watch_.is_on = false;
      const microtome::Context& caller = parts_.caller;
      if (caller.out != nullptr && parts_.common.json && !parts_.common.output) {
        write_result({.limit = limit.what(), .setting = {model_name_}}, Form::Json, {*caller.out}, false);
        caller.out->flush();
        has_written_stub_ = true;
      }
      const bool is_stop = budget_.is_interrupted();
      caller.on_overrun(is_stop ? Status::Interrupted : Status::Undecided,
                        message_of(is_stop ? "stopped" : "undecided", {.message = limit.what()},
                                   spelling_of(caller), caller.colours_messages));
    }
  }

  microtome::Request request_;
  microtome::Context& caller_;
  /// By the first name of each option that was given by its second.
  std::map<std::string_view, std::string_view> given_names_;
  Budget budget_;
  Watch watch_;
  Context::Parts parts_;
  std::string model_name_;
  Exchange* exchange_;
  std::mutex caller_stream_;
  bool has_written_stub_ = false;
  std::atomic<bool> is_reporting_ = false;
  int unheeded_looks_ = 0;
  Result result_;
};

}  // namespace

Result execute(const Catalogue& catalogue, const std::variant<const ModelFile*, std::string>& model,
               const microtome::Request& sent, microtome::Context caller, Exchange* exchange) {
  const ModelFile* const loaded =
      std::holds_alternative<std::string>(model) ? nullptr : std::get<const ModelFile*>(model);
  catalogue.refuse_unknown_names(sent, spelling_of(caller));
  microtome::Request request = catalogue.without_empty_lists(sent);
  // To `compare` these options are a treatment of one run, so it applies a model's own changes by itself.
  if (loaded != nullptr && request.command != "compare") {
    for (const auto& [id, values] : loaded->changes)
      request.options[id].insert(request.options[id].begin(), values.begin(), values.end());
  }
  std::mutex callbacks;
  take_turns(caller.on_progress, callbacks);
  take_turns(caller.on_message, callbacks);
  take_turns(caller.on_overrun, callbacks);
  CommonOptions common;
  assign(options_of(common), request.options);
  const std::string& path = loaded != nullptr ? loaded->source.name() : std::get<std::string>(model);
  return Execution(catalogue, std::move(request), common, caller, path, exchange).run(loaded, path);
}

ModelFile load(const Catalogue& catalogue, Source source, const std::optional<std::string>& format,
               const microtome::Context& caller) {
  ModelFile file = catalogue.open(std::move(source), format);
  auto& companions = file.companions.emplace();
  const Budget budget(limits_of({}, caller));
  const FileReader read_and_keep = [&](const std::string& path) -> std::optional<Source> {
    if (!has_source(caller, path)) return std::nullopt;
    Source companion = read_source(caller, path);
    if (path != file.source.name()) companions[path] = companion.verbatim();
    return companion;
  };
  with_deep_stack([&] {
    const Format& own = *file.format;
    if (own.read_companions != nullptr) own.read_companions(file.source, read_and_keep);
    if (own.read == nullptr) return;
    // If requests read the file with its companions, then reading it alone serves only to find its errors early.
    Warnings warnings;
    std::any model = own.read(file.source, warnings, budget);
    if (own.read_for_request != nullptr) return;
    file.kept = std::make_shared<const std::any>(std::move(model));
    file.kept_warnings = std::move(warnings);
  });
  return file;
}

}  // namespace microtome::command
