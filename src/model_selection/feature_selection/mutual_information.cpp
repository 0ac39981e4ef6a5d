#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "base/sequence.hpp"
#include "model_selection/feature_selection/selection.hpp"
#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::size_t mi_neighbour_count = 3;

// Returns the digamma function at 1, 2, ..., `count`. Element 0 is unused.
std::vector<double> make_digamma_table(std::size_t count) {
  std::vector<double> values{0, -std::numbers::egamma};
  for (std::size_t n = 1; n < count; ++n) values.push_back(values.back() + 1.0 / n);
  return values;
}

// Returns z-scores with a tiny jitter, because the estimators assume that there are no ties.
std::vector<double> standardize_with_jitter(std::span<const double> values, Random& random) {
  const auto [mean, sum_squares] = stats::Moments::compute(values);
  const double scale = sum_squares > 0 ? std::sqrt(values.size() / sum_squares) : 0;
  return map_to_vector(values, [&, centre = mean](double value) {
    return (value - centre) * scale + 1e-10 * random.normal();
  });
}

// Returns the length of the prefix of `values` that satisfies `predicate`, by branchless binary
// search.
std::size_t count_while(std::span<const double> values, auto predicate) {
  std::size_t prefix_length = 0;
  for (std::size_t count = values.size() + 1; count > 1; count -= count / 2)
    prefix_length +=
        count / 2 & -static_cast<std::size_t>(predicate(values[prefix_length + count / 2 - 1]));
  return prefix_length;
}

// Returns the number of `sorted` values closer than `radius` to `centre`, including `centre`
// itself.
std::size_t count_within(std::span<const double> sorted, double centre, double radius) {
  const std::size_t end =
                        count_while(sorted, [=](double value) { return value - centre < radius; }),
                    first =
                        count_while(sorted, [=](double value) { return centre - value >= radius; });
  return end > first ? end - first : 1;
}

struct Point {
  double x, y;
};

// The smallest Chebyshev distances from `centre` found so far.
struct NearestDistances {
  explicit NearestDistances(Point query) : centre(query) { distances.fill(HUGE_VAL); }

  // Scans `points`, sorted by y, downwards from index `below` - 1 and upwards from `above`, until
  // the y distance alone is too large.
  void search(std::span<const Point> points, std::size_t below, std::size_t above) {
    while (below > 0 && add(points[below - 1])) --below;
    while (above < points.size() && add(points[above])) ++above;
  }

  bool add(Point other) {
    const double y_distance = std::abs(other.y - centre.y);
    double distance = std::max(y_distance, std::abs(other.x - centre.x));
    for (double& stored_distance : distances)
      stored_distance =
          std::min(stored_distance, std::exchange(distance, std::max(stored_distance, distance)));
    return y_distance < distances.back();
  }

  Point centre;
  std::array<double, mi_neighbour_count> distances;
};

// Returns each point's distance to its k-th nearest neighbour, in order of y, as `rank_in_x` is.
// The points are divided by x into strips about as wide as a neighbourhood, each sorted by y.
std::vector<double> compute_neighbour_radii(std::span<const double> sorted_x,
                                            std::span<const double> sorted_y,
                                            std::span<const RowIndex> rank_in_x) {
  const std::size_t row_count = sorted_x.size(),
                    strip_width = 2 * static_cast<std::size_t>(std::sqrt(row_count));
  std::vector<std::vector<Point>> strips((row_count + strip_width - 1) / strip_width);
  for (std::size_t i = 0; i < row_count; ++i)
    strips[rank_in_x[i] / strip_width].push_back({sorted_x[rank_in_x[i]], sorted_y[i]});
  std::vector<std::size_t> visited_counts(strips.size());
  return map_to_vector(rank_in_x, [&](RowIndex rank) {
    const std::size_t strip_index = rank / strip_width, index = visited_counts[strip_index]++;
    NearestDistances nearest(strips[strip_index][index]);
    const auto is_near = [&](std::size_t edge) {
      return std::abs(sorted_x[edge] - nearest.centre.x) < nearest.distances.back();
    };
    nearest.search(strips[strip_index], index, index + 1);
    for (std::size_t i = strip_index; i > 0 && is_near(i * strip_width - 1); --i)
      nearest.search(strips[i - 1], visited_counts[i - 1], visited_counts[i - 1]);
    for (std::size_t i = strip_index + 1; i < strips.size() && is_near(i * strip_width); ++i)
      nearest.search(strips[i], visited_counts[i], visited_counts[i]);
    return nearest.distances.back();
  });
}

