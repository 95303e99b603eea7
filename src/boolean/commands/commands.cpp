#include "boolean/commands/commands.hpp"

#include "boolean/formats/readers.hpp"
#include "rs/commands/commands.hpp"

namespace microtome::boolean {
namespace {

/// X.bnd has X.cfg beside it.
std::string own_configuration_of(const Source& model) {
  return std::filesystem::path(model.name()).replace_extension(".cfg");
}

/// The request may name further configurations.
std::any read_with_configurations(const command::ModelFile& file, Context& context) {
  std::vector<Source> configurations;
  const std::string own = own_configuration_of(file.source);
  if (auto beside = own != file.source.name() ? context.read_companion(file, own) : std::nullopt)
    configurations.push_back(std::move(*beside));
  if (context.is_given("config")) {
    for (const std::string& path : context.request().options.at("config"))
      configurations.push_back(context.read(path));
  }
  return read_configured_maboss(file.source, configurations, context.warnings(), context.budget());
}

}  // namespace

command::Notation notation() {
  using command::read_with;
  // A network can be lowered to a reaction system, and so has all the commands of one.
  constexpr std::string_view kind = rs::model_kind;
  std::vector<command::Format> formats{
      {.name = "bnet",
       .kind = kind,
       .extensions = ".bnet .bn",
       .other_names = "boolnet",
       .dialects = "booleannet rules",
       .read = read_with<read_bnet>},
      {.name = "aeon", .kind = kind, .extensions = ".aeon", .read = read_with<read_aeon>},
      {.name = "booleannet",
       .kind = kind,
       .extensions = ".booleannet",
       .dialects = "bnet rules",
       .read = read_with<read_booleannet>},
      {.name = "rules",
       .kind = kind,
       .extensions = ".rules",
       .dialects = "bnet booleannet rxs brsim",
       .read = read_with<read_rules>},
      {.name = "boolsim", .kind = kind, .read = read_with<read_boolsim>},
      {.name = "sif", .kind = kind, .extensions = ".sif", .read = read_with<read_sif>},
      {.name = "cnet", .kind = kind, .extensions = ".cnet", .read = read_with<read_cnet>},
      {.name = "ginml",
       .kind = kind,
       .extensions = ".ginml .zginml",
       .other_names = "ginsim zginml",
       .read = read_with<read_ginml>},
      {.name = "maboss",
       .kind = kind,
       .extensions = ".bnd",
       .other_names = "bnd",
       .read = read_with<read_maboss>,
       .read_for_request = read_with_configurations,
       .read_companions = [](const Source& source,
                             const FileReader& read) { read(own_configuration_of(source)); }},
      {.name = "sbml-qual", .kind = kind, .extensions = ".sbml .xml", .read = read_with<read_sbml_qual>},
  };
  for (command::Format& format : formats) {
    format.replace_rule = [](std::any& model, const Source& rule, Warnings& warnings, const Budget& budget) {
      replace_rule(std::any_cast<rs::Model&>(model), rule, warnings, budget);
    };
  }
  return {std::move(formats),
          {async_check_command(), async_states_command(), permissive_check_command(), attractors_command(),
           run_command(), why_command(), phenotypes_command(), screen_command(), intervene_command(),
           graph_command(), test_command(), repair_command(), family_test_command(), family_phenotypes_command(),
           family_check_command()}};
}

}  // namespace microtome::boolean
