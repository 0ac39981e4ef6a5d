// Classification metrics. Classes are indices, and `probabilities` is row-major with one column per
// class.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/metrics/score.hpp"

namespace thalweg::ml {

// Returns each row's negative log probability of its true class. Probabilities are floored at
// 2^-52.
std::vector<double> compute_log_losses(std::span<const double> observed,
                                       std::span<const double> probabilities);

// Returns log_loss, brier, auc and auc:CLASS. The AUC is one-vs-rest, macro-averaged over the
// classes that have rows. The Brier score sums over the classes, and is halved for binary
// classification.
std::vector<Score> compute_probability_scores(std::string_view partition,
                                              std::span<const double> observed,
                                              std::span<const double> probabilities,
                                              std::span<const std::string> class_names);

// Returns accuracy, kappa, mcc and flagged, and the precision, sensitivity and f1 of each class.
std::vector<Score> compute_decision_scores(std::string_view partition,
                                           std::span<const double> observed,
                                           std::span<const double> predicted_classes,
                                           std::span<const std::string> class_names,
                                           std::size_t positive_class);

}  // namespace thalweg::ml
