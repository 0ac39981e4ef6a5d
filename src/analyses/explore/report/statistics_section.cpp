#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/formatting.hpp"
#include "document/variables/variable_figures.hpp"

namespace thalweg::explore {
namespace {

constexpr std::size_t max_levels_listed = 6;

std::string format_mean_range(const stats::SummaryStatistics& statistics) {
  if (statistics.count > 0 && statistics.non_detect_count == statistics.count)
    return format_censored_statistic(statistics.maximum);
  const std::string lower_text = document::format_fixed(statistics.mean_lower_bound,
                                                        document::choose_decimals(statistics.mean)),
                    upper_text = document::format_significant(statistics.mean);
  return lower_text == upper_text || statistics.mean_lower_bound == statistics.mean
             ? upper_text
             : lower_text + "–" + upper_text;
}

document::TableBlock::Row make_statistics_row(const NumericProfile& profile) {
  const stats::SummaryStatistics& statistics = profile.statistics;
  return {{document::format_variable_label(profile.name, profile.unit),
           std::to_string(statistics.count), std::to_string(statistics.non_detect_count),
           format_mean_range(statistics), document::format_significant(statistics.stddev),
           format_censored_statistic(statistics.minimum),
           format_censored_statistic(statistics.lower_quartile),
           format_censored_statistic(statistics.median),
           format_censored_statistic(statistics.upper_quartile),
           format_censored_statistic(statistics.maximum)}};
}

std::string describe_censoring(std::span<const NumericProfile> profiles) {
  const auto has_nonzero_count = [&](std::size_t stats::SummaryStatistics::* count) {
    return std::ranges::any_of(
        profiles, [&](const NumericProfile& profile) { return profile.statistics.*count > 0; });
  };
  std::string note;
  if (has_nonzero_count(&stats::SummaryStatistics::non_detect_count)) {
    note =
        "A variable with non-detects has Kaplan-Meier estimates, for which nothing is substituted. "
        "Its mean may be a range, from the results under the lowest limit being zero to their "
        "being "
        "at that limit, and its SD has them at the limit. ";
  }
  if (has_nonzero_count(&stats::SummaryStatistics::over_range_count))
    note += "A result over range counts as its limit, so its variable’s mean and SD are too low.";
  return note;
}

document::TableBlock::Row make_statistics_row(const CategoryProfile& category) {
  auto levels = map_to_vector(
      std::span(category.levels).first(std::min(category.levels.size(), max_levels_listed)),
      [](const auto& level) { return fmt::format("{} ({})", level.name, level.count); });
  return {{category.name, join(levels), std::to_string(category.levels.size()),
           std::to_string(category.missing_count)}};
}

}  // namespace

std::string format_censored_statistic(Measurement statistic) {
  if (!statistic.is_censored()) return document::format_significant(statistic.low);
  if (std::isnan(statistic.limit())) return "ND";
  return statistic.is_above_limit() ? "≥" + document::format_significant(statistic.low)
                                    : fmt::format("<{:g}", statistic.high);
}

document::Blocks make_statistics_section(const Exploration& exploration) {
  const auto make_row = [](const auto& profile) { return make_statistics_row(profile); };
  return {document::Heading{"Statistics"},
          document::TableBlock{.caption = "Each variable, over all the samples that have it.",
                               .columns = {"Variable", "Results", "Non-detects", "Mean", "SD",
                                           "Minimum", "25%", "Median", "75%", "Maximum"},
                               .rows = map_to_vector(exploration.numeric_profiles, make_row),
                               .note = describe_censoring(exploration.numeric_profiles)},
          document::TableBlock{.caption = "The variables that are categories.",
                               .columns = {"Variable", "Commonest values", "Values", "Gaps"},
                               .text_column_count = 2,
                               .rows = map_to_vector(exploration.category_profiles, make_row)}};
}

}  // namespace thalweg::explore
