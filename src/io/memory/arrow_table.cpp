#include "io/memory/arrow_table.hpp"

#include <system_error>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "io/memory/arrow_column.hpp"

namespace thalweg::io {
namespace {

void require_record_batches(const ArrowSchema& schema, std::span<const ArrowArray> batches) {
  if (schema.release == nullptr) throw_input_error("The Arrow schema has been released.");
  if (std::string_view(schema.format) != "+s") {
    throw_input_error("The Arrow array has the format \"{}\", expected \"+s\" (a record batch).",
                      schema.format);
  }
  for (const ArrowArray& batch : batches) {
    if (batch.release == nullptr) throw_input_error("The Arrow array has been released.");
    if (batch.n_children != schema.n_children) {
      throw_input_error("The Arrow array has {} columns, but its schema has {}.", batch.n_children,
                        schema.n_children);
    }
    if (batch.null_count != 0 && batch.buffers[0] != nullptr)
      throw_input_error("The Arrow array has null rows. Put the nulls in its columns instead.");
  }
}

void check_stream_status(ArrowArrayStream& stream, int error_number) {
  if (error_number == 0) return;
  const char* const message = stream.get_last_error(&stream);
  throw_input_error("The Arrow stream failed: {}",
                    message == nullptr ? std::generic_category().message(error_number) : message);
}

}  // namespace

CellGrid read_record_batches(const ArrowSchema& schema, std::span<const ArrowArray> batches,
                             std::span<const std::vector<std::string>> subheader_rows) {
  require_record_batches(schema, batches);
  std::size_t row_count = 1 + subheader_rows.size();
  for (const ArrowArray& batch : batches) row_count += batch.length;
  return build_grid(row_count, schema.n_children, [&](std::size_t i, ColumnBuilder& builder) {
    const ArrowSchema& field = *schema.children[i];
    builder.append(field.name == nullptr ? "" : field.name);
    for (const std::vector<std::string>& row : subheader_rows) builder.append(row.at(i));
    const std::vector<ArrowSlice> chunks = map_to_vector(batches, [&](const ArrowArray& batch) {
      return ArrowSlice{batch.children[i], batch.offset + batch.children[i]->offset, batch.length};
    });
    append_arrow_cells(field, chunks, builder);
  });
}

// Delegates, so that the destructor runs if the body throws.
ArrowTable::ArrowTable(ArrowArrayStream& stream) : ArrowTable() {
  if (stream.release == nullptr) throw_input_error("The Arrow stream has been released.");
  check_stream_status(stream, stream.get_schema(&stream, &schema_));
  do {
    check_stream_status(stream, stream.get_next(&stream, &batches_.emplace_back()));
  } while (batches_.back().release != nullptr);
  batches_.pop_back();  // A released array marks the end.
}

ArrowTable::~ArrowTable() {
  for (ArrowArray& batch : batches_) {
    if (batch.release != nullptr) batch.release(&batch);
  }
  if (schema_.release != nullptr) schema_.release(&schema_);
}

}  // namespace thalweg::io
