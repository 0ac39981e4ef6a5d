#pragma once

#include <string>

#include "analyses/wqi/index_table.hpp"

namespace thalweg::wqi {

// Returns CSV text with one row per record. The value column is named after the index, so that a
// study of that column can look up its classes.
std::string write_index_csv(const IndexTable& index);

}  // namespace thalweg::wqi
