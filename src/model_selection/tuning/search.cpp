#include "model_selection/tuning/search.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "ml/learners/registry.hpp"

namespace thalweg::model_selection {
namespace {

constexpr std::size_t max_grid_size = 10'000;

// Returns `user_dimensions` with canonical option names and values. The last occurrence of an
// option takes precedence.
std::vector<ml::SearchDimension> normalize_dimensions(
    std::string_view name, const std::vector<ml::SearchDimension>& user_dimensions) {
  const std::unique_ptr<ml::Learner> learner = ml::make_learner(name);
  const std::vector<Option> options = learner->get_options();
  std::vector<ml::SearchDimension> dimensions;
  for (const ml::SearchDimension& dimension : user_dimensions) {
    const Option& option = find_option(options, dimension.name, learner->get_traits().name);
    std::erase_if(dimensions,
                  [&](const ml::SearchDimension& earlier) { return earlier.name == option.name; });
    std::vector<std::string>& values =
        dimensions.emplace_back(ml::SearchDimension{std::string(option.name)}).values;
    for (const std::string& value : dimension.values) {
      learner->set_option(dimension.name, value);
      if (!std::ranges::contains(values, option.format_value()))
        values.push_back(option.format_value());
    }
  }
  // Sort in the learner's option order, so that ties in a grid do not depend on the order of the
  // flags.
  std::ranges::sort(dimensions, {}, [&](const ml::SearchDimension& dimension) {
    return &find_option(options, dimension.name, name);
  });
  return dimensions;
}

ml::Parameters get_grid_point(const std::vector<ml::SearchDimension>& dimensions,
                              std::size_t point_index) {
  return map_to_vector(dimensions, [&](const ml::SearchDimension& dimension) {
    return ml::Parameter{
        dimension.name,
        dimension.values[std::exchange(point_index, point_index / dimension.values.size()) %
                         dimension.values.size()]};
  });
}

}  // namespace

HyperparameterSearch::HyperparameterSearch(std::string_view learner,
                                           const std::vector<ml::SearchDimension>& user_dimensions,
                                           std::size_t budget, std::size_t class_count,
                                           Random random)
    : name_(learner) {
  for (const ml::SearchDimension& dimension : normalize_dimensions(learner, user_dimensions)) {
    if (dimension.values.size() == 1) fixed_.push_back({dimension.name, dimension.values[0]});
    if (dimension.values.size() > 1) dimensions_.push_back(dimension);
  }
  learner_ = create_learner({});
  is_grid_ = !dimensions_.empty();
  if (is_grid_) {
    add_runs(max_grid_size, class_count, random);
    return;
  }
  if (budget > 0) dimensions_ = learner_->get_search_space();
  std::erase_if(dimensions_, [&](const ml::SearchDimension& dimension) {
    return std::ranges::count(fixed_, dimension.name, &ml::Parameter::name) > 0;
  });
  if (dimensions_.empty()) return;
  runs_.emplace_back();  // The default configuration is always evaluated.
  add_runs(budget - 1, class_count, random);
}

void HyperparameterSearch::add_runs(std::size_t max_run_count, std::size_t class_count,
                                    Random random) {
  std::vector<ml::SearchDimension> dimensions = dimensions_;
  std::vector<std::string> tree_counts;
  const auto tree_count_dimension = std::ranges::find(
      dimensions, learner_->get_traits().round_count_option, &ml::SearchDimension::name);
  // The learner may derive an option set to "none" from the tree count, so probe with that value.
  const ml::Parameters probe_parameters =
      map_to_vector(dimensions, [](const ml::SearchDimension& dimension) {
        return ml::Parameter{dimension.name, std::ranges::contains(dimension.values, "none")
                                                 ? "none"
                                                 : dimension.values.front()};
      });
  if (tree_count_dimension != dimensions.end() &&
      create_learner(probe_parameters)->supports_staged_prediction(class_count)) {
    tree_count_name_ = tree_count_dimension->name;
    tree_counts = tree_count_dimension->values;
    std::ranges::sort(tree_counts, std::greater(), parse_number);
    dimensions.erase(tree_count_dimension);
  }
  double point_count = 1;
  for (const ml::SearchDimension& dimension : dimensions) point_count *= dimension.values.size();
  if (is_grid_ && point_count > max_run_count) {
    throw_input_error("The grid of {} has {:.0f} settings, and the most is {}. Give fewer values.",
                      name_, point_count, max_run_count);
  }
  std::vector<std::uint32_t> point_indices = make_indices(point_count);
  if (point_indices.size() > max_run_count)
    random.sample_without_replacement(point_indices, max_run_count);
  for (const std::uint32_t point_index : point_indices) {
    runs_.push_back({get_grid_point(dimensions, point_index), tree_counts});
    create_learner(runs_.back().parameters);
  }
}

std::unique_ptr<ml::Learner> HyperparameterSearch::create_learner(
    const ml::Parameters& tuned_parameters) const {
  ml::Parameters parameters = fixed_;
  parameters.append_range(tuned_parameters);
  return ml::make_learner(name_, parameters);
}

ml::Parameters HyperparameterSearch::describe_parameters() const {
  return map_to_vector(learner_->get_options(), [&](const Option& option) {
    const auto dimension = std::ranges::find(dimensions_, option.name, &ml::SearchDimension::name);
    return ml::Parameter{std::string(option.name), dimension != dimensions_.end()
                                                       ? join(dimension->values, ",")
                                                       : option.format_value()};
  });
}

ml::Parameters HyperparameterSearch::get_resolved_parameters() const {
  ml::Parameters parameters = describe_parameters();
  std::erase_if(parameters, [&](const ml::Parameter& parameter) {
    return !is_grid_ &&
           std::ranges::count(dimensions_, parameter.name, &ml::SearchDimension::name) > 0;
  });
  return parameters;
}

}  // namespace thalweg::model_selection
