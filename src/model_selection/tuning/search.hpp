#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "ml/learners/learner.hpp"

namespace thalweg::model_selection {

// A learner, its user-fixed hyperparameters, and the configurations to evaluate when tuning it.
class HyperparameterSearch {
 public:
  // In `user_dimensions`, a dimension with one value is fixed, and those with several form a grid.
  // Without a grid, `budget` configurations are drawn from the learner's default search space.
  // Throws InputError if any configuration is invalid.
  HyperparameterSearch(std::string_view learner,
                       const std::vector<ml::SearchDimension>& user_dimensions, std::size_t budget,
                       std::size_t class_count, Random random);

  // Returns the learner with only the fixed hyperparameters set.
  const ml::Learner& learner() const { return *learner_; }
  std::unique_ptr<ml::Learner> create_learner(const ml::Parameters& tuned_parameters) const;
  // Returns every hyperparameter with its value, or with its comma-separated search values.
  ml::Parameters describe_parameters() const;
  // Returns the user-specified hyperparameters, and all others that are not tuned.
  ml::Parameters get_resolved_parameters() const;

  // One fit, and the tree counts at which to score it, in descending order.
  struct SearchRun {
    ml::Parameters parameters;
    std::vector<std::string> tree_counts;
  };
  const std::vector<SearchRun>& runs() const { return runs_; }
  const std::string& tree_count_name() const { return tree_count_name_; }
  bool is_tuned() const { return !runs_.empty(); }

 private:
  void add_runs(std::size_t max_run_count, std::size_t class_count, Random random);

  std::string name_, tree_count_name_;
  ml::Parameters fixed_;
  std::vector<ml::SearchDimension> dimensions_;
  bool is_grid_ = false;
  std::unique_ptr<ml::Learner> learner_;
  std::vector<SearchRun> runs_;
};

}  // namespace thalweg::model_selection
