#include "analyses/study/run/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

#include "base/sequence.hpp"
#include "stats/bootstrap.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t min_bootstrap_group_count = 5;
// A table with fewer samples per station is a one-time survey, not a monitoring network.
constexpr std::size_t min_network_samples_per_station = 3;

using IndicesByStation = std::map<std::string_view, std::vector<std::size_t>>;

const Predictions& find_partition_predictions(const Trial& trial, const std::string& partition) {
  return *std::ranges::find(trial.predictions, partition, &Predictions::partition);
}

ml::PredictionBatch to_prediction_batch(const Predictions& predictions) {
  return {predictions.predicted, predictions.lower, predictions.upper, predictions.probabilities,
          predictions.labels_by_rule};
}

// Returns the bootstrap block index of each of `rows`. The blocks are the groups of a group split,
// if there are at least `min_bootstrap_group_count`, and otherwise runs of consecutive times.
std::vector<std::size_t> assign_bootstrap_blocks(const AnalysisPlan& plan,
                                                 std::span<const RowIndex> rows) {
  if (plan.split_spec.rule.kind == model_selection::SplitRule::Kind::group) {
    std::map<double, std::size_t> block_by_group;
    auto blocks = map_to_vector(rows, [&](RowIndex row) {
      return block_by_group.try_emplace(plan.task.splitter.get_key(row), block_by_group.size())
          .first->second;
    });
    if (block_by_group.size() >= min_bootstrap_group_count) return blocks;
  }
  const table::Column* time = plan.config.dataset.time;
  const std::vector<double> times =
      time != nullptr ? gather(time->values, rows) : std::vector(rows.size(), missing_value);
  std::vector<RowIndex> order = make_indices(rows.size());
  std::ranges::sort(order, {},
                    [&](RowIndex i) { return std::pair(std::fmin(times[i], HUGE_VAL), rows[i]); });
  const std::vector<std::size_t> sorted_blocks = stats::assign_time_blocks(gather(times, order));
  std::vector<std::size_t> blocks(rows.size());
  for (std::size_t i = 0; i < order.size(); ++i) blocks[order[i]] = sorted_blocks[i];
  return blocks;
}

// Returns each station's indices into `predictions.sample_indices`. Samples with no station are
// omitted.
IndicesByStation group_by_station(const Analysis& analysis, const Predictions& predictions) {
  IndicesByStation stations;
  for (std::size_t i = 0; i < predictions.sample_indices.size(); ++i)
    stations[analysis.samples[predictions.sample_indices[i]].station].push_back(i);
  stations.erase("");
  return stations;
}

// Whether most of `stations`, and at least two, were sampled repeatedly in the analysis.
bool has_repeated_stations(const Analysis& analysis, const IndicesByStation& stations) {
  std::map<std::string_view, std::size_t> sample_counts;
  for (const Sample& sample : analysis.samples) ++sample_counts[sample.station];
  const std::size_t repeated_count =
      std::ranges::count_if(std::views::keys(stations), [&](std::string_view station) {
        return sample_counts[station] >= min_network_samples_per_station;
      });
  return repeated_count >= 2 && 2 * repeated_count >= stations.size();
}

// Rescales two models' losses so that together they sum to 1 at each station. A pooled error is
// otherwise decided by the few stations with the highest concentrations.
std::array<std::vector<double>, 2> balance_losses(const IndicesByStation& stations,
                                                  std::span<const double> first,
                                                  std::span<const double> second) {
  std::array balanced{std::vector<double>(first.size()), std::vector<double>(first.size())};
  for (const std::vector<std::size_t>& station : std::views::values(stations)) {
    double total = 0;
    for (const std::size_t i : station) total += first[i] + second[i];
    if (total == 0) continue;
    for (const std::size_t i : station) {
      balanced[0][i] = first[i] / total;
      balanced[1][i] = second[i] / total;
    }
  }
  return balanced;
}

LargestError find_largest_error(const Predictions& predictions, std::span<const double> losses) {
  const auto largest = std::ranges::max_element(losses);
  return {predictions.sample_indices[largest - losses.begin()],
          stats::divide_or_nan(*largest, std::ranges::fold_left(losses, 0.0, std::plus{}))};
}

