#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/formatting.hpp"
#include "stats/statistics.hpp"
#include "table/time.hpp"

namespace thalweg::explore {
namespace {

constexpr std::size_t max_findings_named = 4, min_correlation_sample_count = 20;

struct RankedPhrase {
  double magnitude;
  std::string text;
};

// Returns a list of the largest `phrases` whose magnitude is at least `min_magnitude`, or "" if
// there are none.
std::string format_largest(std::vector<RankedPhrase> phrases, double min_magnitude) {
  std::erase_if(phrases,
                [&](const RankedPhrase& phrase) { return !(phrase.magnitude >= min_magnitude); });
  if (phrases.empty()) return {};
  std::ranges::stable_sort(phrases, std::greater{}, &RankedPhrase::magnitude);
  auto texts = map_to_vector(phrases, &RankedPhrase::text);
  if (texts.size() > max_findings_named + 1) {
    texts.resize(max_findings_named);
    texts.push_back(fmt::format("{} more", phrases.size() - max_findings_named));
  }
  return document::format_list(texts);
}

Diagnostic describe_table_size(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  const std::size_t variable_count =
      exploration.numeric_profiles.size() + exploration.category_profiles.size();
  const std::size_t station_count =
      explored.stations.names.size() - std::ranges::contains(explored.stations.names, "");
  std::string extent = station_count > 0 ? " at " + format_count(station_count, "station") : "";
  if (const std::vector<double> times = stats::drop_missing(exploration.times); !times.empty()) {
    extent += fmt::format(", from {} to {}", table::format_time_compact(times.front()),
                          table::format_time_compact(times.back()));
  }
  return make_diagnostic({"table_size", "{samples} of {variables}{extent}."},
                         {{"samples", format_count(explored.file_rows.size(), "sample")},
                          {"variables", format_count(variable_count, "variable")},
                          {"extent", extent}});
}

std::vector<RankedPhrase> list_fraction_phrases(const Exploration& exploration, auto get_fraction) {
  return map_to_vector(exploration.numeric_profiles, [&](const NumericProfile& profile) {
    const double fraction = get_fraction(profile.statistics);
    return RankedPhrase{fraction,
                        document::append_unit(profile.name, document::format_percent(fraction))};
  });
}

std::vector<RankedPhrase> list_correlation_phrases(const Exploration& exploration) {
  std::vector<RankedPhrase> pairs;
  for (std::size_t i = 0; i < exploration.compared.size(); ++i) {
    for (std::size_t j = i + 1; j < exploration.compared.size(); ++j) {
      const features::Correlation& pair = exploration.correlations[i][j];
      if (pair.sample_count < min_correlation_sample_count) continue;
      pairs.push_back(
          {std::abs(pair.spearman),
           fmt::format("{} with {} ({})", exploration.compared[i].name,
                       exploration.compared[j].name, document::format_fixed(pair.spearman, 2))});
    }
  }
  return pairs;
}

Diagnostic describe_outliers(const Exploration& exploration) {
  const auto shifts = map_to_vector(exploration.contrasts, [&](const OutlierContrast& contrast) {
    return RankedPhrase{contrast.adjusted_p < 0.05 ? contrast.anova.f : missing_value,
                        document::append_unit(exploration.compared[contrast.variable].name,
                                              contrast.mean_z_difference > 0 ? "higher" : "lower")};
  });
  const std::string variables = format_largest(shifts, 0);
  return make_diagnostic(
      {"outliers_flagged",
       "The most unusual {percent}% of the samples ({count}) are flagged as outliers. Nothing is "
       "removed.{contrast}"},
      {{"percent", fmt::format("{:g}", 100 * exploration.settings.outlier_fraction)},
       {"count", exploration.outliers.flagged.size()},
       {"contrast",
        variables.empty() ? "" : " On average they differ most in " + variables + "."}});
}

}  // namespace

std::vector<Diagnostic> list_exploration_findings(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  const auto get_missing_fraction = [](const stats::SummaryStatistics& statistics) {
    return stats::divide_or_nan(statistics.missing_count,
                                statistics.missing_count + statistics.count);
  };
  const auto get_non_detect_fraction = [](const stats::SummaryStatistics& statistics) {
    return stats::divide_or_nan(statistics.non_detect_count, statistics.count);
  };
  const auto constants =
      map_to_vector(exploration.numeric_profiles, [](const NumericProfile& profile) {
        return RankedPhrase{
            profile.statistics.stddev == 0 && profile.statistics.non_detect_count == 0
                ? 1
                : missing_value,
            profile.name};
      });
  std::vector<Diagnostic> findings{describe_table_size(explored)};
  const auto add_finding = [&](const DiagnosticKind& kind, const std::string& variables) {
    if (!variables.empty()) findings.push_back(make_diagnostic(kind, {{"variables", variables}}));
  };
  add_finding({"often_missing", "Missing in a tenth of the samples or more: {variables}."},
              format_largest(list_fraction_phrases(exploration, get_missing_fraction), 0.1));
  add_finding(
      {"often_not_detected", "Not detected in a tenth of the results or more: {variables}."},
      format_largest(list_fraction_phrases(exploration, get_non_detect_fraction), 0.1));
  add_finding({"constant_variables", "The same in every sample: {variables}."},
              format_largest(constants, 1));
  add_finding({"strong_correlations", "Strongly correlated, by rank: {variables}."},
              format_largest(list_correlation_phrases(exploration), 0.7));
  if (!exploration.outliers.flagged.empty()) findings.push_back(describe_outliers(exploration));
  return findings;
}

}  // namespace thalweg::explore
