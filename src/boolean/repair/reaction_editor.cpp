// The edits of a reaction system: add, drop or replace a reactant, an inhibitor or a product, drop a reaction, or
// mend a name in the contexts.
#include <fmt/core.h>

#include "boolean/repair/edits.hpp"
#include "engine/circuit/cover.hpp"
#include "rs/model/idle_names.hpp"
#include "rs/model/names.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"

namespace microtome::boolean {
namespace {

using Side = EditForm::Blank;

template <class Reaction>
auto& terms_on(Side side, Reaction& reaction) {
  return side == Side::Reactant    ? reaction.reactants
         : side == Side::Inhibitor ? reaction.inhibitors
                                   : reaction.products;
}

std::vector<Node> entities_of(std::initializer_list<const std::vector<rs::Term>*> sides) {
  std::vector<Node> entities;
  for (const std::vector<rs::Term>* terms : sides) {
    for (const rs::Term& term : *terms) entities.push_back(term.entity);
  }
  return entities;
}

class ReactionEditor final : public Editor {
 public:
  ReactionEditor(const Draft& draft, std::span<const Suspects> suspects, const Budget& budget)
      : Editor(draft, suspects, budget), producers_(rs::producers_of(draft.model)) {
    // A name that only an edit has left idle is no slip.
    if (draft.reactions.empty()) offer_mends();
    for (rs::ReactionId id = 0; id < draft.model.reactions.size(); ++id) {
      if (!draft.model.reactions[id].products.empty()) offer_edits_of(id);
    }
  }

  Draft applied(Edit edit) const override {
    const Alteration& alteration = alterations_[edit.form];
    Draft draft = draft_;
    if (alteration.mend) {
      mend(*alteration.mend, draft);
    } else {
      alter(alteration, edit.filler.node, draft);
    }
    return draft;
  }

 private:
  /// What goes with the form of the same number. Without a side, it drops the reaction.
  struct Alteration {
    rs::ReactionId reaction = 0;
    Side side = Side::None;
    /// The place of the term that goes.
    std::optional<std::size_t> dropped;
    bool adds = false;
    std::optional<std::pair<Node, Node>> mend;
  };

  void offer_mends() {
    const rs::Model& model = draft_.model;
    std::vector<std::pair<Node, Node>> mends;
    for (const auto& [typed, suggestions] : rs::idle_names(model, model.contexts.named_processes())) {
      // A name that stands elsewhere in the file too is no slip in a context alone.
      const auto has_it = [typed = typed](const std::vector<rs::Amount>& amounts) {
        return std::ranges::count(amounts, typed, &rs::Amount::entity) > 0;
      };
      const std::string& name = model.entities[typed];
      const bool names_more = std::ranges::count(model.contexts.definitions, name, &rs::Definition::name) +
                                  std::ranges::count(model.reactions, name, &rs::Reaction::name) +
                                  std::ranges::count(model.properties, name, &rs::Property::name) >
                              0;
      if (names_more || has_it(model.initial) || std::ranges::any_of(model.atoms, has_it, &rs::Atom::amounts))
        continue;
      for (const Node meant : suggestions) mends.emplace_back(typed, meant);
    }
    std::ranges::stable_sort(mends, {}, [&](const auto& names) {
      const std::string& typed = model.entities[names.first];
      const std::string& meant = model.entities[names.second];
      return std::pair(edit_cost(typed, meant), typed.size() != meant.size());
    });
    for (const auto& names : mends) {
      offer({.mends_name = true});
      alterations_.push_back({.mend = names});
    }
  }

  void offer_edits_of(rs::ReactionId id) {
    const rs::Reaction& reaction = draft_.model.reactions[id];
    offer_alteration({id});
    for (const Side side : {Side::Reactant, Side::Inhibitor, Side::Product}) {
      const std::vector<rs::Term>& terms = terms_on(side, reaction);
      offer_alteration({id, side, std::nullopt, true});
      for (std::size_t place = 0; place < terms.size(); ++place) {
        offer_alteration({id, side, place, true});
        // A product's level may depend on that of a reactant, which then has to stay.
        const bool is_needed = side == Side::Product ? terms.size() == 1 : terms[place].slope != 0;
        if (!is_needed) offer_alteration({id, side, place});
      }
    }
  }

