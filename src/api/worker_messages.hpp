// The JSON of the worker's protocol, which docs/reference/worker.md describes.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "microtome/requests.hpp"
#include "output/json_writer.hpp"

namespace microtome::api {

/// Reads the members "command", "options", "operands" and "forms". Throws InputError for one of the wrong shape.
/// Throws InputError unless the message is of a known kind, and has only the keys of that kind.
void refuse_unknown_keys(const nlohmann::json& message);
Request request_in(const nlohmann::json& message);
/// Reads the members "files" and "spelling".
Context context_in(const nlohmann::json& message);
/// The string that a message has under `key`, if it has that key.
std::optional<std::string> text_in(const nlohmann::json& message, const char* key);

// Each of these writes members of the open object.
void write_status(JsonWriter& json, Status status);
void write_message(JsonWriter& json, const Message& message);
void write_commands(JsonWriter& json);

}  // namespace microtome::api
