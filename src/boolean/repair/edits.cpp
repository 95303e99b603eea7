#include "boolean/repair/edits.hpp"

#include "support/suggest.hpp"

namespace microtome::boolean {
namespace {

bool hits(const EditForm& form, const Suspects& suspects) {
  return form.mends_name ||
         std::ranges::any_of(form.effects, [&](Effect effect) { return suspects.are_hit_by(effect); });
}

/// Those that a slip of the pen leads to, and other forms of one molecule, such as p53 and p53_P or pERK and ERK.
std::vector<Node> nodes_named_like(Node node, const NameTable& names) {
  constexpr std::size_t shortest_stem = 3;
  constexpr std::size_t longest_affix = 5;
  const auto is_form_of = [](const std::string& form, const std::string& stem) {
    return stem.size() >= shortest_stem && form.size() <= stem.size() + longest_affix &&
           (form.starts_with(stem) || form.ends_with(stem));
  };
  std::vector<Node> nodes;
  for (const std::string& near : nearest_names(names[node], names.names())) nodes.push_back(*names.find(near));
  for (Node other = 0; other < names.size(); ++other) {
    if (is_form_of(names[other], names[node]) || is_form_of(names[node], names[other])) nodes.push_back(other);
  }
  return nodes;
}

}  // namespace

bool Editor::offer(EditForm form) {
  if (form.blank != EditForm::Blank::Product &&
      !std::ranges::all_of(suspects_, [&](const Suspects& suspects) { return hits(form, suspects); }))
    return false;
  forms_.push_back(std::move(form));
  return true;
}

Novelty Editor::novelty_of(const EditForm& form, Fact filler) {
  if (form.replaced) {
    const auto [entry, is_new] = like_names_.try_emplace(*form.replaced);
    if (is_new) entry->second = nodes_named_like(*form.replaced, draft_.model.entities);
    if (std::ranges::count(entry->second, filler.node) > 0) return Novelty::LikeName;
  }
  return std::ranges::count(form.linked, filler) > 0 ? Novelty::SameLinks : Novelty::NewLink;
}

bool Editor::for_each_edit(Novelty novelty, const std::function<bool(Edit)>& visit) {
  using Blank = EditForm::Blank;
  for (std::uint32_t id = 0; id < forms_.size(); ++id) {
    budget_.poll({"forms of edits", id, forms_.size()});
    const EditForm& form = forms_[id];
    if (form.blank == Blank::None) {
      if (novelty == (form.mends_name ? Novelty::LikeName : Novelty::SameLinks) && !visit({id})) return false;
      continue;
    }
    for (Node node = 0; node < draft_.model.entity_count(); ++node) {
      const auto is_hit = [&](const Suspects& suspects) {
        return suspects.to_raise[node] || hits(form, suspects);
      };
      if ((form.blank == Blank::Product && !std::ranges::all_of(suspects_, is_hit)) ||
          std::ranges::count(form.excluded, node) > 0)
        continue;
      for (const Fact filler : {Fact{node, true}, Fact{node, false}}) {
        const bool fits = form.blank == Blank::Regulator || filler.on == (form.blank != Blank::Inhibitor);
        if (fits && novelty_of(form, filler) == novelty && !visit({id, filler})) return false;
      }
    }
  }
  return true;
}

EditableStep Editor::step_for(std::span<const Edit> edits) {
  const std::size_t nodes = draft_.model.entity_count();
  if (!plain_step_) {
    EditableStep& plain = plain_step_.emplace();
    for (Node node = 0; node < nodes; ++node) plain.seen.push_back(plain.circuit.input());
    plain.next.assign(nodes, engine::low);
    plain.chosen.assign(nodes, engine::low);
    wire(plain);
  }
  EditableStep step = *plain_step_;
  std::vector<engine::Signal> chosen_and_seen;
  for (const Edit edit : edits) {
    if (!step.switches.contains(edit.form)) step.switches[edit.form] = step.circuit.input();
    const Node node = edit.filler.node;
    if (form_of(edit).blank == EditForm::Blank::None || step.chosen[node] != engine::low) continue;
    step.chosen[node] = step.circuit.input();
    chosen_and_seen.push_back(step.circuit.both(step.chosen[node], step.seen[node]));
  }
  // The last input says whether the filler is negated.
  const engine::Signal is_seen = step.circuit.any(std::move(chosen_and_seen));
  step.filler = step.circuit.differ(is_seen, step.circuit.input());
  wire_switches(step);
  return step;
}

}  // namespace microtome::boolean
