#include <fmt/core.h>

#include <set>

#include "rs/formats/writers.hpp"
#include "rs/model/notation.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

using Kind = Process::Kind;

/// Writes the graph of processes as definitions. A process that two others lead to needs a name of its own.
class ContextWriter {
 public:
  explicit ContextWriter(const Model& model) : model_(model), contexts_(model.contexts) {}

  std::string write() {
    std::vector<ProcessId> roots{contexts_.environment};
    for (const Definition& definition : contexts_.definitions) {
      if (!definition.local) taken_.insert(definition.name);
      roots.push_back(definition.body.value_or(Contexts::stop));
    }
    for (const Definition& definition : contexts_.definitions) {
      names_.push_back(written(definition.local ? fresh(definition.name) : definition.name));
    }
    std::vector<int> uses(contexts_.size());
    for (const ProcessId root : roots) ++uses[root];
    for (const ProcessId id : contexts_.reachable(roots)) {
      if (contexts_[id].kind == Kind::Call) continue;
      for (const ProcessId next : contexts_.successors(id)) ++uses[next];
    }
    const bool is_idle = contexts_.environment == Contexts::idle;
    for (ProcessId id = 1; id < uses.size(); ++id) {
      if (uses[id] > (is_idle && id == Contexts::idle ? 2 : 1) && contexts_[id].kind != Kind::Call)
        shared_[id] = fresh("K");
    }

    std::string text;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      // One without a name is what a reduction has dropped.
      if (contexts_.definitions[i].name.empty()) continue;
      text += fmt::format("context {} = {}\n", names_[i], reference(roots[i + 1]));
    }
    for (const auto& [id, name] : shared_) text += fmt::format("context {} = {}\n", name, body(id));
    return is_idle ? text : text + fmt::format("environment {}\n", reference(contexts_.environment));
  }

 private:
  static std::string written(const std::string& name) {
    return name == "rec" || name == "any" || name == "0" ? in_quotes(name) : quote_if_needed(name, "-");
  }
  std::string fresh(const std::string& stem) {
    std::string name = stem;
    while (!taken_.insert(name).second) name = stem + std::to_string(taken_.size() + ++clashes_);
    return name;
  }
  std::string reference(ProcessId id) const { return shared_.contains(id) ? shared_.at(id) : body(id); }

  std::string prefix(const Process& process) const {
    const Offer& offer = contexts_.offer(process.index);
    const std::string count = process.count == 1 ? "" : fmt::format("^{}", process.count);
    std::vector<Amount> optional;
    for (const EntityId entity : offer.optional) optional.push_back({entity});
    std::string supplied = written_set(model_, offer.supplied) + count;
    if (optional.empty()) return supplied;
    const std::string any = "any" + written_set(model_, optional) + count;
    return offer.supplied.empty() ? any : fmt::format("<{}, {} | {}>", process.count, supplied, any);
  }

  std::string body(ProcessId id) const {
    constexpr std::size_t line_width = 80;
    std::string text;
    std::size_t line_start = 0;
    for (bool is_first = true; is_first || !shared_.contains(id); is_first = false) {
      const Process& process = contexts_[id];
      if (text.size() - line_start > line_width) line_start = (text += "\n  ").size();
      switch (process.kind) {
        case Kind::Stop: return text + "0";
        case Kind::Call: return text + names_[process.index];
        case Kind::Prefix: text += prefix(process) + "."; break;
        case Kind::Guarded: text += "[" + written_formula(model_, contexts_.guards[process.index]) + "] "; break;
        case Kind::Bounded: text += fmt::format("<{}, {}>.", process.count, reference(process.parts[0])); break;
        default:
          return fmt::format("{}({})", text,
                             join(texts_of(process.parts, [&](ProcessId part) { return reference(part); }),
                                  process.kind == Kind::Choice ? " + " : " | "));
      }
      id = process.next;
    }
    return text + shared_.at(id);
  }

  const Model& model_;
  const Contexts& contexts_;
  std::set<std::string> taken_;
  std::size_t clashes_ = 0;
  std::vector<std::string> names_;
  std::map<ProcessId, std::string> shared_;
};

std::string list_line(const Model& model, std::string_view keyword, std::span<const EntityId> entities) {
  const auto names = texts_of(entities, [&](EntityId entity) { return written_name(model.entities[entity]); });
  return entities.empty() ? "" : fmt::format("{} {}\n", keyword, join(names));
}

}  // namespace

void write_rxs(const Model& model, Conversion& conversion) {
  std::string& text = conversion.text;
  for (const Reaction& reaction : model.reactions) {
    const std::string name = reaction.name.empty() ? "" : written_name(reaction.name) + ": ";
    text += fmt::format("{}{}{}\n", reaction.uncertain ? "maybe " : "", name, written_reaction(model, reaction));
  }
  const BitSet mentioned = mentioned_by_reactions(model);
  std::vector<EntityId> others;
  for (EntityId entity = 0; entity < model.entity_count(); ++entity) {
    if (!mentioned.contains(entity)) others.push_back(entity);
  }
  text += list_line(model, "entities", others);
  const auto initial = texts_of(model.initial, [&](Amount amount) { return written_amount(model, amount); });
  // The line also tells this format from the others, whatever the file is called.
  text += fmt::format("init {}\n", initial.empty() ? "." : join(initial));
  text += list_line(model, "maybe init", model.uncertain_initial);
  text += ContextWriter(model).write();

  if (!model.agents.empty() || !model.stays_when_stopped) {
    if (!model.properties.empty()) conversion.losses.emplace_back("the ReactICS properties");
    return;
  }
  for (const logic::Formula& fair : model.fairness) text += fmt::format("fair {}\n", written_formula(model, fair));
  for (const Property& property : model.properties) {
    text +=
        fmt::format("property {} = {}\n", written_name(property.name), written_formula(model, property.formula));
  }
}

}  // namespace microtome::rs
