#include "support/archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <memory>

#include "support/error.hpp"

namespace microtome {

std::optional<std::string> zip_member(std::string_view archive, const char* member, std::size_t most_bytes,
                                      const std::string& archive_name) {
  if (!archive.starts_with("PK\x03\x04")) return std::nullopt;
  zip_source_t* const source = zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> zip(zip_open_from_source(source, ZIP_RDONLY, nullptr),
                                                     zip_discard);
  if (!zip) zip_source_free(source);
  zip_stat_t entry;
  if (!zip || zip_stat(zip.get(), member, 0, &entry) != 0) return std::nullopt;
  const auto refuse = [&](std::string_view fault) {
    throw InputError(
        Diagnostic{.message = fmt::format("'{}' in this archive {}", member, fault), .file = archive_name});
  };
  if (entry.size > most_bytes) refuse(fmt::format("is larger than the limit of {} MiB", most_bytes >> 20));
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(zip.get(), member, 0), zip_fclose);
  // Asking for one byte more makes libzip reach the end, where it compares the checksum.
  std::string bytes(entry.size + 1, '\0');
  if (!file || zip_fread(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes) - 1) refuse("is damaged");
  bytes.pop_back();
  return bytes;
}

}  // namespace microtome
