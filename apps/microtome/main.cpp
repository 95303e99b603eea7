#include <oneapi/tbb/global_control.h>
#include <unistd.h>

#include <iostream>

#include "api/backstop.hpp"
#include "command/context.hpp"
#include "microtome/console.hpp"

namespace microtome::cli {
namespace {

Limits limits_of(const Arguments& arguments) {
  // Stopping short of the machine's memory gives a message where the kernel would give none.
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {.seconds = arguments.real(option::time_limit),
          .bytes = arguments.size(option::memory_limit).value_or(installed / 4 * 3),
          .interrupt = &interrupt_flag(),
          .on_progress = show_progress};
}

Exit dispatch(int argc, const char* const* argv) {
  const std::vector<Command> commands = registered_commands();
  std::optional<Arguments> arguments = parse_command_line(argc, argv, commands);
  if (!arguments) return Exit::Done;

  Budget budget(limits_of(*arguments));
  const Backstop backstop(budget);
  std::optional<tbb::global_control> threads;
  if (const auto most = arguments->count(option::threads, 1, 4096)) {
    threads.emplace(tbb::global_control::max_allowed_parallelism, *most);
  }
  Source source = Source::read(arguments->file);
  catch_interrupts();
  const auto format_name = arguments->text(option::format);
  command::Format format = format_name                     ? command::format_named(*format_name)
                           : arguments->command == "merge" ? command::Format::Shard
                                                           : command::detect_format(source);
  // People call both kinds of SBML by the one name.
  if (format == command::Format::SbmlCore) format = command::detect_format(source);

  const Command& command = command_for(commands, *arguments, command::kind_of(format));
  Invocation invocation(std::move(*arguments), std::move(source), format, budget);
  return command.run(invocation);
}

Exit report_failure(Exit exit, std::string_view severity, const Diagnostic& diagnostic) {
  std::cout.flush();
  error_terminal().diagnostic(severity, diagnostic);
  return exit;
}

Exit run_program(int argc, const char* const* argv) {
  try {
    const Exit exit = dispatch(argc, argv);
    finish_standard_output();
    return exit;
  } catch (const InputError& error) {
    return report_failure(Exit::BadInput, "error", error.diagnostic());
  } catch (const LimitReached& limit) {
    return report_failure(Exit::Undecided, "undecided", {.message = limit.what()});
  } catch (const std::bad_alloc&) {
    return report_failure(Exit::Undecided, "undecided", {.message = "the machine ran out of memory"});
  } catch (const Interrupted&) {
    return report_failure(Exit::Interrupted, "stopped", {.message = "interrupted"});
  } catch (const std::exception& error) {
    return report_failure(Exit::InternalError, "internal error",
                          {.message = error.what(), .hint = "this is a fault in Microtome; please report it"});
  }
}

}  // namespace
}  // namespace microtome::cli

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  return static_cast<int>(microtome::cli::run_program(argc, argv));
}
