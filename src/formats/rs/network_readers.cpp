// The Boolean networks that are written one rule to a line: BoolNet, AEON and BooleanNet.

#include <fmt/core.h>

#include <set>

#include "formats/rs/readers.hpp"
#include "formats/rs/rule_reader.hpp"
#include "support/text.hpp"

namespace microtome::formats {
namespace {

void skip_bnet_header(Scanner& in) {
  const std::size_t start = in.offset();
  if (lower_case(in.word()) == "targets" && in.accept(",")) {
    const std::string second = lower_case(in.word());
    if (second == "factors" || second == "functions") {
      if (in.accept(",")) in.word();
      if (in.at_line_end()) return;
    }
  }
  in.rewind(start);
}

bool accept_regulation(Scanner& in) {
  if (!in.accept("->") && !in.accept("-|") && !in.accept("-?")) return false;
  in.accept("?");
  return true;
}

/// "A = B = True", after its first name.
void read_start_values(Scanner& in, NetworkBuilder& builder, rs::EntityId first, Warnings& warnings) {
  std::vector<rs::EntityId> nodes{first};
  rs::Model& model = builder.model();
  while (true) {
    in.expect("=", "a rule reads A* = B and not C, and a start value reads A = True");
    const std::string value = lower_case(in.peek_word(node_name_joiners));
    if (value == "true" || value == "false" || value == "random" || value == "1" || value == "0") {
      const Span span{in.offset(), value.size()};
      in.word();
      for (const rs::EntityId node : nodes) {
        std::erase(model.initial, rs::Amount{node});
        if (value == "true" || value == "1") model.initial.push_back({node});
        if (value == "random") model.uncertain_initial.push_back(node);
      }
      if (value == "random") {
        warnings.push_back(
            in.source().diagnose(span, "a random start value is read as unknown",
                                 "runs start with it off, and 'check' considers both; --init sets it"));
      }
      return;
    }
    nodes.push_back(read_node(in, builder));
  }
}

}  // namespace

rs::Model read_bnet(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  if (in.next_statement()) skip_bnet_header(in);
  while (in.next_statement()) {
    const rs::EntityId target = read_node(in, builder);
    in.expect(",", "a rule reads: A, B & !C");
    read_rule(in, builder, target);
    const std::size_t start = in.offset();
    if (in.accept(",") && in.real("a probability") != 1) {
      in.place_from(start).fail("this is a probabilistic network, which has no single next state",
                                "keep one rule for each node");
    }
    in.expect_line_end();
  }
  return builder.finish();
}

rs::Model read_aeon(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  std::map<rs::EntityId, Place> regulated;
  while (in.next_statement()) {
    if (in.accept("$")) {
      const rs::EntityId target = read_node(in, builder);
      in.expect(":", "a rule reads $A: B & !C");
      read_rule(in, builder, target);
    } else {
      read_node(in, builder);
      if (!accept_regulation(in)) in.fail_expected("'->', '-|' or '-?'", "a rule starts with '$'");
      const std::size_t start = in.offset();
      const rs::EntityId target = read_node(in, builder);
      regulated.try_emplace(target, in.place_from(start));
    }
    in.expect_line_end();
  }
  for (const auto& [node, place] : regulated) {
    if (builder.has_rule(node)) continue;
    const std::string& name = builder.model().entities[node];
    place.fail(fmt::format("'{}' has regulators and no rule, so the file describes a family of networks", name),
               fmt::format("choose one with a line '${}: ...'", name));
  }
  return builder.finish();
}

rs::Model read_booleannet(const Source& source, Warnings& warnings, const Budget& budget) {
  NetworkBuilder builder(source, warnings, budget);
  Scanner in(source);
  std::set<std::string_view> ranks;
  while (in.next_statement()) {
    const std::size_t start = in.offset();
    if (const std::string_view rank = in.word(); !in.accept(":")) {
      in.rewind(start);
    } else if (ranks.insert(rank).second && ranks.size() == 2) {
      warnings.push_back(in.place_from(start).diagnose("update ranks are ignored: all nodes update together"));
    }
    const rs::EntityId node = read_node(in, builder);
    if (in.accept("*")) {
      in.expect("=");
      read_rule(in, builder, node, true);
    } else {
      read_start_values(in, builder, node, warnings);
    }
    in.expect_line_end();
  }
  return builder.finish();
}

}  // namespace microtome::formats
