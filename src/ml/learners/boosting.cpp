#include "ml/learners/boosting.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "base/sequence.hpp"
#include "ml/learners/loss.hpp"
#include "ml/tree/grow/nodewise_grower.hpp"
#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

class EarlyStoppingMonitor {
 public:
  EarlyStoppingMonitor(const TrainingSet& data, std::optional<EarlyStopping> config)
      : config_(config), train_rows_(make_indices(data.row_count())) {
    if (!config) return;
    if (!data.holdout_order.empty()) std::ranges::copy(data.holdout_order, train_rows_.begin());
    const auto validation_count = std::min(
        static_cast<std::size_t>(std::ceil(config->validation_fraction * data.row_count())),
        data.row_count() - 1);
    validation_rows_.assign(train_rows_.end() - validation_count, train_rows_.end());
    train_rows_.resize(data.row_count() - validation_count);
    std::ranges::sort(train_rows_);
  }

  const std::vector<RowIndex>& train_rows() const { return train_rows_; }

  bool should_stop(const Loss& loss, std::span<const double> fitted) {
    if (validation_rows_.empty()) return false;
    losses_.push_back(loss.compute_mean(fitted, validation_rows_));
    if (std::ssize(losses_) <= config_->stopping_rounds) return false;
    const auto window_begin = losses_.end() - config_->stopping_rounds;
    return *std::min_element(window_begin, losses_.end()) >= window_begin[-1] - config_->tolerance;
  }

 private:
  std::optional<EarlyStopping> config_;
  std::vector<RowIndex> train_rows_, validation_rows_;
  std::vector<double> losses_;
};

double round_to_float(double value) { return static_cast<float>(value); }

// Each round grows one tree per output, all from the gradients at the start of the round.
class Booster {
 public:
  Booster(const TrainingSet& data, const BoostingParams& params, Random random)
      : params_(params),
        loss_(data),
        features_(data.features, params.tree.binning, params.tree.limits),
        early_stopping_(data, params.early_stopping),
        gradients_(data.row_count(), loss_.output_count()),
        random_(random) {
    gradients_.sampled_rows = early_stopping_.train_rows();
    // With many rows, one tree already uses every thread and a workspace takes much memory.
    const std::size_t thread_count = is_single_block(data.row_count()) ? get_max_thread_count() : 1;
    while (workspaces_.size() < std::min(thread_count, loss_.output_count()))
      workspaces_.emplace_back(features_, params.tree,
                               needs_gradient_copy() ? data.row_count() : 0);
  }

  Ensemble run() {
    std::vector<double> base_scores = params_.base_score
                                          ? std::vector(loss_.output_count(), *params_.base_score)
                                          : loss_.compute_base_scores();
    round_to_prediction_precision(base_scores);
    Ensemble ensemble{
        .class_count = loss_.data().class_count,
        .groups = map_to_vector(base_scores, [](double value) { return TreeGroup{{value}}; })};
    raw_predictions_ = loss_.repeat_for_rows(base_scores);
    std::vector<double> probabilities;
    for (int round = 0; round < params_.round_count; ++round) {
      loss_.data().throw_if_cancelled();
      const std::span<const double> fitted =
          loss_.apply_inverse_link(raw_predictions_, probabilities);
      round_to_prediction_precision(probabilities);
      if (early_stopping_.should_stop(loss_, fitted)) break;
      compute_gradients(fitted);
      if (params_.sample_rows)
        params_.sample_rows(round, early_stopping_.train_rows(), random_, gradients_);
      add_trees(ensemble.groups, random_.derive_stream(round));
      round_to_prediction_precision(raw_predictions_);
    }
    return ensemble;
  }

 private:
  struct TreeWorkspace {
    TreeWorkspace(const BinnedFeatures& features, const TreeParams& params, std::size_t row_count)
        : grower(features, params), gradients(row_count) {}

    NodewiseGrower grower;
    Gradients gradients;  // For a single output.
  };

  void round_to_prediction_precision(std::span<double> values) const {
    if (params_.single_precision == SinglePrecision::predictions)
      for_each_row_parallel(values.size(),
                            [=](std::size_t i) { values[i] = round_to_float(values[i]); });
  }

