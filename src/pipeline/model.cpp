#include "pipeline/model.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/normal.hpp>

#include "base/sequence.hpp"

namespace thalweg::pipeline {
namespace {

// Sets each row's bounds to the quantiles of the distribution that the model predicts for it.
void set_distribution_bounds(const Model& model, const ml::ImputedRows& imputed,
                             ml::PredictionBatch& predictions) {
  const ml::ConformalInterval& interval = model.postprocessor.interval;
  const auto compute_bounds = [&](double probability) {
    std::vector<double> bounds =
        ml::TargetScale{model.postprocessor.scale.is_log}.inverse_transform(
            model.predictor.predict_quantile(imputed.matrix,
                                             quantile(boost::math::normal(), probability)));
    for (std::size_t row = 0; row < bounds.size(); ++row) {
      const double widening = imputed.get_error_factor(row) - 1;
      bounds[row] = interval.clamp_to_bounds(bounds[row] +
                                             widening * (bounds[row] - predictions.predicted[row]));
    }
    return bounds;
  };
  predictions.lower = compute_bounds((1 - interval.level) / 2);
  predictions.upper = compute_bounds((1 + interval.level) / 2);
}

}  // namespace

double Model::get_record_end() const {
  if (dated_model) return dated_model->get_record_end();
  return periods.empty() ? missing_value : periods.back().end_time;
}

const Period* Model::find_period(double time) const {
  const auto period = std::ranges::lower_bound(periods, time, {}, &Period::end_time);
  return std::isnan(time) || period == periods.end() ? nullptr : &*period;
}

ml::ImputedRows Model::impute(const Matrix& transformed, std::span<const double> times) const {
  if (times.empty() || periods.empty()) return {transformed, std::array{&imputer}};
  return {transformed, map_to_vector(times, [&](double time) {
            const Period* period = find_period(time);
            return period != nullptr ? &period->imputer : &imputer;
          })};
}

std::vector<double> Model::predict_raw(const Matrix& transformed,
                                       std::vector<double>* ensemble_stddevs) const {
  return predictor.predict(impute(transformed).matrix, ensemble_stddevs);
}

ml::PredictionBatch Model::predict(const Matrix& transformed, std::span<const double> times) const {
  const ml::ImputedRows imputed = impute(transformed, times);
  std::vector<double> ensemble_stddevs,
      values = predictor.predict(imputed.matrix, &ensemble_stddevs);
  ml::PredictionBatch predictions =
      postprocessor.apply(std::move(values), ensemble_stddevs, imputed.error_factors);
  if (!postprocessor.interval.is_calibrated()) {
    if (predictor.has_distribution()) set_distribution_bounds(*this, imputed, predictions);
    return predictions;
  }
  for (std::size_t row = 0; row < transformed.row_count; ++row) {
    const Period* period = times.empty() ? nullptr : find_period(times[row]);
    const double error_factor = imputed.get_error_factor(row);
    if (period == nullptr && error_factor == 1) continue;
    predictions.set_interval(row, period != nullptr ? period->interval : postprocessor.interval,
                             ensemble_stddevs.empty() ? 0 : ensemble_stddevs[row], error_factor);
  }
  return predictions;
}

}  // namespace thalweg::pipeline