  void offer_alteration(const Alteration& alteration) {
    const rs::Reaction& reaction = draft_.model.reactions[alteration.reaction];
    EditForm form{.blank = alteration.adds ? alteration.side : Side::None};
    const std::optional<Node> dropped =
        alteration.dropped ? std::optional(terms_on(alteration.side, reaction)[*alteration.dropped].entity)
                           : std::nullopt;
    if (alteration.adds) form.replaced = dropped;
    if (alteration.side == Side::Product) {
      form.excluded = entities_of({&reaction.products});
      if (dropped) form.effects = {{*dropped, false, true}};
    } else {
      form.excluded = entities_of({&reaction.reactants, &reaction.inhibitors});
      for (const rs::Term& product : reaction.products)
        form.effects.push_back({product.entity, dropped.has_value(), alteration.adds || !dropped});
    }
    if (offer(std::move(form))) alterations_.push_back(alteration);
  }

  static void mend(std::pair<Node, Node> names, Draft& draft) {
    const Node typed = names.first;
    const Node meant = names.second;
    rs::Model& model = draft.model;
    model.contexts.change_offers([&](rs::Offer& offer) {
      for (rs::Amount& amount : offer.supplied) amount.entity = amount.entity == typed ? meant : amount.entity;
      std::ranges::replace(offer.optional, typed, meant);
      sort_unique(offer.supplied);
      sort_unique(offer.optional);
    });
    draft.mends.push_back(names);
    draft.notes.push_back(
        {"mend name", fmt::format("write {} for {} in the contexts", model.entities[meant], model.entities[typed]),
         model.entity_places[typed].line(), "context", typed, meant});
  }

  static void alter(const Alteration& alteration, Node filler, Draft& draft) {
    const rs::Model& model = draft.model;
    rs::Reaction& reaction = draft.model.reactions[alteration.reaction];
    const std::string label = rs::reaction_label(model, alteration.reaction);
    const std::string cited =
        reaction.name.empty() ? fmt::format("reaction {}", alteration.reaction + 1) : "'" + label + "'";
    EditNote note{"drop reaction", "drop " + (reaction.name.empty() ? cited : "the reaction " + cited),
                  reaction.line, label};
    for (const rs::Term& product : reaction.products) draft.changed.push_back(product.entity);
    std::vector<rs::Term>& terms = terms_on(alteration.side, reaction);
    const std::string_view noun = alteration.side == Side::Reactant    ? "reactant"
                                  : alteration.side == Side::Inhibitor ? "inhibitor"
                                                                       : "product";
    if (alteration.dropped) note.removed = terms[*alteration.dropped].entity;
    if (alteration.adds) note.added = filler;
    if (note.removed && note.added) {
      terms[*alteration.dropped].entity = filler;
      note.kind = fmt::format("replace {}", noun);
      note.sentence = fmt::format("replace the {} {} with {} in {}", noun, model.entities[*note.removed],
                                  model.entities[filler], cited);
    } else if (note.removed) {
      terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(*alteration.dropped));
      note.kind = fmt::format("drop {}", noun);
      note.sentence = fmt::format("drop the {} {} from {}", noun, model.entities[*note.removed], cited);
    } else if (note.added) {
      terms.push_back({filler});
      note.kind = fmt::format("add {}", noun);
      note.sentence = fmt::format("add the {} {} to {}", noun, model.entities[filler], cited);
    } else {
      reaction.products.clear();
    }
    if (alteration.side == Side::Product && alteration.adds) draft.changed.push_back(filler);
    draft.reactions.push_back(alteration.reaction);
    draft.notes.push_back(std::move(note));
    sort_unique(draft.changed);
    sort_unique(draft.reactions);
  }

  /// The reactants come first.
  engine::Cube conditions_of(rs::ReactionId id, const EditableStep& step) const {
    engine::Cube cube;
    for (const rs::Term& term : draft_.model.reactions[id].reactants) cube.push_back(step.seen[term.entity]);
    for (const rs::Term& term : draft_.model.reactions[id].inhibitors) cube.push_back(!step.seen[term.entity]);
    return cube;
  }

