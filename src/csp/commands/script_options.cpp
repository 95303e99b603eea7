#include "csp/commands/script_options.hpp"

#include "csp/formats/cspm_reader.hpp"

namespace microtome::csp {

command::Option process_option(std::optional<std::string>& process) {
  return {"process",
          &process,
          "EXPRESSION",
          "The process, such as SYSTEM or 'P(3)' (default: MAIN or SYSTEM)",
          {.setting = "Process"}};
}

command::Option engine_option(Engine& engine) {
  return {"engine",
          command::one_of(engine,
                          {{"auto", Engine::Auto}, {"explicit", Engine::Explicit}, {"dd", Engine::Saturation}}),
          "", "Search state by state, or saturate decision diagrams"};
}

OptionTable options_of(WitnessDetail& detail) {
  return {
      {"reveal", &detail.hidden_steps, "", "Show the hidden steps of each counterexample", {.shapes_text = true}},
      {"slice", &detail.only_slice, "", "Show only the steps that each failure depends on", {.shapes_text = true}},
      {"full", &detail.unabridged, "", "Show every step of a long counterexample", {.shapes_text = true}},
  };
}

LoadedScript::LoadedScript(Context& context)
    : context_(context),
      script_(read_cspm(context.file().source, context.warnings(),
                        [&](const std::string& path) { return context.read_companion(context.file(), path); })),
      evaluator_(script_, context.budget()) {
  context.flush_warnings();
}

const Expr& LoadedScript::expression(std::string_view id, const std::string& text) {
  const Expr& read = read_cspm_expression(script_, command::option_text(id, text));
  pass_on_warnings();
  return read;
}

void LoadedScript::pass_on_warnings() {
  std::ranges::move(std::exchange(script_.warnings, {}), std::back_inserter(context_.warnings()));
}

Value LoadedScript::process(const std::optional<std::string>& text) {
  if (text) return evaluator_.process(expression("process", *text));
  for (const char* usual : {"MAIN", "SYSTEM", "System"}) {
    if (script_.globals.contains(usual))
      return evaluator_.process(read_cspm_expression(script_, Source("the default process", usual)));
  }
  const std::string& name = context_.request().command;
  throw InputError(fmt::format("'{}' needs " OPTION("process") " EXPRESSION", name),
                   fmt::format("see 'microtome {} --help'", name));
}

}  // namespace microtome::csp
