#include "boolean/formats/columns.hpp"

#include "rs/formats/name_lists.hpp"
#include "rs/model/levels.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

using Role = Column::Role;

Readout readout_or_name(const rs::Model& model, std::string_view name) {
  std::vector<Node> nodes = nodes_named(model, name);
  return {nodes.size() == 1 ? model.entities[nodes[0]] : std::string(name), std::move(nodes)};
}

/// MIDAS (Saez-Rodriguez and others, 2008) has "TR:EGF" for a stimulus and "TR:Rafi" for an inhibitor of Raf.
/// Either may end in ":Stimuli" or ":Inhibitors".
Column treatment_column(std::string_view name, const rs::Model& model) {
  const std::size_t colon = name.rfind(':');
  const std::string kind = colon == std::string_view::npos ? "" : lower_case(name.substr(colon + 1));
  if (kind.starts_with("cell") || lower_case(name) == "cellline" || name.starts_with("NOCYTO") ||
      name.starts_with("NOINHIB") || name.starts_with("NO-"))
    return {Role::Label};
  if (kind == "stimuli" || kind == "inhibitors") name = name.substr(0, colon);
  Readout named = readout_or_name(model, name);
  if (!named.nodes.empty()) return {kind == "inhibitors" ? Role::Inhibitor : Role::Input, std::move(named)};
  if (kind == "stimuli" || !name.ends_with('i')) return {Role::Unknown, std::move(named)};
  Readout inhibited = readout_or_name(model, name.substr(0, name.size() - 1));
  return {inhibited.nodes.empty() ? Role::Unknown : Role::Inhibitor, std::move(inhibited)};
}

Column midas_column(std::string_view prefix, std::string_view name, const rs::Model& model) {
  if (prefix == "ID") return {Role::Label};
  if (prefix == "TR") return treatment_column(name, model);
  Readout readout = readout_or_name(model, name);
  if (prefix == "DA") return {name == "ALL" || !readout.nodes.empty() ? Role::Time : Role::Label, readout};
  return {readout.nodes.empty() ? Role::Unknown : Role::Observation, readout};
}

}  // namespace

std::vector<Node> nodes_named(const rs::Model& model, std::string_view name) {
  if (const auto node = rs::entity_in_any_case(model, name)) return {*node};
  return rs::nodes_of_species(model, name);
}

Column column_named(std::string_view heading, const rs::Model& model, const std::vector<bool>& is_input) {
  Readout readout = readout_or_name(model, heading);
  if (!readout.nodes.empty()) return {is_input[readout.nodes[0]] ? Role::Input : Role::Observation, readout};
  for (const std::string_view prefix : {"TR:", "DA:", "DV:", "ID:"}) {
    if (!heading.starts_with(prefix)) continue;
    Column column = midas_column(prefix.substr(0, 2), heading.substr(prefix.size()), model);
    column.prefix = prefix.substr(0, 2);
    return column;
  }
  static const std::map<std::string, Role, std::less<>> words{
      {"condition", Role::Name},      {"name", Role::Name},          {"experiment", Role::Name},
      {"knockout", Role::Knockout},   {"knockouts", Role::Knockout}, {"knock-out", Role::Knockout},
      {"knock-outs", Role::Knockout}, {"knock out", Role::Knockout}, {"ko", Role::Knockout},
      {"force", Role::Force},         {"forced", Role::Force},       {"step", Role::Step},
      {"steps", Role::Step},          {"context", Role::Context}};
  const auto word = words.find(lower_case(heading));
  return {word != words.end() ? word->second : Role::Unknown, readout};
}

}  // namespace microtome::boolean
