#include "csp/commands/script_options.hpp"

#include "csp/formats/cspm_reader.hpp"
#include "support/deep_stack.hpp"

namespace microtome::cli {

LoadedScript::LoadedScript(Invocation& invocation)
    : invocation_(invocation),
      script_(formats::read_cspm(invocation.source(), invocation.warnings())),
      evaluator_(script_, invocation.budget()) {
  invocation.flush_warnings();
}

const csp::Expr& LoadedScript::expression(const Option& option) {
  const auto text = invocation_.text(option);
  if (!text) {
    throw InputError(fmt::format("'{}' needs {} {}", invocation_.command, option.flag, option.value),
                     fmt::format("see 'microtome {} --help'", invocation_.command));
  }
  const csp::Expr& read = formats::read_cspm_expression(script_, Source(std::string(option.flag), *text));
  pass_on_warnings();
  return read;
}

void LoadedScript::pass_on_warnings() {
  std::ranges::move(std::exchange(script_.warnings, {}), std::back_inserter(invocation_.warnings()));
}

csp::Value LoadedScript::process() {
  for (const char* usual : {"MAIN", "SYSTEM", "System"}) {
    if (invocation_.has(csp_option::process) || !script_.globals.contains(usual)) continue;
    return evaluator_.process(formats::read_cspm_expression(script_, Source("the default process", usual)));
  }
  return evaluator_.process(expression(csp_option::process));
}

Exit run_on_script(Invocation& invocation, Exit (*command)(Invocation&, LoadedScript&)) {
  Exit exit = Exit::Done;
  with_deep_stack([&] {
    LoadedScript loaded(invocation);
    try {
      exit = command(invocation, loaded);
    } catch (const csp::Fault& fault) {
      throw InputError(Diagnostic{.message = fault.what(), .file = invocation.file});
    }
  });
  return exit;
}

csp::Engine csp_engine(const Invocation& invocation) {
  return static_cast<csp::Engine>(invocation.choice(csp_option::engine));
}

report::WitnessDetail witness_detail(Invocation& invocation) {
  for (const Option& option : {csp_option::reveal, csp_option::slice, csp_option::full})
    invocation.warn_unless_text(option);
  return {invocation.has(csp_option::reveal), invocation.has(csp_option::slice), invocation.has(csp_option::full)};
}

Exit exit_for(std::span<const csp::Result> results) {
  const auto any = [&](csp::Verdict verdict) {
    return std::ranges::count(results, verdict, &csp::Result::verdict) > 0;
  };
  return any(csp::Verdict::Fails) ? Exit::Violated : any(csp::Verdict::Unknown) ? Exit::Undecided : Exit::Done;
}

}  // namespace microtome::cli
