#pragma once

#include <span>
#include <string>
#include <vector>

#include "features/preprocess/feature_encoder.hpp"
#include "io/options.hpp"
#include "io/parse/cell_parser.hpp"
#include "io/string_column.hpp"
#include "monitor/raw_rows.hpp"
#include "table/table.hpp"

namespace thalweg::monitor {

// A cell that was replaced by a missing value.
struct ParseError {
  RowIndex row;
  std::string name, text;
  bool is_out_of_range = false;  // If false, the cell was unparsable.
};

// The options and number format for parsing cells.
struct ParseOptions {
  io::ReadOptions options;
  io::NumberFormat number_format{io::SeparatorRole::decimal, io::SeparatorRole::unknown};
};

// Parses one field into a model's input column. Each cell is parsed independently, so that the
// result does not depend on how rows are batched.
class SourceColumn {
 public:
  // `source` has the header, name and unit of the field.
  SourceColumn(std::size_t field, const table::Column& source,
               const features::FeatureEncoder& expected);

  table::Column read(const RawRows& rows, const ParseOptions& parse_options,
                     std::vector<ParseError>& errors) const;

 private:
  table::Column parse_numbers(const RawRows& rows, const ParseOptions& parse_options,
                              std::vector<ParseError>& errors) const;
  std::optional<Measurement> parse_measurement(std::string_view cell,
                                               const io::CellParser& parser) const;
  bool is_in_physical_range(double value) const;
  table::Column convert_unit(table::Column column) const;

  std::size_t field_;
  table::Column source_;
  features::FeatureEncoder expected_;
  bool needs_conversion_ = false;
  bool is_training_range_valid_ = false;  // The training range lies within the physical range.
  // False if the model was trained on physically impossible values, such as from a sensor with an
  // offset.
  bool checks_range_ = true;
};

io::StringColumn gather_field_cells(const RawRows& rows, std::size_t field);

// Returns `header_column` filled with the cells of `field` as labels.
table::Column parse_labels(const RawRows& rows, std::size_t field, table::Column header_column,
                           const io::ReadOptions& options);

}  // namespace thalweg::monitor
