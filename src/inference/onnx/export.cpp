#include "inference/onnx/export.hpp"

#include "base/error.hpp"
#include "base/names/label.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "inference/onnx/stages.hpp"

namespace thalweg::inference::onnx {
namespace {

FeatureTensors make_feature_tensors(const Tensor& matrix, std::size_t feature_count) {
  return {matrix, map_to_vector(make_indices(feature_count),
                                [&](std::size_t i) { return select_column(matrix, i); })};
}

Tensor make_per_feature_constant(const pipeline::Model& model, Graph& graph, auto get_value) {
  return graph.add_constant(Constant(map_to_vector(
      make_indices(model.features.size()), [&](std::size_t i) -> double { return get_value(i); })));
}

// As in `ModelInputs::predict`, widens the interval of a row that lacks an input which is not
// imputed and was never missing in training. The background imputations are appended as extra rows,
// so that the graph contains the predictor only once.
class BackgroundImputation {
 public:
  BackgroundImputation(const pipeline::Model& model, const Tensor& values,
                       const Tensor& transformed)
      : background_count_(model.background[0].size()),
        row_count_(op("Shape", {transformed}, {{"end", 1}})) {
    Graph& graph = *values.graph;
    const std::int64_t feature_count = model.features.size();
    const Tensor is_unexpectedly_missing =
        is_nan(values) && make_per_feature_constant(model, graph, [&](std::size_t i) {
                            return model.features[i].has_missing ||
                                   std::ranges::contains(model.imputer.features, i);
                          }) < 1;
    // Row 0 is always included, since operators fail on empty tensors.
    const Tensor nonzero_indices =
        op("NonZero", {reshape(any_per_row(is_unexpectedly_missing), {-1})});
    row_indices_ = reshape(
        concat_columns({reshape(make_int64_constant(values, {0}), {1, 1}), nonzero_indices}),
        {-1, 1});
    std::vector<double> background;
    for (std::int64_t row = 0; row < background_count_; ++row)
      background.append_range(
          map_to_vector(model.background, [&](const auto& input) { return input[row]; }));
    const Tensor imputed_rows =
        where(op("Gather", {is_unexpectedly_missing, row_indices_}),
              graph.add_constant(Constant(background, {background_count_, feature_count})),
              op("Gather", {transformed, row_indices_}));
    augmented_rows = op("Concat", {transformed, reshape(imputed_rows, {-1, feature_count})},
                        {{"axis", std::int64_t{0}}});
  }

  Tensor slice_input_rows(const Tensor& x) const {
    return op("Slice", {x, make_int64_constant(x, {0}), row_count_});
  }

  // Returns, per row, the `reduction` ("min" or "max") of its bound and the `probability` quantile
  // of its imputed rows' bounds.
  Tensor widen_bounds(const Tensor& bounds, double probability, std::string_view reduction) const {
    const Tensor ascending = sort_per_row(slice_imputed_rows(bounds), background_count_);
    const double rank = probability * (background_count_ - 1), lower_rank = std::floor(rank);
    const Tensor lower_value = select_column(ascending, lower_rank),
                 upper_value = select_column(ascending, std::ceil(rank));
    return scatter_reduce(bounds, lower_value + (rank - lower_rank) * (upper_value - lower_value),
                          reduction);
  }

  // Returns, per row, the maximum of its probability and the mean over its imputed rows.
  Tensor raise_probabilities(const Tensor& probabilities) const {
    return scatter_reduce(
        probabilities, sum_per_row(slice_imputed_rows(probabilities)) / background_count_, "max");
  }

  Tensor augmented_rows;

 private:
  Tensor slice_imputed_rows(const Tensor& x) const {
    return reshape(op("Slice", {x, row_count_, make_int64_constant(x, {INT64_MAX})}),
                   {-1, background_count_});
  }

  Tensor scatter_reduce(const Tensor& x, const Tensor& updates, std::string_view reduction) const {
    return op("ScatterElements", {slice_input_rows(x), row_indices_, updates},
              {{"reduction", reduction}});
  }

