#include "platform/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include "platform/polling.hpp"

namespace thalweg::platform {
namespace {

// Returns pointers into `strings`, followed by a null pointer.
std::vector<char*> to_c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns `overrides`, and this process's variables that they do not set.
std::vector<std::string> merge_environment(const std::vector<std::string>& overrides) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const std::string& override_entry : overrides) {
    const std::string prefix = override_entry.substr(0, override_entry.find('=') + 1);
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(override_entry);
  }
  return entries;
}

// Runs between fork and exec, where only async-signal-safe calls are allowed.
void configure_child(int stdout_descriptor, int stderr_descriptor, int niceness) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
  // Make the OOM killer choose the child rather than its parent.
  [[maybe_unused]] const ssize_t ignored =
      write(open("/proc/self/oom_score_adj", O_WRONLY), "1000", 4);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(stdout_descriptor, STDOUT_FILENO);
  dup2(stderr_descriptor, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
}

[[noreturn]] void throw_spawn_error() {
  throw std::system_error(errno, std::generic_category(), "cannot start a subprocess");
}

}  // namespace

std::error_code replace_process(std::vector<std::string> arguments) {
  const std::vector<char*> argv = to_c_strings(arguments);
  execv(arguments.front().c_str(), argv.data());
  return {errno, std::generic_category()};
}

void spawn_detached(std::vector<std::string> arguments) {
  const std::vector<char*> argv = to_c_strings(arguments);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t child_id = 0;
  posix_spawnp(&child_id, arguments.front().c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
}

Subprocess::Subprocess(SubprocessOptions options) {
  std::vector<std::string> environment = merge_environment(options.environment);
  const std::vector<char*> argv = to_c_strings(options.arguments), envp = to_c_strings(environment);
  std::array<int, 2> pipe_ends{};
  if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0) throw_spawn_error();
  stderr_pipe_ = FileDescriptor(pipe_ends[0]);
  const FileDescriptor write_end(pipe_ends[1]);
  const pid_t parent_id = getpid();
  process_id_ = fork();
  if (process_id_ < 0) throw_spawn_error();
  if (process_id_ == 0) {
    configure_child(stdout_file_.get_descriptor(), write_end.get(), options.niceness);
    // The parent may have died before PR_SET_PDEATHSIG took effect.
    if (getppid() == parent_id) execve(options.executable.c_str(), argv.data(), envp.data());
    _exit(1);
  }
  // The child makes the same call, so the group exists whichever process runs first.
  setpgid(process_id_, process_id_);
}

Subprocess::~Subprocess() {
  if (process_id_ == 0) return;
  kill(-process_id_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(process_id_, nullptr, 0));
}

std::optional<std::string> Subprocess::read_stderr(std::chrono::milliseconds timeout) {
  if (!wait_until_ready(stderr_pipe_.get(), IoOperation::read, timeout)) return "";
  std::array<char, 4096> buffer;
  const ssize_t size = read(stderr_pipe_.get(), buffer.data(), buffer.size());
  if (size <= 0) return std::nullopt;
  return std::string(buffer.data(), size);
}

std::size_t Subprocess::get_resident_bytes() const {
  std::size_t virtual_pages = 0, resident_pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_id_)) >> virtual_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

ExitStatus Subprocess::wait_for_exit() {
  const pid_t child_id = std::exchange(process_id_, 0);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child_id, &status, 0));
  if (WIFEXITED(status)) return {WEXITSTATUS(status)};
  return {128 + WTERMSIG(status), strsignal(WTERMSIG(status))};
}

}  // namespace thalweg::platform
