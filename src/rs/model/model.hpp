#pragma once

#include <algorithm>
#include <any>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "logic/formula.hpp"
#include "rs/model/pool.hpp"
#include "rs/model/process.hpp"
#include "rs/model/rule_graph.hpp"
#include "support/name_table.hpp"

namespace microtome::rs {

/// The sets of a step: result, context, their union, and the label's reactants, inhibitors and products.
enum class StepSet : std::uint8_t { D, C, W, R, I, P };
inline constexpr std::string_view step_set_letters = "DCWRIP";

/// What an assertion can ask about a step. On a state there is no context, so W is D.
struct Atom {
  enum class Kind : std::uint8_t { Includes, NonEmpty, Fired };
  Kind kind = Kind::Includes;
  StepSet set = StepSet::W;
  std::vector<Amount> amounts;
  ReactionId reaction = 0;

  bool reads_state_only() const { return kind != Kind::Fired && (set == StepSet::D || set == StepSet::W); }
  bool operator==(const Atom&) const = default;
};

struct Property {
  std::string name;
  logic::Formula formula;
  Place place;
};

/// A Boolean network as its modeller wrote it. multiply_out turns the rules into reactions.
struct BooleanNetwork {
  struct Rule {
    /// A format that has no text for a rule gets one from the reactions.
    std::string text;
    std::size_t line = 0;
    Place place;
    std::shared_ptr<const RuleGraph> graph;
    RuleGraph::Ref root;
    /// Whether a request gave it, so that it has no line in the file.
    bool is_replaced = false;
  };
  /// What a file says of how one node acts on another.
  struct Regulation {
    EntityId from = 0;
    engine::Sign sign = engine::Sign::Both;
    /// Whether it has to have an effect.
    bool is_essential = true;
  };
  /// A rule that is not wholly known. Its graph also reads unknowns, each of which is one entry in the truth table
  /// of a function that the file leaves open.
  struct OpenRule : Rule {
    std::vector<Regulation> regulations;
  };
  /// The variable of the first unknown in the graph of an open rule. The others follow it.
  static constexpr EntityId first_unknown = 1U << 30;

  std::map<EntityId, Rule> rules;
  /// A network that has any stands for all its completions. These nodes are neither in `rules` nor in `inputs`.
  std::map<EntityId, OpenRule> open_rules;
  std::uint32_t unknowns = 0;
  std::vector<EntityId> written_order;
  bool has_reactions = false;
  /// The nodes whose rules have too many terms to become reactions.
  std::vector<EntityId> large_rules;
  /// Rates and random starts, from a format that has them. Only the folder `boolean` knows their type.
  std::any kinetics;
  /// Nodes without a rule. Each keeps its value by a reaction a -> a; these reactions come last.
  std::vector<EntityId> inputs;
  std::map<EntityId, std::string> display_names;
  /// Species with several levels, each of which has become a node for each level.
  std::vector<std::string> multi_valued;
};

enum class Update : std::uint8_t { Synchronous, Asynchronous, MostPermissive };

/// A ReactICS process, which knows only its own entities and where the context is.
struct Agent {
  std::string name;
  std::vector<EntityId> sees;
};

/// A reaction system with its contexts and properties. Every qualitative format is read into this.
struct Model {
  std::optional<Source> source;
  NameTable entities;
  /// Each entity's first mention.
  std::vector<Place> entity_places;
  std::vector<Reaction> reactions;
  std::vector<Amount> initial;
  /// Entities that may or may not be there at first. Runs start without them; `check` considers both.
  std::vector<EntityId> uncertain_initial;
  Contexts contexts;

  std::vector<Atom> atoms;
  std::vector<Property> properties;
  /// Assertions that hold again and again on every run that LTL properties speak of.
  std::vector<logic::Formula> fairness;

  std::vector<EntityId> knocked_out;
  std::vector<EntityId> forced;
  /// Those of both lists that are inputs with a chosen value, and no mutations.
  std::vector<EntityId> set_inputs;

  std::optional<BooleanNetwork> network;
  std::vector<Agent> agents;
  /// Whether a run that cannot go on stays in its last state. In ReactICS files it just ends.
  bool stays_when_stopped = true;

  std::size_t entity_count() const { return entities.size(); }
  bool is_knocked_out(EntityId entity) const { return std::ranges::count(knocked_out, entity) > 0; }
  /// Whether it is knocked out or forced.
  bool is_held(EntityId entity) const { return is_knocked_out(entity) || std::ranges::count(forced, entity) > 0; }
  /// The entity with this name, which is added if it is new.
  EntityId entity(std::string_view name, const Place& place = {});
  logic::AtomId add_atom(Atom atom);
  /// The formula that says `entity` is in `set`.
  logic::Formula presence(EntityId entity, StepSet set = StepSet::W);
  Place place_of_line(std::size_t line) const;
};

bool is_timed(const Model& model);
/// Whether any level other than 1 occurs.
bool is_linear(const Model& model);
inline bool is_plain(const Model& model) {
  return !is_timed(model) && !is_linear(model);
}

Pool empty_pool(const Model& model);
/// With knock-outs and forced entities applied.
State initial_state(const Model& model);
/// Takes knocked-out entities from a result and adds the forced ones.
void hold(const Model& model, Pool& result);
/// Takes knocked-out entities from a context.
void withhold(const Model& model, Pool& context);

/// For each entity, the reactions that make it.
std::vector<std::vector<ReactionId>> producers_of(const Model& model);
/// The entities that some reaction mentions.
BitSet mentioned_by_reactions(const Model& model);
/// The entities that the processes reachable from `roots` can supply.
BitSet supplied_by(const Model& model, std::vector<ProcessId> roots);
/// The entities that a context of the model can supply, and those that no reaction makes.
BitSet open_entities(const Model& model);

}  // namespace microtome::rs
