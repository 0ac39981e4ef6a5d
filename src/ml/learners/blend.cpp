// A weighted mean of five models. The weights are fitted on folds within the training rows, so the
// rows that score the blend in cross-validation do not influence them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/learners/blend_members.hpp"
#include "ml/learners/learner.hpp"
#include "stats/statistics.hpp"

namespace thalweg::ml {
namespace {

using MemberSeries = std::vector<std::vector<double>>;

struct MemberSpec {
  double prior_weight;  // The shrinkage target.
  Blend::Member (*fit)(const TrainingSet&, Random);
};

constexpr std::array blend_member_specs{
    MemberSpec{0.2, [](const TrainingSet& data, Random) { return fit_gaussian_process(data, 0); }},
    MemberSpec{0.2,
               [](const TrainingSet& data, Random) { return fit_gaussian_process(data, 0.015); }},
    MemberSpec{0.2, fit_trend_and_trees}, MemberSpec{0.2, fit_time_weighted_forest},
    MemberSpec{0.2, fit_time_weighted_boosting}};

std::vector<Blend::Member> fit_members(const TrainingSet& data, Random random) {
  std::vector<Blend::Member> members(blend_member_specs.size());
  parallel_for(members.size(), [&](std::size_t i) {
    members[i] = blend_member_specs[i].fit(data, random.derive_stream(i));
  });
  return members;
}

// Returns each member's errors on the last blocks of the holdout order, each block predicted from
// all earlier rows. For a log target, errors are in the original unit, as scores are, but divided
// by the square root of the mean prediction so that one extreme event does not dominate.
MemberSeries compute_out_of_fold_errors(const TrainingSet& data, Random random) {
  const std::vector<RowIndex> order =
      data.holdout_order.empty()
          ? make_indices(data.row_count())
          : std::vector(data.holdout_order.begin(), data.holdout_order.end());
  const std::size_t fold_count = data.row_count() > 2000 ? 1 : 3, fold_size = data.row_count() / 5;
  MemberSeries errors(blend_member_specs.size());
  for (std::size_t end = data.row_count() - fold_count * fold_size;
       fold_size >= 4 && end < data.row_count(); end += fold_size) {
    const TrainingSubset train(data, std::span(order).first(end)),
        holdout(data, std::span(order).subspan(end, fold_size));
    const MemberSeries predicted = map_to_vector(
        fit_members(train.set, random.derive_stream(end)),
        [&](const Blend::Member& member) { return member.predict(holdout.set.matrix()); });
    for (RowIndex row = 0; row < fold_size; ++row) {
      const double observed = holdout.set.target[row];
      const double mean_prediction =
          stats::Moments::compute(map_to_vector(predicted, [&](const auto& member_predictions) {
            return member_predictions[row];
          })).mean;
      for (std::size_t i = 0; i < errors.size(); ++i) {
        errors[i].push_back(std::sqrt(holdout.set.weight(row)) *
                            (data.is_log
                                 ? (bounded_exp(predicted[i][row]) - bounded_exp(observed)) /
                                       bounded_exp(mean_prediction / 2)
                                 : predicted[i][row] - observed));
      }
    }
  }
  return errors;
}

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Returns non-negative weights with a sum of 1. They minimize the squared error, relative to that
// of the prior weights, plus `shrinkage` times the squared distance from the prior weights. Solved
// by pairwise coordinate descent.
std::vector<double> fit_blend_weights(const MemberSeries& errors,
                                      std::span<const double> row_weights, double shrinkage) {
  const std::vector<double> prior_weights =
      map_to_vector(blend_member_specs, &MemberSpec::prior_weight);
  MemberSeries gram = map_to_vector(errors, [&](std::vector<double> weighted_errors) {
    std::ranges::transform(weighted_errors, row_weights, weighted_errors.begin(),
                           std::multiplies());
    return map_to_vector(
        errors, [&](const auto& other_errors) { return dot(weighted_errors, other_errors); });
  });
  shrinkage *=
      dot(prior_weights,
          map_to_vector(gram, [&](const auto& gram_row) { return dot(gram_row, prior_weights); }));
  std::vector<double> weights = prior_weights;
  const auto compute_gradient = [&](std::size_t i) {
    return dot(gram[i], weights) + shrinkage * (weights[i] - prior_weights[i]);
  };
  for (std::size_t step = 0, member_count = prior_weights.size();
       shrinkage > 0 && step < 50 * member_count * member_count; ++step) {
    const std::size_t i = step % member_count, j = step / member_count % member_count;
    const double curvature = gram[i][i] + gram[j][j] - 2 * gram[i][j] + 2 * shrinkage;
    const double transfer = std::clamp((compute_gradient(j) - compute_gradient(i)) / curvature,
                                       -weights[i], weights[j]);
    weights[i] += transfer;
    weights[j] -= transfer;
  }
  return weights;
}

class BlendLearner final : public Learner {
 public:
  LearnerTraits get_traits() const override {
    return {
        .name = "blend",
        .title = "Blend",
        .description =
            "A weighted mean of two Gaussian processes, a linear trend with boosted trees on its "
            "errors, extremely randomised trees, and boosted trees; on logs where the data are "
            "skewed. Out-of-fold errors set the weights. Under a split by time it estimates the "
            "water at the end of its training rows, so its training score understates its fit. The "
            "saved model estimates an earlier sample for that sample's own date.",
        .publication =
            Publication{"Breiman 1996",
                        "Breiman, L. (1996). Stacked regressions. Machine Learning 24, 49–64."},
        .method_name = {"a weighted blend of Gaussian processes and tree ensembles"},
        .noun_phrase = "the blend",
        .short_definition = "a weighted average of several models",
        .definition = "a weighted mean of five unlike models",
        .role = LearnerRole::preferred,
        .supports_classification = false,
        .uses_imputation = true,
        .is_sensitive_to_feature_outliers = true,
        .size_limits = SizeLimits{.max_sampled_cells = 3'000'000},
        .scheduling_priority = 5,
    };
  }