  bool ignores_hessians() const {
    return params_.splits_ignore_hessians && loss_.data().task_type() == TaskType::classification;
  }
  bool needs_gradient_copy() const { return loss_.output_count() > 1 || ignores_hessians(); }

  void compute_gradients(std::span<const double> fitted) {
    loss_.compute_gradients(fitted, loss_.output_count() > 1 ? params_.hessian_factor : 1,
                            gradients_);
    if (params_.single_precision < SinglePrecision::gradients) return;
    for (std::size_t output = 0; output < gradients_.output_count(); ++output) {
      for_each_row_parallel(gradients_.row_count(),
                            [gradient_pairs = gradients_.get_output(output)](std::size_t row) {
                              gradient_pairs[row] = {round_to_float(gradient_pairs[row].gradient),
                                                     round_to_float(gradient_pairs[row].hessian)};
                            });
    }
  }

  Tree grow_output_tree(std::size_t output, TreeWorkspace& workspace, Random& random) {
    auto& [grower, output_gradients] = workspace;
    if (!needs_gradient_copy()) return grower.grow(gradients_, random);
    const std::span<const GradientPair> gradient_pairs = gradients_.get_output(output);
    output_gradients.sampled_rows = gradients_.sampled_rows;
    for_each_row_parallel(
        gradient_pairs.size(),
        [gradient_pairs, output_pairs = output_gradients.get_output(), &data = loss_.data(),
         has_unit_hessian = ignores_hessians()](RowIndex row) {
          output_pairs[row] = {gradient_pairs[row].gradient,
                               has_unit_hessian ? data.weight(row) : gradient_pairs[row].hessian};
        });
    Tree tree = grower.grow(output_gradients, random);
    if (!ignores_hessians()) return tree;

    std::vector<GradientPair> leaf_sums(tree.nodes.size());
    for (const RowIndex row : output_gradients.sampled_rows)
      leaf_sums[grower.get_sampled_leaf_indices()[row]] += gradient_pairs[row];
    // The hessian vanishes in a leaf where every probability is 0 or 1.
    tree.values = map_to_vector(leaf_sums, [](GradientPair leaf) {
      return leaf.hessian < 1e-100 ? 0 : -leaf.gradient / leaf.hessian;
    });
    return tree;
  }

  Tree grow_and_apply_tree(std::size_t output, TreeWorkspace& workspace, Random& random) {
    Tree tree = grow_output_tree(output, workspace, random);
    std::array learning_rate{params_.learning_rate};
    round_to_prediction_precision(learning_rate);
    round_to_prediction_precision(tree.values);
    tree.scale_leaves(learning_rate[0]);
    round_to_prediction_precision(tree.values);
    tree.add_leaf_values(std::span(raw_predictions_).subspan(output),
                         workspace.grower.compute_leaf_indices(), loss_.output_count());
    return tree;
  }

  void add_trees(std::span<TreeGroup> tree_groups, Random round_random) {
    parallel_for_isolated(workspaces_.size(), [&](std::size_t i) {
      for (std::size_t output = i; output < tree_groups.size(); output += workspaces_.size()) {
        Random output_random = round_random.derive_stream(output);
        tree_groups[output].trees.push_back(
            grow_and_apply_tree(output, workspaces_[i], output == 0 ? random_ : output_random));
      }
    });
  }

  const BoostingParams& params_;
  const Loss loss_;
  const BinnedFeatures features_;
  EarlyStoppingMonitor early_stopping_;
  Gradients gradients_;
  std::deque<TreeWorkspace> workspaces_;
  Random random_;
  std::vector<double> raw_predictions_;
};

}  // namespace

Ensemble fit_boosted_trees(const TrainingSet& data, const BoostingParams& params, Random random) {
  if (params.single_precision < SinglePrecision::target) return Booster(data, params, random).run();
  const std::vector<double> target = map_to_vector(data.target, round_to_float);
  TrainingSet rounded_data = data;
  rounded_data.target = target;
  return Booster(rounded_data, params, random).run();
}

}  // namespace thalweg::ml
