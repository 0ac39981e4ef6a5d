#include <fcntl.h>
#include <fmt/core.h>

#include <csignal>

#include "platform/file_descriptor.hpp"
#include "program.hpp"
#include "support/background.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

// A command that writes into the directory "o".
struct WriterCommand {
  const char *name, *command;

  friend void PrintTo(const WriterCommand& writer, std::ostream* out) {
    *out << writer.name;
  }  // NOLINT(readability-identifier-naming)
};

class AtomicWriteTest : public ProgramTest, public testing::WithParamInterface<WriterCommand> {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write_text("limits.csv", "parameter,lower,upper\npH,6.5,8.5\nSS,,10\nTOC,,3\nCOD,,8\n");
    write_text("more.csv", format_csv(river_headers, simulate_river(200, 2)));
    run_successfully("study river.csv --target COD --models linear --out model");
    fs::create_directory(test_directory / "o");
    run_successfully(GetParam().command);
  }

  static std::string format_second_command() {
    return fmt::format("{} more.csv", GetParam().command);
  }
  // Runs the shell `script`, with {} replaced by the second command, and returns its exit code.
  int run_second_command(const std::string& script) const {
    const std::string command = fmt::format("'{}' {}", THALWEG_PROGRAM, format_second_command());
    return run_program("--version >/dev/null; " + fmt::format(fmt::runtime(script), command))
        .exit_code;
  }
};

TEST_P(AtomicWriteTest, PreservesOutputWhenDiskIsFull) {
  const Record before = get_checksums("o");
  EXPECT_EQ(run_second_command("trap '' XFSZ; ulimit -f 2; {}"), 1);
  EXPECT_EQ(get_checksums("o"), before);
}

TEST_P(AtomicWriteTest, PreservesOutputWhenKilledDuringWrite) {
  const Record before = get_checksums("o");
  EXPECT_EQ(run_second_command("ulimit -c 0; ulimit -f 2; {}; exit $?"), 128 + SIGXFSZ);
  EXPECT_EQ(get_checksums("o"), before);
}

TEST_P(AtomicWriteTest, CompletesOutputWhenTerminatedDuringWrite) {
  const Record before = get_checksums("o");
  write_text("pid", "");
  BackgroundProcess process(test_directory, format_second_command() + " 2>/dev/null",
                            "echo $$ >pid && read start");
  ASSERT_TRUE(wait_until([&] { return read_text("pid").ends_with('\n'); }));
  // The kernel sends SIGTERM when the process first writes or renames an entry of the directory,
  // which it does after it has begun to replace the output and before it has finished.
  const auto directory = platform::FileDescriptor::require_open(
      open((test_directory / "o").c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_EQ(fcntl(directory.get(), F_SETOWN, std::stoi(read_text("pid"))), 0);
  ASSERT_EQ(fcntl(directory.get(), F_SETSIG, SIGTERM), 0);
  ASSERT_EQ(fcntl(directory.get(), F_NOTIFY, DN_MODIFY | DN_RENAME), 0);
  ASSERT_TRUE(process.write_stdin("\n"));
  ASSERT_EQ(process.wait_for_exit(), 128 + SIGTERM);

  const Record after = get_checksums("o");
  EXPECT_NE(after, before);
  run_successfully(format_second_command());
  EXPECT_EQ(after, get_checksums("o"));
}

INSTANTIATE_TEST_SUITE_P(
    By, AtomicWriteTest,
    testing::Values(WriterCommand{"Tidy", "tidy river.csv -o o/out.csv"},
                    WriterCommand{"Explore", "explore river.csv --out o"},
                    WriterCommand{"Index",
                                  "index river.csv --index ccme --limits limits.csv --out o"},
                    WriterCommand{"Study", "study river.csv --target COD --models linear --out o"},
                    WriterCommand{"Predict", "predict model river.csv -o o/out.csv"},
                    WriterCommand{"Explain", "explain model river.csv -o o/out.csv"}),
    [](const auto& writer) { return writer.param.name; });

TEST_F(ProgramTest, NeverOverwritesInputThroughAnyPath) {
  run_successfully("study river.csv --target COD --models linear --out model");
  fs::create_symlink("river.csv", test_directory / "link.csv");
  const std::string before = read_text("river.csv");
  for (const char* command :
       {"tidy - -o river.csv <river.csv", "tidy river.csv -o link.csv",
        "predict model link.csv -o ./river.csv", "explain model - -o river.csv <river.csv",
        "predict model river.csv -o model/model.thalweg"})
    expect_input_error(command, {"is an input"});
  EXPECT_EQ(read_text("river.csv"), before);
}

TEST_F(ProgramTest, PreservesPermissionsOfReplacedFile) {
  constexpr fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  write_text("clean.csv", "");
  fs::permissions(test_directory / "clean.csv", owner_only);
  run_successfully("tidy river.csv -o clean.csv");
  EXPECT_EQ(fs::status(test_directory / "clean.csv").permissions(), owner_only);
}

TEST_F(ProgramTest, FailsWhenStandardOutputIsFull) {
  for (const char* command : {"inspect river.csv", "inspect river.csv --json", "tidy river.csv"})
    EXPECT_EQ(
        run_program(fmt::format("--version && ('{}' {} >/dev/full)", THALWEG_PROGRAM, command))
            .exit_code,
        1)
        << command;
}

}  // namespace
}  // namespace thalweg
