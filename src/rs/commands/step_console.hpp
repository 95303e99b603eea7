#pragma once

#include "command/dialogue.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/sim/stepper.hpp"
#include "support/random.hpp"

namespace microtome::rs {

/// The language of `step` for a reaction system.
class StepConsole final : public command::Console {
 public:
  /// The arguments must outlive it.
  StepConsole(Model& model, const RunChoices& choices, Terminal& out, Context& context)
      : context_(context), model_(model), choices_(choices), stepper_(model), out_(out), random_(choices.seed) {}

  void perform(std::string_view line) override;
  void show_state() override;
  std::vector<std::string> words() const override;
  const Stepper& stepper() const { return stepper_; }
  const Trace& trace() const { return stepper_.trace(); }

 private:
  static const command::Verbs<StepConsole> verbs;

  void give(const Source& text);
  void next(const Source& text);
  void branches(const Source& text);
  void pick(const Source& text);
  void until(const Source& text);
  void back(const Source& text);
  void watch(const Source& text);
  void history(const Source& text);
  void why(const Source& text);
  void slice_from(const Source& text);
  void save(const Source& text);
  void help(const Source& text);

  Step now() const { return trace().length(); }
  void take(const Move& move, const std::function<bool(EntityId)>& takes_optional);
  void account(const Source& text, bool is_why);

  Context& context_;
  Model& model_;
  const RunChoices& choices_;
  Stepper stepper_;
  Terminal& out_;
  Random random_;
  std::vector<EntityId> watched_;
};

}  // namespace microtome::rs
