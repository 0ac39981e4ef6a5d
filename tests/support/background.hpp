#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>
#include <utility>

namespace thalweg {

// Polls `predicate` and returns whether it became true within about 60 seconds. The timeout allows
// for a loaded machine and is not a performance check.
bool wait_until(const auto& predicate) {
  for (int attempt = 0; attempt < 6000; ++attempt) {
    if (predicate()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

// Runs the program in `directory` concurrently with the test. The destructor kills it.
class BackgroundProcess {
 public:
  // A shell runs `setup_command` first, and then parses `arguments`.
  BackgroundProcess(const std::filesystem::path& directory, const std::string& arguments,
                    const std::string& setup_command = ":") {
    std::array<int, 2> pipe_fds{};
    if (pipe2(pipe_fds.data(), O_CLOEXEC) != 0) throw std::runtime_error("no pipe");
    std::string shell = "sh", flag = "-c",
                command = fmt::format("cd '{}' && {} && exec '{}' {}", directory.string(),
                                      setup_command, THALWEG_PROGRAM, arguments);
    const std::array<char*, 4> argv{shell.data(), flag.data(), command.data(), nullptr};
    posix_spawn_file_actions_t file_actions;
    posix_spawn_file_actions_init(&file_actions);
    posix_spawn_file_actions_adddup2(&file_actions, pipe_fds[0], STDIN_FILENO);
    posix_spawnp(&pid_, argv[0], &file_actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&file_actions);
    close(pipe_fds[0]);
    stdin_fd_ = pipe_fds[1];
  }
  BackgroundProcess(const BackgroundProcess&) = delete;
  BackgroundProcess& operator=(const BackgroundProcess&) = delete;
  ~BackgroundProcess() {
    stop(SIGKILL);
    close(stdin_fd_);
  }

  bool write_stdin(std::string_view text) const {
    return write(stdin_fd_, text.data(), text.size()) == std::ssize(text);
  }

  // Returns the exit status as a shell does: 128 plus the signal number after a signal.
  int wait_for_exit() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

  // Sends `signal`, and returns the exit status, or -1 if the process has already been waited for.
  int stop(int signal) {
    if (pid_ == 0) return -1;
    kill(pid_, signal);
    return wait_for_exit();
  }

 private:
  pid_t pid_ = 0;
  int stdin_fd_ = -1;
};

}  // namespace thalweg
