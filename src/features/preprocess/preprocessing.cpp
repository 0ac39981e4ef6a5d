#include "features/preprocess/preprocessing.hpp"

#include <algorithm>
#include <cmath>

#include "stats/statistics.hpp"

namespace thalweg::features {
namespace {

double find_mode(std::span<const double> categories) {
  std::vector<std::size_t> counts(static_cast<std::size_t>(std::ranges::max(categories)) + 1);
  for (const double category : categories) ++counts[static_cast<std::size_t>(category)];
  return std::ranges::max_element(counts) - counts.begin();
}

}  // namespace

std::vector<Option> get_options(PreprocessingOptions& options) {
  return {
      {"impute",
       &options.impute,
       "What fills an input's gaps. With none, the blend, the linear model and the saved model "
       "estimate them from the other inputs.",
       {},
       {"none", "mean", "median"}},
      {"encode",
       &options.encode,
       "Whether categories stay sets, or become numbers in alphabetical order.",
       {},
       {"native", "label"}},
      {"scale",
       &options.scale,
       "How inputs are scaled. Scores stay in the target's unit.",
       {},
       {"none", "minmax", "z"}},
      {"transform",
       &options.transform,
       "Whether models fit the target or its log.",
       {},
       {"none", "log"}},
  };
}

ImputerScaler ImputerScaler::fit(std::span<const double> values, bool is_category,
                                 const PreprocessingOptions& options) {
  ImputerScaler scaler;
  if (options.impute == "none" && options.scale == "none") return scaler;
  const std::vector<double> present_values = stats::drop_missing(values);
  if (present_values.empty()) return scaler;
  const stats::Moments moments = stats::Moments::compute(present_values);
  if (options.impute == "mean") scaler.fill_value = moments.mean;
  if (options.impute == "median")
    scaler.fill_value = stats::compute_sample_quantile(present_values, 0.5);
  if (is_category && options.impute != "none") scaler.fill_value = find_mode(present_values);
  if (is_category && options.encode == "native") return scaler;

  const auto [min_value, max_value] = std::ranges::minmax(present_values);
  if (options.scale == "minmax") scaler = {scaler.fill_value, min_value, max_value - min_value};
  if (options.scale == "z")
    scaler = {scaler.fill_value, moments.mean,
              std::sqrt(moments.sum_squared_deviations / present_values.size())};
  if (scaler.scale == 0) scaler.scale = 1;
  return scaler;
}

std::vector<double> ImputerScaler::transform(std::vector<double> values) const {
  for (double& value : values) value = ((std::isnan(value) ? fill_value : value) - offset) / scale;
  return values;
}

}  // namespace thalweg::features
