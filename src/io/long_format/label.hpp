#pragma once

#include <string>
#include <string_view>

#include "io/long_format/layout.hpp"

namespace thalweg::io {

// The name and unit that state a result's identity: "Lead, dissolved, maximum" and "µg/L".
struct SeriesLabel {
  std::string name, unit;
};

// The roles whose cells `make_label` reads, apart from the unit.
inline constexpr LongRole label_roles[]{LongRole::parameter, LongRole::code,  LongRole::usgs_code,
                                        LongRole::fraction,  LongRole::basis, LongRole::statistic,
                                        LongRole::attribute};

// Returns the series label of `row`. `unit` is the unit cell of the result, or of the limit that
// replaces it.
SeriesLabel make_label(const TextTable& sheet, const LongLayout& layout, RowIndex row,
                       std::string_view unit);

// Returns the five-digit USGS parameter code in `cell`, whose leading zeros may have been lost.
std::string pad_usgs_code(std::string_view cell);

}  // namespace thalweg::io
