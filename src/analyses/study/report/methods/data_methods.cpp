#include "analyses/study/report/methods/methods.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/learner_texts.hpp"
#include "analyses/study/report/verdict/split_description.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "table/time.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_inputs_in_methods = 15;

std::string describe_prediction_task(const Analysis& analysis) {
  const std::string target = document::append_unit(analysis.target.name, analysis.target.unit);
  std::string inputs = format_count(analysis.inputs.size(), "input");
  if (analysis.inputs.size() <= max_inputs_in_methods)
    inputs += " (" + document::format_list(map_to_vector(analysis.inputs, &Variable::name)) + ")";
  if (!analysis.horizon.empty())
    inputs += fmt::format(" as known {} before each sample", analysis.horizon);
  if (!has_classes(analysis))
    return fmt::format("We {} {} from {}", analysis.horizon.empty() ? "estimated" : "forecast",
                       target, inputs);
  const auto classes =
      map_to_vector(make_indices(analysis.classes.names.size()), [&](std::size_t class_index) {
        return document::append_unit(analysis.classes.names[class_index],
                                     format_class_range(analysis, class_index));
      });
  return fmt::format("We sorted {} into the classes {} from {}", analysis.target.name,
                     document::format_list(classes), inputs);
}

std::string describe_dataset(const Analysis& analysis) {
  std::set<std::string_view> stations;
  const auto [first, last] = get_time_range(analysis.samples);
  for (const Sample& sample : analysis.samples) {
    if (!sample.station.empty()) stations.insert(sample.station);
  }
  std::string text = ", using " + format_count(analysis.samples.size(), "sample");
  if (!analysis.group.empty()) text += " of the group “" + analysis.group + "”";
  if (stations.size() > 1) text += " from " + format_count(stations.size(), "station");
  if (first < last)
    text += fmt::format(", taken between {} and {}", table::format_time_compact(first),
                        table::format_time_compact(last));
  return text + ".";
}

// Applies `predicate` to each variable's last summary, which covers all samples.
bool has_matching_variable(const Analysis& analysis, const auto& predicate) {
  const auto is_match = [&](const Variable& variable) {
    return !variable.summaries.empty() && predicate(variable.summaries.back());
  };
  return std::ranges::any_of(analysis.inputs, is_match) ||
         (!has_classes(analysis) && !analysis.uses_censored_likelihood &&
          is_match(analysis.target));
}

std::string describe_default_imputation(const Analysis& analysis) {
  const Trial* preferred = find_preferred_trial(analysis);
  return fmt::format(
      " For {}the linear model, missing inputs were imputed from the sample’s other inputs. Any "
      "other "
      "learner followed its own rule where it has one, and otherwise took the training mean{}.",
      preferred != nullptr ? fmt::format("{} and ", get_traits(*preferred).noun_phrase) : "",
      preferred != nullptr
          ? "; if chosen, it was then scored with imputation of the inputs that were rarely missing"
          : "");
}

std::string describe_gross_error_treatment(const Analysis& analysis) {
  if (!std::ranges::contains(analysis.warnings, "gross_error", &Diagnostic::code)) return {};
  return " Samples with an apparent recording error were kept out of training, but not out of any "
         "held-out score.";
}

std::string describe_preprocessing_method(const Analysis& analysis, References& references) {
  const auto& [impute, encode, scale, transform] = analysis.preprocessing;
  std::string text;
  if (analysis.uses_censored_likelihood)
    text += " Censored results of the target were fitted as intervals, by a censored likelihood" +
            references.cite("tobit") + ", and scored by the distance from the interval.";
  if (has_matching_variable(analysis, [](const PartitionStatistics& summary) {
        return summary.censored_count > 0;
      })) {
    text += fmt::format(
        " Non-detects{} were taken as half their limit (or, without one, half the least positive "
        "training value), and results above a limit as that limit.",
        analysis.uses_censored_likelihood || has_classes(analysis) ? " among the inputs" : "");
  }
  if (has_matching_variable(analysis, [&](const PartitionStatistics& summary) {
        return summary.count < analysis.samples.size();
      })) {
    text += impute == "none"
                ? describe_default_imputation(analysis)
                : fmt::format(" Missing inputs took the training {}, or the commonest category.",
                              impute);
  }
  if (encode == "label" && !std::ranges::all_of(analysis.inputs, &std::vector<std::string>::empty,
                                                &Variable::categories))
    text += " Categories were label-encoded.";
  if (scale != "none")
    text += fmt::format(" Inputs were {} on the training samples.",
                        scale == "z" ? "standardised" : "min–max scaled");
  if (transform == "log" && !has_classes(analysis))
    text +=
        " Models fitted the logarithm of the target, and were retransformed with a smearing "
        "factor" +
        references.cite("smearing") + ".";
  return text;
}

std::string describe_split_method(const Analysis& analysis) {
  const std::size_t training_count = get_partition_samples(analysis, "train").size(),
                    test_count = get_partition_samples(analysis, "test").size();
  const std::string kind(get_split_kind(analysis));
  if (test_count == 0)
    return fmt::format(" The models were trained on {}, with no test set.",
                       format_count(training_count, "sample"));
  if (kind == "time")
    return fmt::format(
        " The earliest {} samples trained the models, and the latest {} were held out for "
        "testing.{}",
        training_count, test_count,
        analysis.horizon.empty()
            ? ""
            : " Samples whose results were not yet known at the first forecast of the test, or of "
              "a fold, were kept from its training.");
  if (kind == "order")
    return fmt::format(
        " In the table’s order, the first {} samples trained the models, and the last {} were held "
        "out for testing.",
        training_count, test_count);
  std::string split_method =
      kind == "group" ? "by whole groups (" + analysis.split + ")" : "at random";
  if (kind == "stratified")
    split_method +=
        has_classes(analysis) ? ", stratified by class," : ", stratified on the target,";
  return fmt::format(" The samples were divided {} into {} for training and {} for testing.",
                     split_method, training_count, test_count);
}

std::string describe_outlier_removal(const Analysis& analysis, References& references) {
  const std::size_t count = analysis.removed_outlier_count;
  if (count == 0) return {};
  return fmt::format(
      " A one-class SVM{} removed another {} from training, as outlying in the inputs.",
      references.cite("one_class"), format_count(count, "sample"));
}

}  // namespace

std::string write_data_methods(const Result& result, const Analysis& analysis,
                               References& references) {
  std::string text =
      describe_prediction_task(analysis) + describe_dataset(analysis) +
      describe_preprocessing_method(analysis, references) + describe_split_method(analysis) +
      describe_outlier_removal(analysis, references) + describe_gross_error_treatment(analysis);
  for (const std::string& partition : analysis.external_test_names)
    text += fmt::format(" Another {} (“{}”) served for independent validation.",
                        format_count(get_partition_samples(analysis, partition).size(), "sample"),
                        partition);
  if (result.analyses.size() > 1)
    text +=
        fmt::format(" This is one of {} analyses, which differ in their target, group or split.",
                    result.analyses.size());
  return text;
}

}  // namespace thalweg::study
