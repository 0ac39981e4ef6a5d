#include "workspace.hpp"

#include <algorithm>
#include <random>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "launch.hpp"
#include "platform/atomic_file.hpp"
#include "platform/directory_lock.hpp"
#include "platform/durable_io.hpp"
#include "platform/exclusive_access.hpp"
#include "platform/files.hpp"
#include "platform/temporary_path.hpp"

namespace thalweg::server {
namespace {

namespace fs = std::filesystem;

const fs::path uploads_directory = "files", studies_directory = "studies";
constexpr std::size_t upload_id_length = 16, max_name_length = 200, max_entry_count = 10'000;

// Returns whether `name` is a single path component that is not hidden, temporary or "..".
bool is_valid_file_name(std::string_view name) {
  const auto is_forbidden = [](unsigned char byte) {
    return byte < ' ' || byte == '/' || byte == '\\';
  };
  return !name.empty() && name.size() <= max_name_length && name[0] != '.' &&
         !name.ends_with(".part") && std::ranges::none_of(name, is_forbidden);
}

bool is_upload_id(std::string_view text) {
  return text.size() == upload_id_length &&
         text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool has_entry(const fs::path& directory, const std::string& name, fs::file_type type) {
  return is_valid_file_name(name) && fs::symlink_status(directory / name).type() == type;
}

StringList list_entries(const fs::path& directory, fs::file_type type) {
  StringList names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, error)) {
    if (has_entry(directory, entry.path().filename(), type))
      names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::optional<Upload> find_upload(const std::string& id) {
  if (!is_upload_id(id) || !has_entry(uploads_directory, id, fs::file_type::directory)) return {};
  const StringList names = list_entries(uploads_directory / id, fs::file_type::regular);
  if (names.empty()) return {};
  const fs::path path = uploads_directory / id / names[0];
  std::error_code error;
  const std::size_t byte_count = fs::file_size(path, error);
  if (error) return {};
  return Upload{id, names[0], path, byte_count};
}

// Ignores errors, since a job may be writing to `directory` concurrently.
std::size_t get_directory_size(const fs::path& directory) {
  std::size_t total_bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, error); entry != end(entry);
       entry.increment(error)) {
    const std::size_t size = entry->file_size(error);
    if (!error) total_bytes += size;
  }
  return total_bytes;
}

// Removes the partial uploads and deletions that a killed server left.
void remove_incomplete_entries() {
  std::error_code ignored;
  for (const std::string& id :
       filter_to_vector(list_entries(uploads_directory, fs::file_type::directory), is_upload_id)) {
    platform::remove_stale_temporary_files(uploads_directory / id);
    fs::remove(uploads_directory / id, ignored);  // Only if it is empty.
  }
  for (const fs::path& parent : {uploads_directory, studies_directory}) {
    for (const fs::path& temporary_directory :
         platform::list_temporary_paths(parent, fs::file_type::directory))
      fs::remove_all(temporary_directory, ignored);
  }
}

void restrict_to_owner(const fs::path& directory) {
  std::error_code error;
  fs::permissions(directory, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                  error);
  if (error) {
    throw_input_error("{}: cannot make it private: {}. Choose a --workspace that you own.",
                      directory.string(), error.message());
  }
}

fs::path enter_workspace(const fs::path& root) {
  for (const fs::path& name : {uploads_directory, studies_directory}) {
    platform::create_synced_directories(root / name);
    restrict_to_owner(root / name);
  }
  // A directory with other contents, such as a home directory, keeps its permissions.
  const auto is_workspace_entry = [](const fs::path& path) {
    const fs::path name = path.filename();
    return name == uploads_directory || name == studies_directory || name == token_file_name ||
           name == login_page_name;
  };
  if (std::ranges::all_of(fs::directory_iterator(root), is_workspace_entry))
    restrict_to_owner(root);
  fs::current_path(root);
  return fs::current_path();
}

}  // namespace

Workspace::Workspace(const Settings& settings)
    : root_(enter_workspace(settings.workspace)),
      lock_(platform::try_lock_directory(root_)),
      max_storage_bytes_(static_cast<std::size_t>(settings.max_storage) << 20) {
  if (!lock_.is_open())
    throw_input_error("Another server is using {}. Stop it, or choose another --workspace.",
                      root_.string());
  remove_incomplete_entries();
}

void Workspace::require_capacity(const fs::path& directory, std::size_t byte_count) const {
  if (byte_count + get_directory_size(uploads_directory) + get_directory_size(studies_directory) <=
          max_storage_bytes_ &&
      list_entries(directory, fs::file_type::directory).size() < max_entry_count)
    return;
  throw HttpError(507,
                  fmt::format("The workspace is at its limit of {} MB, or of {} files or studies. "
                              "Delete some, or start the server with a higher --max-storage.",
                              max_storage_bytes_ >> 20, max_entry_count));
}

