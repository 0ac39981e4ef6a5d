#include "analyses/wqi/report/index_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/wqi/report/index_figures.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/formatting.hpp"
#include "document/html.hpp"

namespace thalweg::wqi {
namespace {

constexpr std::size_t max_index_table_rows = 100;
constexpr const char* index_subtitle_prefix = "Computed by thalweg index";

const std::string& get_grade_name(const IndexTable& index, double value) {
  return index.grades.names[index.grades.get_grade_index(value)];
}

// Formats `value` with one decimal, or with more if rounding would change its grade.
std::string format_index_value(const IndexTable& index, double value) {
  constexpr int max_decimals = 8;
  int decimals = 1;
  const auto keeps_grade = [&] {
    return index.grades.get_grade_index(
               parse_number(document::format_fixed(value, decimals)).value_or(value)) ==
           index.grades.get_grade_index(value);
  };
  while (decimals < max_decimals && !keeps_grade()) ++decimals;
  return document::format_fixed(value, decimals);
}

std::string format_value_with_grade(const IndexTable& index, double value) {
  return fmt::format("{} ({})", format_index_value(index, value), get_grade_name(index, value));
}

document::BulletList list_index_findings(const IndexFigures& figures) {
  const auto& [index, overall, stations] = figures;
  std::vector<std::string> items{
      overall.records.size() == 1
          ? fmt::format("The index is {}.", format_value_with_grade(index, overall.median))
          : fmt::format("The median of {} is {}. They run from {} to {}.",
                        format_count(overall.records.size(), "value"),
                        format_value_with_grade(index, overall.median),
                        format_index_value(index, overall.min_value),
                        format_index_value(index, overall.max_value))};
  if (stations.size() > 1) {
    items.push_back(fmt::format("Of {}, {} has the worst median, {}, and {} the best, {}.",
                                format_count(stations.size(), "station"),
                                format_station_title(stations.front(), stations.size()),
                                format_value_with_grade(index, stations.front().median),
                                format_station_title(stations.back(), stations.size()),
                                format_value_with_grade(index, stations.back().median)));
  }
  if (const auto limiting_parameters = overall.count_limiting_parameters();
      !limiting_parameters.empty())
    items.push_back(
        fmt::format("{} costs most{}.", limiting_parameters[0].first,
                    overall.records.size() == 1
                        ? ""
                        : fmt::format(" in {} of the values", limiting_parameters[0].second)));
  const auto incomplete_count = std::ranges::count_if(
      overall.records, [](const WqiRecord* record) { return !record->missing.empty(); });
  if (incomplete_count > 0)
    items.push_back(
        fmt::format("A parameter is missing, from some samples or all, in {} of the values.",
                    incomplete_count));
  if (overall.records.size() < index.records.size())
    items.push_back(fmt::format("{} more could not be computed, for want of a parameter.",
                                index.records.size() - overall.records.size()));
  return {"Findings", items};
}

document::TableBlock make_grade_count_table(const IndexTable& index, const WqiSummary& overall) {
  const auto& [thresholds, names, is_in_upper] = index.grades;
  document::TableBlock table{.caption = "The values in each class.",
                             .columns = {"Class", "Index", "Values", "Share"},
                             .text_column_count = 2,
                             .note = fmt::format("A value on a break is in the {} class.",
                                                 is_in_upper ? "upper" : "lower")};
  for (std::size_t i = names.size(); i-- > 0;) {
    const auto count = std::ranges::count(overall.records, i, [&](const WqiRecord* record) {
      return index.grades.get_grade_index(record->value);
    });
    table.rows.push_back(
        {{names[i],
          fmt::format("{} to {}", i == 0 ? 0 : thresholds[i - 1],
                      i == thresholds.size() ? 100 : thresholds[i]),
          std::to_string(count), document::format_percent(1.0 * count / overall.records.size())}});
  }
  return table;
}

document::TableBlock make_station_median_table(const IndexTable& index,
                                               std::span<const WqiSummary> stations) {
  if (stations.size() < 2) return {};
  document::TableBlock table{
      .caption = stations.size() > max_index_table_rows
                     ? fmt::format("The worst {} stations.", max_index_table_rows)
                     : "The stations, the worst first.",
      .columns = {"Station", "Class of the median", "Costs most", "Values", "Least", "Median",
                  "Greatest"},
      .text_column_count = 3};
  for (const WqiSummary& summary :
       stations.first(std::min(stations.size(), max_index_table_rows))) {
    const auto limiting_parameters = summary.count_limiting_parameters();
    table.rows.push_back(
        {{format_station_title(summary, stations.size()), get_grade_name(index, summary.median),
          limiting_parameters.empty() ? "" : limiting_parameters[0].first,
          std::to_string(summary.records.size()), format_index_value(index, summary.min_value),
          format_index_value(index, summary.median),
          format_index_value(index, summary.max_value)}});
  }
  return table;
}

document::TableBlock make_record_table(const IndexTable& index, WqiRecordList records) {
  document::TableBlock table{
      .caption = "Each value.",
      .columns = {"Station", "When", "Class", "Costs most", "Remarks", "Samples", "Index"},
      .text_column_count = 5};
  if (records.size() > max_index_table_rows) {
    std::ranges::stable_sort(records, {}, &WqiRecord::value);
    records.resize(max_index_table_rows);
    table.caption =
        fmt::format("The worst {} values. index.csv has them all.", max_index_table_rows);
  }
  for (const WqiRecord* record : records) {
    std::vector<std::string> remarks = record->flags;
    if (!record->failed.empty()) remarks.insert(remarks.begin(), "failed: " + join(record->failed));
    if (!record->missing.empty()) remarks.push_back("missing: " + join(record->missing));
    table.rows.push_back(
        {{record->station,
          record->period.empty() ? fmt::format("row {}", record->file_row) : record->period,
          get_grade_name(index, record->value), record->limiting_parameter, join(remarks, "; "),
          std::to_string(record->sample_count), format_index_value(index, record->value)}});
  }
  return table;
}

std::string describe_index_method(const IndexTable& index) {
  const std::string aggregation_text =
      index.period == "sample"
          ? "Each value is of one sample."
          : fmt::format("Each value is {} a station’s samples{}.",
                        index.name == "ccme" ? "of" : "the mean over",
                        index.period == "all" ? "" : " in one " + index.period);
  if (index.name == "ccme") {
    return "The index of the Canadian Council of Ministers of the Environment, against the limits "
           "below. "
           "A non-detect fails only if all that it could be would fail. " +
           aggregation_text;
  }
  return fmt::format(
      "{} Its curves are secondary transcriptions of CETESB’s, so it can differ from a published "
      "value. "
      "A non-detect counts as half its limit. {}",
      index.name == "iqa" ? "CETESB’s weighted geometric mean of nine sub-indices. That of "
                            "temperature change is fixed at 94."
                          : "A weighted geometric mean of five sub-indices. It and its classes are "
                            "Thalweg’s own, and no agency’s standard.",
      aggregation_text);
}

document::Blocks make_index_sections(const IndexTable& index) {
  WqiRecordList records = list_records_with_values(index);
  if (records.empty())
    return {document::Paragraph{"No value could be computed. The notes below say why."}};
  const WqiSummary overall("All stations", std::move(records));
  const std::vector<WqiSummary> stations = summarize_by_station(overall.records);
  const IndexFigures figures{index, overall, stations};
  return {
      list_index_findings(figures),
      document::Heading{"The index"},
      figures.make_time_series(),
      figures.make_station_comparison(),
      make_grade_count_table(index, overall),
      document::Heading{"What lowers it"},
      figures.make_component_heat_map(),
      figures.make_limiting_parameter_chart(),
      overall.records.size() > 20
          ? document::Block(document::CollapsibleSection{"Tables of the stations and the values"})
          : document::Heading{"The values"},
      make_station_median_table(index, stations),
      make_record_table(index, overall.records)};
}

}  // namespace

std::string render_index_html(const IndexTable& index) {
  return document::render_html(
      {.title = fmt::format("The {} index of {}", index.name, index.source),
       .subtitle = fmt::format("{} {} · checksum {}", index_subtitle_prefix, THALWEG_VERSION,
                               index.checksum),
       .leading_blocks = make_index_sections(index),
       .trailing_blocks = {
           document::Heading{"How it was computed"},
           document::Paragraph{describe_index_method(index)},
           document::BulletList{"Notes", map_to_vector(index.notes, format_message)}}});
}

// User text is escaped, so it cannot contain these tags.
bool is_index_html(std::string_view page) {
  return page.contains(fmt::format("</h1><p>{}", index_subtitle_prefix));
}

}  // namespace thalweg::wqi
