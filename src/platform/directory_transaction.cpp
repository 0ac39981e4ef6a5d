#include "platform/directory_transaction.hpp"

#include <sys/stat.h>
#include <sys/wait.h>

#include <cstdio>
#include <set>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "platform/atomic_file.hpp"
#include "platform/durable_io.hpp"
#include "platform/temporary_path.hpp"

namespace thalweg::platform {
namespace {

namespace fs = std::filesystem;

constexpr const char* journal_name = ".thalweg-pending";

struct CommitStep {
  enum class Operation { rename, unlink, sync } operation;
  fs::path path, destination;
};

// Returns 0, or the errno value of the first step that fails. Async-signal-safe.
int run_commit_steps(std::span<const CommitStep> steps) noexcept {
  using enum CommitStep::Operation;
  for (const auto& [operation, path, destination] : steps) {
    if (operation == rename && std::rename(path.c_str(), destination.c_str()) != 0) return errno;
    if (operation == unlink && ::unlink(path.c_str()) != 0 && errno != ENOENT) return errno;
    if (const int error = operation == sync ? try_sync_directory(path.c_str()) : 0) return error;
  }
  return 0;
}

// Runs the steps in a child with its own session, so that killing this process or its group cannot
// interrupt them. The child inherits the directory's lock. Returns whether they all succeeded.
[[gnu::noinline]] bool run_commit_steps_in_child(std::span<const CommitStep> steps) {
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    setsid();
    _exit(run_commit_steps(steps) == 0 ? 0 : 1);
  }
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  return status == 0;
}

// Creates the parents of each of `names` under `root`, and returns them along with `root`.
std::set<fs::path> create_parent_directories(const fs::path& root,
                                             std::span<const fs::path> names) {
  std::set<fs::path> directories{root};
  for (const fs::path& name : names) {
    fs::path directory = root;
    for (const fs::path& component : name.parent_path()) {
      directory /= component;
      if (fs::is_symlink(directory))
        throw_input_error("{} is a symbolic link. Replace it with a directory.",
                          directory.string());
      if (directories.insert(directory).second) create_synced_directories(directory);
    }
  }
  return directories;
}

// Steps 3 and 4, for the journal's files. They can be repeated for the files that are left.
std::vector<CommitStep> plan_commit_steps(const fs::path& directory,
                                          std::span<const fs::path> names) {
  using enum CommitStep::Operation;
  const std::set<fs::path> parents = create_parent_directories(directory, names);
  std::vector<CommitStep> steps;
  const auto add_barrier = [&] {
    for (const fs::path& parent : parents) steps.push_back({sync, parent});
  };
  for (std::size_t i = 1; i < names.size(); ++i) steps.push_back({unlink, directory / names[i]});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i <= 1) add_barrier();
    steps.push_back({rename, directory / journal_name / names[i], directory / names[i]});
  }
  add_barrier();
  return steps;
}

void replay_journal(const fs::path& directory) {
  const fs::path journal = directory / journal_name;
  struct stat status{};
  if (lstat(journal.c_str(), &status) != 0) return;
  // In a directory such as /tmp, another user's journal could replace files that they cannot.
  const bool is_sticky =
      (fs::status(directory).permissions() & fs::perms::sticky_bit) != fs::perms::none;
  if (!S_ISDIR(status.st_mode) || (is_sticky && status.st_uid != geteuid()))
    throw_input_error("{} was not created by this user's Thalweg. Remove it.", journal.string());
  std::vector<fs::path> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(journal)) {
    if (fs::is_regular_file(entry.symlink_status()))
      names.push_back(entry.path().lexically_relative(journal));
  }
  if (const int error = run_commit_steps(plan_commit_steps(directory, names))) {
    throw std::system_error(error, std::generic_category(),
                            "cannot move the new files out of " + journal.string());
  }
  fs::remove_all(journal);
}

}  // namespace

DirectoryTransaction::DirectoryTransaction(const fs::path& directory)
    : directory_(directory), lock_(directory) {
  replay_journal(directory_);
  remove_stale_temporary_files(directory_);
  // Only the holder of the lock stages files.
  std::error_code ignored;
  for (const fs::path& stale : list_temporary_paths(directory_, fs::file_type::directory))
    fs::remove_all(stale, ignored);
}

void DirectoryTransaction::commit(std::span<const OutputFile> files,
                                  const std::function<void()>& before_commit) const {
  const auto names =
      map_to_vector(files, [](const OutputFile& file) { return fs::path(file.name); });
  const TemporaryPath staging(directory_);
  if (mkdir(staging.get().c_str(), 0777) != 0) throw_unwritable_path(directory_);
  const std::set<fs::path> staged_directories = create_parent_directories(staging.get(), names);
  for (const auto& [name, bytes] : files) {
    const fs::path destination = directory_ / name;
    if (const fs::file_status status = fs::symlink_status(destination);
        fs::exists(status) && !fs::is_regular_file(status))
      throw_input_error("{} is not a regular file. Move it, or choose another path.",
                        destination.string());
    write_and_sync(create_replacement_file(staging.get() / name, destination), bytes, destination);
  }
  for (const fs::path& staged : staged_directories) sync_directory(staged);

  std::vector<CommitStep> steps{
      {CommitStep::Operation::rename, staging.get(), directory_ / journal_name},
      {CommitStep::Operation::sync, directory_}};
  steps.append_range(plan_commit_steps(directory_, names));
  if (before_commit) before_commit();
  if (run_commit_steps_in_child(steps)) {
    fs::remove_all(directory_ / journal_name);
    return;
  }
  // The child could not start or did not finish. Repeating its work here reports the cause.
  if (fs::exists(staging.get())) fs::rename(staging.get(), directory_ / journal_name);
  sync_directory(directory_);
  replay_journal(directory_);
}

void complete_pending_commit(const fs::path& directory) {
  std::error_code ignored;
  if (fs::exists(directory / journal_name, ignored)) const DirectoryTransaction recovery(directory);
}

}  // namespace thalweg::platform
