// What a learner declares about itself. Code outside a learner's own file reads these traits, and
// never tests a learner's name.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ml/predictors/task_type.hpp"

namespace thalweg::ml {

enum class LearnerRole {
  candidate,
  baseline,   // Fitted in every study, for comparison. Exactly one learner has this role.
  preferred,  // Selected unless another candidate is significantly better. At most one has it.
};

// How the fitting time grows with the feature count.
enum class FeatureScaling {
  exact,      // Every value of every feature is scanned, so wide tables are slow.
  histogram,  // Features are binned, so thousands are affordable.
  cubic,      // Cubic in min(row count, feature count).
};

// The problem sizes that a learner accepts. A cell count is rows * features * classes (1 for
// regression). All limits but `max_rows` apply only if the study skips slow learners.
struct SizeLimits {
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  std::size_t max_rows = unlimited;
  // The learner is skipped above any of these. For learners that are seldom the best on large
  // tables.
  std::size_t max_default_rows = unlimited, max_default_features = unlimited,
              max_default_cells = unlimited;
  // A larger training set is subsampled by row. For slow learners that are often the best.
  std::size_t max_sampled_cells = unlimited;
  FeatureScaling feature_scaling = FeatureScaling::exact;
};

struct TaskSize {
  std::size_t row_count, feature_count, class_count;

  TaskType task_type() const { return get_task_type(class_count); }
};

struct Publication {
  std::string_view citation;   // "Breiman 2001". Empty if there is no publication.
  std::string_view reference;  // The entry in the bibliography.
};

// The display text of a hyperparameter's sentinel value.
struct ValueLabel {
  std::string_view option, value, label;
};

struct LearnerTraits {
  std::string_view name;         // For --models, --set and stored files: "random_forest".
  std::string_view title;        // "Random forest".
  std::string_view description;  // Sentences on the algorithm and its reference library.
  PerTask<Publication> publication;

  // Optional phrases for reports. The first two default to `title`.
  PerTask<std::string_view> method_name;          // Follows "We fitted".
  std::string_view noun_phrase;                   // Follows "The chosen model is".
  std::string_view short_definition, definition;  // Each follows "`noun_phrase` is".
  std::vector<ValueLabel> value_labels;

  LearnerRole role = LearnerRole::candidate;
  bool supports_classification = true;  // Every learner supports regression.
  bool supports_weights = true;
  // Whether a forecast fits the learner to the residuals of a linear offset. The predictor must
  // then be additive, and must not predict a distribution.
  bool uses_offset = true;
  // Whether missing values are imputed from the other features before fitting. If not, the learner
  // handles them as its reference library does.
  bool uses_imputation = false;
  // Whether predictions depend on a feature's magnitude, and not only on its rank.
  bool is_sensitive_to_feature_outliers = false;
  std::string_view round_count_option;  // The option that sets the number of trees, if any.

  PerTask<SizeLimits> size_limits;
  int scheduling_priority = 0;  // Higher for slower learners, which are started first.

  // Returns a clause that says why the learner does not support `task_size`, or an empty string if
  // it does. If `is_requested`, the default row and feature limits do not apply.
  std::string get_unsupported_reason(TaskSize task_size, bool is_requested) const;
};

}  // namespace thalweg::ml
