// The JSON of the worker's protocol, which docs/reference/worker.md describes.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "command/options.hpp"
#include "microtome/requests.hpp"
#include "output/json_writer.hpp"

namespace microtome::api {

/// Throws InputError unless the message is of a known kind, and has only the keys of that kind.
void refuse_unknown_keys(const nlohmann::json& message);

// Each of these throws InputError for a member of the wrong shape.

/// Reads the members "command", "options" and "forms".
Request request_in(const nlohmann::json& message);
/// Each is text, or an object of the message that names a loaded model.
std::vector<std::variant<std::string, const nlohmann::json*>> operands_in(const nlohmann::json& message);
command::Given changes_in(const nlohmann::json& message);
std::map<Form, double> spare_forms_in(const nlohmann::json& message);
/// Reads the members "files" and "spelling".
Context context_in(const nlohmann::json& message);
/// The string that a message has under `key`, if it has that key.
std::optional<std::string> text_in(const nlohmann::json& message, const char* key);

// Each of these writes members of the open object.
void write_status(JsonWriter& json, Status status);
void write_message(JsonWriter& json, const Message& message);
void write_commands(JsonWriter& json);

}  // namespace microtome::api
