#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/number_format.hpp"

namespace thalweg::io {

// The number formats of an Excel workbook. A cell refers to a style by its index, and a style to a
// format by its id.
class NumberStyles {
 public:
  void add_format(std::size_t id, std::string_view code);
  void add_style(std::size_t format_id);

  bool is_plain(std::size_t style) const { return get_format(style).is_plain(); }
  std::string format(double number, std::size_t style) const {
    return get_format(style).format(number, uses_1904_epoch);
  }

  bool uses_1904_epoch = false;

 private:
  const ExcelNumberFormat& get_format(std::size_t style) const {
    return formats_[style < format_index_by_style_.size() ? format_index_by_style_[style] : 0];
  }

  std::vector<ExcelNumberFormat> formats_{ExcelNumberFormat()};
  std::map<std::size_t, std::size_t> format_index_by_id_;
  std::vector<std::size_t> format_index_by_style_;
};

}  // namespace thalweg::io
