#include "stats/bootstrap.hpp"

#include <algorithm>
#include <cmath>

#include "base/sequence.hpp"
#include "stats/statistics.hpp"

namespace thalweg::stats {
namespace {

constexpr std::size_t bootstrap_resample_count = 1000, max_bootstrap_blocks = 500,
                      min_distinct_times = 5;

// Returns the total loss of the original sample, followed by that of each resample.
std::vector<double> resample_loss_totals(std::span<const double> losses,
                                         std::span<const std::size_t> block_indices,
                                         Random random) {
  std::vector<double> block_totals(std::ranges::max(block_indices) + 1);
  for (std::size_t i = 0; i < losses.size(); ++i) block_totals[block_indices[i]] += losses[i];
  std::vector<double> totals{std::accumulate(block_totals.begin(), block_totals.end(), 0.0)};
  while (totals.size() <= bootstrap_resample_count) {
    double total = 0;
    for (std::size_t i = 0; i < block_totals.size(); ++i)
      total += block_totals[random.uniform_int(block_totals.size())];
    totals.push_back(total);
  }
  return totals;
}

}  // namespace

std::vector<std::size_t> assign_time_blocks(std::span<const double> times) {
  std::vector<std::size_t> blocks(times.size());
  for (std::size_t i = 1; i < times.size(); ++i)
    blocks[i] = blocks[i - 1] + (times[i] != times[i - 1]);
  if (blocks.back() + 1 < min_distinct_times) std::iota(blocks.begin(), blocks.end(), 0);
  const std::size_t distinct_time_count = blocks.back() + 1;
  const auto block_count =
      std::min(static_cast<std::size_t>(std::round(std::pow(distinct_time_count, 2.0 / 3))),
               max_bootstrap_blocks);
  for (std::size_t& block : blocks) block = block * block_count / distinct_time_count;
  return blocks;
}

std::vector<SkillInterval> bootstrap_skill_scores(
    std::span<const double> losses, std::span<const std::vector<double>> reference_losses,
    double power, std::span<const std::size_t> block_indices, Random random) {
  const std::vector<double> model_totals = resample_loss_totals(losses, block_indices, random);
  const bool has_enough_blocks = std::ranges::max(block_indices) >= 2;
  return map_to_vector(reference_losses, [&](std::span<const double> reference) {
    std::vector<double> skills = resample_loss_totals(reference, block_indices, random);
    std::ranges::transform(
        model_totals, skills, skills.begin(), [&](double model_total, double reference_total) {
          return model_total == reference_total
                     ? 0
                     : 1 - std::pow(divide_or_nan(model_total, reference_total), power);
        });
    const std::vector<double> resampled_skills =
        has_enough_blocks ? drop_missing(std::span(skills).subspan(1)) : std::vector<double>();
    return SkillInterval{skills[0], compute_sample_quantile(resampled_skills, 0.025),
                         compute_sample_quantile(resampled_skills, 0.975)};
  });
}

}  // namespace thalweg::stats
