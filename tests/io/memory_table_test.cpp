#include <rapidcheck.h>

#include <array>
#include <bit>

#include "base/error.hpp"
#include "io/memory/arrow_table.hpp"
#include "io/memory/cell_text.hpp"
#include "io/memory/memory_grid.hpp"
#include "io/parse/numeral.hpp"
#include "io/source.hpp"
#include "io/support.hpp"

namespace thalweg::io {
namespace {

CellGrid build_text_grid(const std::vector<std::vector<std::string>>& columns) {
  return build_grid(columns[0].size(), columns.size(), [&](std::size_t i, ColumnBuilder& builder) {
    for (const std::string& cell : columns[i]) builder.append(cell);
  });
}

CellGrid build_sample_grid() {
  return build_text_grid(
      {{"station", "=A", "", "a \"b\", c", "-1 m"}, {"TP (mg/L)", " <0.05 ", "", "0.1", "0.2"}});
}

TEST(MemoryTable, IsReadAsItsCsvFile) {
  const MemoryTableRegistration registration({.load_grid = build_sample_grid, .name = "samples"});
  const table::Table table = read_table({&registration.get_path(), 1});
  const table::Table expected = read_table_from_string(format_grid_csv(build_sample_grid()));
  EXPECT_EQ(table.source, "samples");
  EXPECT_THAT(table.file_rows, testing::ElementsAre(2, 4, 5));
  EXPECT_EQ(table.file_rows, expected.file_rows);
  EXPECT_EQ(format_column_cells(table, "TP"), "<0.05 0.1 0.2");
  EXPECT_EQ(format_column_cells(table, "station"), format_column_cells(expected, "station"));
}

TEST(MemoryTable, IsReadableOnlyWhileRegistered) {
  const std::string path = "/nonexistent/samples.csv";
  {
    const MemoryTableRegistration first({build_sample_grid, path, "", "abc"});
    {
      const MemoryTableRegistration second({build_sample_grid, path, "", "abc"});
    }
    EXPECT_TRUE(can_load_again(path));
    EXPECT_EQ(read_table({&path, 1}).checksum, "abc");
  }
  EXPECT_THROW(read_table({&path, 1}), InputError);
}

TEST(MemoryTable, RejectsInvalidUtf8) {
  EXPECT_THROW(build_text_grid({{"SC (\xb5S/cm)", "1"}}), InputError);
}

TEST(MemoryTable, FloatCellsRoundTripInAnyNumberFormat) {
  EXPECT_TRUE(rc::check([](std::int32_t digits, std::uint8_t decimal_count, std::uint64_t bits) {
    const double rounded = digits % 10'000'000 / std::pow(10.0, decimal_count % 9);
    for (const double value :
         {rounded, 1 + (bits % 99'000) / 1000.0, std::bit_cast<double>(bits)}) {
      if (!std::isfinite(value)) continue;
      CellBuffer buffer;
      const std::string_view cell = format_float_cell(value, false, buffer);
      RC_ASSERT(parse_numeral(cell, {SeparatorRole::grouping, SeparatorRole::decimal}) == value);
    }
  }));
}

TEST(ArrowTable, AppliesOffsetsOfBatchAndColumn) {
  const std::array values{1.5, 2.5, 3.5, 4.5, 5.5};
  const std::uint8_t validity = 0b10111;
  std::array<const void*, 2> column_buffers{&validity, values.data()};
  std::array<const void*, 1> batch_buffers{};
  ArrowSchema field{.format = "g", .name = "DO"};
  ArrowArray column{
      .length = 4, .null_count = 1, .offset = 1, .n_buffers = 2, .buffers = column_buffers.data()};
  ArrowSchema* fields = &field;
  ArrowArray* columns = &column;
  const ArrowSchema schema{
      .format = "+s", .n_children = 1, .children = &fields, .release = [](ArrowSchema*) {}};
  const ArrowArray batch{.length = 3,
                         .offset = 1,
                         .n_buffers = 1,
                         .n_children = 1,
                         .buffers = batch_buffers.data(),
                         .children = &columns,
                         .release = [](ArrowArray*) {}};
  EXPECT_EQ(format_grid_csv(read_record_batches(schema, {&batch, 1})), "DO\n3.5\n\n5.5\n");
  field.format = "+l";
  EXPECT_THROW(read_record_batches(schema, {&batch, 1}), InputError);
  EXPECT_THROW(read_record_batches(schema, std::array<ArrowArray, 1>{}), InputError);
}

}  // namespace
}  // namespace thalweg::io