  std::int64_t background_count_;
  Tensor row_count_, row_indices_;
};

Tensor has_usable_input(const Tensor& values) { return any_per_row(op("Not", {is_nan(values)})); }

void add_regression_outputs(Graph& graph, const pipeline::Model& model, const Tensor& values,
                            const Tensor& transformed) {
  const ml::ConformalInterval& interval = model.postprocessor.interval;
  const bool has_interval = interval.is_calibrated() || model.predictor.has_distribution();
  const auto imputation =
      has_interval ? std::optional(BackgroundImputation(model, values, transformed)) : std::nullopt;
  const auto drop_imputed_rows = [&](const Tensor& x) {
    return imputation ? imputation->slice_input_rows(x) : x;
  };
  const auto [rows, error_factors] = impute(
      model.imputer, make_feature_tensors(imputation ? imputation->augmented_rows : transformed,
                                          model.features.size()));
  const RegressionTensors batch =
      postprocess_regression(model, predict_raw(model.predictor, rows), error_factors);
  const auto add_output = [&](const std::string& name, const std::string& description,
                              const Tensor& x) {
    graph.add_output(name, DataType::float64, description,
                     where(has_usable_input(values), x, missing_value));
  };
  add_output("predicted", model.target.header,
             clamp_to_bounds(interval, drop_imputed_rows(batch.predicted)));
  if (imputation) {
    const double tail_probability = (1 - interval.level) / 2;
    const std::string description = fmt::format("Of the {:g}% interval{}.", 100 * interval.level,
                                                interval.is_calibrated() ? "" : ", not calibrated");
    add_output("lower", description,
               imputation->widen_bounds(*batch.lower, tail_probability, "min"));
    add_output("upper", description,
               imputation->widen_bounds(*batch.upper, 1 - tail_probability, "max"));
  }
  if (batch.exceedance_probability) {
    add_output("probability:breach", "The chance of breaching the limit.",
               imputation ? imputation->raise_probabilities(*batch.exceedance_probability)
                          : *batch.exceedance_probability);
  }
}

void add_classification_outputs(Graph& graph, const pipeline::Model& model, const Tensor& values,
                                const Tensor& transformed) {
  const auto [rows, error_factors] =
      impute(model.imputer, make_feature_tensors(transformed, model.features.size()));
  const Tensor probabilities = calibrate_probabilities(
      model.postprocessor.calibration, predict_raw(model.predictor, rows).values, error_factors);
  const Tensor is_usable = has_usable_input(values);
  std::vector<std::string> names = model.class_names;
  names.emplace_back();
  graph.add_output(
      "predicted", DataType::string, "The class that the study's rule decides on.",
      gather_constant(
          Constant(names),
          where(is_usable, apply_decision_rule(model.postprocessor.decision_rule, probabilities),
                model.class_names.size())));
  for (std::size_t i = 0; i < model.class_names.size(); ++i) {
    graph.add_output("probability:" + model.class_names[i], DataType::float64,
                     "The chance of that class.",
                     where(is_usable, select_column(probabilities, i), missing_value));
  }
}

std::string serialize_model(const pipeline::Model& model) {
  Graph graph;
  const Tensor values = concat_columns(encode_inputs(graph, model.features));
  const auto get_scaler_values = [&](double features::ImputerScaler::* member) {
    return make_per_feature_constant(
        model, graph, [&](std::size_t i) { return model.imputer_scalers[i].*member; });
  };
  const auto get_encoder_values = [&](double features::FeatureEncoder::* member) {
    return make_per_feature_constant(model, graph,
                                     [&](std::size_t i) { return model.features[i].*member; });
  };
  const Tensor transformed =
      (where(is_nan(values), get_scaler_values(&features::ImputerScaler::fill_value), values) -
       get_scaler_values(&features::ImputerScaler::offset)) /
      get_scaler_values(&features::ImputerScaler::scale);
  model.task_type() == ml::TaskType::regression
      ? add_regression_outputs(graph, model, values, transformed)
      : add_classification_outputs(graph, model, values, transformed);
  graph.add_output("outside_training_range", DataType::boolean,
                   "Whether any input is, which is a reason for doubt.",
                   any_per_row(values < get_encoder_values(&features::FeatureEncoder::min_value) ||
                               values > get_encoder_values(&features::FeatureEncoder::max_value)));
  return graph.serialize(
      fmt::format("Estimates {}. An estimate never certifies water as safe.", model.target.header),
      {{"target", model.target.name},
       {"unit", model.target.unit},
       {"group", model.group},
       {"learner", model.learner}});
}

// Keeps the `models` for which `get_name` equals `requested`. If `requested` is empty, all must
// have the same name.
void filter_models(std::vector<const pipeline::Model*>& models, std::string_view option_name,
                   const std::string& requested, auto get_name) {
  const std::vector<std::string> names = get_unique_values(models, get_name);
  if (requested.empty() && names.size() > 1) {
    throw_input_error("An ONNX file holds one model, and these are for {}. Pass --{} NAME. {}",
                      format_count(names.size(), option_name), option_name,
                      format_suggestion("", names));
  }
  std::erase_if(models, [&](const pipeline::Model* model) {
    return !requested.empty() && normalize_label(get_name(model)) != normalize_label(requested);
  });
  if (models.empty())
    throw_input_error(
        "--{0}: there is no model for the {0} \"{1}\". {2}", option_name, requested,
        names.front().empty() ? "Leave it out." : format_suggestion(requested, names));
}

void require_no_temporal_features(const pipeline::Model& model) {
  const std::vector<features::LagFeatureSpec>& lag_specs = model.history.lag_features;
  if (lag_specs.empty()) return;
  throw_input_error(
      "ONNX takes each sample alone, so it cannot express inputs from other rows or files: {}. Use "
      "thalweg predict, or study without --lags, --windows, --join and --horizon.",
      join(map_to_vector(lag_specs, [](const features::LagFeatureSpec& lag_spec) {
        return '"' + lag_spec.header + '"';
      })));
}

}  // namespace
}  // namespace thalweg::inference::onnx

namespace thalweg::inference {

std::vector<Option> get_options(ExportOptions& options) {
  return {{"format", &options.format, "The format to write.", {}, {"onnx"}},
          {"target", &options.target, "Whose model, if the study had several targets."},
          {"group", &options.group, "Whose model, if the study had --by."}};
}

std::string export_model(std::span<const pipeline::Model> models, const ExportOptions& options) {
  constexpr std::size_t max_byte_count = 2'000'000'000;  // The size limit of a protocol buffer.
  auto selected = map_to_vector(models, [](const pipeline::Model& model) { return &model; });
  const auto by_header = std::ranges::find(
      models, normalize_name(options.target),
      [](const pipeline::Model& model) { return normalize_name(model.target.header); });
  onnx::filter_models(selected, "target",
                      by_header == models.end() ? options.target : by_header->target.name,
                      [](const pipeline::Model* model) { return model->target.name; });
  onnx::filter_models(selected, "group", options.group,
                      [](const pipeline::Model* model) { return model->group; });
  onnx::require_no_temporal_features(*selected.front());
  std::string bytes = onnx::serialize_model(*selected.front());
  if (bytes.size() > max_byte_count)
    throw_input_error("ONNX cannot hold a model of over 2 GB. Study with fewer or smaller trees.");
  return bytes;
}

}  // namespace thalweg::inference
