// The level evaluator for few rows. Moving the threshold past a row changes only the terms of that
// row's leaf, so one pass in bin order evaluates every split, and rows need no grouping by leaf.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ml/tree/split/level_evaluator.hpp"

namespace thalweg::ml {
namespace {

class SortedLevelEvaluator final : public LevelEvaluator {
 public:
  SortedLevelEvaluator(const BinnedFeatures& features, LevelScoreParams score_params)
      : features_(features),
        score_params_(score_params),
        sampled_entries_(features.sorted_rows.size() + 1),
        leaf_indices_(features.row_count()) {}

  void begin_tree(const Gradients& gradients, std::span<const FeatureIndex>) override {
    gradients_ = &gradients;
    // Until `renumber_leaves` runs, `leaf_indices_` is 1 for a sampled row and 0 otherwise.
    std::ranges::fill(leaf_indices_, 0);
    for (const RowIndex row : gradients.sampled_rows) leaf_indices_[row] = 1;
    RowInBin* next = sampled_entries_.data();
    for (const RowInBin entry : features_.sorted_rows) {
      *next = entry;
      next += leaf_indices_[entry.row];
    }
    leaf_count_ = 1;
    renumber_leaves([&](RowIndex) { return 0; });
  }

  void apply_split(FeatureIndex feature, Bin split_bin) override {
    const auto split_by_bin = [&](const auto& bin_of_row) {
      renumber_leaves(
          [&](RowIndex row) { return 2 * leaf_indices_[row] + (bin_of_row[row] > split_bin); });
    };
    std::visit(split_by_bin, features_.columns[feature]->bin_indices);
  }

  void compute_terms(FeatureIndex feature, CosineTerms* terms_by_bin) const override {
    thread_local Workspace thread_buffer;
    Workspace& workspace = thread_buffer;
    const std::size_t row_count = gradients_->sampled_rows.size(),
                      outputs_per_step = score_params_.outputs_per_step();
    const std::span entries(&sampled_entries_[feature * row_count], row_count);
    CosineTerms* terms_by_row = ensure_padded_size(workspace.terms_by_row, row_count);
    for (std::size_t output = 0; output < gradients_->output_count(); output += outputs_per_step) {
      const CandidateSums estimation =
          compute_leaf_prefix_sums(entries, output, workspace.sweeps[0]);
      compute_cosine_terms(estimation,
                           score_params_.is_ordered
                               ? compute_leaf_prefix_sums(entries, output + 1, workspace.sweeps[1])
                               : estimation,
                           row_count, score_params_.l2, output > 0, terms_by_row);
    }
    std::fill_n(terms_by_bin, features_.columns[feature]->bin_count(), CosineTerms{-HUGE_VAL, 1});
    accumulate_term_changes(entries, workspace, terms_by_bin);
  }

  std::size_t estimate_cost() const override {
    return 3 * gradients_->sampled_rows.size() * gradients_->output_count();
  }

 private:
  struct SweepBuffers {
    std::vector<GradientPair> left, total, forward_sums, backward_sums;
  };
  struct Workspace {
    std::array<SweepBuffers, 2> sweeps;
    std::vector<CosineTerms> terms_by_row, terms_by_leaf;
  };

  // Gives consecutive indices to the next level's non-empty leaves, and computes their totals.
  void renumber_leaves(auto get_child) {
    compact_indices_.assign(2 * leaf_count_, 0);
    for (const RowIndex row : gradients_->sampled_rows)
      compact_indices_[leaf_indices_[row] = get_child(row)] = 1;
    leaf_count_ = 0;
    for (std::uint32_t& compact_index : compact_indices_)
      leaf_count_ += std::exchange(compact_index, leaf_count_);
    for (const RowIndex row : gradients_->sampled_rows)
      leaf_indices_[row] = compact_indices_[leaf_indices_[row]];

    const std::size_t output_count = gradients_->output_count(),
                      outputs_per_step = score_params_.outputs_per_step();
    totals_.assign(output_count * leaf_count_ + simd_padding, {});
    for (std::size_t output = 0; output < output_count; ++output) {
      GradientPair* totals = &totals_[output * leaf_count_];
      const std::span<const GradientPair> pairs = gradients_->get_output(output);
      for (const RowIndex row : gradients_->sampled_rows) totals[leaf_indices_[row]] += pairs[row];
    }
    CosineTerms* unsplit_terms = ensure_padded_size(unsplit_terms_, leaf_count_);
    const auto get_leaf_totals = [&](std::size_t output) {
      return CandidateSums{&totals_[output * leaf_count_], &totals_[output * leaf_count_]};
    };
    for (std::size_t output = 0; output < output_count; output += outputs_per_step)
      compute_cosine_terms(get_leaf_totals(output), get_leaf_totals(output + outputs_per_step - 1),
                           leaf_count_, score_params_.l2, output > 0, unsplit_terms);
  }

