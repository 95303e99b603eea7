// The edits that a repair is made of.
#pragma once

#include "boolean/model/network.hpp"
#include "engine/circuit/circuit.hpp"

namespace microtome::boolean {

/// One edit, for people.
struct EditNote {
  /// Such as "replace reactant", "flip" or "mend name".
  std::string kind;
  std::string sentence;
  /// In the file that it changes, or 0.
  std::size_t line = 0;
  /// The node whose rule it changes, or the reaction's label.
  std::string subject;
  std::optional<Node> removed;
  std::optional<Node> added;
};

/// A model with some edits made. Its entities and reactions keep their numbers, and a reaction that was dropped
/// has no products.
struct Draft {
  rs::Model model;
  std::vector<EditNote> notes;
  /// These two are sorted. The nodes are those that may now be made differently.
  std::vector<Node> changed;
  std::vector<rs::ReactionId> reactions;
  /// Names in contexts, as they were typed and as they were meant.
  std::vector<std::pair<Node, Node>> mends;
};

/// An edit may make a node come on where it did not, or go off where it did not.
struct Effect {
  Node node = 0;
  bool raises = false;
  bool lowers = false;
};

/// Where to look. A failure stays unless an edit raises a node of one set, or lowers a node of the other.
struct Suspects {
  std::vector<bool> to_raise;
  std::vector<bool> to_lower;

  Suspects(std::size_t nodes, bool all) : to_raise(nodes, all), to_lower(nodes, all) {}
  bool has(Node node) const { return to_raise[node] || to_lower[node]; }
  bool are_hit_by(Effect effect) const {
    return (effect.raises && to_raise[effect.node]) || (effect.lowers && to_lower[effect.node]);
  }
};

/// How far an edit goes from what the modeller wrote. Repairs are sought and ranked in this order.
enum class Novelty : std::uint8_t {
  /// It puts a name in the place of one that looks like it.
  LikeName,
  /// It links nothing that was not linked before.
  SameLinks,
  NewLink,
};

/// An edit with a blank for the node that it brings in, if it brings one in.
struct EditForm {
  enum class Blank : std::uint8_t { None, Regulator, Reactant, Inhibitor, Product };
  Blank blank = Blank::None;
  std::vector<Effect> effects;
  /// The nodes that cannot fill the blank, and the fillers that make a link of a sign that is there already.
  std::vector<Node> excluded;
  Facts linked;
  /// The name that gives way.
  std::optional<Node> replaced;
  /// Such an edit is to the contexts, so that no circuit has it.
  bool mends_name = false;
};

struct Edit {
  std::uint32_t form = 0;
  /// What fills the blank. It is off for an inhibitor or a negated regulator.
  Fact filler;
};

/// A circuit with no latches for one step of a model. In each lane one switch is on, and one node is chosen.
struct EditableStep {
  engine::Circuit circuit;
  /// These three are by node: whether it is available, is in the next result, and fills the blank.
  std::vector<engine::Signal> seen;
  std::vector<engine::Signal> next;
  std::vector<engine::Signal> chosen;
  /// Whether the filler holds.
  engine::Signal filler;
  /// By form.
  std::map<std::uint32_t, engine::Signal> switches;
};

/// The single edits of one draft that hit all of some suspects.
class Editor {
 public:
  virtual ~Editor() = default;

  const EditForm& form_of(Edit edit) const { return forms_[edit.form]; }
  /// Calls `visit` until it returns false, and returns whether it never did.
  bool for_each_edit(Novelty novelty, const std::function<bool(Edit)>& visit);
  /// The step of the draft with a switch for the form of each of these edits. The model must be plain.
  EditableStep step_for(std::span<const Edit> edits);
  virtual Draft applied(Edit edit) const = 0;

  /// The nodes with so long a rule that only some of its edits are tried.
  std::vector<Node> long_rules;

 protected:
  /// The arguments must outlive it.
  Editor(const Draft& draft, std::span<const Suspects> suspects, const Budget& budget)
      : draft_(draft), suspects_(suspects), budget_(budget) {}

  /// Returns whether the form is kept, which it is if it can hit the suspects.
  bool offer(EditForm form);
  /// Sets `next` as the draft has it.
  virtual void wire(EditableStep& step) const = 0;
  /// Changes `next` where a switch is on.
  virtual void wire_switches(EditableStep& step) const = 0;

  const Draft& draft_;
  std::span<const Suspects> suspects_;
  const Budget& budget_;

 private:
  Novelty novelty_of(const EditForm& form, Fact filler);

  std::vector<EditForm> forms_;
  std::optional<EditableStep> plain_step_;
  std::map<Node, std::vector<Node>> like_names_;
};

std::unique_ptr<Editor> rule_editor(const Draft& draft, std::span<const Suspects> suspects, const Budget& budget);
std::unique_ptr<Editor> reaction_editor(const Draft& draft, std::span<const Suspects> suspects,
                                        const Budget& budget);

inline std::unique_ptr<Editor> editor_of(const Draft& draft, std::span<const Suspects> suspects,
                                         const Budget& budget) {
  return draft.model.network ? rule_editor(draft, suspects, budget) : reaction_editor(draft, suspects, budget);
}

}  // namespace microtome::boolean
