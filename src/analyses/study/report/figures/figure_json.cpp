#include "analyses/study/report/figures/figure_json.hpp"

#include "base/sequence.hpp"
#include "document/geometry.hpp"

namespace thalweg::study {

document::Json serialize_plotted_samples(const Analysis& analysis,
                                         std::span<const std::uint32_t> samples) {
  const auto serialize_field = [&](auto member) {
    return document::map_to_json_array(samples,
                                       [&](std::size_t i) { return analysis.samples[i].*member; });
  };
  return {{"index", document::map_to_json_array(samples, std::identity{})},
          {"row", serialize_field(&Sample::file_row)},
          {"time", serialize_field(&Sample::time)},
          {"station", serialize_field(&Sample::station)},
          {"isCensored", serialize_field(&Sample::is_censored)},
          {"observed", serialize_field(&Sample::observed)}};
}

document::Json serialize_box_plot(const stats::BoxPlot& box) {
  return {{"levels", document::round_to_digits({box.lower_whisker, box.first_quartile, box.median,
                                                box.third_quartile, box.upper_whisker},
                                               5)},
          {"outliers", document::round_to_digits(box.outliers, 5)}};
}

document::Json serialize_class_curve(std::size_t class_index, std::vector<double> x,
                                     std::vector<double> y) {
  return {{"of", class_index},
          {"x", document::round_to_digits(std::move(x), 3)},
          {"y", document::round_to_digits(std::move(y), 3)}};
}

document::Json serialize_calibration_curve(std::size_t class_index,
                                           const std::vector<ml::CalibrationBin>& bins) {
  return serialize_class_curve(class_index, map_to_vector(bins, &ml::CalibrationBin::predicted),
                               map_to_vector(bins, &ml::CalibrationBin::observed));
}

}  // namespace thalweg::study
