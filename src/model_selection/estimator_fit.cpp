#include "model_selection/estimator_fit.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "model_selection/calibration/smearing.hpp"
#include "model_selection/fold.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {

pipeline::Model fit_estimator(const ml::Learner& learner, ml::TrainingSet data, int seed,
                              bool needs_holdout) {
  const std::string_view name = learner.get_traits().name;
  const std::string reason = learner.get_traits().get_unsupported_reason(
      {data.row_count(), data.features.size(), data.class_count}, true);
  if (!reason.empty())
    throw_input_error("{} cannot be fitted: {}. Choose another model.", name, reason);

  const std::span<const double> observed = data.target;
  LearningTask task{.splitter = {SplitRule::Kind::stratified,
                                 [&](RowIndex row) { return observed[row]; },
                                 Random(seed).derive_stream("split").derive_stream(1)}};
  task.classes.names = map_to_vector(make_indices(data.class_count),
                                     [](int index) { return std::to_string(index); });
  task.classes.priors.resize(data.class_count);
  std::vector<RowIndex> order;
  if (needs_holdout && !data.is_in_time_order)
    data.holdout_order = order = task.splitter.order_rows(make_indices(data.row_count()));
  std::vector<double> log_target;
  data.is_log =
      data.task_type() == ml::TaskType::regression &&
      std::isfinite(learner.get_log_skewness_threshold()) &&
      stats::compute_log_reducible_skewness(observed) > learner.get_log_skewness_threshold();
  if (data.is_log) data.target = log_target = stats::log_transform(observed);

  pipeline::Model model = fit_model(learner, task, data, [&](const ml::TrainingSet& imputed) {
    return learner.fit(imputed, Random(seed).derive_stream(name));
  });
  model.features.resize(data.features.size());
  model.imputer_scalers.resize(data.features.size());
  if (data.is_log) {
    model.postprocessor.scale =
        fit_target_scale(true, observed, model.predict_raw(data.matrix()), data.is_in_time_order);
  }
  return model;
}

}  // namespace thalweg::model_selection
