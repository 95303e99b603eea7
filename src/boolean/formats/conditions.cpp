#include "boolean/formats/conditions.hpp"

#include <fmt/core.h>

#include <array>

#include "rs/formats/name_lists.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/model/levels.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"
#include "support/table.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

class ConditionReader {
 public:
  ConditionReader(const Source& source, const rs::Model& model, const Network& network)
      : source_(source),
        model_(model),
        network_(network),
        table_(source, [&](std::string_view text) { return role_of(text) != Role::Unknown; }) {}

  std::vector<Condition> read(Warnings& warnings) const {
    const CsvRow& headings = table_.headings();
    bool sets_anything = false;
    for (const CsvCell& heading : headings) {
      const Role role = role_of(heading.text);
      sets_anything = sets_anything || role == Role::Input || role == Role::Knockout || role == Role::Force;
      if (role == Role::Input && std::ranges::count(headings, heading.text, &CsvCell::text) > 1)
        source_.fail(heading.span, fmt::format("'{}' has two columns", heading.text));
      if (role == Role::Observation)
        warnings.push_back(source_.diagnose(heading.span, "this node is no input, so its column sets nothing",
                                            "to hold it, name it in a column 'knockout' or 'force'"));
      if (role != Role::Unknown) continue;
      const std::string near = did_you_mean(heading.text, model_.entities.names());
      if (!near.empty())
        source_.fail(heading.span, fmt::format("unknown node '{}'", abbreviate(heading.text)), near);
      warnings.push_back(source_.diagnose(heading.span, "this column is named after no node, and is passed over"));
    }
    if (!sets_anything)
      source_.fail(headings[0].span, "no column sets anything",
                   "name a column after an input, or 'knockout' or 'force'");

    std::vector<Condition> conditions;
    for (const CsvRow& row : table_.rows()) {
      Condition& condition = conditions.emplace_back();
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (!row[column].text.empty()) read_cell(headings[column].text, row[column], condition);
      }
      for (const Fact fact : facts_of(model_, condition.changes)) {
        if (std::ranges::count(condition.inputs, Fact{fact.node, !fact.on}) > 0)
          source_.fail(row[0].span, fmt::format("this row has '{}' both on and off", model_.entities[fact.node]));
      }
    }
    return conditions;
  }

 private:
  enum class Role : std::uint8_t { Name, Knockout, Force, Input, Observation, Unknown };

  std::vector<Node> nodes_named(std::string_view name) const {
    if (const auto node = rs::entity_in_any_case(model_, name)) return {*node};
    return rs::nodes_of_species(model_, name);
  }

  Role role_of(std::string_view heading) const {
    if (const std::vector<Node> nodes = nodes_named(heading); !nodes.empty())
      return network_.is_input(nodes[0]) ? Role::Input : Role::Observation;
    const std::string word = lower_case(heading);
    if (word == "condition" || word == "name") return Role::Name;
    if (word == "knockout" || word == "knockouts") return Role::Knockout;
    return word == "force" || word == "forced" ? Role::Force : Role::Unknown;
  }

  void read_cell(const std::string& heading, const CsvCell& cell, Condition& condition) const {
    const Role role = role_of(heading);
    if (role == Role::Name) condition.name = cell.text;
    if (role == Role::Input) set_input(nodes_named(heading), cell, condition);
    if (role != Role::Knockout && role != Role::Force) return;
    const auto kind = role == Role::Force ? rs::Change::Kind::Force : rs::Change::Kind::KnockOut;
    if (const std::vector<Node> nodes = nodes_named(cell.text); !nodes.empty())
      return add({kind, nodes[0]}, cell, condition);
    Scanner in = table_.scan(cell);
    const std::string_view text = in.rest();
    for (std::size_t at = 0; (at = text.find_first_not_of(" \t,;", at)) != std::string_view::npos;) {
      const std::string_view name = text.substr(at, text.find_first_of(" \t,;", at) - at);
      Scanner one(source_, source_.span_of(name), {});
      const auto known = rs::entity_in_any_case(model_, name);
      add({kind, known ? *known : rs::read_known_amount(model_, one).entity}, cell, condition);
      if (!known) one.expect_end("to hold a species at a level, force 'X>=1' and knock out 'X>=2'");
      at += name.size();
    }
  }

  void require_not_held(Fact fact, const CsvCell& cell) const {
    if (!model_.is_held(fact.node) || model_.is_knocked_out(fact.node) != fact.on) return;
    source_.fail(cell.span,
                 fmt::format("'{}' is held {} already", model_.entities[fact.node], fact.on ? "off" : "on"),
                 "a table never undoes " OPTION("set") ", " OPTION("knockout") " or " OPTION("force"));
  }

  void add(rs::Change change, const CsvCell& cell, Condition& condition) const {
    require_not_held({change.entity, change.kind == rs::Change::Kind::Force}, cell);
    condition.changes.push_back(change);
    sort_unique(condition.changes);
    if (std::ranges::count(condition.changes, change.entity, &rs::Change::entity) > 1 ||
        !rs::is_coherent(rs::Levels(model_), condition.changes))
      source_.fail(cell.span, fmt::format("'{}' is both knocked out and forced", model_.entities[change.entity]));
  }

  void set_input(const std::vector<Node>& nodes, const CsvCell& cell, Condition& condition) const {
    constexpr std::array<std::string_view, 5> yes{"true", "on", "yes", "+", "1.0"};
    constexpr std::array<std::string_view, 5> no{"false", "off", "no", "-", "0.0"};
    const std::string word = lower_case(cell.text);
    if (word == "*" || word == "na") return;
    std::uint64_t level = std::ranges::count(yes, word);
    if (level == 0 && std::ranges::count(no, word) == 0) {
      Scanner in = table_.scan(cell);
      level = in.integer(nodes.size() == 1 ? "0 or 1" : "a level", nodes.size());
      in.expect_end();
    }
    for (std::size_t k = 0; k < nodes.size(); ++k)
      require_not_held(condition.inputs.emplace_back(Fact{nodes[k], k < level}), cell);
  }

  const Source& source_;
  const rs::Model& model_;
  const Network& network_;
  Table table_;
};

}  // namespace

std::vector<Condition> read_conditions(const Source& source, const rs::Model& model, const Network& network,
                                       Warnings& warnings) {
  return ConditionReader(source, model, network).read(warnings);
}

}  // namespace microtome::boolean
