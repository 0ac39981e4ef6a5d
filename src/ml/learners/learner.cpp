#include "ml/learners/learner.hpp"

#include <numeric>

#include "base/error.hpp"
#include "base/sequence.hpp"

namespace thalweg::ml {

Matrix TrainingSet::matrix() const {
  return {row_count(), map_to_vector(features, [](const TrainingColumn* feature) {
            return feature->values().data();
          })};
}

double TrainingSet::compute_total_weight() const {
  return weights.empty() ? row_count() : std::accumulate(weights.begin(), weights.end(), 0.0);
}

double TrainingSet::compute_target_mean() const {
  double sum = 0;
  for (std::size_t row = 0; row < row_count(); ++row) sum += weight(row) * target[row];
  return sum / compute_total_weight();
}

std::vector<double> TrainingSet::compute_class_priors() const {
  std::vector<double> priors(class_count);
  for (std::size_t row = 0; row < row_count(); ++row)
    priors[static_cast<std::size_t>(target[row])] += weight(row);
  const double total = compute_total_weight();
  for (double& prior : priors) prior /= total;
  return priors;
}

TrainingSubset::TrainingSubset(const TrainingSet& source, std::span<const RowIndex> rows)
    : target_(gather(source.target, rows)), set(source.with_target(target_)) {
  if (!source.weights.empty()) set.weights = weights_ = gather(source.weights, rows);
  set.holdout_order = {};
  for (const TrainingColumn*& feature : set.features)
    feature = &columns_.emplace_back(gather(feature->values(), rows), feature->category_count());
}

std::vector<double> compute_decay_weights(std::size_t count, double half_life) {
  return map_to_vector(make_indices(count),
                       [&](double i) { return std::exp2((i + 1 - count) / (half_life * count)); });
}

Predictor Learner::fit(const TrainingSet& data, Random random) const {
  const LearnerTraits traits = get_traits();
  if (data.task_type() == TaskType::classification && !traits.supports_classification)
    throw_input_error("{} predicts numbers, not classes. Choose another model.", traits.name);
  if (!data.weights.empty() && !traits.supports_weights)
    throw_input_error("{} takes no weights for rows. Choose another model.", traits.name);
  data.throw_if_cancelled();
  return fit_predictor(data, random);
}

void Learner::set_option(std::string_view name, std::string_view value) {
  const std::vector<Option> all_options = get_options();
  const std::string_view learner_name = get_traits().name;
  find_option(all_options, name, learner_name).set(value, fmt::format("{}.{}", learner_name, name));
}

}  // namespace thalweg::ml
