#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "document/json.hpp"

namespace thalweg::document {

// A table of full-precision values, for a CSV or JSON file. `get_row` generates the rows on demand,
// possibly on several threads, so the data that it reads must outlive this object.
struct ExportTable {
  using Cell = std::variant<double, std::size_t, std::string>;
  using Row = std::vector<Cell>;

  std::string name;
  std::vector<std::string> columns;
  std::size_t row_count;
  std::function<Row(std::size_t)> get_row;

  std::string to_csv() const;
  // Returns an object with one array per column.
  Json to_json() const;
};

}  // namespace thalweg::document
