// TemporalFeatureBuilder: the delay from sampling to each column's result.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dataset/temporal/temporal_features.hpp"
#include "features/temporal/duration.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::dataset {
namespace {

// Parses a duration, or zero with or without a unit.
double parse_delay(std::string_view text) {
  text = trim(text);
  const std::string_view amount = text.substr(0, text.find_first_not_of("0123456789."));
  return parse_number(amount) == 0 ? 0 : features::parse_duration(text, "--delay");
}

}  // namespace

void TemporalFeatureBuilder::add_delays(const Columns& targets, const Columns& undelayed_columns) {
  for (const std::string& item : options_.delay) {
    const std::size_t equals = item.rfind('=');
    if (equals == std::string::npos)
      throw_input_error("--delay: \"{}\" is not COLUMN=DURATION.", item);
    const double delay = parse_delay(std::string_view(item).substr(equals + 1));
    for (const table::Column* column : table_.parse_column_list(item.substr(0, equals))) {
      if (!column->formula.empty())
        throw_input_error("--delay: {} is derived. Give the delays of its sources.", column->name);
      delays_[column->header] = delay;
      if (delay == 0) continue;
      notes_.push_back(make_diagnostic(
          {"result_delay",
           "No result of {column} was used for a later sample until {delay} after it."},
          {{"column", column->name}, {"delay", features::format_duration(delay)}}));
    }
  }
  if (table_.find_time_column() == nullptr) return;
  for (const table::Column& column : table_.columns) {
    if (!column.sources.empty() || delays_.contains(column.header) ||
        std::ranges::contains(undelayed_columns, &column))
      continue;
    const double delay = water::get_incubation_days(column) * features::one_day_in_seconds;
    if (delay == 0) continue;
    delays_[column.header] = delay;
    if (!uses_earlier_rows() && !std::ranges::contains(targets, &column)) continue;
    notes_.push_back(make_diagnostic(
        {"incubation_delay",
         "The analysis of {column} takes {delay}, so no result was used for a later sample until "
         "{delay} after it. If it comes sooner or later, set --delay '{column}=DURATION'."},
        {{"column", column.name}, {"delay", features::format_duration(delay)}}));
  }
}

double TemporalFeatureBuilder::get_min_lag(const table::Column& column) const {
  double seconds = horizon() + (delays_.contains(column.header) ? delays_.at(column.header) : 0);
  for (const table::Column& source : column.sources)
    seconds = std::max(seconds, get_min_lag(source));
  return seconds;
}

// Without temporal features or --delay there is no embargo: each sample is predicted from its own
// row, so the last training rows reveal no more about a test row than earlier ones do.
double TemporalFeatureBuilder::get_embargo(const table::Column& target) const {
  return uses_earlier_rows() || !options_.delay.empty() ? get_min_lag(target) : 0;
}

}  // namespace thalweg::dataset
