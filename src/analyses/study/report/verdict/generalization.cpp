#include "analyses/study/report/verdict/summary_context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_stations_named = 3;

std::vector<std::string> describe_stations(const SummaryContext& context) {
  const StationSummary& summary = context.primary.station_summary;
  if (summary.station_count == 0 || context.assessment.skill_status == SkillStatus::untested)
    return {};
  std::vector<StationResult> negative_skill_stations = filter_to_vector(
      context.primary.stations, [](const StationResult& station) { return station.skill < 0; });
  std::ranges::stable_sort(negative_skill_stations, {}, &StationResult::skill);
  truncate_to(negative_skill_stations, max_stations_named);
  // After a sentence on a validation, the subject would otherwise be ambiguous.
  const std::string subject =
      context.assessment.validations.empty()
          ? "It"
          : fmt::format("On {}, it", format_partition_phrase(context.partition));
  std::vector sentences{fmt::format(
      "{} beats {} at {} of {}{}.", subject, context.describe_naive_baseline(context.partition),
      summary.better_count, format_count(summary.station_count, "station"),
      negative_skill_stations.empty()
          ? ""
          : ", and loses most at " + document::format_list(map_to_vector(
                                         negative_skill_stations, &StationResult::station)))};
  if (summary.negative_nse_count > 0) {
    sentences.push_back(
        fmt::format("At {} of the {} with enough samples to tell, its errors are larger than the "
                    "changes in {}.",
                    summary.negative_nse_count, format_count(summary.nse_count, "station"),
                    context.analysis.target.name));
  }
  return sentences;
}

std::string describe_ablation(const SummaryContext& context, const FeatureAblation& ablation) {
  const Analysis& analysis = context.analysis;
  const bool is_probe = ablation.kind == "probe";
  if (ablation.inputs.empty()) {
    return is_probe ? "No input is known to come from a probe."
                    : fmt::format("No input is known sooner than {}.", analysis.target.name);
  }
  std::string source =
      is_probe ? "field readings alone" : "inputs known sooner than " + analysis.target.name;
  if (ablation.kind == "location") source = "location alone";
  const auto get_score = [&](const std::string& metric) {
    return ml::get_score_value(ablation.scores, context.partition, metric);
  };
  if (!has_classes(analysis)) {
    return fmt::format("From {}, it is off by {} on average{}.", source,
                       context.format_in_target_unit(get_score("mae")),
                       is_network(analysis, context.partition) ? " over all stations" : "");
  }
  const std::string& positive_class = analysis.classes.names[analysis.classes.positive_class];
  const double sensitivity = get_score("sensitivity:" + positive_class);
  if (std::isnan(sensitivity))
    return fmt::format("From {}, it flags {}.", source,
                       document::format_percent(get_score("flagged")));
  return fmt::format("From {}, it finds {} by flagging {}.", source,
                     document::format_percent(sensitivity),
                     document::format_percent(get_score("flagged")));
}

}  // namespace

std::string describe_generalization(const SummaryContext& context) {
  std::vector<std::string> sentences;
  // The headline already describes the first validation.
  for (const ValidationAssessment& validation : std::views::drop(context.assessment.validations, 1))
    sentences.push_back(describe_validation(context, validation));
  sentences.append_range(describe_stations(context));
  const std::vector<FeatureAblation>& ablations = context.analysis.ablations;
  for (const FeatureAblation& ablation : ablations) {
    const bool repeats_probes = ablation.kind == "sooner" && ablations.front().kind == "probe" &&
                                !ablation.inputs.empty() &&
                                ablation.inputs == ablations.front().inputs;
    sentences.push_back(repeats_probes ? fmt::format("Only those are known sooner than {}.",
                                                     context.analysis.target.name)
                                       : describe_ablation(context, ablation));
  }
  return join(sentences, " ");
}

}  // namespace thalweg::study
