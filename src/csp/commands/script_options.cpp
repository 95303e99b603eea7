#include "csp/commands/script_options.hpp"

#include "csp/formats/cspm_reader.hpp"
#include "support/deep_stack.hpp"

namespace microtome::csp {

LoadedScript::LoadedScript(command::Invocation& invocation)
    : invocation_(invocation),
      script_(read_cspm(invocation.source(), invocation.warnings())),
      evaluator_(script_, invocation.budget()) {
  invocation.flush_warnings();
}

const Expr& LoadedScript::expression(const command::Option& option) {
  const auto text = invocation_.text(option);
  if (!text) {
    throw InputError(fmt::format("'{}' needs {} {}", invocation_.command, option.flag, option.value),
                     fmt::format("see 'microtome {} --help'", invocation_.command));
  }
  const Expr& read = read_cspm_expression(script_, Source(std::string(option.flag), *text));
  pass_on_warnings();
  return read;
}

void LoadedScript::pass_on_warnings() {
  std::ranges::move(std::exchange(script_.warnings, {}), std::back_inserter(invocation_.warnings()));
}

Value LoadedScript::process() {
  for (const char* usual : {"MAIN", "SYSTEM", "System"}) {
    if (invocation_.has(csp_option::process) || !script_.globals.contains(usual)) continue;
    return evaluator_.process(read_cspm_expression(script_, Source("the default process", usual)));
  }
  return evaluator_.process(expression(csp_option::process));
}

command::Exit run_on_script(command::Invocation& invocation,
                            command::Exit (*command)(command::Invocation&, LoadedScript&)) {
  command::Exit exit = command::Exit::Done;
  with_deep_stack([&] {
    LoadedScript loaded(invocation);
    try {
      exit = command(invocation, loaded);
    } catch (const Fault& fault) {
      throw InputError(Diagnostic{.message = fault.what(), .file = invocation.file});
    }
  });
  return exit;
}

Engine csp_engine(const command::Invocation& invocation) {
  return static_cast<Engine>(invocation.choice(csp_option::engine));
}

WitnessDetail witness_detail(command::Invocation& invocation) {
  for (const command::Option& option : {csp_option::reveal, csp_option::slice, csp_option::full})
    invocation.warn_unless_text(option);
  return {invocation.has(csp_option::reveal), invocation.has(csp_option::slice), invocation.has(csp_option::full)};
}

command::Exit exit_for(std::span<const Result> results) {
  const auto any = [&](Verdict verdict) { return std::ranges::count(results, verdict, &Result::verdict) > 0; };
  return any(Verdict::Fails)     ? command::Exit::Violated
         : any(Verdict::Unknown) ? command::Exit::Undecided
                                 : command::Exit::Done;
}

}  // namespace microtome::csp
