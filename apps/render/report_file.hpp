#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace thalweg::render {

// The report.html in a directory. It is untrusted, so only its data are read, never its scripts.
struct ReportFile {
  explicit ReportFile(const std::filesystem::path& report_directory);

  [[noreturn]] void throw_invalid_report(std::string_view detail) const;

  std::filesystem::path path;
  std::string figure_data;  // JSON, not yet validated.
};

// Returns `text` truncated and with control characters replaced, for quoting in a message.
std::string sanitize_for_terminal(std::string_view text);

}  // namespace thalweg::render
