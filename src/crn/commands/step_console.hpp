#pragma once

#include "command/dialogue.hpp"
#include "crn/explain/history.hpp"

namespace microtome::crn {

/// The language of `step` for a stochastic network. Time passes at each firing as it would in a run.
class StepConsole final : public command::Console {
 public:
  /// A reaction that can fire now.
  struct Offer {
    std::uint32_t reaction = 0;
    double propensity = 0;
    /// The chance that it is the next.
    double chance = 0;
  };

  /// The network, which has neither events nor laws that read the time, and the terminal must outlive it.
  StepConsole(const Network& network, std::uint64_t seed, Terminal& out);

  void perform(std::string_view line) override;
  void show_state() override;
  std::vector<std::string> words() const override;

  const History& history() const { return history_; }
  std::vector<Offer> offers() const;

 private:
  static const command::Verbs<StepConsole> verbs;

  void fire(const Source& text);
  void next(const Source& text);
  void until(const Source& text);
  void back(const Source& text);
  void list_history(const Source& text);
  void why(const Source& text);
  void help(const Source& text);

  /// Fires one reaction, by default one that chance picks. Returns false if that cannot be done.
  bool take_step(std::optional<std::uint32_t> reaction);
  void take_back(std::size_t firings);
  void show_firings_since(std::size_t first, std::size_t most);

  const Network& network_;
  Terminal& out_;
  Random random_;
  History history_;
};

}  // namespace microtome::crn
