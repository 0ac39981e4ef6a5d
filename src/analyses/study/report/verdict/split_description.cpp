#include "analyses/study/report/verdict/split_description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "ml/metrics/regression_metrics.hpp"

namespace thalweg::study {
namespace {

using SampleList = std::vector<Sample>;

std::string describe_mean_and_sd(const SampleList& samples, const std::string& unit) {
  const auto [mean, sum_squared_deviations] =
      stats::Moments::compute(map_to_vector(samples, &Sample::observed));
  const double sd =
      samples.size() < 2 ? missing_value : std::sqrt(sum_squared_deviations / (samples.size() - 1));
  return fmt::format("{} (standard deviation {})", document::format_with_unit(mean, unit),
                     document::format_with_unit(sd, unit));
}

double compute_overlap_fraction(const SampleList& training, const SampleList& test) {
  const std::pair period = get_time_range(training);
  if (std::isnan(period.first)) return missing_value;
  const double overlap_count = std::ranges::count_if(test, [&](const Sample& sample) {
    return sample.time >= period.first && sample.time <= period.second;
  });
  return overlap_count / test.size();
}

std::string describe_target_shift(const Analysis& analysis) {
  const Variable& target = analysis.target;
  if (has_classes(analysis)) {
    const auto format_positive_fraction = [&](const SampleList& samples) {
      return document::format_percent(
          static_cast<double>(
              std::ranges::count(samples, analysis.classes.positive_class, get_class_index)) /
          samples.size());
    };
    return fmt::format("{} is {} in {} of the training samples and {} of the test", target.name,
                       format_class_name(analysis, analysis.classes.positive_class),
                       format_positive_fraction(get_partition_samples(analysis, "train")),
                       format_positive_fraction(get_partition_samples(analysis, "test")));
  }
  return fmt::format("{} averages {} in training and {} in the test", target.name,
                     describe_mean_and_sd(get_partition_samples(analysis, "train"), target.unit),
                     describe_mean_and_sd(get_partition_samples(analysis, "test"), target.unit));
}

std::string describe_temporal_split(const Analysis& analysis) {
  return fmt::format(
      "Split by time, the model is tested on a period that it has never seen, as it will be in "
      "use. {}. "
      "A random split usually scores higher, since it hides any such change from the test.{}",
      describe_target_shift(analysis),
      has_classes(analysis) ? ""
                            : " The share of the variation accounted for (NSE) also falls where "
                              "the test samples vary less, even if the errors stay the same.");
}

std::string describe_random_split(const SampleList& training, const SampleList& test) {
  const double overlap_fraction = compute_overlap_fraction(training, test);
  if (std::isnan(overlap_fraction)) {
    return "Split at random, the model is tested on samples drawn from among those that it learned "
           "from. "
           "That does not show how it will do at another time or place, where it usually does "
           "worse.";
  }
  return fmt::format(
      "Split at random, {} of the test samples come from within the training period, so the model "
      "has seen the same seasons and events. "
      "The score is for samples taken between others in this record. A split by time shows how it "
      "will do later, which is usually worse.",
      document::format_percent(overlap_fraction));
}

}  // namespace

std::string_view get_split_kind(const Analysis& analysis) {
  return std::string_view(analysis.split).substr(0, analysis.split.find(':'));
}

bool is_random_split(const Analysis& analysis) {
  return get_split_kind(analysis) == "random" || get_split_kind(analysis) == "stratified";
}

std::string describe_split_difference(const Analysis& random_analysis,
                                      const Analysis& temporal_analysis) {
  return fmt::format(
      "At random, {} of the test samples come from within the training period, so the model has "
      "seen their seasons and events. "
      "By time it has not: {}. For samples still to come, go by the split by time.",
      document::format_percent(
          compute_overlap_fraction(get_partition_samples(random_analysis, "train"),
                                   get_partition_samples(random_analysis, "test"))),
      describe_target_shift(temporal_analysis));
}

std::string describe_split(const Analysis& analysis) {
  const SampleList training = get_partition_samples(analysis, "train"),
                   test = get_partition_samples(analysis, "test");
  if (test.empty()) return {};
  if (is_random_split(analysis)) return describe_random_split(training, test);
  if (get_split_kind(analysis) == "time") return describe_temporal_split(analysis);
  if (get_split_kind(analysis) == "order") {
    return fmt::format(
        "Split in the file’s order, the model is tested on the last rows, which it has never seen. "
        "{}. "
        "A random split scores too high where each row resembles the one before it.",
        describe_target_shift(analysis));
  }
  return "Split by group, the model is tested on groups that it has never seen. A random split "
         "usually scores higher, since it tests on groups that the model already knows.";
}

}  // namespace thalweg::study
