#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sequence.hpp"
#include "ml/explain/coalition_predictor.hpp"
#include "ml/explain/shap.hpp"

namespace thalweg::ml {
namespace {

using FeatureIndexList = std::vector<std::uint32_t>;

struct RowShapValues {
  std::vector<double> shap_values, variances;
};

// Enumerates every coalition of the used features. Bit i of a coalition's index is set if it
// contains `used_features_[i]`.
class ExactShapEstimator {
 public:
  ExactShapEstimator(FeatureIndexList used_features, std::size_t feature_count)
      : used_features_(std::move(used_features)),
        coalitions_(std::size_t{1} << used_features_.size(), feature_count) {
    for (std::size_t coalition = 0; coalition < coalitions_.size(); ++coalition) {
      for (std::size_t i = 0; i < used_features_.size(); ++i) {
        if ((coalition >> i & 1) != 0) coalitions_.add_feature(coalition, used_features_[i]);
      }
    }
    // The Shapley weight of a coalition of s other features, out of d, is s! (d - s - 1)! / d!.
    std::vector<double> weight_by_size{1.0 / used_features_.size()};
    for (std::size_t s = 1; s <= used_features_.size(); ++s)
      weight_by_size.push_back(weight_by_size.back() * s / (used_features_.size() - s));
    weights_ = map_to_vector(make_indices(coalitions_.size()), [&](std::uint32_t coalition) {
      return weight_by_size[std::popcount(coalition)];
    });
  }

  void compute_shap_values(CoalitionPredictor& predictor, const NodeDirections& row,
                           std::span<const NodeDirections> background,
                           RowShapValues& result) const {
    std::vector<double> coalition_values(coalitions_.size());
    for (const NodeDirections& background_row : background) {
      std::ranges::transform(coalition_values, predictor.predict(row, background_row, coalitions_),
                             coalition_values.begin(), std::plus());
    }
    for (std::size_t i = 0; i < used_features_.size(); ++i) {
      const std::size_t bit = std::size_t{1} << i;
      double total = 0;
      for (std::size_t with_feature = bit; with_feature < coalition_values.size();
           with_feature = (with_feature + 1) | bit) {
        total += weights_[with_feature ^ bit] *
                 (coalition_values[with_feature] - coalition_values[with_feature ^ bit]);
      }
      result.shap_values[used_features_[i]] = total / background.size();
    }
  }

 private:
  FeatureIndexList used_features_;
  Coalitions coalitions_;
  std::vector<double> weights_;
};

// Antithetic permutation sampling: for each background row, random feature permutations, each
// followed by its reverse. The marginal contributions of each permutation sum to the prediction
// minus the base value, so their means do too.
class PermutationShapEstimator {
 public:
  PermutationShapEstimator(FeatureIndexList used_features, std::size_t feature_count,
                           std::size_t background_row_count)
      : prefix_count_(used_features.size() + 1),
        pair_count_(std::max<std::size_t>(coalitions_per_batch / (2 * prefix_count_), 2)) {
    Random random(0);
    for (std::size_t background_row = 0; background_row < background_row_count; ++background_row) {
      Coalitions& coalitions =
          coalitions_.emplace_back(2 * pair_count_ * prefix_count_, feature_count);
      for (std::size_t permutation = 0; permutation < 2 * pair_count_; ++permutation) {
        permutation % 2 == 0 ? random.shuffle(used_features)
                             : std::reverse(used_features.begin(), used_features.end());
        permutations_.push_back(used_features);
        for (std::size_t size = 1; size < prefix_count_; ++size) {
          for (std::size_t i = 0; i < size; ++i)
            coalitions.add_feature(permutation * prefix_count_ + size, used_features[i]);
        }
      }
    }
  }

  std::size_t permutation_count() const { return permutations_.size(); }