  std::vector<Option> get_options() override {
    return {{"drift", &models_drift_,
             "Whether recent rows count for more, where rows are in time order."},
            {"logs", &uses_logs_, "Whether a skewed target is fitted as its log."},
            {"shrinkage", &shrinkage_, "The pull towards equal weights, at 200 out-of-fold rows.",
             greater_than(0, 1e6)}};
  }

  double get_log_skewness_threshold() const override {
    return uses_logs_ ? min_log_skewness : HUGE_VAL;
  }

  std::unique_ptr<Learner> make_dated_learner() const override {
    if (!models_drift_) return nullptr;
    auto learner = std::make_unique<BlendLearner>(*this);
    learner->models_drift_ = learner->fits_weights_ = false;
    return learner;
  }

  Predictor fit_predictor(const TrainingSet& training_set, Random random) const override {
    TrainingSet data = training_set;
    data.is_in_time_order &= models_drift_;
    const MemberSeries errors =
        fits_weights_ ? compute_out_of_fold_errors(data, random.derive_stream("weights"))
                      : MemberSeries(blend_member_specs.size());
    const std::size_t error_count = errors[0].size();
    const auto weights = fit_blend_weights(
        errors, compute_decay_weights(error_count, data.is_in_time_order ? 0.5 : HUGE_VAL),
        shrinkage_ * 200 / (error_count + 1));
    Blend blend{fit_members(data, random)};
    for (std::size_t i = 0; i < weights.size(); ++i) blend.members[i].weight = weights[i];
    return blend;
  }

  std::optional<Diagnostic> describe_fit(const Predictor& predictor) const override {
    std::vector<std::string> weight_texts;
    for (const Blend::Member& member : predictor.get<Blend>().members) {
      if (member.has_kernel() || member.has_trees())
        weight_texts.push_back(fmt::format("{} {:.0f}%", member.name, 100 * member.weight));
    }
    return make_diagnostic({"blend_weights", "The blend's weights: {weights}."},
                           {{"weights", join(weight_texts, "; ")}});
  }

 private:
  bool models_drift_ = true, uses_logs_ = true;
  bool fits_weights_ = true;  // If false, the members have equal weights.
  double shrinkage_ = 0.05;
};

}  // namespace

std::unique_ptr<Learner> make_blend() { return std::make_unique<BlendLearner>(); }

}  // namespace thalweg::ml
