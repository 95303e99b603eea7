#include "rs/check/random_systems.hpp"

#include <fmt/core.h>

#include <array>

#include "support/sorted.hpp"

namespace microtome::testing {
namespace {

using logic::Op;

std::vector<rs::EntityId> some_entities(const rs::Model& model, Random& random, std::size_t least,
                                        std::size_t most) {
  std::vector<rs::EntityId> entities(least + random.below(most - least + 1));
  for (rs::EntityId& entity : entities) entity = static_cast<rs::EntityId>(random.below(model.entity_count()));
  sort_unique(entities);
  return entities;
}

template <class Item>
std::vector<Item> some(const rs::Model& model, Random& random, std::size_t least, std::size_t most) {
  std::vector<Item> items;
  for (const rs::EntityId entity : some_entities(model, random, least, most)) items.push_back({entity});
  return items;
}

/// `again` is what the process may go on as after a step.
rs::ProcessId random_process(rs::Model& model, Random& random, int depth, rs::ProcessId again, bool stepped);

rs::ProcessId random_recursion(rs::Model& model, Random& random, int depth) {
  rs::Contexts& contexts = model.contexts;
  const std::uint32_t definition = contexts.declare(fmt::format("K{}", contexts.definitions.size()), {});
  const rs::ProcessId call = contexts.call(definition);
  const rs::ProcessId body = random_process(model, random, depth, call, false);
  contexts.definitions[definition].body = body;
  return call;
}

rs::ProcessId random_process(rs::Model& model, Random& random, int depth, rs::ProcessId again, bool stepped) {
  using Kind = rs::Process::Kind;
  rs::Contexts& contexts = model.contexts;
  if (depth <= 0 && stepped) return random.chance(0.1) ? rs::Contexts::stop : again;
  const auto next = [&](bool has_stepped) { return random_process(model, random, depth - 1, again, has_stepped); };
  switch (depth <= 0 ? 0 : random.below(9)) {
    case 1:
    case 2:
    case 3: return contexts.combine(Kind::Choice, {next(stepped), next(false), next(false)});
    case 4: {
      logic::Formula guard = random_assertion(model, random, true, 1);
      return contexts.guarded(std::move(guard), next(stepped));
    }
    case 5:
      return contexts.combine(Kind::Parallel, {random_recursion(model, random, depth - 1),
                                               random_recursion(model, random, depth - 2)});
    case 6:
      return contexts.add({.kind = Kind::Bounded,
                           .next = next(true),
                           .count = 1 + random.below(3),
                           .parts = {random_recursion(model, random, depth - 1)}});
    default: {
      rs::Offer offer{some<rs::Amount>(model, random, 0, 2)};
      if (random.chance(0.3)) offer.optional = some_entities(model, random, 1, 2);
      const std::uint64_t count = random.chance(0.2) ? 2 + random.below(3) : 1;
      return contexts.prefix(std::move(offer), next(true), count);
    }
  }
}

logic::Formula random_temporal(rs::Model& model, Random& random, bool is_ctl, int depth) {
  if (depth == 0) return random_assertion(model, random, is_ctl, 1);
  const auto part = [&] { return random_temporal(model, random, is_ctl, random.chance(0.4) ? 0 : depth - 1); };
  if (is_ctl && !model.agents.empty() && random.chance(0.2)) {
    return {.op = random.chance(0.5) ? Op::Knows : Op::Common,
            .operands = {part()},
            .indices = random.chance(0.5) ? std::vector{0U, 1U} : std::vector{0U}};
  }
  constexpr std::array ops{Op::Not,     Op::Next, Op::Finally, Op::Globally, Op::Finally, Op::Globally,
                           Op::Implies, Op::And,  Op::Or,      Op::Until,    Op::Release};
  const std::size_t choice = random.below(ops.size());
  logic::Formula formula = logic::unary(ops[choice], part());
  if (choice >= 6) formula.operands.push_back(part());
  if (!is_ctl || formula.op < Op::Next) return formula;
  formula = logic::unary(random.chance(0.5) ? Op::Exists : Op::ForAll, std::move(formula));
  if (!model.agents.empty() && random.chance(0.3))
    formula.operands.push_back(random_assertion(model, random, false, 1));
  return formula;
}

logic::Formula random_boxes(rs::Model& model, Random& random, int depth, bool guarded) {
  if (depth == 0 && guarded)
    return random.chance(0.4) ? logic::Formula{Op::Violation} : logic::Formula{.op = Op::Variable, .name = "X"};
  if (depth > 0 && random.chance(0.5)) {
    return {Op::And,
            {random_boxes(model, random, depth - 1, guarded), random_boxes(model, random, depth - 1, guarded)}};
  }
  return {Op::Box,
          {random_assertion(model, random, false, 1), random_boxes(model, random, std::max(depth - 1, 0), true)}};
}

}  // namespace

logic::Formula random_property(rs::Model& model, Random& random, logic::Logic logic) {
  if (logic != logic::Logic::Shml)
    return random_temporal(model, random, logic == logic::Logic::Ctl, logic == logic::Logic::Ctl ? 3 : 2);
  if (random.chance(0.4)) return logic::never(random_assertion(model, random, false));
  return {.op = Op::Max, .operands = {random_boxes(model, random, 3, false)}, .name = "X"};
}

rs::Model random_system(Random& random, const SystemShape& shape) {
  rs::Model model;
  for (std::size_t i = 0; i < shape.entities; ++i) model.entity(fmt::format("e{}", i));
  for (std::size_t i = 0; i < shape.reactions; ++i) {
    rs::Reaction reaction{some<rs::Term>(model, random, 0, 2), some<rs::Term>(model, random, 0, 2),
                          some<rs::Term>(model, random, 1, 2)};
    if (shape.timed && random.chance(0.3)) {
      reaction.timing = {static_cast<std::uint32_t>(random.below(3)),
                         static_cast<std::uint32_t>(1 + random.below(2))};
    }
    for (auto* terms : {&reaction.reactants, &reaction.inhibitors, &reaction.products}) {
      if (shape.levels && !terms->empty() && random.chance(0.3)) terms->front().base = 2;
    }
    model.reactions.push_back(std::move(reaction));
  }
  model.initial = some<rs::Amount>(model, random, 0, 2);
  if (random.chance(0.1)) model.knocked_out = some_entities(model, random, 1, 1);
  if (random.chance(0.1)) model.forced = some_entities(model, random, 1, 1);
  model.contexts.environment = random_recursion(model, random, 1 + static_cast<int>(random.below(2)));
  model.contexts.validate();
  return model;
}

logic::Formula random_assertion(rs::Model& model, Random& random, bool on_state, int depth) {
  if (depth > 0 && random.chance(0.6)) {
    logic::Formula first = random_assertion(model, random, on_state, depth - 1);
    if (random.chance(0.3)) return logic::negation(std::move(first));
    const Op op = std::array{Op::And, Op::Or, Op::Implies}[random.below(3)];
    return logic::binary(op, std::move(first), random_assertion(model, random, on_state, depth - 1));
  }
  rs::Atom atom{.amounts = some<rs::Amount>(model, random, 1, 1)};
  if (!on_state && random.chance(0.5))
    atom.set = static_cast<rs::StepSet>(random.below(rs::step_set_letters.size()));
  if (random.chance(0.03)) atom = {.kind = rs::Atom::Kind::NonEmpty, .set = atom.set};
  if (!on_state && random.chance(0.1)) {
    atom = {.kind = rs::Atom::Kind::Fired,
            .reaction = static_cast<rs::ReactionId>(random.below(model.reactions.size()))};
  }
  return logic::atom(model.add_atom(std::move(atom)));
}

}  // namespace microtome::testing
