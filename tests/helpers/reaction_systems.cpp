#include "helpers/reaction_systems.hpp"

#include "api/notations.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/names.hpp"
#include "rs/sim/run.hpp"
#include "support/text.hpp"

namespace microtome::testing {

rs::Model model_of(const std::string& text, const std::string& name, Warnings* warnings) {
  const Source source(name, text);
  Warnings ignored;
  return rs::read_system(api::catalogue().open(source), warnings != nullptr ? *warnings : ignored, Budget());
}

rs::Model model_in(const std::string& path, Warnings* warnings) {
  return model_of(read_whole(path), path, warnings);
}

void add_levels(rs::Model& model, Random& random) {
  const auto level = [&] { return static_cast<rs::Level>(1 + random.below(2)); };
  for (rs::Reaction& reaction : model.reactions) {
    const bool uses_x = !reaction.reactants.empty() && random.chance(0.5);
    for (rs::Term& term : reaction.reactants) term = {term.entity, level(), uses_x ? level() : 0};
    for (rs::Term& term : reaction.products) term = {term.entity, level(), uses_x ? level() - 1 : 0};
    for (rs::Term& term : reaction.inhibitors) term.base = level();
  }
  model.initial.push_back({0, 3});
  model.contexts.change_offers([&](rs::Offer& offer) {
    for (rs::Amount& amount : offer.supplied) amount.level = level() + level() - 1;
  });
}

rs::Pool random_pool(const rs::Model& model, Random& random, double share) {
  rs::Pool pool = rs::empty_pool(model);
  for (rs::EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (random.chance(share)) pool.add(rs::Amount{entity, static_cast<rs::Level>(1 + random.below(3))});
  }
  return pool;
}

rs::Trace trace_of(const rs::Model& model, rs::Step steps, std::uint64_t seed) {
  return rs::run(model, {.steps = steps, .seed = seed}, Budget()).trace;
}

std::string results_of(const rs::Model& model, rs::Step steps) {
  const rs::Trace trace = trace_of(model, steps);
  std::vector<std::string> results;
  for (rs::Step step = 0; step <= trace.length(); ++step) {
    results.push_back(join(rs::json_amounts(model, trace.result(step).amounts()), " "));
  }
  return join(results, " / ");
}

std::string outline_of(const Outcome& outcome) {
  if (outcome.out.empty()) return outcome.err;
  const nlohmann::json result = outcome.json();
  const auto listed = [](const nlohmann::json& items) {
    return join(texts_of(items,
                         [](const nlohmann::json& item) {
                           return item.is_string() ? item.get<std::string>() : item.dump();
                         }),
                " ");
  };
  return join(texts_of(result["steps"],
                       [&](const nlohmann::json& step) {
                         std::string text = step["result"].empty() ? "." : listed(step["result"]);
                         if (!step["context"].empty()) text += " + " + listed(step["context"]);
                         return step["fired"].empty() ? text : text + " -> " + listed(step["fired"]);
                       }),
              " / ");
}

}  // namespace microtome::testing
