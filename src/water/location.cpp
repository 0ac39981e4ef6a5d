#include "water/location.hpp"

#include "water/keywords.hpp"

namespace thalweg::water {

bool is_location_column(const table::Column& column) {
  static const KeywordSet location_headers(
      "country, state, province, region, district, county, municipality, city, town, village, "
      "block, basin, catchment, watershed, aquifer, river, stream, lake, reservoir, water body");
  if (column.role == table::ColumnRole::coordinate) return true;
  std::string name = make_lookup_key(column.name);
  if (name.ends_with("name")) name.resize(name.size() - 4);
  return column.type == table::ColumnType::category && location_headers.contains(name);
}

}  // namespace thalweg::water
