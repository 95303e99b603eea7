#include "formats/rs/context_table.hpp"
#include "formats/rs/name_lists.hpp"
#include "formats/rs/process_reader.hpp"
#include "formats/rs/readers.hpp"

namespace microtome::formats {
namespace {

bool starts_as_process(const Source& source) {
  Scanner in(source, {.skips_newlines = true});
  if (in.accept_word("rec")) return !in.word().empty() && in.peek() == '.';
  if (in.accept_word("any")) return in.peek() == '{';
  return in.peek() == '{' || in.peek() == '[' || in.peek() == '(' || (in.accept("<") && in.at_digit());
}

/// An input that the context schedules follows the schedule, and so must not keep its value.
void release_inputs(rs::Model& model, const BitSet& scheduled) {
  if (!model.network) return;
  std::vector<rs::EntityId>& inputs = model.network->inputs;
  const auto keeping = model.reactions.end() - std::ssize(inputs);
  const auto is_released = [&](const rs::Reaction& reaction) {
    return scheduled.contains(reaction.products[0].entity);
  };
  model.reactions.erase(std::remove_if(keeping, model.reactions.end(), is_released), model.reactions.end());
  std::erase_if(inputs, [&](rs::EntityId input) { return scheduled.contains(input); });
}

}  // namespace

void read_environment(rs::Model& model, const Source& source, bool is_file) {
  rs::Contexts& contexts = model.contexts;
  if (!is_file || starts_as_process(source)) {
    Phrases phrases(model);
    Scanner in(source);
    contexts.environment = read_process(in, phrases);
    in.expect_end("join steps with '.', choices with '+' and parallel contexts with '|'");
    phrases.finish();
    contexts.validate();
  } else {
    const auto offers =
        is_context_table(model, source) ? read_context_table(model, source) : read_context_lines(model, source, 1);
    if (offers.empty()) {
      throw InputError(Diagnostic{.message = "the file holds no contexts",
                                  .hint = "write a line for each step, with '.' for an empty context",
                                  .file = source.name()});
    }
    contexts.environment = contexts.sequence(offers);
  }
  release_inputs(model, rs::supplied_by(model, {contexts.environment}));
}

}  // namespace microtome::formats
