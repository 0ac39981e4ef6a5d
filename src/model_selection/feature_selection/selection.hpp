// Feature selection: ranks features by their relevance to the target in the training rows.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::model_selection {

struct FeatureRank {
  std::size_t feature_index;  // Index into TrainingSet::features.
  double score;
};

inline const std::vector<std::string> selector_names{"f_statistic", "mutual_information", "rfe"};

// Returns all features, best first. Missing values are imputed with the mean, or form an extra
// category.
std::vector<FeatureRank> rank_features(std::string_view selector, const ml::TrainingSet& data,
                                       std::size_t keep_count, Random random);

// Returns the F statistic of a simple linear regression, or of a one-way ANOVA for a categorical
// feature.
double compute_f_statistic(const ml::TrainingColumn& feature, std::span<const double> target);

// Returns the mutual information in nats, estimated from three nearest neighbours: Kraskov,
// Stögbauer and Grassberger (2004) for a numeric feature, and Ross (2014) for a categorical one.
double compute_mutual_information(const ml::TrainingColumn& feature, std::span<const double> target,
                                  Random random);

// Returns the mutual information of two categorical columns in nats, from their contingency table.
double compute_mutual_information(const ml::TrainingColumn& first,
                                  const ml::TrainingColumn& second);

// Repeatedly removes the feature with the lowest random forest gain importance until `keep_count`
// remain. Returns all features, best first.
std::vector<FeatureRank> eliminate_recursively(const ml::TrainingSet& data, std::size_t keep_count,
                                               Random random);

}  // namespace thalweg::model_selection