  template <class IsLeftOut>
  engine::Signal made_by_reactions(Node entity, EditableStep& step, IsLeftOut&& is_left_out) const {
    std::vector<engine::Cube> cubes;
    for (const rs::ReactionId id : producers_[entity]) {
      if (is_left_out(id)) continue;
      engine::Cube cube = conditions_of(id, step);
      sort_unique(cube);
      if (std::ranges::adjacent_find(cube, {}, &engine::Signal::node) == cube.end())
        cubes.push_back(std::move(cube));
    }
    return engine::sum_of_products(step.circuit, std::move(cubes), budget_);
  }

  void wire(EditableStep& step) const override {
    for (Node entity = 0; entity < step.next.size(); ++entity)
      step.next[entity] = made_by_reactions(entity, step, [](rs::ReactionId /*id*/) { return false; });
  }

  /// A reaction under its switches.
  struct Switched {
    engine::Cube conditions;
    /// By product.
    std::vector<engine::Signal> keeps;
    engine::Signal makes_filler = engine::low;
    /// Whether any switch does more than add a product.
    bool is_altered = false;
  };

  void add_switch(const Alteration& alteration, engine::Signal is_on, Switched& switched,
                  EditableStep& step) const {
    engine::Circuit& circuit = step.circuit;
    const rs::Reaction& reaction = draft_.model.reactions[alteration.reaction];
    if (switched.keeps.empty())
      switched = {conditions_of(alteration.reaction, step), std::vector(reaction.products.size(), engine::high)};
    switched.is_altered = switched.is_altered || alteration.side != Side::Product || alteration.dropped;
    if (alteration.side == Side::None) {
      switched.conditions.push_back(!is_on);
    } else if (alteration.side == Side::Product) {
      if (alteration.dropped)
        switched.keeps[*alteration.dropped] = circuit.both(switched.keeps[*alteration.dropped], !is_on);
      if (alteration.adds) switched.makes_filler = circuit.either(switched.makes_filler, is_on);
    } else {
      if (alteration.dropped) {
        engine::Signal& condition =
            switched.conditions[*alteration.dropped +
                                (alteration.side == Side::Inhibitor ? reaction.reactants.size() : 0)];
        condition = circuit.either(condition, is_on);
      }
      if (alteration.adds) switched.conditions.push_back(circuit.either(!is_on, step.filler));
    }
  }

  void wire_switches(EditableStep& step) const override {
    engine::Circuit& circuit = step.circuit;
    std::map<rs::ReactionId, Switched> reactions;
    for (const auto& [form, is_on] : step.switches)
      add_switch(alterations_[form], is_on, reactions[alterations_[form].reaction], step);
    std::map<Node, std::vector<engine::Signal>> makers;
    std::vector<engine::Signal> makers_of_filler;
    for (const auto& [id, switched] : reactions) {
      const engine::Signal fires = circuit.all(switched.conditions);
      makers_of_filler.push_back(circuit.both(fires, switched.makes_filler));
      for (std::size_t i = 0; switched.is_altered && i < switched.keeps.size(); ++i)
        makers[draft_.model.reactions[id].products[i].entity].push_back(circuit.both(fires, switched.keeps[i]));
    }
    for (auto& [entity, signals] : makers) {
      signals.push_back(made_by_reactions(
          entity, step, [&](rs::ReactionId id) { return reactions.contains(id) && reactions.at(id).is_altered; }));
      step.next[entity] = circuit.any(std::move(signals));
    }
    const engine::Signal makes_filler = circuit.any(std::move(makers_of_filler));
    for (Node entity = 0; entity < step.next.size(); ++entity)
      step.next[entity] = circuit.either(step.next[entity], circuit.both(step.chosen[entity], makes_filler));
  }

  std::vector<std::vector<rs::ReactionId>> producers_;
  std::vector<Alteration> alterations_;
};

}  // namespace

std::unique_ptr<Editor> reaction_editor(const Draft& draft, std::span<const Suspects> suspects,
                                        const Budget& budget) {
  return std::make_unique<ReactionEditor>(draft, suspects, budget);
}

}  // namespace microtome::boolean
