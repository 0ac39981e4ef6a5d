// The level evaluator for many rows: each leaf has a histogram, and adds its cosine terms to every
// candidate split.
#include "base/parallel.hpp"
#include "ml/tree/split/level_evaluator.hpp"

namespace thalweg::ml {
namespace {

class HistogramLevelEvaluator final : public LevelEvaluator {
 public:
  HistogramLevelEvaluator(const BinnedFeatures& features, LevelScoreParams score_params)
      : features_(features),
        score_params_(score_params),
        partitioner_(make_histogram_partitioner(features)) {}

  void begin_tree(const Gradients& gradients, std::span<const FeatureIndex> features) override {
    leaf_ranges_.assign(1, partitioner_->begin_tree(gradients, features));
  }

  void apply_split(FeatureIndex feature, Bin split_bin) override {
    children_.resize(leaf_ranges_.size());
    const std::size_t cost = features_.feature_count() *
                             (partitioner_->gradients().sampled_rows.size() + estimate_cost());
    parallel_for_if_large(leaf_ranges_.size(), cost / 2, [&](std::size_t i) {
      children_[i] = partitioner_->partition_rows(
          leaf_ranges_[i], {.feature = feature, .split_bin = split_bin}, true);
    });
    leaf_ranges_.clear();
    for (const auto& [left, right] : children_)
      leaf_ranges_.insert(leaf_ranges_.end(), {left, right});
    std::erase_if(leaf_ranges_, [](NodeRowRange range) { return range.size() == 0; });
  }

  void compute_terms(FeatureIndex feature, CosineTerms* terms_by_bin) const override {
    HistogramBuffer unused_buffer;
    bool accumulate = false;
    for (const NodeRowRange range : leaf_ranges_) {
      const CumulativeHistogram histogram =
          partitioner_->get_histogram(range, feature, unused_buffer);
      const auto get_candidates = [&](std::size_t output) {
        return CandidateSums{histogram.prefix_sums(output),
                             histogram.prefix_sums(output) + histogram.size - 1, true};
      };
      const std::size_t outputs_per_step = score_params_.outputs_per_step();
      for (std::size_t output = 0; output < histogram.output_count;
           output += outputs_per_step, accumulate = true)
        compute_cosine_terms(get_candidates(output), get_candidates(output + outputs_per_step - 1),
                             histogram.size, score_params_.l2, accumulate, terms_by_bin);
    }
  }

  std::size_t estimate_cost() const override {
    return leaf_ranges_.size() * partitioner_->gradients().output_count() *
           partitioner_->estimate_histogram_cost(leaf_ranges_[0]);
  }

 private:
  const BinnedFeatures& features_;
  const LevelScoreParams score_params_;
  const std::unique_ptr<RowPartitioner> partitioner_;
  std::vector<NodeRowRange> leaf_ranges_;  // The leaves that have sampled rows.
  std::vector<std::array<NodeRowRange, 2>> children_;
};

}  // namespace

std::unique_ptr<LevelEvaluator> make_histogram_level_evaluator(const BinnedFeatures& features,
                                                               LevelScoreParams score_params) {
  return std::make_unique<HistogramLevelEvaluator>(features, score_params);
}

}  // namespace thalweg::ml
