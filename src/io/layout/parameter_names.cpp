#include "io/layout/parameter_names.hpp"

#include <algorithm>

#include "io/layout/detect_layout.hpp"
#include "io/parse/cell_type.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/unit.hpp"

namespace thalweg::io {

bool is_parameter_name(std::string_view cell) {
  if (cell.size() < 2 || classify_cell(cell) != CellType::word) return false;
  const water::ParameterDescriptor descriptor = water::identify_parameter(cell, "");
  return descriptor.determinand != nullptr && descriptor.context.empty();
}

bool mentions_parameter(std::string_view cell) {
  if (cell.size() > water::max_name_bytes || classify_cell(cell) != CellType::word) return false;
  return water::parse_unit(water::parse_header(cell).unit).has_value() || is_parameter_name(cell) ||
         std::ranges::any_of(water::tokenize(cell), is_parameter_name);
}

bool is_depth_header(std::string_view header) {
  const water::ParameterDescriptor descriptor =
      water::identify_parameter(water::parse_header(header).name, "");
  return descriptor.determinand != nullptr && descriptor.determinand->symbol == "depth";
}

double compute_parameter_name_fraction(const StringColumn& cells) {
  const std::vector<std::string_view> sample = cells.sample(40);
  if (sample.empty()) return 0;
  return static_cast<double>(std::ranges::count_if(sample, is_parameter_name)) / sample.size();
}

}  // namespace thalweg::io
