#include "rs/commands/model_options.hpp"

#include "rs/formats/option_readers.hpp"
#include "rs/formats/phrases.hpp"
#include "rs/formats/readers.hpp"
#include "support/text.hpp"

namespace microtome::rs {
namespace {

void apply_context(command::Invocation& call, Model& model, const std::string& file_or_expression,
                   std::string_view flag) {
  const std::string& text = file_or_expression;
  const bool is_defined = std::ranges::count(model.contexts.definitions, text, &Definition::name) > 0;
  // A process has no dot or slash unless it also has a bracket, so such a text can only name a file.
  const bool looks_like_path =
      text.find_first_of("./") != std::string::npos && text.find_first_of("{[(<") == std::string::npos;
  const bool is_file = !is_defined && (text == "-" || looks_like_path || call.has_file(text));
  std::ranges::move(read_environment(model, is_file ? call.read(text) : Source(std::string(flag), text), is_file),
                    std::back_inserter(call.warnings()));
}

}  // namespace

std::vector<command::Option> with_model_options(std::vector<command::Option> own) {
  own.insert(own.end(), {rs_option::context, rs_option::init, rs_option::knockout, rs_option::force});
  return own;
}

std::optional<Source> option_source(const command::Arguments& arguments, const command::Option& option) {
  if (!arguments.has(option)) return std::nullopt;
  return Source(std::string(option.flag), join(arguments.texts(option), ","));
}

void warn_of_unused_seed(command::Invocation& call, const Model& model) {
  if (!model.contexts.has_choices()) call.warn_unused(option::seed, "the context has no choices to make");
}

Step steps_to_run(const command::Arguments& arguments, const Model& model, Step if_endless) {
  return arguments.count(rs_option::steps).value_or(model.contexts.is_endless() ? if_endless : UINT64_MAX);
}

Model read_model(command::Invocation& call, const Source& source, command::Format format,
                 const command::Option& context) {
  Model model = read_reaction_system(source, format, call.warnings(), call.budget());
  if (!call.has(option::format)) warn_of_doubtful_guess(model, format, call.warnings());
  if (const auto text = call.text(context)) apply_context(call, model, *text, context.flag);
  if (const auto text = option_source(call, rs_option::init)) {
    model.initial = read_amounts(model, *text);
    model.uncertain_initial.clear();
  }
  read_holds(model, option_source(call, rs_option::knockout), option_source(call, rs_option::force));
  return model;
}

Model load_model(command::Invocation& call, const Source& source, command::Format format,
                 const command::Option& context) {
  Model model = read_model(call, source, format, context);
  warn_of_idle_supplies(model, call.warnings());
  return model;
}

Model load_model(command::Invocation& call) {
  return load_model(call, call.source(), call.format());
}

}  // namespace microtome::rs
