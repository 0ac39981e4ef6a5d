#pragma once

#include <gmock/gmock.h>

#include "base/sequence.hpp"
#include "table/table.hpp"
#include "water/header_parser.hpp"

namespace thalweg::water {

inline table::Column make_test_column(const std::string& header, std::vector<double> values = {1}) {
  const HeaderParts header_parts = parse_header(header);
  return {.header = header,
          .name = header_parts.name,
          .unit = header_parts.unit,
          .values = std::move(values)};
}

}  // namespace thalweg::water
