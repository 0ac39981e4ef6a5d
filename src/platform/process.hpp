// Starts other programs. In every function, `arguments[0]` is the name of the program.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "platform/file_descriptor.hpp"
#include "platform/memory_file.hpp"

namespace thalweg::platform {

// Refers to the running executable, even after its file has been replaced.
inline constexpr const char* current_executable = "/proc/self/exe";

// Replaces this process with the program at the path `arguments[0]`. Returns only on failure.
std::error_code replace_process(std::vector<std::string> arguments);

// Starts a program from PATH with no standard streams, and does not wait for it. Ignores failure.
void spawn_detached(std::vector<std::string> arguments);

struct SubprocessOptions {
  std::filesystem::path executable;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;  // "NAME=VALUE" entries that override this process's.
  int niceness = 0;                      // Added to this process's.
};

struct ExitStatus {
  int code;                        // As in a shell: 128 plus the signal number after a signal.
  std::string signal_description;  // Empty unless a signal ended the process.
};

// A child process with empty standard input, whose standard output is collected in memory and whose
// standard error is a pipe. It is killed if the thread that started it exits.
class Subprocess {
 public:
  // Throws std::system_error if no process can be created.
  explicit Subprocess(SubprocessOptions options);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  // Kills the child's process group, unless `wait_for_exit` has been called.
  ~Subprocess();

  // Returns the next bytes of standard error, which are empty if none arrive within `timeout`.
  // Returns nullopt once the child has closed it.
  std::optional<std::string> read_stderr(std::chrono::milliseconds timeout);
  std::size_t get_resident_bytes() const;
  // Must be called at most once.
  ExitStatus wait_for_exit();
  std::string read_stdout() const { return stdout_file_.read_all(); }

 private:
  MemoryFile stdout_file_;
  FileDescriptor stderr_pipe_;
  int process_id_ = 0;  // 0 once the child has been reaped.
};

}  // namespace thalweg::platform