  void compute_shap_values(CoalitionPredictor& predictor, const NodeDirections& row,
                           std::span<const NodeDirections> background,
                           RowShapValues& result) const {
    const auto sample_count = static_cast<double>(pair_count_ * background.size());
    for (std::size_t background_row = 0; background_row < background.size(); ++background_row) {
      const std::vector<double> marginals = compute_antithetic_marginals(
          background_row,
          predictor.predict(row, background[background_row], coalitions_[background_row]),
          result.shap_values.size());
      for (std::size_t feature = 0; feature < result.shap_values.size(); ++feature) {
        const std::span<const double> pair_marginals(&marginals[feature * pair_count_],
                                                     pair_count_);
        const double total = std::accumulate(pair_marginals.begin(), pair_marginals.end(), 0.0);
        double sum_of_squares = 0;
        for (const double marginal : pair_marginals)
          sum_of_squares += (marginal - total / pair_count_) * (marginal - total / pair_count_);
        result.shap_values[feature] += total / sample_count;
        result.variances[feature] +=
            sum_of_squares * pair_count_ / (pair_count_ - 1) / (sample_count * sample_count);
      }
    }
  }

 private:
  // Returns the mean marginal contribution of each antithetic pair, indexed by feature, then pair.
  std::vector<double> compute_antithetic_marginals(std::size_t background_row,
                                                   std::span<const double> coalition_values,
                                                   std::size_t feature_count) const {
    std::vector<double> marginals(feature_count * pair_count_);
    for (std::size_t permutation = 0; permutation < 2 * pair_count_; ++permutation) {
      const double* prefix_values = &coalition_values[permutation * prefix_count_];
      for (const std::uint32_t feature :
           permutations_[background_row * 2 * pair_count_ + permutation]) {
        marginals[feature * pair_count_ + permutation / 2] +=
            (prefix_values[1] - prefix_values[0]) / 2;
        ++prefix_values;
      }
    }
    return marginals;
  }

  std::size_t prefix_count_, pair_count_;
  std::vector<Coalitions> coalitions_;
  std::vector<FeatureIndexList> permutations_;
};

Explanation explain_rows(const Ensemble& ensemble, const Matrix& rows, const Matrix& background,
                         const auto& estimator, std::string method) {
  const std::size_t feature_count = rows.columns.size();
  const std::vector<double> background_predictions = ensemble.predict(background);
  Explanation explanation{std::move(method), std::accumulate(background_predictions.begin(),
                                                             background_predictions.end(), 0.0) /
                                                 background_predictions.size()};
  explanation.contributions.assign(feature_count, std::vector<double>(rows.row_count));
  const std::vector<NodeDirections> background_directions = map_to_vector(
      make_indices(background.row_count),
      [&](RowIndex row) { return compute_node_directions(ensemble, background, row); });
  std::vector<double> variances(rows.row_count);
  parallel_for_blocks(rows.row_count, 16, [&](std::size_t begin, std::size_t end) {
    CoalitionPredictor predictor(ensemble);
    for (std::size_t row = begin; row < end; ++row) {
      RowShapValues result{std::vector<double>(feature_count), std::vector<double>(feature_count)};
      estimator.compute_shap_values(predictor, compute_node_directions(ensemble, rows, row),
                                    background_directions, result);
      for (std::size_t feature = 0; feature < feature_count; ++feature)
        explanation.contributions[feature][row] = result.shap_values[feature];
      variances[row] = std::ranges::max(result.variances);
    }
  });
  if (rows.row_count > 0) explanation.standard_error = std::sqrt(std::ranges::max(variances));
  return explanation;
}

}  // namespace

Explanation compute_interventional_shap(const Ensemble& ensemble, const Matrix& rows,
                                        const Matrix& background, std::size_t max_exact_features) {
  const FeatureIndexList used_features = ensemble.get_used_features();
  const std::string background_description =
      fmt::format("against {} background rows", background.row_count);
  if (used_features.size() <= max_exact_features) {
    return explain_rows(ensemble, rows, background,
                        ExactShapEstimator(used_features, rows.columns.size()),
                        "exact, " + background_description);
  }
  const PermutationShapEstimator estimator(used_features, rows.columns.size(),
                                           background.row_count);
  return explain_rows(ensemble, rows, background, estimator,
                      fmt::format("sampled from {} orders of the inputs, {}",
                                  estimator.permutation_count(), background_description));
}

}  // namespace thalweg::ml
