// The ErbB model, and the baseline that its benchmarks are measured against.
#pragma once

#include <array>
#include <utility>

#include "api/notations.hpp"
#include "measure.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/formats/readers.hpp"
#include "rs/model/notation.hpp"
#include "rs/sim/run.hpp"

namespace microtome::bench {

inline const std::string lysosome = "EGFR_EGFR_EGF_Lysosome";

inline std::string erbb_path() {
  return case_path("reaction-systems/erbb-corrected.rsy");
}

inline rs::Model load(const Source& source) {
  Warnings ignored;
  return rs::read_system(api::catalogue().open(source), ignored, Budget());
}

/// With each of its 47 open entities supplied at random at every step.
inline rs::Model random_erbb() {
  rs::Model model = load(Source::read(erbb_path()));
  model.contexts.environment = model.contexts.repeat({.optional = rs::open_entities(model).members()});
  return model;
}

/// Ten copies of the model side by side, in brsim's format.
inline std::string tenfold_erbb() {
  const rs::Model model = load(Source::read(erbb_path()));
  const auto names = [&](const auto& items, int copy) {
    std::string text = items.empty() ? "." : "";
    for (const auto& item : items)
      text += fmt::format(" {}{}", model.entities[item.entity], copy == 0 ? "" : fmt::format("_copy{}", copy));
    return text;
  };
  std::string text;
  for (int copy = 0; copy < 10; ++copy) {
    for (const rs::Reaction& one : model.reactions) {
      text += fmt::format("{},{},{}\n", names(one.reactants, copy), names(one.inhibitors, copy),
                          names(one.products, copy));
    }
  }
  text += "---";
  const rs::Trace trace = rs::run(model, {}, Budget()).trace;
  for (rs::Step step = 0; step < trace.length(); ++step) {
    text += '\n';
    for (int copy = 0; copy < 10; ++copy) text += names(trace.context(step).amounts(), copy);
  }
  return text;
}

/// A loop over the reactions with bit masks, for up to 256 entities. Returns its seconds for a step, after
/// checking that it ends where the trace does.
inline double mask_loop_seconds(const rs::Model& model, const rs::Trace& trace) {
  using Mask = std::array<Word, 4>;
  std::vector<std::array<Mask, 3>> reactions(model.reactions.size());
  for (std::size_t i = 0; i < reactions.size(); ++i) {
    for (const rs::Term& term : model.reactions[i].reactants) set_bit(reactions[i][0], term.entity);
    for (const rs::Term& term : model.reactions[i].inhibitors) set_bit(reactions[i][1], term.entity);
    for (const rs::Term& term : model.reactions[i].products) set_bit(reactions[i][2], term.entity);
  }
  std::vector<Mask> contexts(trace.length());
  for (rs::Step step = 0; step < trace.length(); ++step)
    std::ranges::copy(trace.context(step).bits(), contexts[step].begin());
  Mask result{};
  const auto run = [&] {
    result = {};
    for (Mask available : contexts) {
      for (std::size_t i = 0; i < result.size(); ++i) available[i] |= std::exchange(result[i], 0);
      for (const auto& [reactants, inhibitors, products] : reactions) {
        Word blocked = 0;
        for (std::size_t i = 0; i < result.size(); ++i)
          blocked |= (reactants[i] & ~available[i]) | (inhibitors[i] & available[i]);
        if (blocked != 0) continue;
        for (std::size_t i = 0; i < result.size(); ++i) result[i] |= products[i];
      }
    }
  };
  const double seconds = least_of(5, [&] { return cpu_seconds(run); });
  ensure(std::ranges::equal(result, trace.result(trace.length()).bits()),
         "the baseline agrees with the simulator");
  return seconds / static_cast<double>(trace.length());
}

}  // namespace microtome::bench
