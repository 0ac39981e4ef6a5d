#include "model_selection/fold.hpp"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "ml/learners/censoring.hpp"
#include "ml/learners/imputation.hpp"
#include "model_selection/offset_feature.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

// Stratified by the target, so that the mean prediction of this small sample is near the training
// mean.
std::vector<RowIndex> sample_background_rows(std::span<const double> target) {
  constexpr std::size_t background_row_count = 32, max_sorted_count = 1024;
  std::vector<RowIndex> rows = subsample(target.size(), max_sorted_count);
  std::ranges::sort(rows, {}, [&](RowIndex row) { return std::pair(target[row], row); });
  return gather(rows, subsample(rows.size(), background_row_count));
}

// If no target is positive, the log transform has no floor, so use the encoder's default
// substitute.
std::vector<double> compute_log_targets(std::span<const double> target,
                                        const features::FeatureEncoder& encoder) {
  if (std::ranges::max(target) > 0) return stats::log_transform(target);
  return std::vector(target.size(), std::log(encoder.default_substitute));
}

// Returns the offset feature's index in `features`, or nullopt. A scaled feature cannot be the
// offset of a log target.
std::optional<std::size_t> find_offset_feature(const FeatureSet& features, const LearningTask& task,
                                               bool is_log) {
  if (!task.offset_feature || !std::ranges::contains(features, *task.offset_feature) ||
      (is_log && task.preprocessing.scale != "none"))
    return {};
  return std::ranges::find(features, *task.offset_feature) - features.begin();
}

}  // namespace

// Imputing a censored target takes dozens of linear fits, so all learners share the result.
class Fold::ImputedTargetCache {
 public:
  const ml::ImputedTarget& get_or_compute(const ml::TrainingSet& data, const FeatureSet& features,
                                          bool is_imputed) {
    std::unique_lock lock(mutex_);
    CacheEntry& entry = entries_[{features, data.is_log, is_imputed, data.row_count()}];
    lock.unlock();
    std::call_once(entry.init_flag, [&] {
      parallel_for_isolated(1,
                            [&](std::size_t) { entry.target = ml::impute_censored_target(data); });
    });
    return entry.target;
  }

 private:
  struct CacheEntry {
    std::once_flag init_flag;
    ml::ImputedTarget target;
  };

  std::mutex mutex_;
  std::map<std::tuple<FeatureSet, bool, bool, std::size_t>, CacheEntry> entries_;
};

Fold::Fold(const LearningTask& task, RowSplit rows)
    : task_(&task),
      rows_(std::move(rows)),
      holdout_order_(task.splitter.order_rows(rows_.train)),
      target_(task.get_targets(rows_.train)),
      log_target_(compute_log_targets(target_, task.target_encoder)),
      encoders_(task.features.size()),
      scalers_(encoders_.size()),
      training_columns_(encoders_.size()),
      holdout_columns_(encoders_.size()),
      imputed_targets_(std::make_shared<ImputedTargetCache>()) {
  const bool uses_native_categories = task.preprocessing.encode == "native";
  parallel_for_if_large(
      encoders_.size(), encoders_.size() * target_.size(), [&](std::size_t feature) {
        const table::Column& column = *task.features[feature];
        const features::FeatureEncoder& encoder = encoders_[feature] =
            features::FeatureEncoder::fit(column, rows_.train);
        std::vector<double> values = encoder.encode(column, rows_.train);
        const features::ImputerScaler& scaler = scalers_[feature] =
            features::ImputerScaler::fit(values, encoder.is_category, task.preprocessing);
        training_columns_[feature] = std::make_unique<ml::TrainingColumn>(
            scaler.transform(std::move(values)),
            uses_native_categories ? encoder.categories.size() : 0);
        holdout_columns_[feature] = scaler.transform(encoder.encode(column, rows_.holdout));
      });
}

ml::TrainingSet Fold::make_training_set(const FeatureSet& features, bool is_log) const {
  return {.features = map_to_vector(features,
                                    [&](std::size_t feature) -> const ml::TrainingColumn* {
                                      return training_columns_[feature].get();
                                    }),
          .target = is_log ? log_target_ : target_,
          .holdout_order = holdout_order_,
          .progress = task_->progress,
          .class_count = task_->classes.names.size(),
          .is_log = is_log,
          .is_in_time_order = task_->is_in_time_order};
}

