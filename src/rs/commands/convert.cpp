#include <ostream>

#include "rs/commands/model_options.hpp"
#include "rs/formats/writers.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

constexpr command::Option target_format{"--to", "NAME",
                                        "rxs, brsim, bnet, sbml-qual or bioresolve (default: by the name of -o)"};
constexpr command::Option lossy{"--lossy", "", "Write the file even if it cannot keep all of the model"};

command::Exit convert_model(command::Invocation& call) {
  const auto path = call.text(option::output);
  const auto named = call.text(target_format);
  if (!path && !named) throw InputError("say what to write", "as in: -o model.rxs, or --to bnet");
  if (!path && call.has(option::json)) throw InputError("--json reports on a conversion, so it needs -o");
  command::Format format = named ? command::format_named(*named) : command::format_of_extension(*path);
  if (format == command::Format::SbmlCore) format = command::Format::SbmlQual;

  const Conversion conversion = convert(load_model(call), format, call.budget());
  const auto cannot_keep = [&](const std::vector<std::string>& parts) {
    return fmt::format("{} cannot keep {}", command::name_of(format), prose_list(parts));
  };
  if (!conversion.losses.empty() && !call.has(lossy)) {
    throw InputError(cannot_keep(conversion.losses), "nothing was written; add --lossy to go on without");
  }
  for (const auto* parts : {&conversion.losses, &conversion.remarks}) {
    if (!parts->empty()) call.warn(cannot_keep(*parts));
  }
  call.write_output([&](std::ostream& out) { out << conversion.text; });
  if (call.has(option::json)) {
    call.print({.view = "convert", .json = [&](JsonWriter& json) {
                  json.key("written").value(*path);
                  json.key("lost").values(conversion.losses);
                }});
  }
  return command::Exit::Done;
}

const command::Registration convert_registration({
    .name = "convert",
    .kind = command::ModelKind::ReactionSystem,
    .summary = "Write a model in another format",
    .example = "examples/lac-operon.rxs -o lac-operon.pl",
    .options = with_model_options({target_format, lossy}),
    .run = convert_model,
});

}  // namespace
}  // namespace microtome::rs
