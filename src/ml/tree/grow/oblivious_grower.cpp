#include "ml/tree/grow/oblivious_grower.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t deviate_offset_count = 2048;
constexpr double no_score = std::numeric_limits<double>::lowest();

// A level's score is not a sum over its nodes, so a node's gain is defined as the between-children
// sum of squares of the values. Also sets each internal node's value to the cover-weighted mean of
// its leaves.
void set_gains(Tree& tree) {
  for (std::size_t i = tree.nodes.size(); i-- > 0;) {
    Node& node = tree.nodes[i];
    const std::size_t left = i + node.left_offset;
    for (std::size_t output = 0; left != i && output < tree.output_count; ++output) {
      const double fraction = tree.nodes[left].cover / node.cover,
                   difference = tree.value(left, output) - tree.value(left + 1, output);
      tree.values[i * tree.output_count + output] =
          tree.value(left + 1, output) + fraction * difference;
      node.gain += node.cover * fraction * (1 - fraction) * difference * difference;
    }
  }
}

}  // namespace

ObliviousGrower::ObliviousGrower(const BinnedFeatures& features, const ObliviousTreeParams& params,
                                 Random random)
    : features_(features),
      params_(params),
      evaluator_(features.uses_histograms()
                     ? make_histogram_level_evaluator(features, params.score_params)
                     : make_sorted_level_evaluator(features, params.score_params)),
      sampler_(features.feature_count(),
               {.per_level = params.feature_fraction_per_level, .rounding_offset = 0.5}, false),
      random_(random),
      leaf_indices_(features.row_count()) {
  const Bin max_bin_count =
      std::ranges::max(features.columns, {}, &BinnedColumn::bin_count)->bin_count();
  deviates_.resize(deviate_offset_count + max_bin_count + simd_padding);
  std::ranges::generate(deviates_, [&] { return random_.normal(); });
}

void ObliviousGrower::grow(Gradients& gradients, double noise_stddev) {
  gradients.quantize();
  evaluator_->begin_tree(gradients, sampler_.sample_for_tree(random_));
  levels_.clear();
  std::ranges::fill(leaf_indices_, 0);
  while (const std::optional<Level> level = choose_level(noise_stddev)) {
    levels_.push_back(*level);
    route_rows(levels_.size() - 1);
    if (remove_redundant_level() || std::ssize(levels_) == params_.depth) return;
    evaluator_->apply_split(level->feature, level->split_bin);
  }
}

ObliviousGrower::Level ObliviousGrower::score_feature(FeatureIndex feature, double noise_stddev,
                                                      const double* deviates) const {
  thread_local std::vector<CosineTerms> thread_buffer;
  const BinnedColumn& column = *features_.columns[feature];
  const Bin first = column.has_missing ? 0 : 1;
  if (first + 1 >= column.bin_count()) return {feature, 0, no_score};
  CosineTerms* terms = ensure_padded_size(thread_buffer, column.bin_count());
  evaluator_->compute_terms(feature, terms);
  const ScoredBin best =
      find_best_cosine_split(terms, first, column.bin_count() - 1, noise_stddev, deviates);
  return {feature, best.split_bin, best.score};
}

// Noise is added twice: to choose a feature's split, and independently to choose the feature.
std::optional<ObliviousGrower::Level> ObliviousGrower::choose_level(double noise_stddev) {
  const std::span<const FeatureIndex> features = sampler_.sample_for_level(levels_.size(), random_);
  const std::size_t cost = features.size() * evaluator_->estimate_cost();
  const Random level_random(random_.next());
  candidates_.resize(features.size());
  parallel_for_if_large(features.size(), cost, [&](std::size_t i) {
    Random random = level_random.derive_stream(i);
    candidates_[i] = score_feature(features[i], noise_stddev,
                                   &deviates_[random.uniform_int(deviate_offset_count)]);
    candidates_[i].score += noise_stddev * deviates_[random.uniform_int(deviate_offset_count)];
  });
  const Level best = *std::ranges::max_element(candidates_, {}, &Level::score);
  return best.score > no_score ? std::optional(best) : std::nullopt;
}