Matrix Fold::get_training_features(const FeatureSet& features) const {
  return {rows_.train.size(), map_to_vector(features, [&](std::size_t feature) {
            return training_columns_[feature]->values().data();
          })};
}

Matrix Fold::get_holdout_features(const FeatureSet& features) const {
  return {rows_.holdout.size(), map_to_vector(features, [&](std::size_t feature) {
            return holdout_columns_[feature].data();
          })};
}

ml::Predictor Fold::fit_rows(const ml::Learner& learner, ml::TrainingSet data,
                             std::span<const RowIndex> rows, const FeatureSet& features,
                             Random random) const {
  const std::optional<std::size_t> offset_feature =
      find_offset_feature(features, *task_, data.is_log);
  std::vector<ml::CensoredTarget> censored = task_->get_censored_targets(rows);
  if (censored.empty() || censored.size() == data.row_count())
    return fit_with_offset(learner, data, offset_feature, random);
  for (ml::CensoredTarget& bounds : censored) {
    if (data.is_log) bounds = {bounds.row, std::log(bounds.low), std::log(bounds.high)};
  }
  data.censored = censored;
  const ml::ImputedTarget& imputed_target =
      imputed_targets_->get_or_compute(data, features, learner.get_traits().uses_imputation);
  data.target = imputed_target.target;
  data.noise_stddev = imputed_target.noise_stddev;
  return fit_with_offset(learner, data, offset_feature, random);
}

ml::Predictor Fold::fit_with_row_limit(const ml::Learner& learner, const ml::TrainingSet& data,
                                       const FeatureSet& features, Random random) const {
  const auto row_limit = task_->max_rows_by_learner.find(learner.get_traits().name);
  if (row_limit == task_->max_rows_by_learner.end() || data.row_count() <= row_limit->second)
    return fit_rows(learner, data, rows_.train, features, random);
  // Subsamples of equal size are identical, so they share a cached imputed target.
  const std::vector<RowIndex> sample_indices = subsample(data.row_count(), row_limit->second),
                              rows = gather(rows_.train, sample_indices),
                              order = task_->splitter.order_rows(rows);
  ml::TrainingSubset sample(data, sample_indices);
  sample.set.holdout_order = order;
  sample.set.is_log = data.is_log;
  return fit_rows(learner, sample.set, rows, features, random);
}

pipeline::Model Fold::fit(const ml::Learner& learner, const FeatureSet& features,
                          Random random) const {
  const bool is_log = task_->uses_log_target(learner);
  const ml::TrainingSet data = make_training_set(features, is_log);
  pipeline::Model model = fit_model(learner, *task_, data, [&](const ml::TrainingSet& imputed) {
    return fit_with_row_limit(learner, imputed, features, random);
  });
  model.features = gather(encoders_, features);
  model.imputer_scalers = gather(scalers_, features);
  return model;
}

pipeline::Model fit_model(const ml::Learner& learner, const LearningTask& task,
                          const ml::TrainingSet& data,
                          const std::function<ml::Predictor(const ml::TrainingSet&)>& fit) {
  const ml::ImputedTrainingSet imputed(data, learner);
  ml::Predictor predictor = fit(imputed.set);
  const bool input_is_probability = predictor.predicts_probabilities();
  const std::vector<RowIndex> background = sample_background_rows(data.target);
  return {.learner = std::string(learner.get_traits().name),
          .target = task.target_encoder,
          .class_names = task.classes.names,
          .predictor = std::move(predictor),
          .postprocessor = task.make_postprocessor(data.is_log, input_is_probability),
          .background = map_to_vector(imputed.set.features,
                                      [&](const ml::TrainingColumn* feature) {
                                        return gather(feature->values(), background);
                                      }),
          .imputer = learner.get_traits().uses_imputation ? ml::fit_imputer(data, learner)
                                                          : ml::Imputer()};
}

std::vector<Fold> make_folds(const LearningTask& task, std::span<const RowSplit> splits) {
  return map_to_vector(splits, [&](const RowSplit& rows) { return Fold(task, rows); });
}

std::vector<RowIndex> get_holdout_rows(std::span<const Fold> folds) {
  std::vector<RowIndex> rows;
  for (const Fold& fold : folds) rows.append_range(fold.rows().holdout);
  return rows;
}

}  // namespace thalweg::model_selection
