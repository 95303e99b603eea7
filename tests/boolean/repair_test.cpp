// The search for repairs, against trying every edit.

#include "boolean/data/properties.hpp"
#include "boolean/formats/readers.hpp"
#include "boolean/random_cases.hpp"
#include "boolean/repair/search.hpp"
#include "helpers/commands.hpp"
#include "helpers/reaction_systems.hpp"
#include "helpers/seeds.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/model/notation.hpp"
#include "rs/model/rules.hpp"
#include "support/text.hpp"

namespace microtome::testing {
namespace {

using boolean::Draft;
using boolean::Goals;

rs::Model with_reactions(rs::Model model) {
  rs::multiply_out(model, Budget::unlimited());
  return model;
}

/// What tells two repairs apart: a network's table of steps, or the reactions.
std::string behaviour_of(const rs::Model& model) {
  std::string text;
  if (model.network) {
    const Enumeration states(with_reactions(model));
    for (unsigned state = 0; state < 1U << states.size(); ++state)
      text += std::to_string(states.next(state)) + " ";
    return text;
  }
  for (rs::Reaction reaction : model.reactions) {
    for (auto* terms : {&reaction.reactants, &reaction.inhibitors, &reaction.products}) std::ranges::sort(*terms);
    text += rs::written_reaction(model, reaction) + "; ";
  }
  return text;
}

std::vector<rs::Model> edited_networks(const rs::Model& model) {
  const Draft draft{model};
  const boolean::Suspects all(model.entity_count(), true);
  const auto editor = boolean::editor_of(draft, {&all, 1}, Budget::unlimited());
  std::vector<rs::Model> models;
  for (const auto novelty : {boolean::Novelty::SameLinks, boolean::Novelty::NewLink}) {
    editor->for_each_edit(novelty, [&](boolean::Edit edit) {
      models.push_back(editor->applied(edit).model);
      return true;
    });
  }
  return models;
}

/// Written out apart from the editor.
std::vector<rs::Model> edited_systems(const rs::Model& model) {
  std::vector<rs::Model> models;
  for (std::size_t id = 0; id < model.reactions.size(); ++id) {
    const rs::Reaction& reaction = model.reactions[id];
    if (reaction.products.empty()) continue;
    const auto copy = [&]() -> rs::Reaction& { return models.emplace_back(model).reactions[id]; };
    copy().products.clear();
    for (const auto side : {&rs::Reaction::reactants, &rs::Reaction::inhibitors, &rs::Reaction::products}) {
      for (const rs::Term& term : reaction.*side) std::erase(copy().*side, term);
      for (rs::EntityId entity = 0; entity < model.entity_count(); ++entity) {
        const auto has = [&](const std::vector<rs::Term>& terms) {
          return std::ranges::count(terms, entity, &rs::Term::entity) > 0;
        };
        if (side == &rs::Reaction::products ? has(reaction.products)
                                            : has(reaction.reactants) || has(reaction.inhibitors))
          continue;
        (copy().*side).push_back({entity});
        for (std::size_t i = 0; i < (reaction.*side).size(); ++i) (copy().*side)[i].entity = entity;
      }
    }
  }
  return models;
}

bool meets_by_definition(const rs::Model& edited, const Goals& goals) {
  const rs::Model model = with_reactions(edited);
  const auto passes = [&](const boolean::Case& row) {
    return boolean::steady_holds(model, row)
               ? passes_by_enumeration(model, row, goals.standard.update, goals.standard.some)
               : boolean::runs_agree(boolean::model_under(model, row), row, goals.standard.some,
                                     Budget::unlimited());
  };
  return std::ranges::all_of(goals.cases, passes) &&
         std::ranges::all_of(goals.properties, [&](const rs::Property& property) {
           return boolean::is_proved(model, property, goals.standard.update, Budget::unlimited());
         });
}

/// Returns the number of edits that a repair needs, or more than `most_edits` if there is none.
std::size_t expect_all_least_repairs(const rs::Model& model, const Goals& goals, std::size_t most_edits) {
  const boolean::Repairs repairs =
      boolean::find_repairs(model, goals, {most_edits, 1'000'000}, Budget::unlimited());
  std::set<std::string> found;
  for (const boolean::Repair& repair : repairs.found) found.insert(behaviour_of(repair.draft.model));
  if (meets_by_definition(model, goals)) {
    EXPECT_TRUE(repairs.unmet.empty() && found.empty());
    return 0;
  }
  std::vector<rs::Model> layer{model};
  for (std::size_t size = 1; size <= most_edits; ++size) {
    std::vector<rs::Model> next;
    std::set<std::string> tried;
    std::set<std::string> expected;
    for (const rs::Model& one : layer) {
      for (rs::Model& edited : one.network ? edited_networks(one) : edited_systems(one)) {
        const std::string behaviour = behaviour_of(edited);
        if (boolean::keeps_inputs(model, edited, goals) && tried.insert(behaviour).second &&
            meets_by_definition(edited, goals))
          expected.insert(behaviour);
        if (size < most_edits) next.push_back(std::move(edited));
      }
    }
    layer = std::move(next);
    if (expected.empty()) continue;
    EXPECT_TRUE(!found.empty() && repairs.found[0].draft.notes.size() == size);
    EXPECT_EQ(found, expected);
    return size;
  }
  EXPECT_TRUE(found.empty());
  EXPECT_EQ(repairs.none_up_to, most_edits);
  return most_edits + 1;
}

rs::Model network_without_reactions(std::uint64_t seed, unsigned nodes) {
  Warnings ignored;
  return boolean::read_bnet(Source("m.bnet", random_network_text(seed, nodes)), ignored, Budget::unlimited());
}

void add_random_property(rs::Model& model, Goals& goals, Random& random, std::string_view prefix) {
  const std::array forms{
      "G !{0}",  "F {0}",   "G ({0} -> F {1})", "F G {0}", "never {0} & {1}",    "EF ({0} & !{1})", "AG EF {0}",
      "G F {0}", "X X {0}", "!{0} U {1}",       "AF {0}",  "AG ({0} -> AX {1})", "EG !{0}"};
  const auto name = [&] { return fmt::format("{}{}", prefix, random.below(model.entity_count())); };
  const std::string first = name();
  const std::string text = fmt::format(fmt::runtime(forms[random.below(forms.size())]), first, name());
  goals.properties.push_back({text, rs::read_property(model, Source("property", text))});
}

rs::Model random_system(Random& random, std::size_t entities, std::size_t reactions) {
  const auto name = [&](std::uint64_t number) { return fmt::format("e{}", number % entities); };
  std::string text = "entities e0";
  for (std::size_t i = 1; i < entities; ++i) text += ", " + name(i);
  for (std::size_t i = 0; i < reactions; ++i) {
    // The first reaction reads what the context supplies, so that there is no name to mend.
    const std::uint64_t first = i == 0 ? 0 : random.below(entities);
    const std::uint64_t product = 1 + random.below(entities - 1);
    text += fmt::format("\n{}{} -> {}{}{}{}", name(first), random.chance(0.3) ? " + " + name(first + 1) : "",
                        name(product), random.chance(0.2) ? " + " + name(product + 1) : "",
                        random.chance(0.4) ? " | " + name(first + 2) : "", random.chance(0.04) ? " after 1" : "");
  }
  const std::array contexts{"{e0}.{}.{e0}.{}^3.0", "rec X. {e0}.{}.X", "rec X. any{e0}.X", "{e0}^2.rec X. {}.X",
                            "({e0}.{}^5.0 + {}.{e0}^5.0)"};
  return model_of(fmt::format("{}\n{}environment {}\n", text, random.chance(0.3) ? "init e1\n" : "",
                              contexts[random.below(contexts.size())]));
}

TEST(Repairs, OfNetworksAreAllThoseOfOneEdit) {
  int repaired = 0;
  for (std::uint64_t seed = 0; seed < seeds(120); ++seed) {
    SCOPED_TRACE(seed);
    rs::Model model = network_without_reactions(seed, 4);
    Random random(seed);
    Goals goals{{random_case(model, random), random_case(model, random)}, {every_update[seed % 3], seed % 5 == 0}};
    if (seed % 6 == 0) {
      goals.cases.pop_back();
      add_random_property(model, goals, random, "n");
    }
    repaired += expect_all_least_repairs(model, goals, 1) == 1 ? 1 : 0;
  }
  EXPECT_GT(repaired, often_enough(25));
}

TEST(Repairs, OfReactionSystemsAreAllThoseOfOneEdit) {
  int repaired = 0;
  for (std::uint64_t seed = 0; seed < seeds(250); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    rs::Model model = random_system(random, 4, 3);
    Goals goals{.standard = {.some = seed % 7 == 0}};
    if (seed % 3 != 0) add_random_property(model, goals, random, "e");
    if (seed % 3 != 1) {
      boolean::Case& row = goals.cases.emplace_back(random_case(model, random));
      std::erase_if(row.condition.changes, [](rs::Change change) { return change.entity == 0; });
      if (seed % 2 == 0) row.steps = {2, 2 + seed % 4};
    }
    repaired += expect_all_least_repairs(model, goals, 1) == 1 ? 1 : 0;
  }
  EXPECT_GT(repaired, often_enough(60));
}

TEST(Repairs, SlowOfTwoEditsAreFoundExactlyWhereOneIsNotEnough) {
  int of_two = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const rs::Model model = seed % 2 == 0 ? network_without_reactions(seed, 4) : random_system(random, 4, 2);
    Goals goals{{random_case(model, random), random_case(model, random)}};
    for (boolean::Case& row : goals.cases) {
      if (!model.network) row.steps = {3, 3};
    }
    of_two += expect_all_least_repairs(model, goals, 2) == 2 ? 1 : 0;
  }
  EXPECT_GT(of_two, 3);
}

}  // namespace
}  // namespace microtome::testing
