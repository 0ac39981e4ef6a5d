#include "model_selection/calibration/imputer_calibration.hpp"

#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <numbers>

#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

// Classification needs more rows, because a logit changes only in the few rows near a class
// boundary.
constexpr std::size_t calibration_row_count = 64, class_calibration_row_count = 256;

// Returns the change in the prediction from `masked_row` to `complete_row`, in standard deviations
// of the model's error, or NaN if the model has no interval.
double measure_regression_change(const pipeline::Model& model,
                                 const ml::PredictionBatch& predictions, std::size_t complete_row,
                                 std::size_t masked_row) {
  const double width_in_stddevs =
      2 * quantile(boost::math::normal(), (1 + model.postprocessor.interval.level) / 2);
  return stats::divide_or_nan(
      (predictions.predicted[complete_row] - predictions.predicted[masked_row]) * width_in_stddevs,
      predictions.upper[masked_row] - predictions.lower[masked_row]);
}

// Returns the root mean square change in the pairwise log-odds, with the sign of the positive
// class's change. The mean of a logistic function under noise of variance v is about that of a
// logit divided by sqrt(1 + v pi / 8), so the unit is sqrt(8 / pi).
double measure_class_change(const pipeline::Model& model, const ml::PredictionBatch& predictions,
                            std::size_t complete_row, std::size_t masked_row) {
  constexpr double min_probability = 1e-6;
  const std::size_t class_count = model.class_names.size();
  const auto changes = map_to_vector(make_indices(class_count), [&](std::size_t index) {
    return std::log(
        std::max(predictions.probabilities[complete_row * class_count + index], min_probability) /
        std::max(predictions.probabilities[masked_row * class_count + index], min_probability));
  });
  const auto [mean, sum_squares] = stats::Moments::compute(changes);
  return std::copysign(std::sqrt(2 * sum_squares / (class_count - 1) * std::numbers::pi / 8),
                       changes[model.postprocessor.decision_rule.positive_class] - mean);
}

}  // namespace

void calibrate_imputer(ml::Imputer& imputer, const pipeline::Model& model,
                       const Matrix& training_features, ml::RowWindow window, double time) {
  const std::vector<RowIndex> offsets =
      subsample(window.end - window.begin, model.task_type() == ml::TaskType::regression
                                               ? calibration_row_count
                                               : class_calibration_row_count);
  const std::size_t row_count = offsets.size(), copy_count = imputer.features.size() + 1;
  // Copy i of the rows has the imputer's feature i masked. The last copy is unmasked.
  auto columns = map_to_vector(training_features.columns, [&](const double* column) {
    std::vector<double> copies;
    for (std::size_t copy = 0; copy < copy_count; ++copy)
      copies.append_range(gather(column + window.begin, offsets));
    return copies;
  });
  const auto original = columns;
  for (std::size_t i = 0; i < imputer.features.size(); ++i)
    std::fill_n(&columns[imputer.features[i]][i * row_count], row_count, missing_value);
  const std::vector times(copy_count * row_count, time);
  const ml::ImputedRows imputed = model.impute(Matrix::from_columns(columns), times);
  const ml::PredictionBatch predictions = model.predict(imputed.matrix, times);
  const auto measure_change = model.task_type() == ml::TaskType::regression
                                  ? measure_regression_change
                                  : measure_class_change;
  for (std::size_t i = 0; i < imputer.features.size(); ++i) {
    const std::size_t feature = imputer.features[i];
    double sum_squares = 0, count = 0, covariance = 0;
    for (std::size_t row = 0; row < row_count; ++row) {
      const std::size_t masked_row = i * row_count + row,
                        complete_row = (copy_count - 1) * row_count + row;
      const double change = measure_change(model, predictions, complete_row, masked_row);
      if (std::isnan(original[feature][row]) || std::isnan(change)) continue;
      sum_squares += change * change;
      count += 1;
      covariance +=
          change * (imputer.terms[i].evaluate(original[feature][row]) -
                    imputer.terms[i].evaluate(imputed.matrix.columns[feature][masked_row]));
    }
    // The variable's variance given all the others is 1 / precision[i][i].
    imputer.sensitivities[i] = std::copysign(
        std::sqrt(sum_squares / std::max(count, 1.0) * imputer.precision[i][i]), covariance);
  }
}

void add_calibrated_imputer(pipeline::Model& model, const ml::Learner& learner,
                            const ml::TrainingSet& data) {
  model.imputer = ml::fit_imputer(data, learner);
  const std::size_t recent_count = std::max(data.row_count() / 4, calibration_row_count);
  const bool is_recent_only = data.is_in_time_order &&
                              data.task_type() == ml::TaskType::regression &&
                              recent_count < data.row_count();
  calibrate_imputer(model.imputer, model, data.matrix(),
                    {is_recent_only ? data.row_count() - recent_count : 0, data.row_count()},
                    missing_value);
}

}  // namespace thalweg::model_selection
