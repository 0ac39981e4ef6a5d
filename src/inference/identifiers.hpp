#pragma once

#include <string>
#include <vector>

#include "base/csv_writer.hpp"
#include "pipeline/model.hpp"
#include "table/table.hpp"

namespace thalweg::inference {

// Returns the columns that identify a sample: time, station, identifiers, locations and
// coordinates.
std::vector<const table::Column*> find_identifier_columns(const table::Table& table);

// Writes the identifier columns. Those that the study had keep the study's order and spelling, so
// that the output does not depend on the input file's.
class IdentifierWriter {
 public:
  IdentifierWriter(const pipeline::Model& model, const table::Table& table);

  // Returns the output headers of the coordinate columns, which are written as numbers.
  std::vector<std::string> get_coordinate_headers() const;
  CsvWriter& write_headers(CsvWriter& csv) const;
  CsvWriter& write_row(CsvWriter& csv, RowIndex row) const;

  struct Field {
    std::string header;  // The output header.
    const table::Column* column;
  };
  const std::vector<Field>& get_fields() const { return fields_; }

 private:
  std::vector<Field> fields_;
};

}  // namespace thalweg::inference
