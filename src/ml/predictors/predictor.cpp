#include "ml/predictors/predictor.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "ml/predictors/ensemble_predictor.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

template <class... Functions>
struct Overloaded : Functions... {
  using Functions::operator()...;
};

// Returns `query(ensemble)` for a tree ensemble, and a value-initialized result for any other type.
auto query_ensemble(const Predictor& predictor, const auto& query) {
  using Result = std::invoke_result_t<decltype(query), const Ensemble&>;
  return predictor.visit(
      Overloaded{[&](const Ensemble& ensemble) { return std::invoke(query, ensemble); },
                 [](const auto&) { return Result{}; }});
}

}  // namespace

std::vector<double> Predictor::predict(const Matrix& features,
                                       std::vector<double>* ensemble_stddevs) const {
  return visit(
      Overloaded{[&](const Blend& blend) { return blend.predict(features, ensemble_stddevs); },
                 [&](const auto& fitted) { return fitted.predict(features); }});
}

Predictor::BatchFunction Predictor::make_batch_function(std::size_t row_count) const {
  return visit(Overloaded{
      [&](const Ensemble& ensemble) -> BatchFunction {
        return [optimized = EnsemblePredictor(ensemble, row_count)](const Matrix& features) {
          return optimized.predict(features);
        };
      },
      [](const auto& fitted) -> BatchFunction {
        return [&fitted](const Matrix& features) { return fitted.predict(features); };
      }});
}

bool Predictor::is_valid(std::size_t feature_count, std::size_t class_count) const {
  return visit([&](const auto& fitted) { return fitted.is_valid(feature_count, class_count); });
}

bool Predictor::predicts_probabilities() const {
  return query_ensemble(*this, [](const Ensemble& ensemble) {
    return ensemble.task_type() == TaskType::classification &&
           ensemble.aggregation == Ensemble::Aggregation::mean;
  });
}

bool Predictor::has_distribution() const {
  return query_ensemble(*this, &Ensemble::has_distribution);
}

std::vector<double> Predictor::predict_quantile(const Matrix& features, double z_score) const {
  return get<Ensemble>().predict_quantile(features, z_score);
}

std::size_t Predictor::count_rounds() const {
  return query_ensemble(*this,
                        [](const Ensemble& ensemble) { return ensemble.groups[0].trees.size(); });
}

void Predictor::truncate_rounds(std::size_t round_count) {
  std::visit(Overloaded{[&](Ensemble& ensemble) { ensemble.truncate_rounds(round_count); },
                        [&](Blend& blend) {
                          for (Blend::Member& member : blend.members) {
                            if (member.has_trees()) member.trees.truncate_rounds(round_count);
                          }
                        },
                        [](auto&) {}},
             fitted_);
}

bool Predictor::has_only_leaves() const {
  return query_ensemble(
      *this, [](const Ensemble& ensemble) { return ensemble.get_used_features().empty(); });
}

std::vector<double> Predictor::compute_gain_importances(std::size_t feature_count) const {
  std::vector<double> gains(feature_count);
  const std::span groups =
      query_ensemble(*this, [](const Ensemble& ensemble) { return std::span(ensemble.groups); });
  for (const TreeGroup& group : groups) {
    for (const Tree& tree : group.trees) {
      for (const Node& node : tree.nodes) gains[node.feature] += std::max(node.gain, 0.0);
    }
  }
  const double total = std::accumulate(gains.begin(), gains.end(), 0.0);
  for (double& gain : gains) gain = stats::divide_or_nan(gain, total);
  return gains;
}

Blend Predictor::to_blend(std::string_view member_name) && {
  const auto make_blend_of = [&](Blend::Member member) {
    member.name = member_name;
    member.weight = 1;
    return Blend{{std::move(member)}};
  };
  return std::visit(
      Overloaded{[](Blend& blend) { return std::move(blend); },
                 [&](Ensemble& trees) { return make_blend_of({.trees = std::move(trees)}); },
                 [&](LinearModel& linear) { return make_blend_of({.linear = std::move(linear)}); },
                 [&](KernelModel& kernel) { return make_blend_of({.kernel = std::move(kernel)}); }},
      fitted_);
}

}  // namespace thalweg::ml
