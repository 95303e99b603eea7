#pragma once

#include <filesystem>
#include <string>

namespace microtome::api {

/// The bundled examples: those of the installed copy, or of the checkout that the program was built in.
std::filesystem::path examples_folder();

/// The path itself, unless it reads "examples/...", names no file, and a bundled example has that name.
std::string own_or_bundled(const std::string& path);

}  // namespace microtome::api
