#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyses/study/options.hpp"
#include "dataset/dataset.hpp"
#include "ml/predictors/task_type.hpp"
#include "water/grades.hpp"
#include "water/range.hpp"

namespace thalweg::study {

// A target column, with its classes or its grades and limit.
struct TargetSpec {
  TargetSpec(const table::Column& target_column, const dataset::Dataset& dataset,
             const StudyOptions& options);

  ml::TaskType task_type() const { return ml::get_task_type(class_names.size()); }
  // Returns the training labels: `class_indices` for classification, otherwise `column`.
  const table::Column& get_labels() const {
    return task_type() == ml::TaskType::classification ? class_indices : *column;
  }

  const table::Column* column;
  std::vector<std::string> class_names;
  std::vector<double> thresholds;
  bool is_ordered = false;
  // Set by --concern, or the last class if the classes are ordered. If nullopt, the analysis uses
  // the rarest class.
  std::optional<std::size_t> positive_class;
  table::Column class_indices;  // Also NaN for a non-detect whose interval spans a threshold.

  water::GradeScale grades;  // For regression only. May be empty.
  std::optional<water::Range> limit;

 private:
  void configure_grades(const StudyOptions& options);
  void bin_by_thresholds(const StudyOptions& options);
  void make_classes_from_labels(const dataset::Dataset& dataset, const StudyOptions& options);
};

}  // namespace thalweg::study
