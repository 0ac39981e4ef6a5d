// Finds columns that were computed from the target's neighbouring rows, such as a centred mean or
// the change to the next row. Row-wise leakage tests cannot detect them.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "model_selection/leakage/window_formulas.hpp"

namespace thalweg::model_selection {

class WindowRelationFinder {
 public:
  // Evaluates every formula at a fixed sample of the points that are not hidden.
  explicit WindowRelationFinder(const TargetSeries& series);

  // Indices into the series.
  const std::vector<std::size_t>& get_sample() const { return sample_; }

  // `feature` has a value for each index of the sample. Returns the formula that reproduces it up
  // to scale, offset and rounding, or null.
  const WindowFormula* find_formula(std::span<const double> feature) const;

 private:
  static constexpr std::size_t max_sample_size = 128;

  // Whether each value is above or below the next. Comparing these rules out most formulas.
  struct OrderSignature {
    explicit OrderSignature(std::span<const double> values);

    // The fraction of comparisons that disagree, or that agree if that is smaller.
    double compute_distance(const OrderSignature& other) const;

    std::bitset<max_sample_size> rises, falls;
  };

  struct FormulaCandidate {
    const WindowFormula* formula;
    std::vector<double> values;
    OrderSignature signature;
  };

  std::vector<const FormulaCandidate*> find_nearest_candidates(
      std::span<const double> feature) const;

  std::vector<std::size_t> sample_;
  std::vector<double> targets_;
  std::vector<FormulaCandidate> candidates_;
};

}  // namespace thalweg::model_selection
