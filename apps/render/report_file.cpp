#include "report_file.hpp"

#include <glib.h>

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "platform/files.hpp"

namespace thalweg::render {
namespace {

namespace fs = std::filesystem;

// The newest format version that web/src/catalogue.ts can render.
constexpr int max_format_version = 1;

// Returns 0 if `figure_data` has no format version.
int parse_format_version(std::string_view figure_data) {
  constexpr std::string_view prefix = R"({"format":"thalweg figures","format_version":)";
  int version = 0;
  if (figure_data.starts_with(prefix))
    std::from_chars(figure_data.begin() + prefix.size(), figure_data.end(), version);
  return version;
}

}  // namespace

ReportFile::ReportFile(const fs::path& report_directory) : path(report_directory / "report.html") {
  constexpr std::uintmax_t max_megabytes = 256;
  constexpr std::string_view prefix = R"(<script type="application/json" id="figure-data">)";
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) {
    throw_input_error(
        "{} is not a directory with a report.html. Name one that Thalweg wrote, as with --out.",
        report_directory.string());
  }
  if (fs::file_size(path) > max_megabytes << 20)
    throw_invalid_report(fmt::format("It is over {} MB", max_megabytes));
  const std::string html = platform::read_bytes(path);
  const std::size_t tag_position = html.find(prefix), end = html.find("</script>", tag_position);
  if (end == std::string::npos)
    throw_invalid_report("Its figures' numbers are missing or cut short");
  figure_data = html.substr(tag_position + prefix.size(), end - tag_position - prefix.size());
  if (g_utf8_validate_len(figure_data.data(), figure_data.size(), nullptr) == 0)
    throw_invalid_report("Its text is not UTF-8");
  const int version = parse_format_version(figure_data);
  if (version < 1) throw_invalid_report("Its figures' numbers have no format version");
  if (version > max_format_version) {
    throw_input_error(
        "{} is from a later Thalweg: its figures are of format {}, and this one reads up to {}. "
        "Install a later Thalweg.",
        path.string(), version, max_format_version);
  }
}

void ReportFile::throw_invalid_report(std::string_view detail) const {
  if (detail.ends_with('.')) detail.remove_suffix(1);
  throw_input_error(
      "{} is damaged, or is not a report of Thalweg's. Run the command that made it again. ({}.)",
      path.string(), sanitize_for_terminal(detail));
}

std::string sanitize_for_terminal(std::string_view text) {
  constexpr std::size_t max_length = 200;
  std::string sanitized(text.substr(0, max_length));
  std::ranges::replace_if(sanitized, [](char c) { return g_ascii_iscntrl(c); }, ' ');
  return sanitized;
}

}  // namespace thalweg::render
