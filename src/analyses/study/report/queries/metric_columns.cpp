#include "analyses/study/report/queries/metric_columns.hpp"

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {

std::string get_metric_title(std::string_view name) {
  return std::string(ml::get_metric_info(name).title);
}

MetricColumn make_metric_column(std::string_view name, std::string_view title_suffix) {
  const ml::MetricInfo& metric = ml::get_metric_info(name);
  MetricColumn column{std::string(name), std::string(metric.title).append(title_suffix),
                      metric.unit};
  if (metric.unit == ml::MetricUnit::percent) column.decimals = 1;
  if (metric.unit == ml::MetricUnit::probability) column.decimals = 4;
  return column;
}

std::vector<MetricColumn> make_metric_columns(std::initializer_list<std::string_view> names) {
  return map_to_vector(names, [](std::string_view name) { return make_metric_column(name); });
}

std::string get_error_name(const Analysis& analysis) {
  return has_classes(analysis) ? "log loss" : "RMSE";
}

std::vector<MetricColumn> list_brief_metrics(const Analysis& analysis) {
  return has_classes(analysis) ? make_metric_columns({"log_loss", "kappa", "mcc", "auc"})
                               : make_metric_columns({"rmse", "mae", "r", "nse"});
}

std::vector<MetricColumn> list_class_metrics(const std::string& name) {
  return make_metric_columns({"precision:" + name, "sensitivity:" + name, "f1:" + name});
}

std::vector<std::string> format_score_cells(const Analysis& analysis,
                                            const std::vector<MetricColumn>& metrics,
                                            std::span<const ml::Score> scores,
                                            std::string_view partition, std::string_view decision) {
  return map_to_vector(metrics, [&](const MetricColumn& metric) {
    return document::format_fixed(
        metric.factor * ml::get_score_value(scores, partition, metric.name, decision),
        metric.is_error() ? get_error_decimals(analysis) : metric.decimals);
  });
}

int get_error_decimals(const Analysis& analysis) {
  return document::choose_decimals(
      get_primary_score(analysis, get_best_trial(analysis), get_error_metric(analysis).name));
}

}  // namespace thalweg::study
