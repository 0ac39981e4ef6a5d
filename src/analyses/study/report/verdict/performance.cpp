#include "analyses/study/report/verdict/summary_context.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::study {
namespace {

// Compares the pooled NSE with that of the station means, because between-station variance is easy
// to explain and inflates a pooled NSE.
std::string describe_pooled_fit(const SummaryContext& context) {
  const Skill* skill = find_skill_over(context.analysis, context.partition, "mean");
  if (skill == nullptr || !uses_station_means(context.analysis, context.partition)) return {};
  const double baseline_nse =
      ml::get_score_value(context.analysis.trials[skill->trial].scores, context.partition, "nse");
  if (baseline_nse <= 0 || context.get_score("nse") <= 0) return {};
  return fmt::format(" Pooling the stations gives {}; their averages alone give {}.",
                     document::format_percent(context.get_score("nse")),
                     document::format_percent(baseline_nse));
}

std::string describe_fit(const SummaryContext& context) {
  const double fit = context.primary.fit;
  if (!std::isfinite(fit)) return {};
  const std::string explained_text = fit > 0 ? document::format_percent(fit) : "none";
  if (!is_network(context.analysis, context.partition))
    return fmt::format(" It accounts for {} of the variation (NSE {}).", explained_text,
                       document::format_fixed(fit, 2));
  return fmt::format(
      " It accounts for {} of the variation {}.{}", explained_text,
      context.primary.station_summary.has_representative_nse()
          ? fmt::format("at the typical station (median NSE {})", document::format_fixed(fit, 2))
          : "around each station’s average",
      describe_pooled_fit(context));
}

// Returns "" if `mean` is not positive, because PBIAS then has the wrong sign or is undefined.
std::string describe_bias(const SummaryContext& context, double mean) {
  const double fraction = context.get_score("pbias") / 100;
  if (mean <= 0 || !std::isfinite(fraction) || std::abs(fraction) < 0.05) return {};
  return fmt::format(" Overall it reads {} too {}.", document::format_percent(std::abs(fraction)),
                     fraction > 0 ? "high" : "low");
}

// Counts missed exceedances and false alarms, which a low average error can hide and which matter
// for a permit.
std::string describe_exceedances(const SummaryContext& context) {
  if (!context.analysis.grading.limit) return {};
  const ml::DetectionCounts& counts =
      get_evaluation(context.best_trial, context.partition).limit.exceedances;
  if (counts.positive_count == 0) {
    return fmt::format(
        " None breaches the limit ({}), so they cannot show that it would catch a breach.",
        describe_limit(context.analysis));
  }
  return fmt::format(" Its estimates miss {} of {} in breach of the limit ({}), and raise {}.",
                     counts.get_false_negative_count(),
                     format_count(counts.positive_count, "sample"),
                     describe_limit(context.analysis),
                     format_count(counts.get_false_positive_count(), "false alarm"));
}

// A unit is never assumed, because the same parameter is reported in several units.
std::string describe_missing_unit(const Variable& target) {
  if (!target.unit.empty() || target.determinand.empty() || target.determinand == "pH") return {};
  return fmt::format(" These amounts are in the unit of {}, which the file does not state.",
                     target.name);
}

std::string describe_coverage(const SummaryContext& context) {
  const double fraction = context.get_score("coverage");
  if (std::isnan(fraction)) return {};
  return fmt::format(" Its {:g}% intervals hold {} of the measured values.{}",
                     100 * context.result.interval_level, document::format_percent(fraction),
                     context.partition == "cv"
                         ? " They were sized on these same samples, so that is no test."
                         : "");
}

}  // namespace

std::string describe_primary_samples(const SummaryContext& context) {
  const std::size_t count =
      get_predictions(context.best_trial, context.partition).sample_indices.size();
  if (context.partition == "train")
    return fmt::format("the {} that it was fitted to", format_count(count, "sample"));
  if (context.partition == "cv")
    return format_count(count, "sample") + " held out in turn by cross-validation";
  if (context.partition != "test")
    return fmt::format("{} of “{}”", format_count(count, "sample"), context.partition);
  const bool is_later = context.analysis.split.starts_with("time");
  return format_count(count, is_later ? "later sample" : "sample") + " that it was not fitted to";
}

std::string describe_regression_performance(const SummaryContext& context) {
  const std::vector<double> observed =
      map_to_vector(get_partition_samples(context.analysis, context.partition), &Sample::observed);
  const double mean = stats::Moments::compute(observed).mean;
  const std::string typical_error =
      is_network(context.analysis, context.partition)
          ? fmt::format(", and by {} at the typical (median) station",
                        context.format_in_target_unit(context.primary.station_summary.median_mae))
          : "";
  return fmt::format("On {}, it is off by {} on average{}. The measured average is {}.",
                     describe_primary_samples(context),
                     context.format_in_target_unit(context.get_score("mae")), typical_error,
                     context.format_in_target_unit(mean)) +
         describe_missing_unit(context.analysis.target) +
         (context.analysis.uses_censored_likelihood
              ? " An estimate that agrees with a “<” or “>” result counts as exact."
              : "") +
         describe_fit(context) + describe_bias(context, mean) + describe_coverage(context) +
         describe_exceedances(context);
}

}  // namespace thalweg::study
