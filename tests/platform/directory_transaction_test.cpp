#include "platform/directory_transaction.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <set>

#include "base/error.hpp"
#include "directory_fixture.hpp"
#include "platform/output_directory.hpp"

namespace thalweg::platform {
namespace {

// Called before each of the system calls that this file interposes, with its name.
std::function<void(std::string_view)> system_call_hook;

void notify_system_call(std::string_view name) {
  if (system_call_hook) system_call_hook(name);
}

}  // namespace
}  // namespace thalweg::platform

extern "C" int fsync(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  thalweg::platform::notify_system_call(S_ISDIR(status.st_mode) ? "sync_directory" : "sync_file");
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

extern "C" int rename(const char* source, const char* destination) noexcept {
  thalweg::platform::notify_system_call("rename");
  return renameat(AT_FDCWD, source, AT_FDCWD, destination);
}

extern "C" int unlink(const char* path) noexcept {
  thalweg::platform::notify_system_call("unlink");
  return unlinkat(AT_FDCWD, path, 0);
}

namespace thalweg::platform {
namespace {

using testing::AnyOf;
using testing::ElementsAre;

class Transaction : public DirectoryFixture {
 protected:
  static Contents make_contents(const std::string& bytes) {
    return {{"a", bytes}, {"b", bytes}, {"c", bytes}};
  }

  void commit_version(const std::string& bytes) const {
    DirectoryTransaction(directory).commit(
        std::array<OutputFile, 3>{{{"a", bytes}, {"b", bytes}, {"c", bytes}}});
  }

  // Commits "new" in a forked process, which calls `interrupt` with its process id before system
  // call number `call_index`. Waits for its children too, and returns whether it finished.
  bool run_interrupted_commit(int call_index, void (*interrupt)(pid_t)) const {
    std::array<int, 2> pipe_ends{};
    EXPECT_EQ(pipe(pipe_ends.data()), 0);
    const pid_t writer = fork();
    if (writer == 0) {
      setpgid(0, 0);
      system_call_hook = [&, writer_id = getpid()](std::string_view) {
        if (call_index-- == 0) interrupt(writer_id);
      };
      commit_version("new");
      _exit(0);
    }
    close(pipe_ends[1]);
    char byte = 0;
    EXPECT_EQ(read(pipe_ends[0], &byte, 1), 0);
    close(pipe_ends[0]);
    int status = 0;
    waitpid(writer, &status, 0);
    return status == 0;
  }

  static std::vector<std::string_view> trace_system_calls(const std::function<void()>& action) {
    std::vector<std::string_view> calls;
    calls.reserve(100);  // The hook must not allocate in a vfork child.
    system_call_hook = [&](std::string_view name) { calls.push_back(name); };
    action();
    system_call_hook = nullptr;
    return calls;
  }
};

TEST_F(Transaction, SingleFileIsSyncedBeforeAndAfterItsRename) {
  EXPECT_THAT(trace_system_calls([&] { write_file(directory / "a", "new"); }),
              ElementsAre("sync_file", "rename", "sync_directory"));
}

// The device may persist the calls between two syncs in any order.
TEST_F(Transaction, EachPhaseIsSyncedBeforeTheNext) {
  commit_version("old");
  EXPECT_THAT(trace_system_calls([&] { commit_version("new"); }),
              ElementsAre("sync_file", "sync_file", "sync_file", "sync_directory",  // Staging.
                          "rename", "sync_directory",                               // Commit point.
                          "unlink", "unlink", "sync_directory",                     // Old b and c.
                          "rename", "sync_directory",                               // New a.
                          "rename", "rename", "sync_directory",                     // New b and c.
                          "unlink"));                                               // The lock.
}

TEST_F(Transaction, PowerFailureAtAnyCallNeverMixesVersionsAndIsRecovered) {
  const auto kill_all_processes = [](pid_t writer) {
    kill(writer, SIGKILL);
    kill(getpid(), SIGKILL);
  };
  int partial_state_count = 0;
  commit_version("old");
  for (int call_index = 0; !run_interrupted_commit(call_index, kill_all_processes); ++call_index) {
    const Contents visible = read_visible_files();
    ASSERT_TRUE(visible.contains("a")) << call_index;
    EXPECT_THAT(visible, testing::Each(testing::Pair(testing::_, visible.at("a")))) << call_index;
    partial_state_count += visible.size() < 3;
    complete_pending_commit(directory);
    EXPECT_THAT(read_visible_files(),
                AnyOf(visible.size() == 3 ? visible : Contents(), make_contents("new")));
    commit_version("old");
    EXPECT_EQ(count_entries(), 3) << call_index;
  }
  EXPECT_GT(partial_state_count, 0);
}

TEST_F(Transaction, KillingTheProcessGroupAtAnyCallLeavesOneCompleteVersion) {
  const auto kill_process_group = [](pid_t writer) { kill(-writer, SIGKILL); };
  std::set<Contents> outcomes;
  commit_version("old");
  for (int call_index = 0; !run_interrupted_commit(call_index, kill_process_group); ++call_index) {
    outcomes.insert(read_visible_files());
    commit_version("old");
    EXPECT_EQ(count_entries(), 3) << call_index;
  }
  EXPECT_THAT(outcomes, testing::UnorderedElementsAre(make_contents("old"), make_contents("new")));
}

TEST_F(Transaction, ConcurrentWritersNeverMixVersions) {
  for (int round = 0; round < 5; ++round) {
    std::array<pid_t, 4> writers{};
    for (pid_t& writer : writers) {
      writer = fork();
      if (writer != 0) continue;
      commit_version(std::to_string(getpid()));
      _exit(0);
    }
    for (const pid_t writer : writers) {
      int status = -1;
      waitpid(writer, &status, 0);
      EXPECT_EQ(status, 0);
    }
    EXPECT_EQ(read_visible_files(), make_contents(read_bytes(directory / "a")));
    EXPECT_EQ(count_entries(), 3);
  }
}

TEST_F(Transaction, CreatesSubdirectoriesButDoesNotFollowLinks) {
  const DirectoryTransaction transaction(directory);
  transaction.commit(std::array<OutputFile, 1>{{{"data/a", "old"}}});
  std::filesystem::create_directory_symlink("data", directory / "link");
  EXPECT_THROW(transaction.commit(std::array<OutputFile, 1>{{{"link/a", "new"}}}), InputError);
  EXPECT_EQ(read_bytes(directory / "data/a"), "old");
}

TEST_F(Transaction, OutputOfAnotherCommandThatFinishedFirstIsKept) {
  static constexpr std::array names{"report"};
  const OutputDirectory study(
      directory, {"study", names, "report", [](std::string_view text) { return text == "study"; }},
      {});
  const OutputDirectory index(
      directory, {"index", names, "report", [](std::string_view text) { return text == "index"; }},
      {});
  index.write(std::array<OutputFile, 1>{{{"report", "index"}}});
  EXPECT_THROW(study.write(std::array<OutputFile, 1>{{{"report", "study"}}}), InputError);
  EXPECT_EQ(read_bytes(directory / "report"), "index");
}

}  // namespace
}  // namespace thalweg::platform
