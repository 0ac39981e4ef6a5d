#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/formatting.hpp"
#include "document/geometry.hpp"
#include "document/panel.hpp"
#include "stats/statistics.hpp"
#include "table/time.hpp"

namespace thalweg::explore {
namespace {

constexpr std::size_t max_missingness_periods = 40;
constexpr double seconds_in_day = 86'400;

std::string format_date_cell(double time) {
  return std::isnan(time) ? "–" : table::format_time(time).substr(0, 10);
}

document::TableBlock::Row make_missing_value_row(const NumericProfile& profile, bool has_time) {
  const stats::SummaryStatistics& statistics = profile.statistics;
  document::TableBlock::Row row{
      {profile.name, std::to_string(statistics.missing_count),
       document::format_percent(stats::divide_or_nan(
           statistics.missing_count, statistics.missing_count + statistics.count))}};
  if (has_time) {
    row.cells.append_range(std::vector{
        format_date_cell(profile.first_time), format_date_cell(profile.last_time),
        document::format_significant((profile.longest_gap_end - profile.longest_gap_begin) /
                                     seconds_in_day),
        format_date_cell(profile.longest_gap_begin)});
  }
  return row;
}

bool has_missing_results(const NumericProfile& profile) {
  return profile.statistics.missing_count > 0;
}

document::TableBlock make_missing_value_table(const ExploredTable& explored) {
  const bool has_time = !explored.exploration.times.empty();
  const auto make_row = [&](const NumericProfile& profile) {
    return make_missing_value_row(profile, has_time);
  };
  document::TableBlock table{
      .caption = fmt::format("The variables that have gaps{}.",
                             has_time ? ", and each one’s longest wait between two results" : ""),
      .columns = {"Variable", "Gaps", "Share", "First result", "Last result", "Longest wait (days)",
                  "Waiting from"},
      .rows = map_to_vector(
          filter_to_vector(explored.exploration.numeric_profiles, has_missing_results), make_row)};
  if (!has_time) table.columns.resize(3);
  if (has_time && explored.stations.names.size() > 1)
    table.note = "A result at any station ends a wait.";
  return table;
}

// Divides the samples into equal time intervals or, if they have no times, equal index ranges.
struct Periods {
  std::vector<std::string> labels;
  std::vector<std::vector<std::uint32_t>> samples;

  explicit Periods(const ExploredTable& explored) {
    const bool has_time = !explored.exploration.times.empty();
    const std::vector<double> x_values =
        has_time
            ? stats::drop_missing(explored.exploration.times)
            : map_to_vector(make_indices(explored.file_rows.size()), [](double i) { return i; });
    samples.resize(std::clamp<std::size_t>(x_values.size() / 3, 1, max_missingness_periods));
    const double step = (x_values.back() - x_values.front() + 1) / samples.size();
    for (std::size_t i = 0; i < x_values.size(); ++i)
      samples[static_cast<std::size_t>((x_values[i] - x_values.front()) / step)].push_back(i);
    labels = map_to_vector(make_indices(samples.size()), [&](std::size_t period) {
      if (!has_time) return fmt::format("Row {}", explored.file_rows[samples[period].front()]);
      std::string start = table::format_time(x_values.front() + step * period)
                              .substr(0, step < seconds_in_day ? 16 : 10);
      std::ranges::replace(start, 'T', ' ');
      return start;
    });
  }
};

document::Figure make_missingness_figure(const ExploredTable& explored) {
  const auto incomplete_variables =
      filter_to_vector(explored.exploration.compared, [](const features::VariableValues& variable) {
        return stats::drop_missing(variable.values).size() < variable.values.size();
      });
  const Periods periods(explored);
  if (incomplete_variables.empty() || periods.labels.size() < 2) return {};
  const auto compute_missing_percentages = [&](const features::VariableValues& variable) {
    return document::round_to_digits(
        map_to_vector(
            periods.samples,
            [&](const std::vector<std::uint32_t>& samples) {
              return 100 - stats::divide_or_nan(
                               100 * stats::drop_missing(gather(variable.values, samples)).size(),
                               samples.size());
            }),
        4);
  };
  return {
      fmt::format("The share of the samples that lack each variable, in equal stretches of {}, "
                  "each labelled by its start.",
                  explored.exploration.times.empty() ? "the table" : "time"),
      {document::make_fixed_panel(
          "gaps", {{"rows", map_to_vector(incomplete_variables, &features::VariableValues::name)},
                   {"columns", periods.labels},
                   {"values", map_to_vector(incomplete_variables, compute_missing_percentages)}})}};
}

}  // namespace

document::Blocks make_missing_values_section(const ExploredTable& explored) {
  const std::vector<NumericProfile>& profiles = explored.exploration.numeric_profiles;
  std::string completeness_text;
  if (const auto profile = std::ranges::find_if_not(profiles, has_missing_results);
      profile != profiles.end()) {
    completeness_text =
        fmt::format("Columns of numbers with a result in every sample: {} of {}.",
                    std::ranges::count(profiles, false, has_missing_results), profiles.size());
    if (!std::isnan(profile->longest_gap_end)) {
      completeness_text += fmt::format(" The longest wait between two samples is from {} to {}.",
                                       table::format_time_compact(profile->longest_gap_begin),
                                       table::format_time_compact(profile->longest_gap_end));
    }
  }
  return {document::Heading{"Gaps"}, document::Paragraph{completeness_text},
          make_missingness_figure(explored), make_missing_value_table(explored)};
}

}  // namespace thalweg::explore
