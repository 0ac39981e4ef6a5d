#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "ml/predictors/blend.hpp"

namespace thalweg::ml {

// The members that every predictor type has. Operations of higher layers (SHAP, serialization,
// ONNX) are overload sets called through `Predictor::visit`, so a missing overload is a compile
// error.
template <class Type>
concept PredictorType = requires(const Type& fitted, const Matrix& features, std::size_t count) {
  { fitted.predict(features) } -> std::same_as<std::vector<double>>;
  { fitted.is_valid(count, count) } -> std::same_as<bool>;
};

// The result of a learner's fit: a tree ensemble, a linear model, a kernel model or a blend.
class Predictor {
 public:
  using BatchFunction = std::move_only_function<std::vector<double>(const Matrix&) const>;

  Predictor() = default;
  template <PredictorType Type>
    requires(!std::same_as<Type, Predictor>)
  explicit(false) Predictor(Type fitted) : fitted_(std::move(fitted)) {}

  // Calls `visitor` with the underlying predictor.
  decltype(auto) visit(auto&& visitor) const { return std::visit(visitor, fitted_); }
  // Throws std::bad_variant_access if the underlying predictor is not a `Type`.
  template <PredictorType Type>
  const Type& get() const {
    return std::get<Type>(fitted_);
  }

  // Returns one raw prediction per row; for classification, one per class, row-major. A blend
  // appends its members' standard deviation for each row to `ensemble_stddevs`, if that is not
  // null.
  std::vector<double> predict(const Matrix& features,
                              std::vector<double>* ensemble_stddevs = nullptr) const;
  // Returns a thread-safe equivalent of `predict`, optimized for batches with `row_count` rows in
  // total. It refers to this object.
  BatchFunction make_batch_function(std::size_t row_count) const;
  // Returns whether the predictor is consistent, and matches `feature_count` and `class_count`.
  bool is_valid(std::size_t feature_count, std::size_t class_count) const;

  // Returns whether raw predictions for classification are probabilities. If not, they are logits.
  bool predicts_probabilities() const;
  bool has_distribution() const;
  // Returns each row's quantile at `z_score`. Requires `has_distribution()`.
  std::vector<double> predict_quantile(const Matrix& features, double z_score) const;

  // Returns the number of trees per output, or 0 if the predictor is not a tree ensemble.
  std::size_t count_rounds() const;
  // Keeps the first `round_count` rounds of a tree ensemble, or of each ensemble in a blend.
  void truncate_rounds(std::size_t round_count);
  // Returns whether the predictor is a tree ensemble that has no split.
  bool has_only_leaves() const;
  // Returns each feature's fraction of the total split gain; NaN unless this is a tree ensemble.
  std::vector<double> compute_gain_importances(std::size_t feature_count) const;

  // Returns an equivalent blend. Any other predictor becomes its only member, `member_name`.
  Blend to_blend(std::string_view member_name) &&;

 private:
  std::variant<Ensemble, LinearModel, KernelModel, Blend> fitted_;
};

}  // namespace thalweg::ml
