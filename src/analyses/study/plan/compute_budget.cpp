#include "analyses/study/plan/compute_budget.hpp"

#include <algorithm>

#include "analyses/study/plan/feature_columns.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_cubic_features = 500;
constexpr std::size_t min_fold_train_rows = 10'000, max_fold_train_rows = 50'000,
                      max_fold_holdout_rows = 20'000;

std::string get_learner_title(const LearnerConfig* learner_config) {
  return std::string(learner_config->get_traits().title);
}

class BudgetPlanner {
 public:
  BudgetPlanner(ml::TaskSize task_size, ComputeBudget& budget)
      : budget_(budget),
        task_type_(task_size.task_type()),
        row_count_(task_size.row_count),
        feature_count_(task_size.feature_count),
        output_count_(std::max<std::size_t>(task_size.class_count, 1)) {}

  void skip_slow_learners(std::vector<const LearnerConfig*>& learner_configs) {
    const auto is_slow = [&](const LearnerConfig* learner_config) {
      return row_count_ * count_cells_per_row(learner_config) >
             get_size_limits(learner_config).max_default_cells;
    };
    const std::vector<std::string> titles =
        map_to_vector(filter_to_vector(learner_configs, is_slow), get_learner_title);
    if (titles.empty()) return;
    std::erase_if(learner_configs, is_slow);
    budget_.notes.push_back(
        make_diagnostic({"slow_learners_skipped",
                         "Learners that are slow at this size were not tried: {learners}."},
                        {{"learners", join(titles)}}));
    if (std::ranges::none_of(learner_configs, &LearnerConfig::is_selectable))
      throw InsufficientDataError(make_diagnostic(
          {"all_learners_skipped", "{note} Name other --models, or pass --skip-slow no."},
          {{"note", format_message(budget_.notes.back())}}));
  }

  void set_feature_limits(const std::vector<const LearnerConfig*>& learner_configs) {
    std::map<std::size_t, std::vector<std::string>> titles;
    for (const LearnerConfig* learner_config : learner_configs) {
      if (const std::size_t max_features = get_feature_limit(learner_config);
          max_features < feature_count_)
        titles[budget_.max_features_by_learner[learner_config->name()] = max_features].push_back(
            get_learner_title(learner_config));
    }
    if (titles.empty()) return;
    const auto descriptions = map_to_vector(titles, [](const auto& limit_and_titles) {
      return fmt::format("{} for {}", limit_and_titles.first, join(limit_and_titles.second));
    });
    budget_.notes.push_back(make_diagnostic(
        {"inputs_limited",
         "Of the {input_count} inputs, some learners were given only those with the most gain in "
         "boosted trees, found anew from each fold’s training samples: {limits}."},
        {{"input_count", feature_count_}, {"limits", join(descriptions, "; ")}}));
  }

  void set_row_limits(const std::vector<const LearnerConfig*>& learner_configs) {
    for (const LearnerConfig* learner_config : learner_configs) {
      const std::size_t cell_limit = get_size_limits(learner_config).max_sampled_cells;
      if (cell_limit == ml::SizeLimits::unlimited) continue;
      // With many classes, a medium-sized table is as slow as a large one.
      const std::size_t max_cells = std::clamp<std::size_t>(
          100 * row_count_, std::min<std::size_t>(2'000'000, cell_limit), cell_limit);
      const std::size_t max_rows =
          std::max<std::size_t>(max_cells / count_cells_per_row(learner_config) / 1000, 3) * 1000;
      if (row_count_ <= max_rows) continue;
      budget_.max_rows_by_learner[learner_config->name()] = max_rows;
      budget_.notes.push_back(make_diagnostic(
          {"training_rows_sampled", "{learner} was fitted to {count} samples, drawn at random."},
          {{"learner", get_learner_title(learner_config)}, {"count", max_rows}}));
    }
  }

