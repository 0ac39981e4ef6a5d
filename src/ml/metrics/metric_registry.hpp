// The one list of the metrics that a Score can hold.
#pragma once

#include <cstdint>
#include <string_view>

namespace thalweg::ml {

// The values of a metric that indicate a better model. A descriptive metric has no direction.
enum class MetricDirection : std::uint8_t { lower, higher, nearer_zero, none };

enum class MetricUnit : std::uint8_t { none, target, squared_target, nats, percent, probability };

struct MetricInfo {
  std::string_view name, title;  // "log_loss", "Log loss".
  MetricDirection direction;
  MetricUnit unit = MetricUnit::none;
};

// `name` may have a qualifier after a colon, as in "auc:high". Throws std::invalid_argument if the
// metric is not registered.
const MetricInfo& get_metric_info(std::string_view name);

}  // namespace thalweg::ml
