#include "io/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <optional>

#include "base/parallel.hpp"
#include "io/formats/formats.hpp"
#include "platform/files.hpp"

namespace thalweg::io {
namespace {

struct MemoryTableRegistry {
  std::mutex mutex;
  std::vector<const MemoryTable*> tables;
  std::size_t generated_path_count = 0;
};

constinit MemoryTableRegistry memory_table_registry;

// Returns a copy, which stays valid if the registration ends during a read.
std::optional<MemoryTable> find_memory_table(const std::string& path) {
  const std::scoped_lock lock(memory_table_registry.mutex);
  const auto match = std::ranges::find(memory_table_registry.tables, path, &MemoryTable::path);
  return match == memory_table_registry.tables.end() ? std::nullopt : std::optional(**match);
}

}  // namespace

MemoryTableRegistration::MemoryTableRegistration(MemoryTable table) : table_(std::move(table)) {
  const std::scoped_lock lock(memory_table_registry.mutex);
  if (table_.path.empty())
    table_.path = fmt::format("<memory table {}>", ++memory_table_registry.generated_path_count);
  if (table_.name.empty()) table_.name = table_.path;
  if (table_.checksum.empty()) table_.checksum = table_.path;
  memory_table_registry.tables.push_back(&table_);
}

MemoryTableRegistration::~MemoryTableRegistration() {
  const std::scoped_lock lock(memory_table_registry.mutex);
  std::erase(memory_table_registry.tables, &table_);
}

LoadedSource load_source(const std::string& path, std::string_view encoding) {
  LoadedSource source;
  if (const std::optional<MemoryTable> table = find_memory_table(path)) {
    source.grids.push_back(table->load_grid());
    source.grids.back().source = table->name;
    source.checksum = table->checksum;
    return source;
  }
  const std::string bytes = platform::read_bytes(path);
  parallel_for(2, [&](std::size_t task) {
    if (task == 0) source.checksum = platform::compute_checksum(bytes);
    if (task == 1) source.grids = read_grids(get_source_name(path), bytes, encoding);
  });
  return source;
}

std::string get_source_name(const std::string& path) {
  if (const std::optional<MemoryTable> table = find_memory_table(path)) return table->name;
  return path == "-" ? "standard input" : path;
}

bool can_load_again(const std::string& path) {
  return find_memory_table(path) || std::filesystem::is_regular_file(path);
}

}  // namespace thalweg::io
