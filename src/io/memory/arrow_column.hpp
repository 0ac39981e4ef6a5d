#pragma once

#include <cstdint>
#include <span>

#include "io/memory/arrow_abi.hpp"
#include "io/memory/memory_grid.hpp"

namespace thalweg::io {

// The elements [offset, offset + length) of the buffers of `array`.
struct ArrowSlice {
  const ArrowArray* array;
  std::int64_t offset, length;
};

// Appends the values of `chunks`, whose type is `schema`, as cells. A null is an empty cell. Throws
// InputError for a nested, binary or duration type.
void append_arrow_cells(const ArrowSchema& schema, std::span<const ArrowSlice> chunks,
                        ColumnBuilder& builder);

}  // namespace thalweg::io
