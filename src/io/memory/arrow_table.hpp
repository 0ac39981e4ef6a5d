// Reads tables from the Arrow C data interface. A table is a sequence of record batches, which are
// struct arrays with one child per column.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/cell_grid.hpp"
#include "io/memory/arrow_abi.hpp"

namespace thalweg::io {

// Returns the cells of `batches`, under a header row of their field names. Each of `subheader_rows`
// is a further header row, with a cell per column. Throws InputError if the batches are not
// records, or a column's type is unsupported.
CellGrid read_record_batches(const ArrowSchema& schema, std::span<const ArrowArray> batches,
                             std::span<const std::vector<std::string>> subheader_rows = {});

// Owns the schema and the batches that an Arrow stream produced.
class ArrowTable {
 public:
  // Reads `stream` to its end, and does not release it. Throws InputError if the stream fails.
  explicit ArrowTable(ArrowArrayStream& stream);
  ~ArrowTable();
  ArrowTable(const ArrowTable&) = delete;
  ArrowTable& operator=(const ArrowTable&) = delete;

  const ArrowSchema& get_schema() const { return schema_; }
  std::span<const ArrowArray> get_batches() const { return batches_; }

 private:
  ArrowTable() = default;

  ArrowSchema schema_{};
  std::vector<ArrowArray> batches_;
};

}  // namespace thalweg::io
