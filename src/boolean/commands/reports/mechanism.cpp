#include "boolean/commands/reports/mechanism.hpp"

#include <set>

#include "boolean/model/readouts.hpp"
#include "rs/model/levels.hpp"
#include "rs/model/names.hpp"
#include "support/text.hpp"

namespace microtome::boolean {
namespace {

bool has(const Facts& facts, Fact fact) {
  return std::ranges::count(facts, fact) > 0;
}

std::string given_text(const rs::Model& model, const Facts& given) {
  return join(texts_of(given, [&](Fact fact) {
    const bool is_mutation = model.is_held(fact.node) && std::ranges::count(model.set_inputs, fact.node) == 0;
    return is_mutation ? rs::shown_name(model, fact.node) + (fact.on ? " forced" : " knocked out")
                       : fact_text(model, fact);
  }));
}

std::string arrows(const rs::Model& model, const Facts& path) {
  return join(texts_of(path, [&](Fact fact) { return Terminal::unbroken(fact_text(model, fact)); }), " -> ");
}

/// The levels of a species keep each other in order, which would read as feedback that the model does not have.
std::vector<Facts> true_loops(const rs::Model& model, const Mechanism& mechanism) {
  std::vector<Facts> loops;
  for (Facts loop : mechanism.loops) {
    const auto is_same_species = [&](Fact fact) {
      return rs::species_name(model, fact.node) == rs::species_name(model, loop[0].node);
    };
    if (std::ranges::all_of(loop, is_same_species) && loop.size() > 1)
      std::erase_if(loop, [&](Fact fact) { return !has(mechanism.causes.at(fact), fact); });
    if (!loop.empty()) loops.push_back(std::move(loop));
  }
  return loops;
}

/// A simple cycle is written as one.
std::string loop_text(const rs::Model& model, const Mechanism& mechanism, const Facts& loop) {
  if (loop.size() == 1) return fact_text(model, loop[0]) + " sustains itself";
  Facts cycle{loop[0]};
  for (std::size_t i = 0; i < loop.size(); ++i) {
    Facts causes = mechanism.causes.at(cycle.front());
    std::erase_if(causes, [&](Fact cause) { return !has(loop, cause) || cause == cycle.front(); });
    if (causes.size() != 1)
      return prose_list(texts_of(loop, [&](Fact fact) { return fact_text(model, fact); })) + " sustain each other";
    cycle.insert(cycle.begin(), causes[0]);
  }
  return arrows(model, cycle);
}

/// Covers the causes outside the loops by paths, the longest first. A path ends at a target, in a loop or on an
/// earlier path.
class ChainPaths {
 public:
  explicit ChainPaths(const Mechanism& mechanism) : mechanism_(mechanism) {
    for (const Fact fact : mechanism.chain) {
      depths_[fact] = 1;
      for (const Fact cause : causes_of(fact)) depths_[fact] = std::max(depths_[fact], depths_[cause] + 1);
    }
    for (const Facts& loop : mechanism.loops) {
      for (const Fact fact : loop) depths_.try_emplace(fact, 0);
    }
  }

  std::vector<Facts> paths() {
    for (const Fact target : mechanism_.targets) {
      if (is_explained_by_a_path(target)) trace_back({target});
    }
    for (const Facts& loop : mechanism_.loops) {
      for (const Fact fact : loop) {
        for (const Fact cause : causes_of(fact)) {
          if (!has(loop, cause)) waiting_.push_back({cause, fact});
        }
      }
    }
    for (std::size_t i = 0; i < waiting_.size(); ++i) trace_back(Facts(waiting_[i]));
    return paths_;
  }

 private:
  Facts causes_of(Fact fact) const {
    Facts causes = mechanism_.causes.at(fact);
    std::erase_if(causes, [&](Fact cause) { return has(mechanism_.feedback, cause); });
    return causes;
  }
  bool is_explained_by_a_path(Fact fact) const {
    return (has(mechanism_.chain, fact) || has(mechanism_.feedback, fact)) && !shown_.contains(fact);
  }

  void trace_back(Facts path) {
    while (is_explained_by_a_path(path.front())) {
      shown_.insert(path.front());
      const Facts causes = causes_of(path.front());
      if (causes.empty()) break;
      const Fact deepest =
          std::ranges::max(causes, {}, [&](Fact cause) { return shown_.contains(cause) ? 0 : depths_[cause]; });
      for (const Fact cause : causes) {
        if (cause != deepest) waiting_.push_back({cause, path.front()});
      }
      path.insert(path.begin(), deepest);
    }
    if (path.size() > 1) paths_.push_back(std::move(path));
  }

