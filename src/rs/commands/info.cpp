#include "rs/commands/model_options.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "rs/model/notation.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct InfoReport final : Report {
  Model model;

  /// A reaction system's inputs are what a context supplies or no reaction makes.
  std::vector<EntityId> inputs() const {
    return model.network ? inputs_of(model) : open_entities(model).members();
  }
  std::vector<EntityId> open_rules() const {
    std::vector<EntityId> nodes;
    for (EntityId node = 0; model.network && node < model.entity_count(); ++node) {
      if (model.network->open_rules.contains(node)) nodes.push_back(node);
    }
    return nodes;
  }

  std::string summary() const {
    if (!open_rules().empty()) return "A partly known Boolean network of " + counted(model.entity_count(), "node");
    if (const std::size_t higher = model.network ? Levels(model).steps().size() : 0; higher > 0)
      return fmt::format("A network of {} with levels, which are held as {}",
                         counted(model.entity_count() - higher, "species", "species"),
                         counted(model.entity_count(), "Boolean node"));
    if (model.network) return "A Boolean network of " + counted(model.entity_count(), "node");
    return fmt::format("A reaction system of {} and {}", counted(model.entity_count(), "entity", "entities"),
                       counted(model.reactions.size(), "reaction"));
  }

  std::string_view view() const override { return "info"; }
  void write_text(Terminal& out) const override {
    std::vector<EntityId> others;
    const std::vector<EntityId> open = inputs();
    for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
      if (!std::ranges::binary_search(open, entity)) others.push_back(entity);
    }
    const auto write_list = [&](std::string_view label, const std::vector<std::string>& names) {
      constexpr std::size_t most_names = 60;
      if (!names.empty()) out.wrapped(std::string(label), prose_list(names, "and", most_names));
    };
    out.line("{}", out.paint(Tone::Strong, summary()));
    write_list("  inputs:     ", shown_names(model, open));
    write_list(model.network ? "  regulated:  " : "  made:       ", shown_names(model, others));
    write_list("  open rules: ", shown_names(model, open_rules()));
    write_list("  at first:   ", shown_amounts(model, model.initial));
    write_list("  properties: ", texts_of(model.properties, [](const Property& one) { return one.name; }));
  }
  void write_json(JsonWriter& json) const override {
    json.key("summary").value(summary());
    json.key("entities").values(model.entities.names());
    json.key("inputs").values(texts_of(inputs(), [&](EntityId entity) { return model.entities[entity]; }));
    json.key("initial").values(json_amounts(model, model.initial));
    json.key("properties").objects(model.properties, [&](const Property& property) {
      json.key("name").value(property.name);
      json.key("formula").value(written_formula(model, property.formula));
    });
    if (!model.network) {
      json.key("reactions").value(model.reactions.size());
      return;
    }
    json.key("open_rules").values(texts_of(open_rules(), [&](EntityId node) { return model.entities[node]; }));
    json.key("rules").object([&] {
      for (const EntityId node : model.network->written_order) {
        const std::string& text = model.network->rules.at(node).text;
        json.key(model.entities[node]).value(text.empty() ? std::nullopt : std::optional(text));
      }
    });
  }
};

Result describe_model(const ModelOptions& options, Context& context) {
  const auto report = std::make_shared<InfoReport>();
  Model& model = report->model = load_model(options, context,
                                            {.update = any_update(options, context),
                                             .lowering = std::nullopt,
                                             .takes_free_inputs = true,
                                             .takes_open_rules = true});
  // A format that has no text for a rule gets one from the reactions.
  const auto lacks_text = [](const auto& rule) { return rule.second.text.empty(); };
  if (model.network && context.wants(Form::Json) && std::ranges::any_of(model.network->rules, lacks_text))
    multiply_out(model, context.budget(), LargeRules::Keep);
  return {report};
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .kind = model_kind,
          .summary = "Say what a model holds",
          .example = "examples/apoptosis.rxs",
          .new_request = command::requests<ModelOptions>(options_of, describe_model)};
}

}  // namespace microtome::rs
