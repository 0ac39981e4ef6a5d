#include "analyses/wqi/report/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::wqi {
namespace {

std::vector<WqiSummary> summarize_groups(const WqiRecordList& records, auto get_group_name) {
  std::map<std::string, WqiRecordList> groups;
  for (const WqiRecord* record : records) groups[get_group_name(*record)].push_back(record);
  return map_to_vector(groups,
                       [](const auto& group) { return WqiSummary(group.first, group.second); });
}

}  // namespace

WqiSummary::WqiSummary(std::string group_name, WqiRecordList group_records)
    : name(std::move(group_name)), records(std::move(group_records)) {
  const std::vector<double> values = map_to_vector(records, &WqiRecord::value);
  min_value = std::ranges::min(values);
  first_quartile = stats::compute_sample_quantile(values, 0.25);
  median = stats::compute_sample_quantile(values, 0.5);
  third_quartile = stats::compute_sample_quantile(values, 0.75);
  max_value = std::ranges::max(values);
}

double WqiSummary::compute_component_mean(std::size_t component) const {
  return stats::Moments::compute(
             stats::drop_missing(map_to_vector(
                 records, [&](const WqiRecord* record) { return record->components[component]; })))
      .mean;
}

std::vector<std::pair<std::string, std::size_t>> WqiSummary::count_limiting_parameters() const {
  std::map<std::string, std::size_t> counts;
  for (const WqiRecord* record : records) {
    if (!record->limiting_parameter.empty()) ++counts[record->limiting_parameter];
  }
  std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  return ranked;
}

WqiRecordList list_records_with_values(const IndexTable& index) {
  return filter_to_vector(
      map_to_vector(index.records, [](const WqiRecord& record) { return &record; }),
      [](const WqiRecord* record) { return !std::isnan(record->value); });
}

std::vector<WqiSummary> summarize_by_station(const WqiRecordList& records) {
  std::vector<WqiSummary> stations =
      summarize_groups(records, [](const WqiRecord& record) { return record.station; });
  std::ranges::stable_sort(stations, {}, &WqiSummary::median);
  return stations;
}

TimeResolution choose_time_resolution(const WqiRecordList& records, std::size_t max_bin_count) {
  for (const TimeResolution& resolution :
       {TimeResolution{"", std::string::npos}, {"day", 10}, {"month", 7}}) {
    std::set<std::string> names;
    for (const WqiRecord* record : records)
      names.insert(record->period.substr(0, resolution.prefix_length));
    if (names.size() <= max_bin_count) return resolution;
  }
  return {"year", 4};
}

std::vector<WqiSummary> summarize_by_time_bin(const WqiRecordList& records,
                                              const TimeResolution& resolution) {
  return summarize_groups(
      filter_to_vector(records, [](const WqiRecord* record) { return !std::isnan(record->time); }),
      [&](const WqiRecord& record) { return record.period.substr(0, resolution.prefix_length); });
}

}  // namespace thalweg::wqi
