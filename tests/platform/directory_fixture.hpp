#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "platform/files.hpp"
#include "platform/secure_random.hpp"

namespace thalweg::platform {

class DirectoryFixture : public testing::Test {
 protected:
  using Contents = std::map<std::string, std::string>;

  void SetUp() override { std::filesystem::create_directories(directory); }
  void TearDown() override { std::filesystem::remove_all(directory); }

  // The contents of the regular files that are not hidden, by name.
  Contents read_visible_files() const {
    Contents contents;
    for (const std::filesystem::path& path : std::filesystem::directory_iterator(directory)) {
      if (!path.filename().native().starts_with('.') && is_regular_file(path))
        contents[path.filename()] = read_bytes(path);
    }
    return contents;
  }

  std::ptrdiff_t count_entries() const {
    return std::distance(std::filesystem::directory_iterator(directory), {});
  }

  const std::filesystem::path directory =
      std::filesystem::temp_directory_path() / ("thalweg-test-" + generate_random_hex(8));
};

}  // namespace thalweg::platform
