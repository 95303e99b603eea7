#include "boolean/commands/reports/family.hpp"

#include "boolean/commands/reports/levels.hpp"
#include "output/junit.hpp"
#include "output/state_graph.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace microtome::boolean {

std::string_view FamilyReport::extent_of(const Claim& claim) const {
  if (!claim.limit.empty()) return "unknown";
  if (claim.count == 0) return "no";
  return claim.count == (kind == Kind::Cases ? completions : consistent.value_or(completions)) ? "all" : "some";
}

std::string FamilyReport::extent_text(const Claim& claim) const {
  const std::string_view extent = extent_of(claim);
  if (extent == "unknown") return "unknown: " + claim.limit;
  if (extent == "some") return fmt::format("in some completions ({})", grouped_decimal(claim.count.get_str()));
  if (extent == "all") return "in all completions";
  return claim.impossible.empty() ? "in no completion"
                                  : "in no completion: none fits " + prose_list(claim.impossible, "or", 5);
}

std::string FamilyReport::summary() const {
  const std::string all =
      fmt::format("The open rules have {}.", counted_decimal(completions.get_str(), "completion"));
  if (!consistent) return all;
  if (*consistent == 0) {
    const std::string rows = prose_list(texts_of(clash, [](std::size_t row) { return std::to_string(row); }));
    return fmt::format("{} None agrees with every row: none even does with {}.", all,
                       clash.size() == 1 ? "row " + rows : "rows " + rows + " together");
  }
  return fmt::format("{} Of these, {} {} with every row{}.", all, grouped_decimal(consistent->get_str()),
                     *consistent == 1 ? "agrees" : "agree",
                     kind == Kind::Cases ? "" : ", and the others are left out");
}

std::vector<std::vector<std::string>> FamilyReport::table(bool is_for_people) const {
  std::vector<std::vector<std::string>> rows{{kind == Kind::Properties ? "property" : "condition"}};
  if (kind == Kind::Cases) rows[0].insert(rows[0].begin(), "row");
  rows[0].insert(rows[0].end(), readouts.begin(), readouts.end());
  if (is_for_people) {
    rows[0].emplace_back(kind == Kind::Cases ? "passes" : kind == Kind::Phenotypes ? "is an attractor" : "holds");
  } else {
    rows[0].insert(rows[0].end(), {"in", "completions"});
  }
  for (const Claim& claim : claims) {
    const bool repeats =
        is_for_people && kind == Kind::Phenotypes && &claim != claims.data() && (&claim - 1)->row == claim.row;
    std::vector<std::string>& row = rows.emplace_back(1, repeats ? "" : claim.name);
    if (kind == Kind::Cases) row.insert(row.begin(), std::to_string(claim.row));
    std::ranges::transform(claim.levels, std::back_inserter(row), level_text);
    row.push_back(is_for_people ? extent_text(claim) : std::string(extent_of(claim)));
    if (!is_for_people) row.push_back(claim.limit.empty() ? claim.count.get_str() : "");
  }
  return rows;
}

void FamilyReport::write_text(Terminal& out) const {
  out.wrapped("", summary());
  if (claims.empty()) return;
  out.line();
  std::vector<std::vector<std::string>> rows = table(true);
  for (std::string& heading : rows[0]) heading = out.paint(Tone::Strong, heading);
  out.table(rows, "");
  if (rules.empty()) return;
  out.line();
  out.line("{}", out.paint(Tone::Strong, "The rules that the observations leave"));
  for (const OpenRule& rule : rules) {
    out.line("  {}: {} of {}", rule.node, grouped_decimal(rule.after.get_str()),
             grouped_decimal(rule.before.get_str()));
    for (const std::string& text : rule.texts) out.wrapped("      ", text);
  }
}

void FamilyReport::write_json(JsonWriter& json) const {
  json.key("summary").value(summary());
  json.key("completions").value(completions.get_str());
  json.key("consistent").value(consistent ? std::optional(consistent->get_str()) : std::nullopt);
  if (kind == Kind::Phenotypes) json.key("readouts").values(readouts);
  const auto write_extent = [&](const Claim& claim) {
    json.key("in").value(extent_of(claim));
    json.key("completions").value(claim.limit.empty() ? std::optional(claim.count.get_str()) : std::nullopt);
  };
  if (kind == Kind::Phenotypes) {
    json.key("rows").array([&] {
      for (auto first = claims.begin(); first != claims.end();) {
        const auto end =
            std::find_if(first, claims.end(), [&](const Claim& claim) { return claim.row != first->row; });
        json.object([&] {
          json.key("condition").value(first->name);
          json.key("phenotypes").objects(std::span(first, end), [&](const Claim& claim) {
            json.key("values").object([&] {
              for (std::size_t i = 0; i < readouts.size(); ++i)
                write_level(json.key(readouts[i]), claim.levels[i]);
            });
            write_extent(claim);
          });
        });
        first = end;
      }
    });
    return;
  }
  json.key(kind == Kind::Cases ? "cases" : "results").objects(claims, [&](const Claim& claim) {
    const std::string_view extent = extent_of(claim);
    if (kind == Kind::Cases) {
      json.key("row").value(claim.row);
      json.key("condition").value(claim.name);
      json.key("verdict").value(extent == "no" ? "fail" : "pass");
      json.key("impossible").values(claim.impossible);
    } else {
      json.key("name").value(claim.name);
      json.key("verdict").value(extent == "all" ? "holds" : extent == "no" ? "fails" : "unknown");
    }
    write_extent(claim);
  });
  if (kind != Kind::Cases) return;
  json.key("clash").values(clash);
  json.key("open_rules").objects(rules, [&](const OpenRule& rule) {
    json.key("node").value(rule.node);
    json.key("before").value(rule.before.get_str());
    json.key("after").value(rule.after.get_str());
    json.key("rules").values(rule.texts);
  });
}

void FamilyReport::write_csv(const Destination& to) const {
  for (const std::vector<std::string>& row : table(false)) write_csv_row(to.stream, texts_of(row, csv_text));
}

void FamilyReport::write_junit(const Destination& to) const {
  using State = JunitCase::State;
  JunitSuite suite{kind == Kind::Cases ? "observations" : "properties"};
  for (const Claim& claim : claims) {
    const std::string_view extent = extent_of(claim);
    const bool passes = extent == "all" || (kind == Kind::Cases && extent == "some");
    suite.cases.push_back({kind == Kind::Cases ? fmt::format("row {}: {}", claim.row, claim.name) : claim.name,
                           passes           ? State::Passed
                           : extent == "no" ? State::Failed
                                            : State::Skipped,
                           extent_text(claim)});
  }
  if (consistent)
    suite.cases.push_back({"all rows together", *consistent > 0 ? State::Passed : State::Failed, summary()});
  microtome::write_junit(to, kind == Kind::Cases ? "test" : "check", {&suite, 1});
}

}  // namespace microtome::boolean
