#include "api/worker_messages.hpp"

#include <nlohmann/json.hpp>

#include <cctype>
#include <sstream>

#include "api/access.hpp"
#include "command/catalogue.hpp"
#include "support/text.hpp"

namespace microtome::api {
namespace {

/// A string or a number, or an array of those.
std::vector<std::string> values_of(const nlohmann::json& value, std::string_view key) {
  std::vector<std::string> values;
  const auto add = [&](const nlohmann::json& item) {
    if (!item.is_string() && !item.is_number())
      throw InputError(fmt::format("'{}' takes strings or numbers, not a JSON {}", key, item.type_name()));
    values.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  };
  if (value.is_array()) {
    for (const nlohmann::json& item : value) add(item);
  } else {
    add(value);
  }
  return values;
}

const nlohmann::json& object_in(const nlohmann::json& message, const char* key) {
  static const nlohmann::json empty = nlohmann::json::object();
  if (!message.contains(key)) return empty;
  if (!message[key].is_object()) throw InputError(fmt::format("'{}' must be an object", key));
  return message[key];
}

std::string with_replaced(std::string_view text, char from, char to) {
  std::string changed(text);
  std::ranges::replace(changed, from, to);
  return changed;
}

Form form_named(std::string_view name) {
  const auto* const known = std::ranges::find(command::all_forms, name, command::name_of);
  if (known == command::all_forms.end())
    throw InputError(fmt::format("unknown form '{}'", name),
                     "the forms are " + prose_list(texts_of(command::all_forms, command::name_of)));
  return *known;
}

/// Python reserves some of the words that name options, and its custom is to end those with an underscore.
std::string keyword_of(std::string_view id) {
  const bool is_reserved = command::lists("as assert async class for from global if in is not or pass with", id);
  return fmt::format("`{}{}`", with_replaced(id, '-', '_'), is_reserved ? "_" : "");
}

std::string label_of(std::string_view id) {
  std::string words = with_replaced(id, '-', ' ');
  words[0] = static_cast<char>(std::toupper(words[0]));
  return words;
}

std::string_view name_of(OptionInfo::Type type) {
  switch (type) {
    case OptionInfo::Type::Switch: return "switch";
    case OptionInfo::Type::Text: return "text";
    case OptionInfo::Type::Texts: return "texts";
    case OptionInfo::Type::Count: return "count";
    case OptionInfo::Type::Number: return "number";
    case OptionInfo::Type::Size: return "size";
    default: return "choice";
  }
}

}  // namespace

std::optional<std::string> text_in(const nlohmann::json& message, const char* key) {
  if (!message.contains(key)) return std::nullopt;
  if (!message[key].is_string()) throw InputError(fmt::format("'{}' must be a string", key));
  return message[key].get<std::string>();
}

void refuse_unknown_keys(const nlohmann::json& message) {
  // The first key of each list is the one that makes a message of that kind.
  static const std::vector<std::vector<std::string>> kinds{
      {"command", "id", "model", "changes", "file", "options", "operands", "forms", "spare", "files", "folder",
       "spelling", "labels"},
      {"load", "id", "as", "format", "files", "folder", "spelling"},
      {"unload", "id"},
      {"describe", "id"},
      {"confine", "id"},
      {"list", "id"},
      {"read", "id", "hex"},
      {"save", "id", "text", "stamp"}};
  const auto kind = std::ranges::find_if(kinds, [&](const auto& keys) { return message.contains(keys[0]); });
  if (kind == kinds.end())
    throw InputError(
        "a message needs one of the keys 'command', 'load', 'unload', 'describe', 'cancel', 'confine', 'list', "
        "'read' and 'save'");
  for (const auto& member : message.items()) {
    if (std::ranges::count(*kind, member.key()) == 0)
      throw InputError(fmt::format("unknown key '{}'", member.key()),
                       fmt::format("the keys of a '{}' message are {}", kind->front(), prose_list(*kind)));
  }
}

Request request_in(const nlohmann::json& message) {
  Request request{text_in(message, "command").value_or("")};
  for (const auto& [key, value] : object_in(message, "options").items()) {
    if (value.is_null() || value == false) continue;
    request.options[with_replaced(key.substr(0, key.find_last_not_of('_') + 1), '_', '-')] =
        value == true ? std::vector<std::string>() : values_of(value, key);
  }
  for (const std::string& name :
       message.contains("forms") ? values_of(message["forms"], "forms") : std::vector<std::string>{"json"}) {
    if (std::ranges::count(request.forms, form_named(name)) == 0) request.forms.push_back(form_named(name));
  }
  return request;
}

std::vector<std::variant<std::string, const nlohmann::json*>> operands_in(const nlohmann::json& message) {
  std::vector<std::variant<std::string, const nlohmann::json*>> operands;
  if (!message.contains("operands")) return operands;
  if (!message["operands"].is_array()) return {values_of(message["operands"], "operands")[0]};
  for (const nlohmann::json& operand : message["operands"]) {
    if (operand.is_object() && operand.contains("model")) {
      operands.emplace_back(&operand);
    } else {
      operands.emplace_back(values_of(nlohmann::json::array({operand}), "operands")[0]);
    }
  }
  return operands;
}

command::Given changes_in(const nlohmann::json& message) {
  command::Given changes;
  for (const auto& [key, value] : object_in(message, "changes").items()) {
    if (key != "knockout" && key != "force" && key != "rule")
      throw InputError(fmt::format("unknown change '{}'", key), "the changes are knockout, force and rule");
    if (std::vector<std::string> values = values_of(value, key); !values.empty()) changes[key] = std::move(values);
  }
  return changes;
}

std::map<Form, double> spare_forms_in(const nlohmann::json& message) {
  std::map<Form, double> forms;
  for (const auto& [name, seconds] : object_in(message, "spare").items()) {
    if (!seconds.is_number()) throw InputError("'spare' gives each form a number of seconds");
    forms[form_named(name)] = seconds.get<double>();
  }
  return forms;
}

Context context_in(const nlohmann::json& message) {
  Context context;
  const nlohmann::json& files = object_in(message, "files");
  for (const auto& entry : files.items()) context.files[entry.key()] = *text_in(files, entry.key().c_str());
  const std::string spelling = text_in(message, "spelling").value_or("flag");
  if (spelling == "keyword") {
    context.spelling = keyword_of;
  } else if (spelling == "label") {
    std::map<std::string, std::string, std::less<>> labels;
    const nlohmann::json& given = object_in(message, "labels");
    for (const auto& entry : given.items()) labels[entry.key()] = *text_in(given, entry.key().c_str());
    context.spelling = [labels](std::string_view id) {
      const auto found = labels.find(id);
      return fmt::format("“{}”", found == labels.end() ? label_of(id) : found->second);
    };
  } else if (spelling != "flag") {
    throw InputError(fmt::format("'spelling' is \"flag\", \"keyword\" or \"label\", not '{}'", spelling));
  }
  return context;
}

void write_status(JsonWriter& json, Status status) {
  static const std::map<Status, std::string_view> names{{Status::Done, "done"},
                                                        {Status::Violated, "violated"},
                                                        {Status::BadInput, "error"},
                                                        {Status::Undecided, "undecided"},
                                                        {Status::InternalError, "internal error"},
                                                        {Status::Interrupted, "interrupted"}};
  json.key("status").value(names.at(status));
  json.key("exit").value(static_cast<int>(status));
}

void write_message(JsonWriter& json, const Message& message) {
  json.key("severity").value(message.severity);
  json.key("text").value(message.text);
  json.key("hint").value(message.hint);
  json.key("file").value(message.file);
  json.key("line").value(message.line);
  json.key("column").value(message.column);
  json.key("printed").value(message.printed);
}

void write_commands(JsonWriter& json) {
  json.key("version").value(version());
  json.key("commands").objects(commands(), [&](const CommandInfo& command) {
    json.key("name").value(command.name);
    json.key("kind").value(command.kind);
    json.key("selector").value(command.selector);
    json.key("summary").value(command.summary);
    json.key("example").value(command.example);
    json.key("operands").value(command.operands);
    json.key("options").objects(command.options, [&](const OptionInfo& option) {
      json.key("id").value(option.id);
      json.key("flag").value(option.flag);
      json.key("type").value(name_of(option.type));
      json.key("value").value(option.value);
      json.key("help").value(option.help);
      json.key("default").value(option.default_value);
      json.key("choices").values(option.choices);
      if (option.type == OptionInfo::Type::Count) json.key("range").values(std::array{option.least, option.most});
      json.key("needs").values(option.needs);
      json.key("excludes").values(option.excludes);
      json.key("names_output_file").value(option.names_output_file);
      json.key("required").value(option.is_required);
      if (!option.same_as.empty()) json.key("same_as").value(option.same_as);
    });
  });
}

}  // namespace microtome::api
