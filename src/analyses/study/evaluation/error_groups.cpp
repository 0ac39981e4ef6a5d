#include "analyses/study/evaluation/error_groups.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "base/sequence.hpp"
#include "ml/metrics/regression_metrics.hpp"
#include "stats/statistics.hpp"

namespace thalweg::study {
namespace {

struct SampleGroup {
  std::string name;
  std::vector<std::size_t> indices;  // Into the partition.
};

unsigned get_month_number(double time) {
  const std::chrono::sys_seconds time_point{std::chrono::seconds(std::llround(time))};
  return static_cast<unsigned>(
      std::chrono::year_month_day(floor<std::chrono::days>(time_point)).month());
}

std::vector<SampleGroup> partition_by_season(const std::vector<Sample>& samples) {
  std::vector<SampleGroup> seasons{{"Dec–Feb"}, {"Mar–May"}, {"Jun–Aug"}, {"Sep–Nov"}};
  for (const std::size_t i : make_indices(samples.size())) {
    if (!std::isnan(samples[i].time))
      seasons[get_month_number(samples[i].time) % 12 / 3].indices.push_back(i);
  }
  return seasons;
}

std::vector<SampleGroup> partition_by_concentration(const std::vector<double>& observed) {
  std::vector<double> sorted = observed;
  std::ranges::sort(sorted);
  const std::size_t bin_count = std::clamp<std::size_t>(sorted.size() / 5, 1, 5);
  // Each bin's upper edge is an observed value, so equal values fall in the same bin.
  const auto upper_edges = map_to_vector(make_indices(bin_count), [&](std::size_t i) {
    return sorted[(i + 1) * sorted.size() / bin_count - 1];
  });
  std::vector<SampleGroup> bins(bin_count);
  for (const std::size_t i : make_indices(observed.size())) {
    const auto edge = std::ranges::lower_bound(upper_edges, observed[i]);
    bins[edge - upper_edges.begin()].indices.push_back(i);
  }
  return bins;
}

std::vector<SampleGroup> partition_by_station(const std::vector<Sample>& samples) {
  std::map<std::string, std::vector<std::size_t>> indices_by_station;
  for (const std::size_t i : make_indices(samples.size()))
    indices_by_station[samples[i].station].push_back(i);
  std::vector<SampleGroup> stations;
  for (auto& [name, indices] : indices_by_station) {
    if (indices.size() >= min_samples_for_nse) stations.push_back({name, std::move(indices)});
  }
  return stations;
}

ErrorGroup summarize_errors(const std::string& name, const std::vector<double>& observed,
                            const std::vector<double>& predicted) {
  const auto errors = map_to_vector(make_indices(observed.size()),
                                    [&](std::size_t i) { return predicted[i] - observed[i]; });
  const auto [min_observed, max_observed] = std::ranges::minmax(observed);
  ErrorGroup group{.name = name,
                   .sample_count = errors.size(),
                   .min_observed = min_observed,
                   .max_observed = max_observed,
                   .bias = stats::Moments::compute(errors).mean,
                   .rmse = ml::compute_rmse(observed, predicted),
                   .box = stats::compute_box_plot(errors)};
  group.box.outliers.clear();  // The RMSE reflects them.
  return group;
}

}  // namespace

ErrorGroups compute_error_groups(const Analysis& analysis, const Predictions& predictions) {
  const std::vector<Sample> samples = gather(analysis.samples, predictions.sample_indices);
  const std::vector<double> observed = map_to_vector(samples, &Sample::observed);
  const auto summarize_groups = [&](const std::vector<SampleGroup>& groups) {
    std::vector<ErrorGroup> summaries;
    for (const auto& [name, indices] : groups) {
      if (indices.empty()) continue;
      summaries.push_back(summarize_errors(name, gather(observed, indices),
                                           gather(predictions.predicted, indices)));
    }
    return summaries;
  };
  return {summarize_groups(partition_by_season(samples)),
          summarize_groups(partition_by_concentration(observed)),
          summarize_groups(partition_by_station(samples))};
}

}  // namespace thalweg::study
