// The formulas with which a spreadsheet or a script computes a column from other rows of a series.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model_selection/leakage/target_series.hpp"

namespace thalweg::model_selection {

struct WindowFormula {
  // The latest row that the formula reads, relative to the row that it is evaluated for.
  enum class Extent { past, present, future };

  std::string description;  // A noun phrase: "a centred moving mean of the target".
  Extent extent;
  std::function<double(const TargetSeries&, std::size_t index)> evaluate;
  bool is_shift = false;  // The formula copies another row's value.
};

// Returns all formulas: shifts, changes, and moving and calendar statistics.
const std::vector<WindowFormula>& get_window_formulas();

}  // namespace thalweg::model_selection
