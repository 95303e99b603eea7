#pragma once

#include <unordered_map>

#include "crn/suite/suite.hpp"
#include "engine/async/model.hpp"

namespace microtome::crn {

/// A stochastic network with its rates forgotten: a reaction can happen whenever its propensity is not zero.
/// Events are reactions. A species' counts are numbered as they are met.
class SpeciesCounts : public engine::AsyncModel {
 public:
  /// Throws InputError for SBML events, and for a law that is not a product of counts.
  explicit SpeciesCounts(Network network);

  /// Its variables are species.
  logic::AtomId add_atom(Atom atom);

  std::vector<std::vector<mdd::LocalState>> initial_states() override;
  const std::vector<mdd::Event>& events() override { return events_; }
  std::vector<mdd::LocalState> moves(mdd::Part part, mdd::LocalState from) override;

  std::vector<std::string> names() const override { return network_.species_names(); }
  bool is_boolean() const override { return false; }
  double amount(mdd::ComponentId species, mdd::LocalState local) const override { return counts_[species][local]; }
  std::string event_text(mdd::EventId event) const override {
    return equation_text(network_, network_.reactions[event]);
  }
  std::optional<engine::Amounts> fire(mdd::EventId event, const engine::Amounts& state) const override;
  std::vector<mdd::ComponentId> read_by(logic::AtomId atom) const override {
    return variables_of(atoms_[atom].condition);
  }
  bool holds(logic::AtomId atom, const engine::Amounts& state) const override {
    return microtome::holds(atoms_[atom].condition, state);
  }
  std::string atom_text(logic::AtomId atom) const override { return atoms_[atom].text; }
  mdd::Options saturation_options(const Budget& budget) override;

 private:
  /// What a reaction does to one species.
  struct Action {
    double least = 0;
    double change = 0;
    bool operator==(const Action&) const = default;
  };
  mdd::Event event_of(const Reaction& reaction);
  void refuse_endless_growth(const Budget& budget);

  Network network_;
  std::vector<Atom> atoms_;
  std::vector<mdd::Event> events_;
  std::vector<Action> actions_;
  std::vector<std::vector<double>> counts_;
  std::vector<std::unordered_map<double, mdd::LocalState>> numbers_;
};

}  // namespace microtome::crn