  const Mechanism& mechanism_;
  std::map<Fact, int> depths_;
  std::set<Fact> shown_;
  std::vector<Facts> waiting_;
  std::vector<Facts> paths_;
};

std::string links_text(const rs::Model& model, const std::vector<Oscillation::Link>& links) {
  std::string text = rs::shown_name(model, links[0].from);
  for (const Oscillation::Link& link : links)
    text += (link.sign == Sign::Positive ? " -> " : " -| ") + rs::shown_name(model, link.to);
  return text;
}

void write_facts(JsonWriter& json, const char* key, const rs::Model& model, const Facts& facts) {
  json.key(key).objects(facts, [&](Fact fact) {
    json.key("entity").value(model.entities[fact.node]);
    json.key("present").value(fact.on);
  });
}

}  // namespace

LabelledLines lines_of(const rs::Model& model, const Mechanism& mechanism) {
  LabelledLines lines;
  if (!mechanism.given.empty()) lines.emplace_back("given", given_text(model, mechanism.given));
  for (const Facts& loop : true_loops(model, mechanism))
    lines.emplace_back("loop", loop_text(model, mechanism, loop));
  const std::vector<Facts> paths = ChainPaths(mechanism).paths();
  if (!paths.empty()) lines.emplace_back("chain", arrows(model, paths[0]));
  // A single link is left out of a long account, unless nothing else shows what its loop is good for.
  constexpr std::size_t most_paths_in_full = 6;
  const auto is_only_use_of_a_loop = [&](const Facts& link) {
    const auto loop = std::ranges::find_if(mechanism.loops, [&](const Facts& one) { return has(one, link[0]); });
    if (loop == mechanism.loops.end()) return false;
    const auto leaves_it = [&](const Facts& path) { return has(*loop, path[0]); };
    return &*std::ranges::find_if(paths, leaves_it) == &link &&
           std::ranges::none_of(paths, [&](const Facts& path) { return leaves_it(path) && path.size() > 2; });
  };
  std::vector<std::string> branches;
  for (std::size_t i = 1; i < paths.size(); ++i) {
    if (paths[i].size() <= 2 && paths.size() > most_paths_in_full && !is_only_use_of_a_loop(paths[i])) continue;
    branches.push_back(paths[i].size() <= 4 ? Terminal::unbroken(arrows(model, paths[i]))
                                            : arrows(model, paths[i]));
  }
  if (!branches.empty()) lines.emplace_back("also", join(branches, "; "));
  if (!mechanism.feedback.empty())
    lines.emplace_back("note",
                       facts_text(model, mechanism.feedback) + " is needed in turn to keep all this going");
  return lines;
}

LabelledLines lines_of(const rs::Model& model, const Oscillation& oscillation) {
  LabelledLines lines;
  if (!oscillation.given.empty()) lines.emplace_back("given", given_text(model, oscillation.given));
  lines.emplace_back("loop",
                     links_text(model, oscillation.loop) +
                         (oscillation.is_negative
                              ? ", a negative loop"
                              : ", a positive loop, which goes round only because its nodes update together"));
  if (!oscillation.chain.empty()) lines.emplace_back("chain", links_text(model, oscillation.chain));
  return lines;
}

std::string outline_of(const rs::Model& model, const Mechanism& mechanism) {
  std::vector<std::string> parts;
  if (!mechanism.given.empty()) parts.push_back("given " + given_text(model, mechanism.given));
  const std::vector<Facts> loops = true_loops(model, mechanism);
  for (const Facts& loop : loops) parts.push_back("the loop {" + facts_text(model, loop) + "}");
  const std::vector<Facts> paths = loops.empty() ? ChainPaths(mechanism).paths() : std::vector<Facts>();
  if (!paths.empty()) parts.push_back("the chain " + arrows(model, paths[0]));
  return parts.empty() ? "the rules alone" : join(parts, "; ");
}

void write_lines(Terminal& out, const LabelledLines& lines, std::string_view indent) {
  for (const auto& [label, text] : lines) out.wrapped(fmt::format("{}{:<7}", indent, label + ":"), text);
}

void write_lines_json(JsonWriter& json, const LabelledLines& lines) {
  json.key("text").objects(lines, [&](const auto& line) {
    json.key("label").value(line.first);
    json.key("line").value(Terminal::breakable(line.second));
  });
}

void write_members(JsonWriter& json, const rs::Model& model, const Mechanism& mechanism) {
  write_facts(json, "given", model, mechanism.given);
  write_facts(json, "loop", model, mechanism.loop());
  write_facts(json, "chain", model, mechanism.chain);
  write_lines_json(json, lines_of(model, mechanism));
}

void write_members(JsonWriter& json, const rs::Model& model, const Oscillation& oscillation) {
  write_facts(json, "given", model, oscillation.given);
  for (const auto& [key, links] : {std::pair("loop", &oscillation.loop), std::pair("chain", &oscillation.chain)}) {
    json.key(key).objects(*links, [&](const Oscillation::Link& link) {
      json.key("from").value(model.entities[link.from]);
      json.key("to").value(model.entities[link.to]);
      json.key("sign").value(link.sign == Sign::Positive ? "+" : "-");
    });
  }
  json.key("negative").value(oscillation.is_negative);
  write_lines_json(json, lines_of(model, oscillation));
}

void draw_on(Wiring& wiring, const Mechanism& mechanism) {
  wiring.mark(mechanism.all());
  for (const auto& [fact, causes] : mechanism.causes) {
    for (const Fact cause : causes) {
      // A fact that every rule reads would bury the picture under its edges.
      if (!has(mechanism.feedback, cause)) wiring.mark_edge(cause.node, fact.node);
    }
  }
}

void draw_on(Wiring& wiring, const Oscillation& oscillation) {
  wiring.mark(oscillation.given);
  for (const auto* links : {&oscillation.loop, &oscillation.chain}) {
    for (const Oscillation::Link& link : *links) {
      wiring.mark(link.to, Wiring::Mark::Changing);
      wiring.mark_edge(link.from, link.to);
    }
  }
  for (Wiring::Edge& edge : wiring.edges) {
    const bool enters_loop = std::ranges::count(oscillation.loop, edge.to, &Oscillation::Link::to) > 0;
    edge.is_marked =
        edge.is_marked || (enters_loop && std::ranges::count(oscillation.given, edge.from, &Fact::node) > 0);
  }
}

}  // namespace microtome::boolean
