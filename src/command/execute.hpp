#pragma once

#include "command/catalogue.hpp"

namespace microtome::command {

/// What passes between a request and a caller who keeps no Result.
struct Exchange {
  /// Loaded models, by the operands that stand for them.
  std::map<std::string, ModelFile> models;
  /// Forms to give if the result has them without further work. Each is given only if the work took at least its
  /// number of seconds or was cut short, since the caller can otherwise send the request again.
  std::map<Form, double> spare_forms;

  /// The request fills these: the forms, which are written within its limits, and the files that it read.
  std::map<Form, std::string> rendered;
  std::map<std::string, std::string> files_read;
};

/// The whole way of one request: sets up its limits and threads, runs its command, and writes the files and the
/// text that it asks for. `model` is a loaded model, or the path of a file to read within those limits. Throws
/// InputError for bad input.
Result execute(const Catalogue& catalogue, const std::variant<const ModelFile*, std::string>& model,
               const microtome::Request& sent, microtome::Context caller, Exchange* exchange = nullptr);

/// Reads a model and the files that belong to it once, for any number of requests.
ModelFile load(const Catalogue& catalogue, Source source, const std::optional<std::string>& format,
               const microtome::Context& caller);

}  // namespace microtome::command
