#include "ml/learners/row_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

#include "base/sequence.hpp"
#include "ml/tree/row_blocks.hpp"

namespace thalweg::ml {
namespace {

// The sampled rows of one block, stored contiguously from index `begin` of the sample.
struct SampledRange {
  std::size_t begin, count;
};

// Branchless, because a branch on a random outcome would be mispredicted.
SampledRange compact_rows_if(std::size_t begin, std::size_t end, auto get_row, auto should_keep,
                             RowIndex* sample) {
  std::size_t next = begin;
  for (std::size_t i = begin; i < end; ++i) {
    sample[next] = get_row(i);
    next += should_keep(i);
  }
  return {begin, next - begin};
}

// For a `should_keep` that depends on its earlier results. Always samples at least one row.
void sample_sequentially(std::span<const RowIndex> rows, auto should_keep, Random& random,
                         Gradients& gradients) {
  std::vector<RowIndex>& sample = gradients.sampled_rows;
  sample.resize(rows.size());
  sample.resize(
      compact_rows_if(
          0, rows.size(), [&](std::size_t i) { return rows[i]; }, should_keep, sample.data())
          .count);
  if (sample.empty()) sample.push_back(rows[random.uniform_int(rows.size())]);
}

// `should_keep(i, uniform_variate)` decides each row independently, so blocks run in parallel.
void sample_independently(std::size_t count, auto get_row, auto should_keep, Random& random,
                          Gradients& gradients) {
  std::vector<RowIndex>& sample = gradients.sampled_rows;
  sample.resize(count);
  const Random streams(random.next());
  const auto process_block = [&](std::size_t begin, std::size_t end) {
    return compact_rows_if(
        begin, end, get_row,
        [should_keep, stream = streams.derive_stream(begin)](std::size_t i) mutable {
          return should_keep(i, stream.uniform());
        },
        sample.data());
  };
  const auto merge_ranges = [&](SampledRange first, SampledRange next) {
    std::memmove(&sample[first.count], &sample[next.begin], next.count * sizeof(RowIndex));
    return SampledRange{0, first.count + next.count};
  };
  sample.resize(reduce_row_blocks(count, process_block, merge_ranges).count);
  if (sample.empty()) sample.push_back(get_row(random.uniform_int(count)));
}

// Selection sampling: selects exactly `needed_count` of the next `remaining_count` items.
struct SelectionSampler {
  std::size_t needed_count, remaining_count;

