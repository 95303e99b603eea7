#include "requirements/commands/commands.hpp"

#include "requirements/check/check.hpp"
#include "requirements/formats/reader.hpp"
#include "support/text.hpp"

namespace microtome::requirements {

command::Notation notation() {
  return {{{.name = "requirements",
            .kind = model_kind,
            .extensions = ".req .requirements",
            .other_names = "req",
            .read = command::read_with<read_requirements>}},
          {info_command(), lint_command(), states_command(), run_command(), why_command(), check_command()}};
}

Model load_model(Context& context, bool warns) {
  auto model = context.file().read<Model>(model_kind, context.warnings(), context.budget());
  if (!warns) return model;
  for (Finding& finding : lint(model, context.budget()))
    context.warnings().push_back(std::move(finding.diagnostic));
  std::vector<std::string> open;
  for (const Variable& variable : model.variables) {
    if (!variable.initial && !variable.is_input) open.push_back("the " + variable.name);
  }
  if (!open.empty())
    context.setting().lines.push_back(
        fmt::format("At first {} may have any value; a sentence that starts with 'Initially,' sets one.",
                    prose_list(open, "and", 6)));
  context.flush_warnings();
  return model;
}

}  // namespace microtome::requirements
