// Aggregates of water quality index records, for the report.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyses/wqi/index_table.hpp"

namespace thalweg::wqi {

using WqiRecordList = std::vector<const WqiRecord*>;

// Statistics of one or more records, each of which must have a value.
struct WqiSummary {
  WqiSummary(std::string group_name, WqiRecordList group_records);

  // Returns the mean of the non-missing values of `component`.
  double compute_component_mean(std::size_t component) const;
  // Returns each parameter with the number of records in which it is the limiting parameter, most
  // frequent first.
  std::vector<std::pair<std::string, std::size_t>> count_limiting_parameters() const;

  std::string name;
  WqiRecordList records;
  double min_value, first_quartile, median, third_quartile, max_value;
};

WqiRecordList list_records_with_values(const IndexTable& index);

// Returns one summary per station, sorted by ascending median (worst first).
std::vector<WqiSummary> summarize_by_station(const WqiRecordList& records);

struct TimeResolution {
  std::string unit;           // "day", "month", "year", or "" for the records' periods.
  std::size_t prefix_length;  // Length of the period prefix that identifies a bin.
};

// Returns the finest resolution that gives at most `max_bin_count` bins, or years if none does.
TimeResolution choose_time_resolution(const WqiRecordList& records, std::size_t max_bin_count);
// Returns one summary per time bin, in time order. Skips records without a time.
std::vector<WqiSummary> summarize_by_time_bin(const WqiRecordList& records,
                                              const TimeResolution& resolution);

}  // namespace thalweg::wqi
