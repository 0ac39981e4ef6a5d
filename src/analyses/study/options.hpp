#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"
#include "dataset/options.hpp"
#include "features/preprocess/preprocessing.hpp"

namespace thalweg::study {

// All options that affect a study's results; the output directory and thread count do not.
// An item of a list of columns or models may itself be a comma-separated list.
struct StudyOptions : dataset::DatasetOptions {
  std::vector<std::string> inputs, ignore;
  std::vector<std::string> grades, enrich;
  std::string limit;
  std::vector<std::string> classes, class_names;
  std::string positive_class, decision_rule = "balanced";
  std::optional<double> sensitivity;
  std::vector<std::string> group_by, summarise_by, guideline;
  std::string explain_rows = "test";
  std::string available = "any";
  std::vector<std::string> drop_order, input_set, select;
  int selected_feature_count = 10;
  features::PreprocessingOptions preprocessing;
  std::string gross_errors = "remove", outliers = "keep";
  double outlier_fraction = 0.05;
  std::vector<std::string> models, hyperparameters;
  std::string skip_slow = "auto";
  bool full_files = false;
  bool tune = false;
  int tuning_budget = 12;
  std::vector<std::string> split;
  int repeat_count = 1, fold_count = 5;
  double interval_level = 0.9;
  std::string non_detects = "auto";
  int seed = 0;

  bool should_skip_slow() const {
    return skip_slow == "auto" ? models.empty() : skip_slow == "yes";
  }
};

std::vector<Option> get_options(StudyOptions& options);

}  // namespace thalweg::study
