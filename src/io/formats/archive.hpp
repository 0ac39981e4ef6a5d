#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/limits.hpp"

struct zip;

namespace thalweg::io {

// Reads a zip file from `bytes`, which must outlive this object. Throws InputError if the file is
// corrupt, or if its members exceed `budget`.
class ZipArchive {
 public:
  ZipArchive(std::string source, std::string_view bytes, DecompressionBudget& budget);

  const std::string& source() const { return source_; }
  DecompressionBudget& budget() const { return budget_; }
  std::vector<std::string> list_members() const;
  bool has_member(const std::string& member) const;

  void stream_member(const std::string& member,
                     const std::function<void(std::string_view)>& on_block);
  std::string read_member(const std::string& member);

 private:
  [[noreturn]] void throw_corrupt_file() const;

  std::string source_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
  DecompressionBudget& budget_;
};

}  // namespace thalweg::io
