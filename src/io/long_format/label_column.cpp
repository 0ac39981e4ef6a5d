#include "io/long_format/label_column.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "io/layout/field_content.hpp"
#include "io/layout/parameter_names.hpp"
#include "io/long_format/row_keys.hpp"
#include "io/parse/cell_type.hpp"
#include "water/keywords.hpp"
#include "water/unit.hpp"

namespace thalweg::io {
namespace {

// The evidence that a column's labels are parameters, in ascending strength.
enum class LabelEvidence { none, with_station_column, header, unit, names };

bool has_several_dimensions(const Field& units) {
  std::set<std::string> dimensions;
  for (const std::string_view cell : units.cells.sample(61)) {
    if (const std::optional<water::Unit> unit = water::parse_unit(cell))
      dimensions.insert(unit->dimension);
  }
  return dimensions.size() > 1;
}

bool has_parameter_labels(const Field& field) {
  const std::vector<std::string_view> cells = field.cells.sample(41);
  std::set<std::string_view> names;
  std::size_t named_count = 0;
  for (const std::string_view cell : cells) {
    if (!is_parameter_name(cell)) continue;
    names.insert(cell);
    ++named_count;
  }
  return names.size() > 1 && 2 * named_count > cells.size();
}

LabelEvidence assess_label_column(const TextTable& sheet, const LongLayout& layout,
                                  const Field& field) {
  static const water::KeywordSet label_words(
      "compound, chemical, pollutant, contaminant, pesticide, element, substance, property, tag, "
      "tagname, signal, metric, measure, test, analysis, Stoff, stof, ämne");
  const table::ColumnRole role = get_header_role(field);
  // "Tag" is also German for day.
  const bool has_label_header = label_words.contains_any(water::tokenize(field.header));
  if (role == table::ColumnRole::station ||
      (role == table::ColumnRole::time && !has_label_header) ||
      role == table::ColumnRole::free_text || get_dominant_cell_type(field.cells) != CellType::word)
    return LabelEvidence::none;
  if (has_parameter_labels(field)) return LabelEvidence::names;
  const RowKeys labels = RowKeys(sheet.row_count()).refine(field);
  const std::size_t label_count = labels.count_groups();
  if (2 * label_count > sheet.row_count() || !identifies_results(sheet, layout, field))
    return LabelEvidence::none;
  const Field* units = layout.find_field(sheet, LongRole::unit);
  const bool determines_unit = units != nullptr && labels.determines(*units);
  if (determines_unit && has_several_dimensions(*units)) return LabelEvidence::unit;
  if (has_label_header) return LabelEvidence::header;
  // With `label_count` <= 2, the labels may be sampling positions, such as inlet and outlet.
  const bool has_station =
      std::ranges::contains(sheet.fields, table::ColumnRole::station, get_header_role);
  return determines_unit && has_station && label_count > 2 ? LabelEvidence::with_station_column
                                                           : LabelEvidence::none;
}

}  // namespace

bool identifies_results(const TextTable& sheet, const LongLayout& layout, const Field& label) {
  const RowKeys samples = make_sample_keys(sheet, layout, label);
  const std::size_t result_count = samples.refine(label).count_groups();
  return 2 * result_count >= 3 * samples.count_groups() && 2 * result_count > sheet.row_count();
}

std::optional<std::size_t> find_label_column(const TextTable& sheet, const LongLayout& layout) {
  std::optional<std::size_t> best_index;
  LabelEvidence best_evidence = LabelEvidence::none;
  std::size_t parameter_column_count = 0;
  for (std::size_t i = 0; i < sheet.fields.size(); ++i) {
    const Field& field = sheet.fields[i];
    if (layout.find_role(i)) continue;
    // A table with a column for each parameter is wide.
    if (is_parameter_name(field.header) && contains_measurements(field) &&
        ++parameter_column_count > 1)
      return {};
    const LabelEvidence evidence = assess_label_column(sheet, layout, field);
    if (evidence <= best_evidence) continue;
    best_evidence = evidence;
    best_index = i;
  }
  return best_index;
}

}  // namespace thalweg::io
