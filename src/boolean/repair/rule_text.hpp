// The text of a rule, taken apart so that it can be changed in the modeller's own notation.
#pragma once

#include "boolean/formats/rule_reader.hpp"
#include "boolean/model/network.hpp"
#include "support/patch.hpp"

namespace microtome::boolean {

/// What stands for the new regulator in the text of an edit. It is read as the node after the last.
inline constexpr std::string_view blank_in_rule = "\"<new regulator>\"";

struct RuleText {
  /// Without any comment.
  std::string text;
  std::vector<RulePart> parts;
  /// By part. The whole has none.
  std::vector<std::optional<std::size_t>> parents;
  std::shared_ptr<const rs::RuleGraph> graph;
  rs::RuleGraph::Ref root;

  std::string_view of(Span span) const { return std::string_view(text).substr(span.offset, span.length); }
  std::optional<RulePart::Kind> kind_above(std::size_t part) const {
    return parents[part] ? std::optional(parts[*parents[part]].kind) : std::nullopt;
  }
  /// The text with these splices made.
  std::string with(std::vector<Splice> splices) const;
};

/// Reads and writes rules as one network does.
class RuleNotation {
 public:
  /// The model must outlive this.
  RuleNotation(const rs::Model& model, const Budget& budget);

  RuleText read(const std::string& text) const;
  /// A rule that its file has no text for gets a sum of products.
  RuleText rule_of(Node node) const;
  std::string text_of(Fact literal) const;

  std::string not_sign = "!";
  std::string and_sign = "&";
  std::string or_sign = "|";

 private:
  const rs::Model& model_;
  const Budget& budget_;
  rs::Model with_blank_;
};

}  // namespace microtome::boolean
