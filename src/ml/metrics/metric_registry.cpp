#include "ml/metrics/metric_registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace thalweg::ml {

const MetricInfo& get_metric_info(std::string_view name) {
  static constexpr auto metrics = std::to_array<MetricInfo>({
      {"rmse", "RMSE", MetricDirection::lower, MetricUnit::target},
      {"mae", "MAE", MetricDirection::lower, MetricUnit::target},
      {"mse", "MSE", MetricDirection::lower, MetricUnit::squared_target},
      {"r", "r", MetricDirection::higher},
      {"r2", "R²", MetricDirection::higher},
      {"nse", "NSE", MetricDirection::higher},
      {"kge", "KGE", MetricDirection::higher},
      {"pbias", "PBIAS", MetricDirection::nearer_zero, MetricUnit::percent},
      {"cvrmse", "CVRMSE", MetricDirection::nearer_zero, MetricUnit::percent},
      {"coverage", "Coverage", MetricDirection::none},
      {"interval_score", "Interval score", MetricDirection::lower, MetricUnit::target},
      {"log_loss", "Log loss", MetricDirection::lower, MetricUnit::nats},
      {"brier", "Brier", MetricDirection::lower},
      {"auc", "AUC", MetricDirection::higher},
      {"accuracy", "Accuracy", MetricDirection::higher},
      {"kappa", "Kappa", MetricDirection::higher},
      {"mcc", "MCC", MetricDirection::higher},
      {"flagged", "Flagged", MetricDirection::none},
      {"precision", "Precision", MetricDirection::higher},
      {"sensitivity", "Sensitivity", MetricDirection::higher},
      {"f1", "F1", MetricDirection::higher},
      {"accuracy_ratio", "Accuracy ratio", MetricDirection::higher},
      {"enrichment", "Enrichment", MetricDirection::none},
      {"enrichment_p", "p", MetricDirection::none, MetricUnit::probability},
  });
  const auto match = std::ranges::find(metrics, name.substr(0, name.find(':')), &MetricInfo::name);
  if (match == metrics.end())
    throw std::invalid_argument(fmt::format("The metric \"{}\" is not registered.", name));
  return *match;
}

}  // namespace thalweg::ml
