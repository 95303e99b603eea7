#include "rs/formats/context_table.hpp"
#include "rs/formats/name_lists.hpp"
#include "rs/formats/process_reader.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/levels.hpp"

namespace microtome::rs {
namespace {

bool starts_as_process(const Source& source) {
  Scanner in(source, {.skips_newlines = true});
  if (in.accept_word("rec")) return !in.word().empty() && in.peek() == '.';
  if (in.accept_word("any")) return in.peek() == '{';
  return in.peek() == '{' || in.peek() == '[' || in.peek() == '(' || (in.accept("<") && in.at_digit());
}

}  // namespace

BitSet nodes_that_keep_their_value(const Model& model) {
  BitSet keeping(model.entity_count());
  const auto producers = producers_of(model);
  for (EntityId entity = 0; model.network && entity < producers.size(); ++entity) {
    if (producers[entity].size() != 1) continue;
    const Reaction& only = model.reactions[producers[entity][0]];
    if (only.reactants == only.products && only.inhibitors.empty()) keeping.insert(entity);
  }
  return keeping;
}

void release_inputs(Model& model, const std::vector<EntityId>& scheduled) {
  if (!model.network) return;
  const BitSet keeping = nodes_that_keep_their_value(model);
  BitSet released(model.entity_count());
  const Levels levels(model);
  for (const EntityId entity : scheduled) {
    // A schedule for one level of a species is one for all of them.
    for (const EntityId node : levels.from(levels.up_to(entity).back())) {
      if (keeping.contains(node)) released.insert(node);
    }
  }
  std::erase_if(model.reactions, [&](const Reaction& one) { return released.contains(one.products[0].entity); });
  std::erase_if(model.network->inputs, [&](EntityId input) { return released.contains(input); });
  std::erase_if(model.network->written_order, [&](EntityId node) { return released.contains(node); });
  std::erase_if(model.network->rules, [&](const auto& rule) { return released.contains(rule.first); });
}

Warnings read_environment(Model& model, const Source& source, bool is_file) {
  Warnings warnings;
  Contexts& contexts = model.contexts;
  std::vector<EntityId> scheduled;
  if (!is_file || starts_as_process(source)) {
    Phrases phrases(model);
    Scanner in(source);
    contexts.environment = read_process(in, phrases);
    in.expect_end("join steps with '.', choices with '+' and parallel contexts with '|'");
    phrases.finish();
    contexts.validate();
  } else {
    const auto offers = is_context_table(model, source) ? read_context_table(model, source, scheduled, warnings)
                                                        : read_context_lines(model, source, 1);
    if (offers.empty()) {
      throw InputError(Diagnostic{.message = "the file holds no contexts",
                                  .hint = "write a line for each step, with '.' for an empty context",
                                  .file = source.name()});
    }
    contexts.environment = contexts.sequence(offers);
  }
  supply_levels_in_order(model);
  std::ranges::copy(supplied_by(model, {contexts.environment}).members(), std::back_inserter(scheduled));
  release_inputs(model, scheduled);
  return warnings;
}

}  // namespace microtome::rs