  // Subsamples each fold, so that all folds together cost about as much as one fit to the training
  // rows.
  void subsample_folds(std::vector<model_selection::RowSplit>& folds, Random random) {
    const std::size_t max_rows =
        std::clamp(row_count_ / 5, min_fold_train_rows, max_fold_train_rows);
    bool has_sampled_holdout = false;
    for (model_selection::RowSplit& fold : folds) {
      budget_.has_sampled_folds |= fold.train.size() > max_rows;
      has_sampled_holdout |= fold.holdout.size() > max_fold_holdout_rows;
      const Random fold_random = random.derive_stream(&fold - folds.data());
      fold = {gather(fold.train, subsample(fold.train.size(), max_rows, fold_random)),
              gather(fold.holdout, subsample(fold.holdout.size(), max_fold_holdout_rows,
                                             fold_random.derive_stream(0)))};
    }
    if (!budget_.has_sampled_folds && !has_sampled_holdout) return;
    budget_.notes.push_back(make_diagnostic(
        {"folds_sampled",
         "Each cross-validation fold trained on at most {count} of its samples{holdout_clause}, "
         "drawn at random, so the cross-validated scores may be a little pessimistic."},
        {{"count", max_rows},
         {"holdout_clause", has_sampled_holdout
                                ? fmt::format(" and was scored on {}", max_fold_holdout_rows)
                                : ""}}));
  }

  void limit_explanations() {
    constexpr std::size_t max_value_count = 100'000, min_rows = 100;
    const std::size_t max_rows =
        std::max(max_value_count / (feature_count_ * output_count_), min_rows);
    if (max_rows >= std::min(budget_.max_explained_rows, row_count_)) return;
    budget_.max_explained_rows = max_rows;
    budget_.notes.push_back(make_diagnostic(
        {"shap_rows_limited", "SHAP values were found for at most {count} samples."},
        {{"count", max_rows}}));
  }

 private:
  ml::SizeLimits get_size_limits(const LearnerConfig* learner) const {
    return learner->get_traits().size_limits[task_type_];
  }

  std::size_t get_feature_limit(const LearnerConfig* learner) const {
    const ml::FeatureScaling scaling = get_size_limits(learner).feature_scaling;
    std::size_t max_features =
        std::clamp<std::size_t>(2'000'000 / (row_count_ * output_count_), 50, 2000);
    if (scaling == ml::FeatureScaling::cubic) {
      max_features = row_count_ <= max_cubic_features ? feature_count_ : max_cubic_features;
    } else if (scaling == ml::FeatureScaling::exact) {
      const bool is_small = feature_count_ <= 300 && row_count_ * feature_count_ <= 400'000;
      max_features =
          is_small ? feature_count_ : std::clamp<std::size_t>(400'000 / row_count_, 30, 100);
    }
    // Dropping only a few features would save less time than ranking them takes.
    return feature_count_ > max_features * 4 / 3 ? max_features : feature_count_;
  }

  std::size_t count_cells_per_row(const LearnerConfig* learner) const {
    constexpr std::size_t min_effective_features = 10;  // Accounts for the fixed cost per row.
    return std::max(get_feature_limit(learner), min_effective_features) * output_count_;
  }

  ComputeBudget& budget_;
  ml::TaskType task_type_;
  std::size_t row_count_, feature_count_, output_count_;
};

}  // namespace

void apply_compute_budget(ml::TaskSize task_size, int seed,
                          std::vector<const LearnerConfig*>& learner_configs,
                          std::vector<model_selection::RowSplit>& folds, ComputeBudget& budget) {
  BudgetPlanner planner(task_size, budget);
  planner.skip_slow_learners(learner_configs);
  planner.set_feature_limits(learner_configs);
  planner.set_row_limits(learner_configs);
  planner.subsample_folds(folds, Random(seed).derive_stream("fold samples"));
  planner.limit_explanations();
}

}  // namespace thalweg::study
