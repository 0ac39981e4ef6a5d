#include "dataset/column_values.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace thalweg::dataset {

std::map<const table::Column*, std::string> parse_column_values(const table::Table& table,
                                                                std::span<const std::string> items,
                                                                std::string_view flag) {
  std::map<const table::Column*, std::string> values;
  for (const std::string& item : items) {
    const std::size_t equals = item.rfind('=');
    if (equals == std::string::npos)
      throw_input_error("{}: \"{}\" is not COLUMN=VALUE.", flag, item);
    for (const table::Column* column : table.parse_column_list(item.substr(0, equals)))
      values[column] = trim(item.substr(equals + 1));
  }
  return values;
}

}  // namespace thalweg::dataset
