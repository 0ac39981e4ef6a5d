#include "io/long_format/series.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/names/name_matching.hpp"
#include "io/limits.hpp"
#include "io/long_format/label.hpp"
#include "io/parse/numeral.hpp"

namespace thalweg::io {
namespace {

std::vector<const StringColumn*> find_label_cells(const TextTable& sheet,
                                                  const LongLayout& layout) {
  std::vector<const StringColumn*> columns;
  for (const LongRole role : label_roles) {
    for (const Binding& binding : layout.get_bindings(role)) {
      const StringColumn& cells = sheet.fields[binding.field_index].cells;
      if (!cells.concatenated_text().empty()) columns.push_back(&cells);
    }
  }
  return columns;
}

std::size_t find_or_add_batch(Series& series, const std::string& unit, bool is_limit_unit) {
  const auto batch = std::ranges::find_if(series.batches, [&](const Series::Batch& other) {
    return other.unit == unit && other.is_limit_unit == is_limit_unit;
  });
  if (batch != series.batches.end()) return batch - series.batches.begin();
  series.batches.push_back({unit, is_limit_unit});
  return series.batches.size() - 1;
}

// Returns a series for each name and code, with a batch for each unit.
std::vector<Series> group_by_name(const TextTable& sheet, const LongLayout& layout,
                                  const QualifiedResults& results) {
  const std::vector<const StringColumn*> label_cells = find_label_cells(sheet, layout);
  std::vector<Series> all_series;
  std::unordered_map<std::string, std::size_t> series_by_name;
  std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> batch_by_key;
  std::string key;
  for (RowIndex row = 0; row < sheet.row_count(); ++row) {
    const Field* limit_units = results.limit_units[row];
    const std::string_view unit = limit_units != nullptr
                                      ? limit_units->cells[row]
                                      : layout.get_text(sheet, LongRole::unit, row);
    key.assign(unit) += limit_units != nullptr ? '\r' : '\n';
    for (const StringColumn* cells : label_cells) key.append((*cells)[row]) += '\n';
    const auto [entry, is_new] = batch_by_key.try_emplace(key);
    if (is_new) {
      const SeriesLabel label = make_label(sheet, layout, row, unit);
      const std::string code(layout.get_text(sheet, LongRole::code, row));
      const std::string name_key =
          normalize_name(label.name.substr(0, label.name.find_last_not_of('.') + 1)) + '\n' + code;
      const std::size_t index =
          series_by_name.try_emplace(name_key, all_series.size()).first->second;
      if (index == all_series.size())
        all_series.push_back({label.name.empty() ? "unnamed parameter" : label.name, code});
      entry->second = {index,
                       find_or_add_batch(all_series[index], label.unit, limit_units != nullptr)};
      check_count(sheet.source, all_series.size(), max_table_columns, "parameters");
      check_count(sheet.source, all_series[index].batches.size(), max_units_per_parameter,
                  "units for one parameter");
    }
    all_series[entry->second.first].batches[entry->second.second].rows.push_back(row);
  }
  return all_series;
}

std::optional<water::UnitConversion> find_conversion(const Series::Batch& batch,
                                                     const Series& series) {
  const std::string& unit = series.batches[0].unit;
  if (auto conversion = water::find_unit_conversion(batch.unit, unit, series.name))
    return conversion;
  // A limit's unit usually omits the basis, which is that of the results.
  if (!batch.is_limit_unit || batch.unit.contains(" as ")) return {};
  water::ParameterDescriptor source_descriptor = water::identify_parameter(series.name, batch.unit);
  const water::ParameterDescriptor target_descriptor = water::identify_parameter(series.name, unit);
  source_descriptor.basis = target_descriptor.basis;
  return water::find_unit_conversion(source_descriptor, target_descriptor);
}

// Appends to `all_series` one series for each group of mutually convertible units in
// `named_series`.
void split_by_unit(Series named_series, const StringColumn& cells,
                   std::vector<Series>& all_series) {
  const auto count_numbers = [&](const Series::Batch& batch) {
    return std::ranges::count_if(
        batch.rows, [&](RowIndex row) { return std::ranges::any_of(cells[row], is_digit); });
  };
  std::vector<std::pair<std::ptrdiff_t, Series::Batch*>> batches;
  batches.reserve(named_series.batches.size());
  for (Series::Batch& batch : named_series.batches)
    batches.emplace_back(count_numbers(batch), &batch);
  std::ranges::stable_sort(batches, std::greater(), [](const auto& entry) {
    return std::pair(entry.first > 0 && !entry.second->is_limit_unit, entry.first);
  });
  const std::size_t first_index = all_series.size();
  for (const auto& [number_count, batch] : batches) {
    auto series = std::find_if(all_series.begin() + first_index, all_series.end(),
                               [&](const Series& other) { return find_conversion(*batch, other); });
    if (series != all_series.end()) {
      batch->conversion = *find_conversion(*batch, *series);
    } else if (all_series.size() > first_index && (number_count == 0 || batch->is_limit_unit)) {
      // A non-detect often has no unit, or only a basis. It joins the first series, which has a
      // unit.
      series = all_series.begin() + first_index;
      batch->drops_limits = batch->is_limit_unit;
    } else {
      series = all_series.insert(all_series.end(), Series{named_series.name, named_series.code});
    }
    series->batches.push_back(std::move(*batch));
  }
}

// Two of an agency's parameters may share a short label.
void append_codes_to_shared_names(std::vector<Series>& all_series) {
  std::map<std::string, std::set<std::string>> codes;
  for (const Series& series : all_series) codes[series.name].insert(series.code);
  for (Series& series : all_series) {
    if (codes[series.name].size() > 1 && !series.code.empty()) series.name += " " + series.code;
  }
}

}  // namespace

std::vector<Series> find_series(const TextTable& sheet, const LongLayout& layout,
                                const QualifiedResults& results) {
  std::vector<Series> all_series;
  for (Series& named_series : group_by_name(sheet, layout, results))
    split_by_unit(std::move(named_series), results.cells, all_series);
  append_codes_to_shared_names(all_series);
  return all_series;
}

}  // namespace thalweg::io
