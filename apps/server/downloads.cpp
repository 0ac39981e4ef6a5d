#include <zip.h>

#include <algorithm>
#include <set>

#include "api.hpp"
#include "base/error.hpp"
#include "platform/files.hpp"

namespace thalweg::server {
namespace {

namespace fs = std::filesystem;

Response make_attachment_response(const std::string& name, std::string bytes) {
  return {200,
          std::move(bytes),
          "application/octet-stream",
          {{"Content-Disposition", "attachment; filename*=UTF-8''" + percent_encode(name)}}};
}

// Returns a zip archive of the files under `directory` that have `extension`.
std::string zip_directory(const fs::path& directory, const std::string& extension) {
  std::set<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    if (fs::is_regular_file(entry.symlink_status()) && entry.path().extension() == extension)
      files.insert(entry.path());
  }
  const fs::path temporary_path = directory / "figures.zip.part";
  zip_t* archive = zip_open(temporary_path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  const auto add_to_archive = [&](const fs::path& file) {
    return zip_file_add(archive, file.lexically_relative(directory).c_str(),
                        zip_source_file(archive, file.c_str(), 0, 0), ZIP_FL_ENC_GUESS) >= 0;
  };
  if (archive == nullptr || !std::ranges::all_of(files, add_to_archive) ||
      zip_close(archive) != 0) {
    zip_discard(archive);
    throw std::runtime_error("The figures could not be packed. They are in " + directory.string());
  }
  std::string bytes = platform::read_bytes(temporary_path);
  fs::remove(temporary_path);
  return bytes;
}

}  // namespace

Response download_file(ServerContext& context, const Request& request) {
  const std::string& name = request.path.back();
  const fs::path file = context.workspace.get_study_file(get_resource_id(request), name);
  const ConcurrencySlot slot(context);
  if (name != "report.html" || request.query.contains("download"))
    return make_attachment_response(name, platform::read_bytes(file));
  // The sandbox gives the report's script an opaque origin, so it cannot call the API.
  return {200,
          platform::read_bytes(file),
          "text/html; charset=utf-8",
          {{"Content-Security-Policy",
            "sandbox allow-scripts allow-downloads allow-modals allow-popups; frame-ancestors "
            "'self'"}}};
}

Response download_figures(ServerContext& context, const Request& request) {
  const std::string format = request.query.contains("format") ? request.query.at("format") : "png";
  if (!std::ranges::contains(StringList{"svg", "png", "pdf"}, format))
    throw_input_error("\"format\" must be svg, png or pdf.");
  const fs::path directory =
      context.workspace.get_study_file(get_resource_id(request), "report.html").parent_path();
  if (fs::is_symlink(directory / "figures"))
    throw_input_error("The study's figures are a link to somewhere else.");
  const ConcurrencySlot slot(context);
  const std::scoped_lock lock(context.render_mutex);
  context.subprocess_runner.capture_output(
      {"figures", directory, "--format=" + format,
       fmt::format("--threads={}", context.settings.thread_count)});
  return make_attachment_response(fmt::format("figures-{}.zip", format),
                                  zip_directory(directory / "figures", '.' + format));
}

}  // namespace thalweg::server
