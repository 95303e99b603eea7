#pragma once

#include "engine/async/model.hpp"
#include "rs/model/levels.hpp"

namespace microtome::boolean {

/// A Boolean network under asynchronous update: a step switches any one node whose rule disagrees with it. Event n
/// switches node n. A plain reaction system is read in the same way, with "some reaction makes it" as each rule.
class NodeUpdates : public engine::AsyncModel {
 public:
  /// Throws InputError for delays, levels and contexts.
  explicit NodeUpdates(const rs::Model& model);

  std::vector<std::vector<mdd::LocalState>> initial_states() override { return starts_; }
  const std::vector<mdd::Event>& events() override { return events_; }
  std::vector<mdd::LocalState> moves(mdd::Part /*part*/, mdd::LocalState from) override { return {1 - from}; }

  std::vector<std::string> names() const override {
    return {model_.entities.names().begin(), model_.entities.names().end()};
  }
  bool is_boolean() const override { return true; }
  double amount(mdd::ComponentId /*node*/, mdd::LocalState local) const override { return local; }
  std::string event_text(mdd::EventId event) const override { return model_.entities[event]; }
  std::optional<engine::Amounts> fire(mdd::EventId event, const engine::Amounts& state) const override;
  std::vector<mdd::ComponentId> read_by(logic::AtomId atom) const override;
  bool holds(logic::AtomId atom, const engine::Amounts& state) const override;
  std::string atom_text(logic::AtomId atom) const override;

 private:
  rs::Pool pool_of(const engine::Amounts& state) const;

  rs::Model model_;
  std::vector<std::vector<rs::ReactionId>> producers_;
  std::vector<bool> is_held_;
  std::vector<std::vector<mdd::LocalState>> starts_;
  std::vector<mdd::Event> events_;
};

}  // namespace microtome::boolean
