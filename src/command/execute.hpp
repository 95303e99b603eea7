#pragma once

#include "command/catalogue.hpp"

namespace microtome::command {

using Rendered = std::map<Form, std::string>;

/// The whole way of one request: sets up its limits and threads, runs its command, and writes the files and the
/// text that it asks for. `model` is a loaded model, or the path of a file to read within those limits. Throws
/// InputError for bad input. If `rendered` is given, it gets the forms of the request, which are then written
/// within the limits too.
Result execute(const Catalogue& catalogue, const std::variant<const ModelFile*, std::string>& model,
               const microtome::Request& sent, microtome::Context caller, Rendered* rendered = nullptr);

/// Reads a model once, for any number of requests.
ModelFile load(const Catalogue& catalogue, Source source, const std::optional<std::string>& format,
               const microtome::Context& caller);

}  // namespace microtome::command
