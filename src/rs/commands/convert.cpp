#include <ostream>

#include "rs/commands/model_options.hpp"
#include "rs/formats/writers.hpp"
#include "support/text.hpp"

namespace microtome::cli {
namespace {

constexpr Option target_format{"--to", "NAME",
                               "rxs, brsim, bnet, sbml-qual or bioresolve (default: by the name of -o)"};
constexpr Option lossy{"--lossy", "", "Write the file even if it cannot keep all of the model"};

Exit convert_model(Invocation& call) {
  const auto path = call.text(option::output);
  const auto named = call.text(target_format);
  if (!path && !named) throw InputError("say what to write", "as in: -o model.rxs, or --to bnet");
  if (!path && call.has(option::json)) throw InputError("--json reports on a conversion, so it needs -o");
  formats::Format format = named ? formats::format_named(*named) : formats::format_of_extension(*path);
  if (format == formats::Format::SbmlCore) format = formats::Format::SbmlQual;

  const formats::Conversion conversion = formats::convert(load_model(call), format, call.budget());
  const auto cannot_keep = [&](const std::vector<std::string>& parts) {
    return fmt::format("{} cannot keep {}", formats::name_of(format), prose_list(parts));
  };
  if (!conversion.losses.empty() && !call.has(lossy)) {
    throw InputError(cannot_keep(conversion.losses), "nothing was written; add --lossy to go on without");
  }
  for (const auto* parts : {&conversion.losses, &conversion.remarks}) {
    if (!parts->empty()) call.warn(cannot_keep(*parts));
  }
  call.write_output([&](std::ostream& out) { out << conversion.text; });
  if (call.has(option::json)) {
    call.print({.view = "convert", .json = [&](report::JsonWriter& json) {
                  json.key("written").value(*path);
                  json.key("lost").values(conversion.losses);
                }});
  }
  return Exit::Done;
}

const Registration convert_registration({
    .name = "convert",
    .kind = formats::ModelKind::ReactionSystem,
    .summary = "Write a model in another format",
    .example = "examples/lac-operon.rxs -o lac-operon.pl",
    .options = with_model_options({target_format, lossy}),
    .run = convert_model,
});

}  // namespace
}  // namespace microtome::cli
