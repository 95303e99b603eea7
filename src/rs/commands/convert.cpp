#include "command/conversion.hpp"
#include "rs/commands/commands.hpp"
#include "rs/commands/model_options.hpp"
#include "rs/formats/writers.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

struct ConvertRequest {
  std::optional<std::string> to;
  bool lossy = false;
  bool positive = false;
  ModelOptions model;
};

OptionTable convert_options(ConvertRequest& request) {
  return OptionTable{
             {"to", &request.to, "NAME",
              "rxs, brsim, bnet, sbml-qual or bioresolve (default: by the name of " OPTION("output") ")"},
             {"lossy", &request.lossy, "", "Write the file even if it cannot keep all of the model"},
             {"positive", &request.positive, "",
              "Write a system without inhibitors, in which not_a stands for the absence of a"},
         } +
         options_of(request.model);
}

std::string_view target_format(const ConvertRequest& request, const Context& context) {
  const std::optional<std::string>& path = context.common().output;
  if (!path && !request.to)
    throw InputError("say what to write", "as in: " OPTION("output") " model.rxs, or " OPTION("to") " bnet");
  const command::Format* const format =
      request.to ? &context.catalogue().format_named(*request.to) : context.catalogue().format_of_extension(*path);
  if (format == nullptr)
    throw InputError(fmt::format("cannot tell which format to write from the name '{}'", *path),
                     "end it with .rxs, .rsy, .bnet, .sbml or .pl, or give " OPTION("to"));
  return format->name == "sbml" ? "sbml-qual" : format->name;
}

Result convert_model(const ConvertRequest& request, Context& context) {
  const std::string_view format = target_format(request, context);
  context.warn_unused("update", "the file that is written does not say how to update");
  const Conversion conversion =
      convert(load_model(request.model, context,
                         {.update = any_update(request.model, context), .takes_free_inputs = true}),
              format, context.budget(), request.positive ? Inhibitors::Replace : Inhibitors::Keep);
  const auto cannot_keep = [&](const std::vector<std::string>& parts) {
    return fmt::format("{} cannot keep {}", format, prose_list(parts));
  };
  if (!conversion.losses.empty() && !request.lossy)
    throw InputError(cannot_keep(conversion.losses),
                     "nothing was written; add " OPTION("lossy") " to go on without");
  for (const auto* parts : {&conversion.losses, &conversion.remarks}) {
    if (!parts->empty()) context.warn(cannot_keep(*parts));
  }
  return command::result_of_conversion(conversion.text, conversion.losses, context);
}

}  // namespace

Command convert_command() {
  return {.name = "convert",
          .kind = model_kind,
          .summary = "Write a model in another format",
          .example = "examples/lac-operon.rxs -o lac-operon.pl",
          .writes_model = true,
          .new_request = command::requests(convert_options, convert_model)};
}

}  // namespace microtome::rs
