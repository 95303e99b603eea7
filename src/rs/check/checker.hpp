#pragma once

#include <optional>

#include "rs/check/symbolic_engines.hpp"

namespace microtome::rs {

struct CheckOptions {
  Engine engine = Engine::Auto;
  /// The search for a witness may end once there is none with this many steps.
  std::optional<Step> most_steps;
  /// Whether to check the model's static slice in place of the model.
  bool reduces = true;
  /// Whether to work out why a witness happened, and whether a property holds vacuously.
  bool explains = true;
  engine::Allowance most_effort;
  engine::Turns turns = engine::Turns::SideBySide;
  /// Whether the uncertain parts are all free inputs. A property then fails if it does for any of their values.
  bool frees_inputs = false;
};

/// What a search has ruled out so far.
struct Established {
  /// There is no witness with up to this many steps.
  std::optional<Step> steps;
  /// Nor in this many states nearest to the start.
  std::uint64_t states = 0;
};

/// Puts questions about one model to the engines. It throws LimitReached when they give up; an answer is Unknown
/// only because of `most_steps`. Every witness has been confirmed. The model must outlive it.
class Checker {
 public:
  Checker(const Model& model, CheckOptions options, const Budget& budget)
      : model_(model), options_(options), budget_(budget) {}

  const Model& model() const { return model_; }
  const Established& established() const { return established_; }
  void limit_effort(engine::Allowance most) { options_.most_effort = most; }

  /// A run of some completion that agrees with the assumptions. The verdict is that of the query's property.
  Answer search(const RunQuery& query, const Assumptions& assumptions);
  /// Any property, in one completion.
  Answer decide(const logic::Formula& property, const Assumptions& completion);

 private:
  SymbolicModel& symbolic();
  const Model& settled(const Assumptions& completion);
  Answer find_witness(const RunQuery& query, const Assumptions& assumptions);
  bool is_shortest(const RunQuery& query, const Witness& witness, const Assumptions& assumptions) const;
  Answer decide_ctl(const logic::Formula& formula, const Assumptions& completion);
  Answer decide_connective(const logic::Formula& formula, const Assumptions& completion);
  Answer label(const logic::Formula& formula, const Assumptions& completion);

  const Model& model_;
  CheckOptions options_;
  const Budget& budget_;
  Established established_;
  std::optional<SymbolicModel> symbolic_;
  std::optional<std::pair<Assumptions, Model>> settled_;
};

}  // namespace microtome::rs
