#include "rs/commands/reports/check.hpp"

#include <ostream>

#include "boolean/commands/async.hpp"
#include "rs/commands/marked_run.hpp"
#include "rs/commands/properties.hpp"
#include "rs/commands/reports/check_words.hpp"
#include "rs/formats/nusmv_writer.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "rs/formats/writers.hpp"
#include "support/output_file.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option check_engine{"--engine", "auto|explicit|sat|dd",
                                       "How to search (default: each in turn)"};
constexpr command::Option check_bound{"--steps", "N", "Give up once there is no witness of N steps"};
constexpr command::Option check_fair{"--fair", "ASSERTION",
                                     "For LTL, count only runs on which this holds again and again", true};
constexpr command::Option check_brief{"--brief", "", "Print verdicts without witnesses and explanations"};

std::string run_command_for(const command::Invocation& call) {
  std::string command = "microtome run " + shell_argument(call.file);
  for (const command::Option& option : {option::format, rs_option::init, rs_option::knockout, rs_option::force}) {
    for (const std::string& value : call.texts(option))
      command += fmt::format(" {} {}", option.flag, shell_argument(value));
  }
  return command;
}

void export_to_nusmv(command::Invocation& call, const Model& model, std::span<const Property> properties) {
  const auto path = call.text(option::nusmv);
  if (!path) return;
  const NusmvModule module = to_nusmv(model, properties, call.budget());
  write_file(*path, [&](std::ostream& out) { out << module.text; });
  if (module.omitted.empty()) return;
  call.warn(fmt::format("{} lacks {}", *path, prose_list(module.omitted)),
            "NuSMV has no knowledge and no restricted quantifiers");
}

void write_witness(command::Invocation& call, const Model& model, std::span<const CheckResult> results) {
  const auto path = call.text(option::witness);
  if (!path) return;
  const auto first =
      std::ranges::find_if(results, [](const CheckResult& result) { return result.run.has_value(); });
  if (first == results.end()) return call.warn(fmt::format("there is no witness, so {} was not written", *path));
  Model replayed = first->run->completion ? *first->run->completion : model;
  for (Reaction& reaction : replayed.reactions) reaction.uncertain = false;
  replayed.uncertain_initial.clear();
  replayed.contexts = {};
  read_environment(replayed, Source("witness", witness_process(model, first->run->witness)), false);
  const std::string text = convert(std::move(replayed), command::Format::Rxs, Budget()).text;
  write_file(*path, [&](std::ostream& out) { out << text; });
}

command::Exit check_reaction_system(command::Invocation& call) {
  const CheckOptions options{.engine = static_cast<Engine>(call.choice(check_engine)),
                             .most_steps = call.count(check_bound)};
  const CheckStyle style{run_command_for(call), call.count(rs_option::depth).value_or(UINT64_MAX),
                         call.has(check_brief)};
  call.require(async_option::full, rs_option::async);
  Model model = load_model(call);
  for (const std::string& text : call.texts(check_fair)) {
    model.fairness.push_back(read_assertion(model, Source(std::string(check_fair.flag), text)));
  }
  const std::vector<Property> properties = chosen_properties(call, model);
  if (call.has(rs_option::async)) {
    for (const command::Option& other :
         {check_engine, check_bound, check_fair, check_brief, rs_option::depth, option::witness, option::nusmv})
      call.exclude(rs_option::async, other);
    return boolean::check_asynchronously(call, model, properties);
  }
  const auto is_ltl = [](const Property& one) { return logic::logic_of(one.formula) == logic::Logic::Ltl; };
  if (!model.fairness.empty() && std::ranges::none_of(properties, is_ltl)) {
    call.warn("fairness assumptions apply only to LTL, and no property is LTL",
              "write G (a -> F b) in place of AG (a -> AF b)");
  }
  call.warn_unless_text(check_brief);
  if (style.brief && !call.has(option::json)) call.warn_unused(rs_option::depth, "--brief prints no explanation");
  export_to_nusmv(call, model, properties);
  call.flush_warnings();

  const std::vector<CheckResult> results = check_all(model, properties, options, call.budget());
  for (const CheckResult& result : results) {
    for (const Caveat& caveat : result.caveats)
      call.warnings().push_back(caveat_warning(model, result.property, caveat));
  }
  write_witness(call, model, results);
  // What was found within the time limit is still reported after it.
  call.budget().restart();
  call.emit(check_report(model, results, style, call.budget()));
  const auto any_is = [&](Verdict verdict) {
    return std::ranges::count(results, verdict, &CheckResult::verdict) > 0;
  };
  return any_is(Verdict::Fails)     ? command::Exit::Violated
         : any_is(Verdict::Unknown) ? command::Exit::Undecided
                                    : command::Exit::Done;
}

const command::Registration check_registration({
    .name = "check",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Decide properties over all runs",
    .example = "examples/crossing.rxs",
    .options = with_model_options({rs_option::property, check_engine, check_bound, check_fair, check_brief,
                                   rs_option::depth, option::witness, option::nusmv, rs_option::async,
                                   async_option::full, option::html}),
    .run = check_reaction_system,
});

}  // namespace
}  // namespace microtome::rs
