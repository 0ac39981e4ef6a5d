#include "io/long_format/methods.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "io/long_format/label.hpp"
#include "io/token_counter.hpp"
#include "water/header_parser.hpp"
#include "water/keywords.hpp"

namespace thalweg::io {
namespace {

using Method = std::vector<std::string>;

// A category that no dialect lists may be a sensor, a statistic or a taxon under any header.
// Replicates differ in their number, their laboratory and their remarks.
bool may_distinguish_results(const table::Column& column, const RowGrouping& samples) {
  static const water::KeywordSet replicate_words(
      "replicate, rep, duplicate, dup, lab, laboratory, analyst, batch, run, bottle, QC, QA, "
      "status, "
      "quality, type");
  constexpr std::size_t max_category_count = 50;
  return column.type == table::ColumnType::category && column.labels.size() <= max_category_count &&
         !replicate_words.contains_any(water::tokenize(column.header)) &&
         samples.refine(column).count > samples.count;
}

// Reads the cells that identify the method of a row's result.
class MethodReader {
 public:
  MethodReader(const MethodSources& sources, const RowGrouping& samples)
      : sheet_(sources.sheet), layout_(sources.layout) {
    for (const table::Column& column : sources.context.columns) {
      const auto is_this_column = [&](const Binding& binding) {
        return sheet_.fields[binding.field_index].header == column.header;
      };
      if (std::ranges::any_of(layout_.get_bindings(LongRole::sample_type), is_this_column)) {
        if (sample_types_ == nullptr) sample_types_ = &column;
      } else if (!layout_.is_exhaustive() && may_distinguish_results(column, samples)) {
        categories_.push_back(&column);
      }
    }
  }

  Method read(RowIndex row) {
    const bool is_field =
        sample_types_ != nullptr &&
        find_meaning(CodeList::sample_types, sample_types_->format_cell(row)) == "field";
    const std::string fraction(layout_.get_text(sheet_, LongRole::fraction, row));
    Method method{pad_usgs_code(layout_.get_text(sheet_, LongRole::usgs_code, row)),
                  is_field ? "field" : "",
                  find_meaning(CodeList::fractions, fraction) == "dissolved" ? "filtered" : ""};
    for (const Binding& binding : layout_.get_bindings(LongRole::method))
      method.emplace_back(get_metadata(&sheet_.fields[binding.field_index], row));
    for (const table::Column* column : categories_) method.push_back(column->format_cell(row));
    return method;
  }

 private:
  std::string_view find_meaning(CodeList list, const std::string& code) {
    const auto [entry, is_new] = meanings_.try_emplace({list, code});
    if (is_new) entry->second = layout_.dialect.find_meaning(list, code);
    return entry->second;
  }

  const TextTable& sheet_;
  const LongLayout& layout_;
  const table::Column* sample_types_ = nullptr;
  std::vector<const table::Column*> categories_;
  std::map<std::pair<CodeList, std::string>, std::string_view> meanings_;
};

struct MethodEntry {
  RowIndex row;
  std::size_t batch_index;
  // The sample and the conversion factor. A result repeated in another unit is not an overlap.
  std::uint64_t slot;
};

std::vector<MethodEntry> list_method_entries(const Series& series, const StringColumn& results,
                                             const RowGrouping& samples) {
  std::vector<MethodEntry> entries;
  for (std::size_t i = 0; i < series.batches.size(); ++i) {
    const auto first_equivalent =
        std::ranges::find_if(series.batches, [&](const Series::Batch& other) {
          return other.conversion.factor == series.batches[i].conversion.factor;
        });
    const std::uint64_t unit_index = first_equivalent - series.batches.begin();
    for (const RowIndex row : series.batches[i].rows) {
      if (!results[row].empty())
        entries.push_back({row, i, unit_index << 32 | samples.group_by_row[row]});
    }
  }
  return entries;
}

bool has_shared_slot(const std::vector<MethodEntry>& entries) {
  std::vector<std::uint64_t> slots = map_to_vector(entries, &MethodEntry::slot);
  if (!std::ranges::is_sorted(slots)) std::ranges::sort(slots);
  return std::ranges::adjacent_find(slots) != slots.end();
}

// Returns the parts of `method` that differ from `main_method`.
std::string describe_difference(const Method& method, const Method& main_method) {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < method.size(); ++i) {
    if (method[i] != main_method[i] && !method[i].empty()) parts.push_back(method[i]);
  }
  return parts.empty() ? "unstated" : water::truncate_utf8(join(parts, " "), 60);
}

// Appends `series` to `separated`, followed by a series for each method that overlaps with it.
void split_by_method(Series series, const std::vector<MethodEntry>& entries, MethodReader& reader,
                     std::vector<Series>& separated) {
  std::map<Method, std::vector<MethodEntry>> entries_by_method;
  for (const MethodEntry& entry : entries)
    entries_by_method[reader.read(entry.row)].push_back(entry);
  auto methods = map_to_vector(entries_by_method, [](const auto& entry) { return &entry; });
  std::ranges::sort(methods, {}, [](const auto* entry) {
    return std::pair(-std::ssize(entry->second), entry->second.front().row);
  });
  for (Series::Batch& batch : series.batches) batch.rows.clear();
  const std::size_t main_index = separated.size();
  separated.push_back(series);
  std::unordered_set<std::uint64_t> used_slots;
  for (const auto* entry : methods) {
    const auto& [method, method_entries] = *entry;
    const auto overlaps = [&](const MethodEntry& item) { return used_slots.contains(item.slot); };
    const std::ptrdiff_t overlap_count = std::ranges::count_if(method_entries, overlaps);
    if (overlap_count > 0) {
      separated.push_back(series);
      separated.back().code.clear();
      separated.back().name.append(water::method_marker) +=
          describe_difference(method, methods[0]->first);
    }
    const bool moves_all_results = 2 * overlap_count >= std::ssize(method_entries);
    for (const MethodEntry& item : method_entries) {
      Series& target =
          moves_all_results || overlaps(item) ? separated.back() : separated[main_index];
      target.batches[item.batch_index].rows.push_back(item.row);
    }
    if (moves_all_results) continue;
    for (const MethodEntry& item : method_entries) used_slots.insert(item.slot);
  }
}

}  // namespace

std::vector<Series> separate_methods(std::vector<Series> all_series, const StringColumn& results,
                                     const RowGrouping& samples, const MethodSources& sources,
                                     std::vector<Diagnostic>& notes) {
  std::vector<Series> separated;
  std::vector<std::string> added_names;
  std::optional<MethodReader> reader;  // Most tables have no overlap, and never need it.
  for (Series& series : all_series) {
    const std::vector<MethodEntry> entries = list_method_entries(series, results, samples);
    const std::size_t main_index = separated.size();
    if (has_shared_slot(entries)) {
      if (!reader) reader.emplace(sources, samples);
      split_by_method(std::move(series), entries, *reader, separated);
    } else {
      separated.push_back(std::move(series));
    }
    for (std::size_t i = main_index + 1; i < separated.size(); ++i)
      added_names.push_back(quote_truncated(separated[i].name));
  }
  if (!added_names.empty()) {
    notes.push_back(make_diagnostic(
        {"separated_methods",
         "Where a sample has results by several methods, the less common ones are in {columns}."},
        {{"columns", format_truncated_list(added_names)}}));
  }
  return separated;
}

}  // namespace thalweg::io
