// Builds figures that have one panel per partition and show the selected model.
#pragma once

#include <span>
#include <string>

#include "analyses/study/result.hpp"
#include "document/document.hpp"

namespace thalweg::study {

struct GradingFigures {
  const Result& result;
  const Analysis& analysis;
  std::span<const std::string> partitions;

  document::Figure make_scatter_plots() const;
  document::Figure make_confusion_matrices() const;  // Empty if there are no grades.
  document::Figure make_accuracy_profiles() const;
  document::Figure make_calibration_curves() const;  // Empty if there is no limit.
  document::Figure make_enrichment_plots(std::size_t set_index) const;
};

}  // namespace thalweg::study