void ObliviousGrower::route_rows(std::size_t level) {
  const auto route_by_bin = [&]<class BinType>(const std::vector<BinType>& bin_of_row) {
    for_each_row_block(bin_of_row.size(), [&](std::size_t begin, std::size_t end) {
      const BinType *bins = bin_of_row.data(), split_bin = levels_[level].split_bin;
      std::uint16_t* leaves = leaf_indices_.data();
      const std::uint16_t bit = 1U << level;
#pragma omp simd
      for (std::size_t row = begin; row < end; ++row)
        leaves[row] |= bins[row] > split_bin ? bit : 0;
    });
  };
  std::visit(route_by_bin, features_.columns[levels_[level].feature]->bin_indices);
}

// Returns the first redundant level: one that separates no two of the first `row_count` rows that
// the other levels leave together.
std::optional<std::size_t> ObliviousGrower::find_redundant_level(std::size_t row_count) {
  is_occupied_.assign(leaf_count(), false);
  std::uint8_t* occupied = is_occupied_.data();
  for (const std::uint16_t leaf : std::span(leaf_indices_).first(row_count)) occupied[leaf] = true;
  const auto separates_rows = [&](std::size_t bit) {
    for (std::size_t leaf = bit; leaf < leaf_count(); leaf = (leaf + 1) | bit) {
      if ((occupied[leaf] & occupied[leaf ^ bit]) != 0) return true;
    }
    return false;
  };
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    if (!separates_rows(std::size_t{1} << level)) return level;
  }
  return {};
}

// Removes a redundant level and returns true, which ends the tree. The first `precheck_row_count`
// rows usually suffice to show that there is none.
bool ObliviousGrower::remove_redundant_level() {
  constexpr std::size_t precheck_row_count = 1024;
  if (features_.row_count() > precheck_row_count && !find_redundant_level(precheck_row_count))
    return false;
  const std::optional<std::size_t> redundant_level = find_redundant_level(features_.row_count());
  if (!redundant_level) return false;
  levels_.erase(levels_.begin() + *redundant_level);
  std::ranges::fill(leaf_indices_, 0);
  for (std::size_t level = 0; level < levels_.size(); ++level) route_rows(level);
  return true;
}

// The last level becomes the root: any order gives the same predictions, and CatBoost's SHAP uses
// this order. A subtree with zero cover becomes one leaf.
Tree ObliviousGrower::build_tree(std::span<const double> values,
                                 std::span<const double> covers) const {
  // Heap indexing of the complete tree: the root is 1, and the children of p are 2p and 2p + 1.
  std::vector<double> heap_covers(2 * leaf_count());
  std::ranges::copy(covers, heap_covers.begin() + leaf_count());
  std::size_t node_count = 1;
  for (std::size_t heap_index = leaf_count() - 1; heap_index > 0; --heap_index) {
    heap_covers[heap_index] = heap_covers[2 * heap_index] + heap_covers[2 * heap_index + 1];
    node_count += heap_covers[heap_index] > 0 ? 2 : 0;
  }
  const std::size_t output_count = values.size() / leaf_count();
  Tree tree{.nodes = std::vector<Node>(node_count),
            .values = std::vector<double>(node_count * output_count),
            .output_count = output_count};
  std::vector<std::uint32_t> heap_indices(node_count, 1);
  for (std::uint32_t node = 0, next = 1; node < node_count; ++node) {
    const std::uint32_t heap_index = heap_indices[node];
    tree.nodes[node].cover = heap_covers[heap_index];
    if (heap_index >= leaf_count())
      std::copy_n(&values[(heap_index - leaf_count()) * output_count], output_count,
                  &tree.values[node * output_count]);
    if (heap_index >= leaf_count() || heap_covers[heap_index] == 0) continue;
    const Level& level = levels_[levels_.size() - std::bit_width(heap_index)];
    tree.nodes[node].feature = level.feature;
    tree.nodes[node].threshold = features_.columns[level.feature]->bin_edges[level.split_bin];
    tree.nodes[node].left_offset = next - node;
    heap_indices[next++] = 2 * heap_index;
    heap_indices[next++] = 2 * heap_index + 1;
  }
  set_gains(tree);
  return tree;
}

}  // namespace thalweg::ml