std::vector<RowIndex> argsort_rows(std::span<const double> values) {
  auto keyed = map_to_vector(make_indices(values.size()),
                             [&](RowIndex row) { return std::pair(values[row], row); });
  std::ranges::sort(keyed);
  return map_to_vector(keyed, &std::pair<double, RowIndex>::second);
}

double estimate_kraskov_information(const std::vector<double>& feature,
                                    const std::vector<double>& target) {
  const std::size_t row_count = target.size();
  const std::vector<RowIndex> by_x = argsort_rows(feature), by_y = argsort_rows(target);
  const std::vector<double> x = gather(feature, by_x), y = gather(target, by_y),
                            digamma = make_digamma_table(row_count);
  std::vector<RowIndex> rank_in_x(row_count);
  for (RowIndex rank = 0; rank < row_count; ++rank) rank_in_x[by_x[rank]] = rank;
  const std::vector<double> radius = compute_neighbour_radii(x, y, gather(rank_in_x, by_y));
  double sum = 0;
  for (std::size_t i = 0; i < row_count; ++i) {
    sum += digamma[count_within(x, feature[by_y[i]], radius[i])] +
           digamma[count_within(y, y[i], radius[i])];
  }
  return digamma[row_count] + digamma[mi_neighbour_count] - sum / row_count;
}

// Categories with a single row have no neighbour and are excluded.
double estimate_ross_information(const ml::TrainingColumn& feature,
                                 const std::vector<double>& target) {
  std::vector<std::vector<double>> groups(feature.category_count());
  for (const RowIndex row : argsort_rows(target))
    groups[static_cast<std::size_t>(feature.values()[row])].push_back(target[row]);
  std::erase_if(groups, [](const std::vector<double>& group) { return group.size() < 2; });
  std::vector<double> all_values;
  for (const std::vector<double>& group : groups) all_values.append_range(group);
  std::ranges::sort(all_values);
  const std::vector<double> digamma = make_digamma_table(all_values.size());
  double sum = 0;
  for (const std::vector<double>& group : groups) {
    const std::size_t k = std::min(mi_neighbour_count, group.size() - 1);
    const std::vector<Point> points = map_to_vector(group, [](double y) { return Point{0, y}; });
    for (std::size_t index = 0; index < group.size(); ++index) {
      NearestDistances nearest(points[index]);
      nearest.search(points, index, index + 1);
      const std::size_t within_count =
          count_within(all_values, group[index], nearest.distances[k - 1]);
      sum += digamma[k] - digamma[group.size()] - digamma[within_count];
    }
  }
  return all_values.empty() ? 0 : digamma[all_values.size()] + sum / all_values.size();
}

}  // namespace

double compute_mutual_information(const ml::TrainingColumn& first,
                                  const ml::TrainingColumn& second) {
  const double row_count = first.values().size();
  std::map<double, double> first_counts, second_counts;
  std::map<std::pair<double, double>, double> joint_counts;
  for (std::size_t row = 0; row < first.values().size(); ++row) {
    ++first_counts[first.values()[row]];
    ++second_counts[second.values()[row]];
    ++joint_counts[{first.values()[row], second.values()[row]}];
  }
  double sum = 0;
  for (const auto& [pair, count] : joint_counts)
    sum += count *
           std::log(count * row_count / (first_counts[pair.first] * second_counts[pair.second]));
  return sum / row_count;
}

double compute_mutual_information(const ml::TrainingColumn& feature, std::span<const double> target,
                                  Random random) {
  if (target.size() <= mi_neighbour_count) return 0;
  const std::vector<double> y = standardize_with_jitter(target, random);
  return std::max(
      feature.category_count() > 0
          ? estimate_ross_information(feature, y)
          : estimate_kraskov_information(standardize_with_jitter(feature.values(), random), y),
      0.0);
}

}  // namespace thalweg::model_selection
