#include "platform/process.hpp"

#include <gmock/gmock.h>

#include <csignal>

namespace thalweg::platform {
namespace {

SubprocessOptions make_shell_options(const std::string& script) {
  return {.executable = "/bin/sh", .arguments = {"sh", "-c", script}};
}

std::string read_all_stderr(Subprocess& child) {
  std::string text;
  while (const auto bytes = child.read_stderr(std::chrono::seconds(1))) text += *bytes;
  return text;
}

TEST(Subprocess, ReturnsBothStreamsAndExitCode) {
  SubprocessOptions options = make_shell_options("echo $HOME; echo error >&2; exit 3");
  options.environment = {"HOME=overridden"};
  Subprocess child(options);
  EXPECT_EQ(read_all_stderr(child), "error\n");
  const ExitStatus status = child.wait_for_exit();
  EXPECT_EQ(status.code, 3);
  EXPECT_EQ(status.signal_description, "");
  EXPECT_EQ(child.read_stdout(), "overridden\n");
}

TEST(Subprocess, ReportsTerminatingSignal) {
  const ExitStatus status = Subprocess(make_shell_options("kill -KILL $$")).wait_for_exit();
  EXPECT_EQ(status.code, 128 + SIGKILL);
  EXPECT_NE(status.signal_description, "");
}

TEST(Subprocess, DestructorKillsAndReapsChild) {
  int process_id = 0;
  {
    Subprocess child(make_shell_options("echo $$ >&2; exec sleep 600"));
    process_id = std::stoi(child.read_stderr(std::chrono::minutes(1)).value_or(""));
    EXPECT_EQ(child.read_stderr({}), "");
  }
  EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(process_id)));
}

}  // namespace
}  // namespace thalweg::platform
