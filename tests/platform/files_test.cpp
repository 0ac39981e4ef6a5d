#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <fstream>

#include "base/error.hpp"
#include "directory_fixture.hpp"
#include "platform/file_reader.hpp"
#include "platform/temporary_path.hpp"

namespace thalweg::platform {
namespace {

namespace fs = std::filesystem;
using Files = DirectoryFixture;

// Large enough to be read in several blocks, each with different bytes.
std::string make_large_text() {
  std::string text;
  for (int line = 0; text.size() < 20 << 20; ++line) text += std::to_string(line) + '\n';
  return text;
}

TEST_F(Files, ReadFailsIfTheFileIsTruncatedAfterOpening) {
  for (const std::string& text : {make_large_text(), std::string("a,b\n1,2\n")}) {
    write_file(directory / "data", text);
    const FileReader reader(directory / "data");
    EXPECT_TRUE(reader.read_all() == text);
    fs::resize_file(directory / "data", text.size() - 1);
    EXPECT_THAT([&] { reader.read_all(); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("data was truncated")));
  }
}

TEST_F(Files, ReadIgnoresBytesAppendedAfterOpening) {
  const std::string text = make_large_text();
  write_file(directory / "data", text);
  const FileReader reader(directory / "data");
  std::ofstream(directory / "data", std::ios::app) << "appended\n";
  EXPECT_TRUE(reader.read_all() == text);
}

TEST_F(Files, TemporaryNamesDoNotRepeatInAProcessWithTheSameState) {
  const auto create_temporary_file = [&] {
    const TemporaryPath path(directory);
    std::ofstream(path.get()) << "partial";
    _exit(0);
  };
  for (int i = 0; i < 3; ++i) EXPECT_EXIT(create_temporary_file(), testing::ExitedWithCode(0), "");
  EXPECT_EQ(list_temporary_paths(directory, fs::file_type::regular).size(), 3);
}

TEST_F(Files, WriteRemovesOnlyUnlockedTemporaryFiles) {
  const TemporaryPath locked(directory), stale(directory);
  const FileDescriptor file(open(locked.get().c_str(), O_WRONLY | O_CREAT, 0600));
  ASSERT_EQ(flock(file.get(), LOCK_EX), 0);
  std::ofstream(stale.get()) << "partial";
  write_file(directory / "other", "complete");
  EXPECT_TRUE(fs::exists(locked.get()));
  EXPECT_FALSE(fs::exists(stale.get()));
}

TEST_F(Files, WriteAcceptsTheLongestName) {
  write_file(directory / std::string(255, 'n'), "complete");
  EXPECT_EQ(read_bytes(directory / std::string(255, 'n')), "complete");
}

TEST_F(Files, WriteRejectsAReadOnlyFile) {
  write_file(directory / "kept", "old");
  fs::permissions(directory, fs::perms::all);
  fs::permissions(directory / "kept", fs::perms::owner_read);
  const auto write_without_privileges = [&] {
    constexpr uid_t nobody = 65534;
    if (geteuid() == 0 && setuid(nobody) != 0) _exit(1);
    try {
      write_file(directory / "kept", "new");
    } catch (const InputError&) {
      _exit(2);
    }
  };
  EXPECT_EXIT(write_without_privileges(), testing::ExitedWithCode(2), "");
  EXPECT_EQ(read_bytes(directory / "kept"), "old");
}

}  // namespace
}  // namespace thalweg::platform
