// The workspace is the server's working directory. It holds files/ID/NAME for each upload and
// studies/ID for each study. Requests refer to them by id, and only this class converts an id to a
// path.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "http.hpp"
#include "platform/file_descriptor.hpp"
#include "settings.hpp"

namespace thalweg::server {

struct Upload {
  std::string id, name;
  std::filesystem::path path;
  std::size_t byte_count;
};

// An upload cannot be deleted while a lease on it exists.
using UploadLease = std::shared_ptr<const Upload>;

class Workspace {
 public:
  // Creates the directory if necessary, restricts it to its owner, and makes it the working
  // directory. Throws InputError if another server is using it.
  explicit Workspace(const Settings& settings);

  const std::filesystem::path& root() const { return root_; }

  // Stores a file and returns it. The id is a hash of `name` and `bytes`.
  Upload add_upload(const std::string& name, std::string_view bytes);
  std::vector<Upload> list_uploads() const;
  // Returns a lease on the upload `id_or_path`. Throws HttpError 404 for any other path, without
  // accessing it.
  UploadLease lease_upload(const std::string& id_or_path) const;
  // Throws HttpError 409 while the upload is leased.
  void remove_upload(const std::string& id);

  // Creates an empty study directory and returns its id, which starts with the letters and digits
  // of `title`.
  std::string add_study(std::string_view title) const;
  StringList list_studies() const;
  // Concurrent requests see the whole directory or none of it.
  void remove_study(const std::string& id) const;
  // These throw HttpError 404 if the path does not exist or is a symbolic link.
  std::filesystem::path get_study_directory(const std::string& id) const;
  std::filesystem::path get_study_file(const std::string& id, const std::string& name) const;
  StringList list_study_files(const std::string& id) const;

 private:
  Upload require_upload(const std::string& id_or_path) const;
  // Throws HttpError 507 if a new entry of `byte_count` bytes in `directory` would exceed the
  // workspace's limits.
  void require_capacity(const std::filesystem::path& directory, std::size_t byte_count) const;

  std::filesystem::path root_;
  platform::FileDescriptor lock_;
  std::size_t max_storage_bytes_;
  std::mutex upload_mutex_;
  mutable std::mutex lease_mutex_;
  mutable std::map<std::string, std::weak_ptr<const Upload>> leases_;  // By upload id.
};

// Returns `message` with each upload's path replaced by its file name.
std::string strip_upload_directories(std::string message);
// Applies `strip_upload_directories` to the message and the arguments of `diagnostic`.
Diagnostic strip_upload_paths(Diagnostic diagnostic);

}  // namespace thalweg::server
