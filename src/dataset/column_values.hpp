#pragma once

#include <map>
#include <span>
#include <string>

#include "table/table.hpp"

namespace thalweg::dataset {

// Parses the items "COLUMN=VALUE" of the option `flag`. COLUMN may be a list.
std::map<const table::Column*, std::string> parse_column_values(const table::Table& table,
                                                                std::span<const std::string> items,
                                                                std::string_view flag);

}  // namespace thalweg::dataset
