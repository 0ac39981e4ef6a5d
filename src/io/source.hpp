// A source is what a path to a table refers to: a file, standard input for "-", or a MemoryTable.
// Code that takes such paths therefore also reads tables in memory.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/cell_grid.hpp"

namespace thalweg::io {

struct MemoryTable {
  std::function<CellGrid()> load_grid;  // Called for each read, on any thread.
  std::string path;                     // If empty, a unique path is generated.
  std::string name;                     // For messages. Defaults to `path`.
  std::string checksum;  // That of the file that the table is saved as. Defaults to `path`.
};

// Makes a MemoryTable readable at its path, in the whole process, during this object's lifetime.
// The table hides any file at that path. Tables that share a path must be equal.
class MemoryTableRegistration {
 public:
  explicit MemoryTableRegistration(MemoryTable table);
  ~MemoryTableRegistration();
  MemoryTableRegistration(const MemoryTableRegistration&) = delete;
  MemoryTableRegistration& operator=(const MemoryTableRegistration&) = delete;

  const std::string& get_path() const { return table_.path; }

 private:
  MemoryTable table_;
};

struct LoadedSource {
  std::vector<CellGrid> grids;
  std::string checksum;
};

// `encoding` applies to text files.
LoadedSource load_source(const std::string& path, std::string_view encoding);

// Returns the name of the source for messages.
std::string get_source_name(const std::string& path);

// Returns false for a source that can be read only once, such as a pipe.
bool can_load_again(const std::string& path);

}  // namespace thalweg::io
