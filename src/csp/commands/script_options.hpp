#pragma once

#include "csp/commands/commands.hpp"
#include "csp/commands/reports/assertions.hpp"

namespace microtome::csp {

command::Option process_option(std::optional<std::string>& process);
command::Option engine_option(Engine& engine);
OptionTable options_of(WitnessDetail& detail);

/// The script that a command was given, and the options that are expressions in its scope.
class LoadedScript {
 public:
  explicit LoadedScript(Context& context);

  Script& script() { return script_; }
  Evaluator& evaluator() { return evaluator_; }
  /// Reads the value of the option `id`.
  const Expr& expression(std::string_view id, const std::string& text);
  /// Hands the context what the parser had to say of the options read so far.
  void pass_on_warnings();
  /// The process that the option "process" gives as `text`, or else the script's main one.
  Value process(const std::optional<std::string>& text);

 private:
  Context& context_;
  Script script_;
  Evaluator evaluator_;
};

/// Makes a command's function from one that takes the script. A fault in the script becomes an error about its
/// file.
template <class Request, Result (*answer)(const Request&, LoadedScript&, Context&)>
Result on_script(const Request& request, Context& context) {
  LoadedScript loaded(context);
  try {
    return answer(request, loaded, context);
  } catch (const Fault& fault) {
    throw InputError(Diagnostic{.message = fault.what(), .file = context.file().source.name()});
  }
}

}  // namespace microtome::csp
