// Serializers used by several figures. Their output matches the types in web/src/data.ts.
#pragma once

#include <cstdint>
#include <span>

#include "analyses/study/result.hpp"
#include "document/json.hpp"
#include "stats/box_plot.hpp"

namespace thalweg::study {

// Returns the type `SampleColumns` for `samples`, which are indices into `analysis.samples`.
document::Json serialize_plotted_samples(const Analysis& analysis,
                                         std::span<const std::uint32_t> samples);
document::Json serialize_box_plot(const stats::BoxPlot& box);

// Each returns one line of a panel that has a curve per class.
document::Json serialize_class_curve(std::size_t class_index, std::vector<double> x,
                                     std::vector<double> y);
document::Json serialize_calibration_curve(std::size_t class_index,
                                           const std::vector<ml::CalibrationBin>& bins);

}  // namespace thalweg::study
