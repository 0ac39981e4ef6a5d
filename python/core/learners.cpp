// Bindings for the estimator classes: fitting one learner to arrays, and using the fitted model.
#include <deque>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "feature_matrix.hpp"
#include "ml/learners/registry.hpp"
#include "model_selection/estimator_fit.hpp"
#include "pipeline/importance.hpp"
#include "pipeline/model_shap.hpp"
#include "pipeline/serialization/model_file.hpp"

namespace thalweg::python {
namespace {

using DoubleArray = py::array_t<double, py::array::c_style | py::array::forcecast>;

std::span<const double> to_span(const DoubleArray& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

struct FitRequest {
  std::string learner;
  ml::Parameters parameters;
  std::size_t class_count;
  int seed;
  bool uses_holdout, is_in_time_order;
};

void validate_training_data(const FeatureMatrix& matrix, const ml::TrainingSet& data,
                            std::size_t feature_count) {
  if (data.row_count() != matrix.row_count() || feature_count != matrix.column_count() ||
      data.row_count() == 0 || (!data.weights.empty() && data.weights.size() != data.row_count()))
    throw py::value_error("X, y and the weights need the same rows.");
  const auto invalid = std::ranges::find_if(
      data.target, [](double y) { return !(std::abs(y) <= features::max_feature_magnitude); });
  if (invalid == data.target.end()) return;
  throw_input_error(
      "y[{}] is {}, but a target cannot be NaN, infinity or past {}. Leave that sample out, or "
      "correct it.",
      invalid - data.target.begin(), *invalid, features::max_feature_magnitude);
}

// `category_counts` has each column's number of categories, or 0 for a numeric column.
pipeline::Model fit_model(const FitRequest& request, py::handle features,
                          const std::vector<std::size_t>& category_counts,
                          const DoubleArray& target, const std::optional<DoubleArray>& weights,
                          int thread_count, const Progress* progress) {
  const FeatureMatrix matrix(features);
  ml::TrainingSet data{.target = to_span(target),
                       .weights = weights ? to_span(*weights) : std::span<const double>(),
                       .progress = progress,
                       .class_count = request.class_count,
                       .is_in_time_order = request.is_in_time_order};
  validate_training_data(matrix, data, category_counts.size());
  return run_without_gil(thread_count, [&] {
    const auto learner = ml::make_learner(request.learner, request.parameters);
    std::deque<ml::TrainingColumn> columns;
    for (std::vector<double>& values : matrix.copy())
      data.features.push_back(
          &columns.emplace_back(std::move(values), category_counts[columns.size()]));
    return model_selection::fit_estimator(*learner, data, request.seed, request.uses_holdout);
  });
}

FeatureMatrix make_feature_matrix(const pipeline::Model& model, py::handle features) {
  FeatureMatrix matrix(features);
  if (matrix.column_count() != model.features.size())
    throw py::value_error("X needs a column for each of the model's inputs.");
  return matrix;
}

// Returns the concatenated results of `predict_block`, which returns `output_count` values per row.
// `matrix` is copied one block of rows at a time.
DoubleArray predict_in_blocks(const FeatureMatrix& matrix, std::size_t output_count,
                              int thread_count, const Progress* progress,
                              const auto& predict_block) {
  constexpr std::size_t block_row_count = 4096;
  DoubleArray results(matrix.row_count() * output_count);
  double* const results_begin = results.mutable_data();
  const auto process_block = [&](std::size_t begin, std::size_t end) {
    if (progress != nullptr) progress->throw_if_cancelled();
    const auto block =
        std::make_unique_for_overwrite<double[]>((end - begin) * matrix.column_count());
    std::vector<double*> columns(matrix.column_count());
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = &block[i * (end - begin)];
    matrix.copy(begin, end, columns);
    std::ranges::copy(predict_block(Matrix{end - begin, {columns.begin(), columns.end()}}),
                      results_begin + begin * output_count);
  };
  const bool is_small = matrix.row_count() < 64;  // Threading overhead would dominate.
  run_without_gil(is_small ? 0 : thread_count, [&] {
    is_small ? process_block(0, matrix.row_count())
             : parallel_for_blocks(matrix.row_count(), block_row_count, process_block);
    return true;
  });
  return results;
}

// Returns one value per row for regression, or each row's class probabilities for classification.
DoubleArray predict_values(const pipeline::Model& model, py::handle features, int thread_count,
                           const Progress* progress) {
  const ml::Postprocessor& postprocessor = model.postprocessor;
  const FeatureMatrix matrix = make_feature_matrix(model, features);
  const auto predict_batch = model.predictor.make_batch_function(matrix.row_count());
  return predict_in_blocks(
      matrix, std::max<std::size_t>(postprocessor.class_count(), 1), thread_count, progress,
      [&](const Matrix& rows) {
        std::vector<double> raw = predict_batch(model.impute(rows).matrix);
        return postprocessor.task_type() == ml::TaskType::classification
                   ? postprocessor.calibration.compute_probabilities(std::move(raw))
                   : postprocessor.scale.inverse_transform(std::move(raw));
      });
}

DoubleArray predict_quantiles(const pipeline::Model& model, py::handle features, double z_score,
                              int thread_count) {
  if (!model.predictor.has_distribution()) throw py::value_error("This model has no distribution.");
  return predict_in_blocks(
      make_feature_matrix(model, features), 1, thread_count, nullptr,
      [&](const Matrix& rows) { return model.predictor.predict_quantile(rows, z_score); });
}

// Returns the base values, and the SHAP values indexed by output, feature (or feature pair) and
// row.
py::tuple compute_shap_arrays(const pipeline::Model& model, py::handle features, bool interactions,
                              int thread_count) {
  const FeatureMatrix matrix = make_feature_matrix(model, features);
  std::vector<ml::Explanation> outputs = run_without_gil(thread_count, [&] {
    const std::vector<std::vector<double>> columns = matrix.copy();
    return (interactions ? pipeline::explain_interactions : pipeline::explain)(
        model, Matrix::from_columns(columns), {});
  });
  DoubleArray values({outputs.size(), outputs[0].contributions.size(), matrix.row_count()});
  double* destination = values.mutable_data();
  for (ml::Explanation& output : outputs) {
    for (std::vector<double>& feature_values : output.contributions)
      destination = std::ranges::copy(std::exchange(feature_values, {}), destination).out;
  }
  return py::make_tuple(map_to_vector(outputs, &ml::Explanation::base_value), values);
}

FitRequest make_fit_request(std::string learner,
                            const std::map<std::string, std::string>& parameters,
                            std::size_t class_count, int seed, bool uses_holdout,
                            bool is_in_time_order) {
  return {std::move(learner),
          map_to_vector(parameters,
                        [](const auto& pair) { return ml::Parameter{pair.first, pair.second}; }),
          class_count,
          seed,
          uses_holdout,
          is_in_time_order};
}

}  // namespace

void bind_learners(py::module_& module) {
  module.def("hyperparameters", [](std::string_view learner) {
    return describe_options(ml::make_learner(learner)->get_options());
  });
  py::class_<FitRequest>(module, "FitRequest")
      .def(py::init(&make_fit_request))
      .def("fit", fit_model);
  py::class_<pipeline::Model>(module, "Fitted")
      .def("estimate", predict_values)
      .def("quantile", predict_quantiles)
      .def("shap", compute_shap_arrays)
      .def("gain_shares", pipeline::compute_gain_importances)
      .def_property_readonly(
          "rounds", [](const pipeline::Model& model) { return model.predictor.count_rounds(); })
      .def(py::pickle(
          [](const pipeline::Model& model) {
            return py::bytes(pipeline::save_models({&model, 1}));
          },
          [](const py::bytes& bytes) {
            return std::move(pipeline::load_models(bytes, "The pickled model").front());
          }));
}

}  // namespace thalweg::python
