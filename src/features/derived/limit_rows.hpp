// A limits table has one row per parameter. A long-format data file can also serve as one, with the
// limits repeated on every row. Cells are read as text, because "<30" here is a limit and not a
// non-detect.
#pragma once

#include <string>
#include <vector>

namespace thalweg::features {

struct LimitRow {
  std::string location;  // "limits.csv, row 3".
  std::string parameter, unit;
  std::string limit;  // In Range::parse syntax, possibly without its unit; or empty.
};

// Returns `limit` with `unit` appended if it ends in a number, and otherwise unchanged.
std::string append_unit_if_absent(const std::string& limit, const std::string& unit);

// Returns the distinct rows that name a parameter, from every sheet. If `is_data_file`, only
// unambiguous headers are recognized: "upper limit", but not "max" or "detection limit".
std::vector<LimitRow> read_limit_rows(const std::string& path, bool is_data_file,
                                      const std::string& encoding);

}  // namespace thalweg::features
