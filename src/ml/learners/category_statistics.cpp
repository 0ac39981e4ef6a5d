#include "ml/learners/category_statistics.hpp"

#include <cmath>
#include <map>

#include "base/sequence.hpp"
#include "ml/learners/loss.hpp"

namespace thalweg::ml {
namespace {

std::size_t get_category_index(const TrainingColumn& column, double value) {
  return std::isnan(value) ? column.category_count() : static_cast<std::size_t>(value);
}

}  // namespace

CategoryStatistics::CategoryStatistics(const TrainingSet& data, std::span<const RowIndex> order,
                                       std::size_t max_one_hot_size) {
  for (std::uint32_t feature = 0; feature < data.features.size(); ++feature) {
    const TrainingColumn& column = *data.features[feature];
    if (column.category_count() == 0) {
      columns_.push_back(&column);
      origins_.push_back({feature});
    } else if (column.category_count() <= max_one_hot_size) {
      add_indicators(feature, column);
    } else {
      const Loss loss(data);
      for (std::size_t output = 0; output < loss.output_count(); ++output) {
        const std::vector<double> target =
            map_to_vector(make_indices(data.row_count()),
                          [&](RowIndex row) { return loss.get_label(row, output); });
        add_target_statistic(feature, data.with_target(target), order);
      }
    }
  }
}

void CategoryStatistics::add_column(FeatureOrigin origin, std::vector<double> values) {
  columns_.push_back(&encoded_columns_.emplace_back(std::move(values)));
  origins_.push_back(std::move(origin));
}

void CategoryStatistics::add_indicators(std::uint32_t feature, const TrainingColumn& column) {
  for (std::size_t category = 0; category <= column.category_count(); ++category) {
    std::vector<double> category_values(column.category_count() + 1);
    category_values[category] = 1;
    add_column({feature, category_values}, map_to_vector(column.values(), [&](double value) {
                 return category_values[get_category_index(column, value)];
               }));
  }
}

void CategoryStatistics::add_target_statistic(std::uint32_t feature, const TrainingSet& data,
                                              std::span<const RowIndex> order) {
  const TrainingColumn& column = *data.features[feature];
  const auto compute_mean = [](GradientPair sums) { return sums.gradient / sums.hessian; };
  // The prior of each category is one average-weight row at the target mean, which is 0 after
  // centring.
  const double target_mean = data.compute_target_mean();
  std::vector<GradientPair> category_sums(column.category_count() + 1,
                                          {0, data.compute_total_weight() / data.row_count()});
  std::vector<double> values(data.row_count());
  for (const RowIndex row : order) {
    GradientPair& sums = category_sums[get_category_index(column, column.values()[row])];
    values[row] = compute_mean(sums);
    sums += GradientPair{data.target[row] - target_mean, 1} * data.weight(row);
  }
  add_column({feature, map_to_vector(category_sums, compute_mean)}, std::move(values));
}

void CategoryStatistics::restore_original_features(Tree& tree) const {
  if (encoded_columns_.empty()) return;
  std::map<std::pair<std::uint32_t, double>, std::uint32_t> category_set_by_split;
  for (std::uint32_t index = 0; index < tree.nodes.size(); ++index) {
    Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    const auto& [feature, category_values] = origins_[node.feature];
    if (!category_values.empty()) {
      std::uint32_t& shared_set = category_set_by_split[{node.feature, node.threshold}];
      if (shared_set == 0) {
        CategorySet left_categories = make_indices(category_values.size() - 1);
        std::erase_if(left_categories, [&values = category_values, &node](std::uint32_t category) {
          return values[category] > node.threshold;
        });
        tree.set_left_categories(index, std::move(left_categories));
        shared_set = node.category_set;
      }
      node.category_set = shared_set;
      node.default_left = category_values.back() <= node.threshold;
    }
    node.feature = feature;
  }
}

}  // namespace thalweg::ml