  bool select_next(Random& random) {
    const bool is_selected = random.uniform_int(remaining_count--) < needed_count;
    needed_count -= is_selected;
    return is_selected;
  }
};

std::size_t fraction_to_count(std::size_t count, double fraction) {
  return std::max<std::size_t>(static_cast<std::size_t>(fraction * count), 1);
}

// Returns the magnitude above which a row's inclusion probability is 1. Each iteration lowers the
// threshold, until no further row exceeds it.
double find_mvs_threshold(std::span<const double> magnitudes, double total, double expected_count) {
  double threshold = total / expected_count;
  for (double previous_count = 0;;) {
    const auto [capped_sum, certain_count] =
        reduce_row_blocks(magnitudes.size(), [=](std::size_t begin, std::size_t end) {
          double sum = 0;
          std::size_t count = 0;
          for (const double magnitude : magnitudes.subspan(begin, end - begin)) {
            count += magnitude > threshold;
            sum += std::min(magnitude, threshold);
          }
          return GradientPair{sum, static_cast<double>(count)};
        });
    const double remaining_sum = capped_sum - certain_count * threshold;
    if (certain_count <= previous_count || certain_count >= expected_count || remaining_sum <= 0)
      return threshold;
    threshold = remaining_sum / (expected_count - certain_count);
    // Stop when the count grew by at most 0.1%, which barely changes the threshold.
    if (certain_count <= 1.001 * std::exchange(previous_count, certain_count)) return threshold;
  }
}

}  // namespace

void sample_rows_without_replacement(std::span<const RowIndex> rows, double fraction,
                                     Random& random, Gradients& gradients) {
  SelectionSampler sampler{fraction_to_count(rows.size(), fraction), rows.size()};
  sample_sequentially(
      rows, [&](std::size_t) { return sampler.select_next(random); }, random, gradients);
}

void sample_bernoulli(std::span<const RowIndex> rows, double probability, Random& random,
                      Gradients& gradients) {
  sample_independently(
      rows.size(), [=](std::size_t i) { return rows[i]; },
      [=](std::size_t, double variate) { return variate < probability; }, random, gradients);
}

void sample_goss(std::span<const RowIndex> rows, double top_fraction, double other_fraction,
                 Random& random, Gradients& gradients) {
  const auto get_magnitude = [&](RowIndex row) {
    return gradients.sum_over_outputs(row, [](GradientPair gradient_pair) {
      return std::abs(gradient_pair.gradient * gradient_pair.hessian);
    });
  };
  std::vector<double> magnitudes = map_to_vector(rows, get_magnitude);
  const auto last_top = magnitudes.begin() + fraction_to_count(rows.size(), top_fraction) - 1;
  std::ranges::nth_element(magnitudes, last_top, std::greater());
  const double threshold = *last_top;

  const std::size_t small_count =
      std::ranges::count_if(magnitudes, [&](double magnitude) { return magnitude < threshold; });
  SelectionSampler sampler{std::min(fraction_to_count(rows.size(), other_fraction), small_count),
                           small_count};
  const double factor = static_cast<double>(small_count) / sampler.needed_count;
  const auto should_keep = [&](std::size_t i) {
    if (get_magnitude(rows[i]) >= threshold) return true;
    gradients.scale_row(rows[i], factor);
    return sampler.select_next(random);
  };
  sample_sequentially(rows, should_keep, random, gradients);
}

void sample_minimal_variance(double fraction, double mean_step_size, Random& random,
                             Gradients& gradients) {
  const double regularizer = std::max(mean_step_size * mean_step_size, 1e-200);
  std::vector<double> magnitudes(gradients.row_count());
  const double total = sum_over_rows(magnitudes.size(), [&](RowIndex row) {
    return magnitudes[row] = std::sqrt(
               regularizer + gradients.sum_over_outputs(row, [](GradientPair gradient_pair) {
                 return gradient_pair.gradient * gradient_pair.gradient;
               }));
  });
  const double threshold = find_mvs_threshold(magnitudes, total, fraction * magnitudes.size());
  // Cap the weights, since one huge weight would cost the other rows their precision in gradient
  // quantization.
  constexpr double max_weight = 1e4;
  const auto should_keep = [&, threshold](std::size_t row, double variate) {
    const double factor =
        threshold / std::max(std::min(magnitudes[row], threshold), threshold / max_weight);
    gradients.scale_row(row, factor);
    return variate * factor < 1;
  };
  sample_independently(magnitudes.size(), std::identity(), should_keep, random, gradients);
}

void apply_bayesian_bootstrap(double temperature, Random& random, Gradients& gradients) {
  const auto apply_weight = [&](RowIndex row, double uniform) {
    const double variate = -std::log(uniform);
    gradients.scale_row(row, temperature == 1 ? variate : std::pow(variate, temperature));
    return true;
  };
  sample_independently(gradients.row_count(), std::identity(), apply_weight, random, gradients);
}

std::vector<double> draw_bootstrap_counts(std::size_t row_count, std::size_t draw_count,
                                          std::span<const double> weights, Random& random) {
  std::vector<double> counts(row_count);
  if (weights.empty()) {
    for (std::size_t i = 0; i < draw_count; ++i) ++counts[random.uniform_int(row_count)];
    return counts;
  }
  // Cumulative sums of exponential variates are sorted uniform draws, so one pass assigns them to
  // rows.
  std::vector<double> points(draw_count + 1);
  double end = 0;
  for (double& point : points) point = end -= std::log(random.uniform());
  const double scale = end / std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t row = 0;
  double cumulative_weight = weights[0] * scale;
  for (const double point : std::span(points).first(draw_count)) {
    while (cumulative_weight < point && row + 1 < row_count)
      cumulative_weight += weights[++row] * scale;
    ++counts[row];
  }
  return counts;
}

}  // namespace thalweg::ml