Upload Workspace::add_upload(const std::string& name, std::string_view bytes) {
  if (!is_valid_file_name(name)) {
    throw_input_error(
        "Give a plain file name: up to {} bytes, with no directory and no dot in front.",
        max_name_length);
  }
  const std::string id = platform::compute_checksum(name + '/' + platform::compute_checksum(bytes))
                             .substr(0, upload_id_length);
  const std::scoped_lock lock(upload_mutex_);
  if (const std::optional<Upload> existing = find_upload(id)) return *existing;
  require_capacity(uploads_directory, bytes.size());
  platform::create_synced_directories(uploads_directory / id);
  platform::write_file(uploads_directory / id / name, bytes);
  return require_upload(id);
}

std::vector<Upload> Workspace::list_uploads() const {
  std::vector<Upload> uploads;
  for (const std::string& id : list_entries(uploads_directory, fs::file_type::directory)) {
    if (std::optional<Upload> upload = find_upload(id)) uploads.push_back(std::move(*upload));
  }
  return uploads;
}

Upload Workspace::require_upload(const std::string& id_or_path) const {
  const fs::path path = (root_ / id_or_path).lexically_normal();
  if (std::optional<Upload> upload = find_upload(id_or_path)) return *upload;
  if (auto upload = find_upload(path.parent_path().filename());
      upload && root_ / upload->path == path)
    return *upload;
  throw HttpError(
      404, fmt::format("\"{}\" is not an uploaded file. Upload it, and give its id.", id_or_path));
}

UploadLease Workspace::lease_upload(const std::string& id_or_path) const {
  const std::scoped_lock lock(lease_mutex_);
  Upload upload = require_upload(id_or_path);
  std::weak_ptr<const Upload>& shared_lease = leases_[upload.id];
  UploadLease lease = shared_lease.lock();
  if (!lease) shared_lease = lease = std::make_shared<const Upload>(std::move(upload));
  return lease;
}

void Workspace::remove_upload(const std::string& id) {
  const platform::TemporaryPath temporary_directory(uploads_directory);
  const std::scoped_lock lock(upload_mutex_, lease_mutex_);
  const Upload upload = require_upload(id);
  if (!leases_[upload.id].expired()) {
    throw HttpError(409,
                    fmt::format("{} is in use by a queued or running job, or by another request. "
                                "Wait for that to finish, or cancel it.",
                                upload.name));
  }
  leases_.erase(upload.id);
  fs::rename(upload.path.parent_path(), temporary_directory.get());
}

std::string Workspace::add_study(std::string_view title) const {
  constexpr std::size_t max_prefix_length = 60;
  require_capacity(studies_directory, 0);
  std::string prefix;
  for (const unsigned char byte : title.substr(0, max_prefix_length)) {
    if (std::isalnum(byte) != 0) prefix += static_cast<char>(byte);
    if (std::isalnum(byte) == 0 && !prefix.empty() && prefix.back() != '-') prefix += '-';
  }
  if (!prefix.ends_with('-') && !prefix.empty()) prefix += '-';
  // The random suffix keeps a deleted study's id from being reused for another model.
  for (std::random_device random;;) {
    std::string id = fmt::format("{}{:08x}", prefix, random());
    if (!fs::create_directory(studies_directory / id)) continue;
    platform::sync_directory(studies_directory);
    return id;
  }
}

StringList Workspace::list_studies() const {
  return list_entries(studies_directory, fs::file_type::directory);
}

void Workspace::remove_study(const std::string& id) const {
  const platform::TemporaryPath temporary_directory(studies_directory);
  std::optional<platform::DirectoryLock> lock;
  try {
    // A renderer that is writing its figures would recreate it.
    lock.emplace(get_study_directory(id));
  } catch (const InputError&) {
    lock.reset();  // Deletion must work on a disk that is too full for a lock file.
  }
  fs::rename(get_study_directory(id), temporary_directory.get());
}

fs::path Workspace::get_study_directory(const std::string& id) const {
  if (has_entry(studies_directory, id, fs::file_type::directory)) return studies_directory / id;
  throw HttpError(404, fmt::format("There is no study \"{}\".", id));
}

fs::path Workspace::get_study_file(const std::string& id, const std::string& name) const {
  const fs::path directory = get_study_directory(id);
  if (has_entry(directory, name, fs::file_type::regular)) return directory / name;
  throw HttpError(404, fmt::format("The study \"{}\" has no file \"{}\".", id, name));
}

StringList Workspace::list_study_files(const std::string& id) const {
  return list_entries(get_study_directory(id), fs::file_type::regular);
}

std::string strip_upload_directories(std::string message) {
  const std::string prefix = uploads_directory.string() + '/';
  for (std::size_t position = 0; (position = message.find(prefix, position)) != std::string::npos;
       ++position) {
    if (is_upload_id(std::string_view(message).substr(position + prefix.size(), upload_id_length)))
      message.erase(position, prefix.size() + upload_id_length + 1);
  }
  return message;
}

Diagnostic strip_upload_paths(Diagnostic diagnostic) {
  diagnostic.message_template = strip_upload_directories(std::move(diagnostic.message_template));
  for (auto& [name, text] : diagnostic.arguments) text = strip_upload_directories(std::move(text));
  return diagnostic;
}

}  // namespace thalweg::server
