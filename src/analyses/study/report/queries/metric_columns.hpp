// The metrics of ml::get_metric_info as the columns of a table.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analyses/study/result.hpp"
#include "ml/metrics/metric_registry.hpp"

namespace thalweg::study {

struct MetricColumn {
  std::string name, title;
  ml::MetricUnit unit = ml::MetricUnit::none;
  int decimals = 3;  // In the HTML report, get_error_decimals overrides this for an error.
  double factor = 1;

  bool is_error() const {
    return unit == ml::MetricUnit::target || unit == ml::MetricUnit::squared_target ||
           unit == ml::MetricUnit::nats;
  }
};

// Returns the registered title of the metric `name`.
std::string get_metric_title(std::string_view name);
// The column's title is the metric's title followed by `title_suffix`.
MetricColumn make_metric_column(std::string_view name, std::string_view title_suffix = {});
std::vector<MetricColumn> make_metric_columns(std::initializer_list<std::string_view> names);

// Returns the name of the error metric for use in a sentence.
std::string get_error_name(const Analysis& analysis);
// Returns the four metrics shown in narrow tables.
std::vector<MetricColumn> list_brief_metrics(const Analysis& analysis);
// Returns the precision, sensitivity and F1 of the class `name`.
std::vector<MetricColumn> list_class_metrics(const std::string& name);

// Returns one formatted cell per metric.
std::vector<std::string> format_score_cells(const Analysis& analysis,
                                            const std::vector<MetricColumn>& metrics,
                                            std::span<const ml::Score> scores,
                                            std::string_view partition,
                                            std::string_view decision = {});
// Returns the decimals that suit the best trial's error. All errors use them, so that columns
// align.
int get_error_decimals(const Analysis& analysis);

}  // namespace thalweg::study
