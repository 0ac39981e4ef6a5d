#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "analyses/study/result.hpp"
#include "document/json.hpp"

namespace thalweg::study {

// The maximum number of inputs in a figure.
constexpr std::size_t max_plotted_inputs = 20;

// The SHAP values embedded in a report: one subsample shared by all models, followed by any example
// samples.
class PlottedShap {
 public:
  PlottedShap(const Analysis& analysis, std::size_t max_samples);

  const std::vector<std::uint32_t>& samples() const { return samples_; }
  // Returns the type `ExplainedSamples` of web/src/data.ts.
  document::Json serialize_explained_samples() const;
  // Returns the type `ShapResult` of web/src/data.ts, or null if `trial` was not explained.
  document::Json serialize_shap(const Trial& trial) const;

 private:
  // Returns one input's values or contributions, for the plotted samples and then for the examples.
  std::vector<double> gather_plotted(const Trial& trial, std::size_t output, std::size_t position,
                                     std::vector<std::vector<double>> ShapValues::* lists) const;
  document::Json serialize_input(const Trial& trial, std::size_t position) const;
  document::Json serialize_output(const Trial& trial, std::size_t output,
                                  const std::vector<std::size_t>& positions) const;

  const Analysis& analysis_;
  std::vector<std::size_t> explained_indices_;  // Indices into the explained samples.
  std::vector<std::uint32_t> samples_;
};

}  // namespace thalweg::study