  // Returns, for each entry, the prefix sum and the total of its leaf. Rows of one leaf form a
  // dependency chain, so the loop runs from both ends at once; a middle entry is computed twice.
  CandidateSums compute_leaf_prefix_sums(std::span<const RowInBin> entries, std::size_t output,
                                         SweepBuffers& buffers) const {
    const GradientPair *totals = &totals_[output * leaf_count_],
                       *pairs = gradients_->get_output(output).data();
    buffers.forward_sums.assign(leaf_count_, {});
    buffers.backward_sums.assign(totals, totals + leaf_count_);
    GradientPair *left = ensure_padded_size(buffers.left, entries.size()),
                 *total = ensure_padded_size(buffers.total, entries.size());
    GradientPair *forward_sums = buffers.forward_sums.data(),
                 *backward_sums = buffers.backward_sums.data();
    const std::uint32_t* leaf_indices = leaf_indices_.data();
    for (std::size_t i = 0; 2 * i < entries.size(); ++i) {
      const std::size_t j = entries.size() - 1 - i;
      const RowIndex front_row = entries[i].row, back_row = entries[j].row;
      const std::uint32_t front_leaf = leaf_indices[front_row], back_leaf = leaf_indices[back_row];
      const GradientPair front_prefix = forward_sums[front_leaf] + pairs[front_row],
                         back_prefix = backward_sums[back_leaf];
      left[i] = forward_sums[front_leaf] = front_prefix;
      left[j] = back_prefix;
      backward_sums[back_leaf] = back_prefix - pairs[back_row];
      total[i] = totals[front_leaf];
      total[j] = totals[back_leaf];
    }
    return {left, total};
  }

  void accumulate_term_changes(std::span<const RowInBin> entries, Workspace& workspace,
                               CosineTerms* terms_by_bin) const {
    workspace.terms_by_leaf.assign(unsplit_terms_.begin(), unsplit_terms_.begin() + leaf_count_);
    CosineTerms total = std::accumulate(workspace.terms_by_leaf.begin(),
                                        workspace.terms_by_leaf.end(), CosineTerms{});
    const CosineTerms* terms_by_row = workspace.terms_by_row.data();
    for (const RowInBin entry : entries) {
      const CosineTerms terms = *terms_by_row++;
      CosineTerms& leaf_terms = workspace.terms_by_leaf[leaf_indices_[entry.row]];
      total += terms - leaf_terms;
      leaf_terms = terms;
      terms_by_bin[entry.bin] = total;
    }
  }

  const BinnedFeatures& features_;
  const LevelScoreParams score_params_;
  const Gradients* gradients_ = nullptr;
  std::vector<RowInBin> sampled_entries_;  // For each feature, sorted by bin.
  std::vector<std::uint32_t> leaf_indices_, compact_indices_;
  std::size_t leaf_count_ = 0;
  std::vector<GradientPair> totals_;  // Indexed by output, then leaf.
  std::vector<CosineTerms> unsplit_terms_;
};

}  // namespace

std::unique_ptr<LevelEvaluator> make_sorted_level_evaluator(const BinnedFeatures& features,
                                                            LevelScoreParams score_params) {
  return std::make_unique<SortedLevelEvaluator>(features, score_params);
}

}  // namespace thalweg::ml
