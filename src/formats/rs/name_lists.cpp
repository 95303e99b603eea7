#include "formats/rs/name_lists.hpp"

#include "rs/notation.hpp"
#include "support/text.hpp"

namespace microtome::formats {

std::string_view content_of_line(const Source& source, std::size_t number) {
  const std::string_view line = source.line(number);
  return trim(line.substr(0, line.find('#')));
}

rs::EntityId listed_entity(rs::Model& model, const Source& source, std::string_view name) {
  if (const auto known = model.entities.find(name)) return *known;
  const Place place{source, source.span_of(name)};
  return model.network ? rs::entity_named(model, name, place) : model.entity(name, place);
}

std::vector<rs::OfferId> read_context_lines(rs::Model& model, const Source& source, std::size_t first_line) {
  std::vector<rs::OfferId> offers;
  std::string_view previous;
  for (std::size_t number = first_line; number <= source.line_count(); ++number) {
    const std::string_view line = content_of_line(source, number);
    if (line.empty()) continue;
    if (line == previous) {
      offers.push_back(offers.back());
      continue;
    }
    previous = line;
    if (line.starts_with("---") || line.find("->") != std::string_view::npos) {
      source.fail(source.span_of(line), "expected a context: the entities of one step, or '.' for none",
                  "reactions come first, then one line '---', then the contexts");
    }
    rs::Offer offer;
    for (const std::string_view part : split(line, ',')) {
      for (const std::string_view name : split_words(part)) {
        if (name != ".") offer.supplied.push_back({listed_entity(model, source, name)});
      }
    }
    offers.push_back(model.contexts.add_offer(std::move(offer)));
  }
  return offers;
}

}  // namespace microtome::formats
