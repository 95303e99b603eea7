#include "rs/formats/name_lists.hpp"

#include "rs/model/notation.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

/// In a line of names, "a(2)" would be a new name.
void refuse_level_or_quotes(const Model& model, const Source& source, std::string_view name) {
  if (model.entities.find(name)) return;
  const std::size_t bracket = std::min(name.find('('), name.size() - 1);
  const bool has_level = name.substr(bracket + 1).find_first_not_of("0123456789") + bracket + 2 == name.size() &&
                         name.ends_with(')') && model.entities.find(name.substr(0, bracket));
  if (!has_level && !name.starts_with('"')) return;
  source.fail(source.span_of(name), "a line of names holds no levels or quotes",
              "write the contexts as a process, as in {a(2), \"NF kB\"}.{}.0, or as a table");
}

/// A "#" inside a word starts a comment too, unless the model has an entity of that name.
std::string_view before_unknown_hash(const Model& model, std::string_view line) {
  for (std::size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    const std::size_t start = line.find_last_of(" \t,", at) + 1;
    if (!model.entities.find(line.substr(start, line.find_first_of(" \t,", at) - start)))
      return line.substr(0, at);
  }
  return line;
}

}  // namespace

std::string_view content_of_line(const Source& source, std::size_t number) {
  const std::string_view line = source.line(number);
  for (std::size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    const bool is_inside_name = at > 0 && at + 1 < line.size() && is_word_character(line[at + 1]) &&
                                std::string_view(" \t,;").find(line[at - 1]) == std::string_view::npos;
    if (is_inside_name) continue;
    const std::string_view cell = trim(line.substr(at, line.find_first_of(",;\t", at) - at));
    const std::string_view before = trim(line.substr(0, at));
    if (before.empty() || before.ends_with(',') || before.ends_with(';') || line[at - 1] == '\t')
      refuse_spreadsheet_error(cell, {source, source.span_of(cell)});
    return before;
  }
  return trim(line);
}

std::optional<EntityId> entity_in_any_case(const Model& model, std::string_view name) {
  if (const auto exact = model.entities.find(name)) return exact;
  return find_in_any_case(model.entities.names(), name);
}

EntityId named_or_new_entity(Model& model, std::string_view name, const Place& place) {
  return model.network ? entity_named(model, name, place) : model.entity(name, place);
}

EntityId listed_entity(Model& model, const Source& source, std::string_view name) {
  if (const auto known = model.entities.find(name)) return *known;
  return named_or_new_entity(model, name, {source, source.span_of(name)});
}

std::vector<OfferId> read_context_lines(Model& model, const Source& source, std::size_t first_line) {
  std::vector<OfferId> offers;
  std::string_view previous;
  for (std::size_t number = first_line; number <= source.line_count(); ++number) {
    const std::string_view line = before_unknown_hash(model, content_of_line(source, number));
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
    Offer offer;
    for (const std::string_view part : split(line, ',')) {
      for (const std::string_view name : split_words(part)) {
        refuse_level_or_quotes(model, source, name);
        if (name != ".") offer.supplied.push_back({listed_entity(model, source, name)});
      }
    }
    offers.push_back(model.contexts.add_offer(std::move(offer)));
  }
  return offers;
}

}  // namespace microtome::rs
