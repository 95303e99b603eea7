#pragma once

#include "command/context.hpp"
#include "command/result.hpp"

namespace microtome::command {

/// A request with its default values, its option table, and the function that answers it.
struct BoundRequest {
  OptionTable options;
  std::function<Result(Context&)> answer;
};

/// What one command does for one kind of model. Entries that share a name are one command to the user.
struct Command {
  std::string_view name;
  /// As in Format.
  std::string_view kind;
  /// The id of a switch that selects this entry in place of another of the same name and kind.
  std::string_view selector;
  /// If this is set, it says which requests this entry answers, and `selector` only names it.
  bool (*is_selected)(const microtome::Request&, const ModelFile&) = nullptr;
  /// What makes a request this entry's, for messages, if the selector alone does not say it.
  std::string_view chosen_by;
  std::string_view summary;
  /// The arguments after the command's name, shown in the help and run by the tests.
  std::string_view example;
  /// The ids of the common options that it offers, beyond those that every command does.
  std::vector<std::string_view> offers;
  /// Whether the option "output" names a file for a model that the command writes, and not for its report.
  bool writes_model = false;
  /// If this is set, the command reads its file in this format, whatever the file looks like.
  std::string_view format;
  std::function<BoundRequest()> new_request;
};

/// Joins a request's table to the function that answers it, for Command::new_request.
template <class Request>
std::function<BoundRequest()> requests(OptionTable (*table)(Request&),
                                       Result (*answer)(const Request&, Context&)) {
  return [=] {
    const auto request = std::make_shared<Request>();
    return BoundRequest{table(*request), [=](Context& context) { return answer(*request, context); }};
  };
}

/// The same for a command that has no options of its own.
inline std::function<BoundRequest()> requests(Result (*answer)(Context&)) {
  return [=] { return BoundRequest{{}, answer}; };
}

/// The rows of `common` that the command offers.
OptionTable common_options_of(const Command& command, CommonOptions& common);

/// Fills the command's request from the context, and answers it. A limit gives a partial result.
Result run_command(const Command& command, Context& context);

}  // namespace microtome::command
