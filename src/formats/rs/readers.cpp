#include "formats/rs/readers.hpp"

#include <fmt/core.h>

#include "formats/reactics/reader.hpp"
#include "rs/idle_names.hpp"
#include "support/text.hpp"

namespace microtome::formats {

rs::Model read_reaction_system(const Source& source, Format format, Warnings& warnings, const Budget& budget) {
  switch (format) {
    case Format::Rxs: return read_rxs(source, warnings);
    case Format::Brsim: return read_brsim(source);
    case Format::BioResolve: return read_bioresolve(source, warnings);
    case Format::Reactics: return read_reactics(source, warnings, budget);
    case Format::Bnet: return read_bnet(source, warnings, budget);
    case Format::Aeon: return read_aeon(source, warnings, budget);
    case Format::BooleanNet: return read_booleannet(source, warnings, budget);
    case Format::SbmlQual: return read_sbml_qual(source, warnings, budget);
    default:
      throw InputError(
          Diagnostic{.message = fmt::format("expected {}, and this is {}", describe(ModelKind::ReactionSystem),
                                            describe(kind_of(format))),
                     .file = source.name()});
  }
}

void warn_of_idle_supplies(const rs::Model& model, Warnings& warnings) {
  for (const auto& [entity, suggestions] : rs::idle_names(model, {model.contexts.environment})) {
    const auto quoted = texts_of(suggestions, [&](rs::EntityId near) { return "'" + model.entities[near] + "'"; });
    warnings.push_back(model.entity_places[entity].diagnose(
        fmt::format("the context supplies '{}', which no reaction mentions", model.entities[entity]),
        quoted.empty() ? "" : "did you mean " + prose_list(quoted, "or") + "?"));
  }
}

}  // namespace microtome::formats
