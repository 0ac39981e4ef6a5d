#include <fmt/core.h>

#include "analyses/explore/report/export_tables.hpp"
#include "base/sequence.hpp"
#include "table/time.hpp"

namespace thalweg::explore {
namespace {

using ExportRow = document::ExportTable::Row;

// A censored statistic is written in laboratory notation ("<0.05"), so that it is not parsed as a
// measured value.
document::ExportTable::Cell make_statistic_cell(Measurement statistic) {
  if (!statistic.is_censored()) return statistic.low;
  if (std::isnan(statistic.limit())) return "ND";
  return fmt::format("{}{}", statistic.is_above_limit() ? ">=" : "<", statistic.limit());
}

document::ExportTable make_statistics_export(const Exploration& exploration) {
  return {"statistics",
          {"variable", "unit", "count", "gaps", "non_detects", "over_range", "method", "mean",
           "least_mean", "sd", "minimum", "lower_quartile", "median", "upper_quartile", "maximum",
           "first_time", "last_time", "longest_wait_from", "longest_wait_to"},
          exploration.numeric_profiles.size(),
          [&exploration](std::size_t i) -> ExportRow {
            const NumericProfile& profile = exploration.numeric_profiles[i];
            const stats::SummaryStatistics& summary = profile.statistics;
            return {profile.name,
                    profile.unit,
                    summary.count,
                    summary.missing_count,
                    summary.non_detect_count,
                    summary.over_range_count,
                    summary.non_detect_count > 0 ? "kaplan_meier" : "ordinary",
                    summary.mean,
                    summary.mean_lower_bound,
                    summary.stddev,
                    make_statistic_cell(summary.minimum),
                    make_statistic_cell(summary.lower_quartile),
                    make_statistic_cell(summary.median),
                    make_statistic_cell(summary.upper_quartile),
                    make_statistic_cell(summary.maximum),
                    table::format_time(profile.first_time),
                    table::format_time(profile.last_time),
                    table::format_time(profile.longest_gap_begin),
                    table::format_time(profile.longest_gap_end)};
          }};
}

document::ExportTable make_export_table(std::string name, std::vector<std::string> columns,
                                        std::vector<ExportRow> rows) {
  const std::size_t row_count = rows.size();
  return {std::move(name), std::move(columns), row_count,
          [stored_rows = std::move(rows)](std::size_t i) { return stored_rows[i]; }};
}

document::ExportTable make_categories_export(const Exploration& exploration) {
  std::vector<ExportRow> rows;
  for (const CategoryProfile& category : exploration.category_profiles) {
    for (const auto& [name, count] : category.levels) rows.push_back({category.name, name, count});
    if (category.missing_count > 0) rows.push_back({category.name, "", category.missing_count});
  }
  return make_export_table("categories", {"variable", "value", "count"}, std::move(rows));
}

document::ExportTable make_correlations_export(const Exploration& exploration) {
  std::vector<ExportRow> rows;
  for (std::size_t i = 0; i < exploration.compared.size(); ++i) {
    for (std::size_t j = i + 1; j < exploration.compared.size(); ++j) {
      const auto& [sample_count, pearson, spearman] = exploration.correlations[i][j];
      rows.push_back({exploration.compared[i].name, exploration.compared[j].name, sample_count,
                      pearson, spearman});
    }
  }
  return make_export_table("correlations", {"variable", "other", "count", "pearson", "spearman"},
                           std::move(rows));
}

document::ExportTable make_anova_export(const Exploration& exploration) {
  return make_export_table(
      "anova",
      {"variable", "outliers", "rest", "outliers_median", "rest_median", "shift", "f", "p",
       "holm_p"},
      map_to_vector(exploration.contrasts, [&](const OutlierContrast& contrast) -> ExportRow {
        return {exploration.compared[contrast.variable].name,
                contrast.outliers.count,
                contrast.inliers.count,
                make_statistic_cell(contrast.outliers.median),
                make_statistic_cell(contrast.inliers.median),
                contrast.mean_z_difference,
                contrast.anova.f,
                contrast.anova.p,
                contrast.adjusted_p};
      }));
}

}  // namespace

std::vector<document::ExportTable> make_variable_tables(const Exploration& exploration) {
  return {make_statistics_export(exploration), make_categories_export(exploration),
          make_correlations_export(exploration), make_anova_export(exploration)};
}

}  // namespace thalweg::explore
