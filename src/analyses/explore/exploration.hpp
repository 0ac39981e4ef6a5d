// Exploratory analysis of a table. A sample index is a position in the explored `rows`. The
// compared variables are those used in the multivariate analyses and figures. The scored samples
// are those that have z-scores, and so an outlier score.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "analyses/explore/profiles.hpp"
#include "features/variables/correlations.hpp"
#include "features/variables/z_scores.hpp"
#include "ml/unsupervised/outliers.hpp"
#include "ml/unsupervised/umap.hpp"
#include "stats/anova.hpp"

namespace thalweg::explore {

// Compares one variable between the outliers and the other scored samples.
struct OutlierContrast {
  std::size_t variable;  // Index into Exploration::compared.
  stats::SummaryStatistics outliers, inliers;
  double mean_z_difference;  // The outliers' mean z-score minus the inliers'.
  stats::Anova anova;        // Computed on the z-scores.
  double adjusted_p = missing_value;
};

struct ExplorationSettings {
  double outlier_fraction;
  int neighbour_count, seed;
};

struct Exploration {
  // Above these limits, only the most complete variables are compared, and a random subsample is
  // embedded.
  static constexpr std::size_t max_compared_variables = 100, max_embedded_samples = 50'000;

  struct NamedColumn {
    const table::Column* column;
    std::string name;
  };

  // `sample_times` is empty, or has one time per row, ascending with missing times last.
  Exploration(std::span<const NamedColumn> columns, std::span<const RowIndex> rows,
              std::vector<double> sample_times, ExplorationSettings exploration_settings);

  ExplorationSettings settings;
  std::vector<double> times;
  std::vector<NumericProfile> numeric_profiles;
  std::vector<CategoryProfile> category_profiles;
  std::vector<features::VariableValues> compared;
  features::CorrelationMatrix correlations;
  features::ZScores z_scores;
  ml::Outliers outliers;                        // Indexed by position among the scored samples.
  std::vector<OutlierContrast> contrasts;       // Sorted by descending F statistic.
  std::vector<std::uint32_t> embedded_samples;  // Positions among the scored samples.
  ml::Embedding embedding;                      // One point per embedded sample.

  // Returns one flag per scored sample.
  std::vector<bool> get_outlier_mask() const;
};

}  // namespace thalweg::explore
