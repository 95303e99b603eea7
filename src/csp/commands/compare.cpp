#include "csp/check/scenarios.hpp"
#include "csp/commands/script_options.hpp"
#include "csp/formats/cspm_reader.hpp"
#include "support/text.hpp"

namespace microtome::csp {
namespace {

constexpr command::Option coarse_process{"--coarse", "PROCESS", "The abstract model"};
constexpr command::Option detailed_process{"--detailed", "PROCESS",
                                           "The model that should refine it, once its extra events are hidden"};
constexpr command::Option coarse_renaming{"--rename", "PAIRS",
                                          "First rename events of the coarse model, as in 'a <- b, c <- d'"};
constexpr command::Option weak_refinement{"--weak", "", "Let the detailed model add behaviour"};
constexpr command::Option compared_behaviour{"--semantics", "T|F|FD",
                                             "Compare traces (the default), failures, or divergences too"};

std::string comparison_conclusion(const Comparison& comparison) {
  if (comparison.keeps_all.verdict == Verdict::Unknown) return "The comparison is undecided.";
  if (comparison.keeps_all.verdict == Verdict::Fails) return "The detailed model is no refinement.";
  switch (comparison.adds_none.verdict) {
    case Verdict::Holds: return "The detailed model is a strict refinement.";
    case Verdict::Fails: return "The detailed model is a weak refinement, and not a strict one.";
    default: return "The detailed model is a weak refinement.";
  }
}

command::Exit compare_processes(command::Invocation& invocation, LoadedScript& loaded) {
  Evaluator& evaluator = loaded.evaluator();
  Value coarse = evaluator.process(loaded.expression(coarse_process));
  const Value detailed = evaluator.process(loaded.expression(detailed_process));
  if (const auto pairs = invocation.text(coarse_renaming)) {
    coarse = evaluator.rename(coarse,
                              evaluator.relation(read_cspm_renaming(loaded.script(), Source("--rename", *pairs))));
  }
  Checker checker(evaluator, csp_engine(invocation));
  const Comparison comparison =
      compare(checker, coarse, detailed, static_cast<SemanticModel>(invocation.choice(compared_behaviour)),
              invocation.has(weak_refinement));
  std::vector<Result> results{comparison.keeps_all};
  if (!invocation.has(weak_refinement)) results.push_back(comparison.adds_none);
  const command::Exit exit = exit_for(results);
  const std::string preface = comparison.hidden.empty() ? "The detailed model has no events of its own to hide."
                                                        : fmt::format("Hidden in the detailed model: {}.",
                                                                      prose_list(comparison.hidden, "and", 20));
  invocation.emit(assertions_report(std::move(results), witness_detail(invocation), preface,
                                    comparison_conclusion(comparison)));
  return exit;
}

const command::Registration compare_csp({
    .name = "compare",
    .kind = command::ModelKind::Csp,
    .summary = "Say whether two models behave alike",
    .example = "examples/csp/chemotaxis.csp --coarse 'Count(3, 0)' --detailed 'Pathway(CheY, CheZ)'",
    .options = {coarse_process, detailed_process, coarse_renaming, weak_refinement, compared_behaviour,
                csp_option::engine, csp_option::reveal, csp_option::slice, csp_option::full, option::html},
    .run = [](command::Invocation& invocation) { return run_on_script(invocation, compare_processes); },
});

}  // namespace
}  // namespace microtome::csp