Comparison compare_on_partition(const AnalysisPlan& plan, const Analysis& analysis,
                                const std::string& partition) {
  const Predictions& best_predictions =
      find_partition_predictions(analysis.trials[analysis.best_trial], partition);
  const std::vector<RowIndex> rows = gather(plan.get_all_rows(), best_predictions.sample_indices);
  std::vector<std::size_t> reference_trials;
  for (std::size_t i = 0; i < analysis.trials.size(); ++i) {
    if (analysis.trials[i].is_best_per_learner && i != analysis.best_trial)
      reference_trials.push_back(i);
  }
  const model_selection::LearningTask& task = plan.task;

  const auto compute_losses = [&](std::size_t trial) {
    return task.compute_losses(
        rows, to_prediction_batch(find_partition_predictions(analysis.trials[trial], partition)));
  };
  const std::vector<double> best_losses = compute_losses(analysis.best_trial);
  const std::vector<std::vector<double>> reference_losses =
      map_to_vector(reference_trials, compute_losses);
  const std::vector<std::size_t> blocks = assign_bootstrap_blocks(plan, rows);
  const Random random = Random(plan.config.options.seed).derive_stream("bootstrap");
  const std::vector<stats::SkillInterval> skills = stats::bootstrap_skill_scores(
      best_losses, reference_losses, task.error_power(), blocks, random);
  Comparison comparison{partition, std::ranges::min(reference_trials, {}, [&](std::size_t i) {
                          return std::pair(!analysis.trials[i].is_baseline,
                                           ml::get_score_value(analysis.trials[i].scores, partition,
                                                               task.error_metric()));
                        })};
  for (std::size_t i = 0; i < reference_trials.size(); ++i)
    comparison.skills.push_back(
        {reference_trials[i], skills[i].value, skills[i].lower, skills[i].upper});
  if (task.task_type() == ml::TaskType::classification) return comparison;

  comparison.largest_error = find_largest_error(best_predictions, best_losses);
  const IndicesByStation stations = group_by_station(analysis, best_predictions);
  if (!has_repeated_stations(analysis, stations)) return comparison;
  for (std::size_t i = 0; i < reference_trials.size(); ++i) {
    const auto [balanced_best, balanced_reference] =
        balance_losses(stations, best_losses, reference_losses[i]);
    const stats::SkillInterval skill =
        stats::bootstrap_skill_scores(balanced_best, {&balanced_reference, 1}, task.error_power(),
                                      blocks, random)
            .front();
    comparison.station_skills.push_back(
        {reference_trials[i], skill.value, skill.lower, skill.upper});
  }
  return comparison;
}

void score_stations(const Analysis& analysis, const std::string& partition,
                    const AnalysisPlan& plan, Trial& trial) {
  const Predictions& predictions = find_partition_predictions(trial, partition);
  const ml::PredictionBatch batch = to_prediction_batch(predictions);
  const std::vector<RowIndex> rows = gather(plan.get_all_rows(), predictions.sample_indices);
  for (const auto& [station, station_indices] : group_by_station(analysis, predictions)) {
    trial.stations.push_back({std::string(station), station_indices.size(),
                              plan.task.compute_scores(partition, gather(rows, station_indices),
                                                       batch.select_rows(station_indices))});
  }
}

}  // namespace

void compare_best_trials(const AnalysisPlan& plan, Analysis& analysis) {
  std::vector<std::string> partitions =
      map_to_vector(plan.partitions, &model_selection::HoldoutPartition::name);
  if (partitions.empty() && !plan.folds.empty()) partitions.emplace_back("cv");
  const bool has_stations = std::ranges::any_of(analysis.samples, [&](const Sample& sample) {
    return sample.station != analysis.samples[0].station;
  });
  for (const std::string& partition : partitions) {
    analysis.comparisons.push_back(compare_on_partition(plan, analysis, partition));
    for (Trial& trial : analysis.trials) {
      if (trial.is_best_per_learner && has_stations)
        score_stations(analysis, partition, plan, trial);
    }
  }
}

}  // namespace thalweg::study
