#include "analyses/study/plan/target.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/names/label.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "model_selection/splits/splitter.hpp"
#include "water/match.hpp"

namespace thalweg::study {
namespace {

// Class labels with a known order, from the least to the most severe.
const std::array<std::vector<std::string>, 2> ordinal_scales{
    split("very low,low,medium,moderate,high,very high,extreme", ','),
    split("excellent,very "
          "good,good,safe,pass,compliant,no,false,negative,absent,fair,moderate,marginal,"
          "yes,true,positive,present,non-compliant,fail,unsafe,poor,very poor,bad,very bad",
          ',')};

std::vector<double> parse_thresholds(const std::string& list, std::string_view flag,
                                     const table::Column& column) {
  std::vector<std::string> texts = split(list, ',');
  water::propagate_last_unit(texts);
  const std::vector<double> thresholds = map_to_vector(
      texts, [&](const std::string& text) { return water::parse_threshold(text, column); });
  if (std::ranges::adjacent_find(thresholds, std::greater_equal()) != thresholds.end()) {
    throw_input_error("{}: each of \"{}\" must be above the last, as in 5,10.", flag, list);
  }
  return thresholds;
}

std::vector<std::string> make_default_class_names(std::span<const double> thresholds) {
  if (thresholds.size() == 1) return {"low", "high"};
  if (thresholds.size() == 2) return {"low", "medium", "high"};
  std::vector<std::string> names = map_to_vector(
      thresholds, [](double threshold) { return fmt::format("up to {}", threshold); });
  names.push_back(fmt::format("above {}", thresholds.back()));
  return names;
}

std::vector<std::string> parse_class_names(const StudyOptions& options) {
  const std::vector<std::string> names = split(join(options.class_names, ","), ',');
  for (const std::string& name : names) {
    if (name.empty() || std::ranges::count(names, normalize_label(name), normalize_label) > 1) {
      throw_input_error(
          "--class-names: \"{}\" has a name twice, or an empty one. Give each class its own.",
          join(names, ","));
    }
  }
  return names;
}

water::GradeScale parse_grades(std::span<const std::string> lists, std::string_view flag,
                               const table::Column& column, const StudyOptions& options) {
  const std::vector<double> thresholds = parse_thresholds(join(lists, ","), flag, column);
  const auto names = options.class_names.empty() ? make_default_class_names(thresholds)
                                                 : parse_class_names(options);
  if (names.size() == thresholds.size() + 1) return {thresholds, names};
  throw_input_error("--class-names: {} make {} classes, so give as many names.",
                    format_count(thresholds.size(), "threshold"), thresholds.size() + 1);
}

}  // namespace

TargetSpec::TargetSpec(const table::Column& target_column, const dataset::Dataset& dataset,
                       const StudyOptions& options)
    : column(&target_column) {
  if (column->type == table::ColumnType::time)
    throw_input_error("\"{}\" is a time, so it cannot be the target. Choose another.",
                      column->header);
  if (column->type != table::ColumnType::number) make_classes_from_labels(dataset, options);
  if (column->type == table::ColumnType::number && !options.classes.empty())
    bin_by_thresholds(options);
  if (task_type() == ml::TaskType::regression) configure_grades(options);
  if (std::max(class_names.size(), grades.names.size()) > model_selection::max_class_count) {
    throw_input_error(
        "\"{}\" has {} classes, and the most is {}. If it should hold numbers, see how it was read "
        "with thalweg inspect.",
        column->header, std::max(class_names.size(), grades.names.size()),
        model_selection::max_class_count);
  }
  is_ordered = positive_class.has_value();
  if (task_type() == ml::TaskType::regression || options.positive_class.empty()) return;
  const auto match =
      std::ranges::find(class_names, normalize_label(options.positive_class), normalize_label);
  if (match == class_names.end())
    throw_input_error("--concern: {} has no class \"{}\". {}", column->name, options.positive_class,
                      format_suggestion(options.positive_class, class_names));
  positive_class = match - class_names.begin();
}

// A water quality index has default grades, and its default limit is the lower bound of the grade
// "good".
void TargetSpec::configure_grades(const StudyOptions& options) {
  if (const std::optional<water::GradeScale> index_grades =
          water::find_grade_scale(normalize_name(column->name))) {
    grades = *index_grades;
    limit = water::Range{.lower = index_grades->thresholds[index_grades->thresholds.size() - 2]};
  }
  if (!options.grades.empty()) grades = parse_grades(options.grades, "--grades", *column, options);
  if (!options.limit.empty()) limit = water::Range::parse(options.limit, *column);
}

void TargetSpec::bin_by_thresholds(const StudyOptions& options) {
  const water::GradeScale bins = parse_grades(options.classes, "--classes", *column, options);
  thresholds = bins.thresholds;
  class_names = bins.names;
  positive_class = thresholds.size();
  for (RowIndex row = 0; row < column->values.size(); ++row) {
    const Measurement cell = column->get_measurement(row);
    const double low = cell.is_above_limit() ? std::nextafter(cell.low, HUGE_VAL) : cell.low;
    class_indices.values.push_back(!std::isnan(cell.high) && bins.get_grade_index(low) ==
                                                                 bins.get_grade_index(cell.high)
                                       ? bins.get_grade_index(low)
                                       : missing_value);
  }
}

void TargetSpec::make_classes_from_labels(const dataset::Dataset& dataset,
                                          const StudyOptions& options) {
  const table::RowGroups groups(dataset.table.row_count(), {&column, 1});
  std::vector<bool> is_used(groups.names.size());
  for (const RowIndex row : dataset.rows) is_used[groups.group_indices[row]] = true;
  for (const dataset::ExternalTestSet& external_test : dataset.external_tests) {
    for (const RowIndex row : external_test.rows) is_used[groups.group_indices[row]] = true;
  }
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    if (is_used[i] && !groups.names[i].empty()) class_names.push_back(groups.names[i]);
  }
  if (class_names.size() < 2)
    throw_input_error(
        "\"{}\" has fewer than two classes, so there is nothing to predict. Choose another target.",
        column->header);

  const std::vector<std::string> requested_order =
      map_to_vector(parse_class_names(options), normalize_label);
  for (const std::vector<std::string>& order :
       requested_order.empty() ? std::span(ordinal_scales) : std::span(&requested_order, 1)) {
    const auto find_in_order = [&](const std::string& name) {
      return std::ranges::find(order, normalize_label(name));
    };
    if (positive_class || std::ranges::count(class_names, order.end(), find_in_order) > 0) continue;
    std::ranges::sort(class_names, {}, find_in_order);
    positive_class = class_names.size() - 1;
  }
  if (!requested_order.empty() && !positive_class)
    throw_input_error("--class-names: list the classes of {} in order. They are: {}.", column->name,
                      join(class_names));
  const std::vector<double> class_by_group =
      map_to_vector(groups.names, [&](const std::string& name) {
        return std::ranges::contains(class_names, name)
                   ? std::ranges::find(class_names, name) - class_names.begin()
                   : missing_value;
      });
  class_indices.values = gather(class_by_group, groups.group_indices);
}

}  // namespace thalweg::study
