#include "monitor/alarms.hpp"

#include <algorithm>

#include "base/sequence.hpp"
#include "monitor/input_schema.hpp"
#include "stats/statistics.hpp"

namespace thalweg::monitor {

void StuckAlarm::update(Measurement reading, int min_repeat_count) {
  constexpr double run_length_factor = 20;
  constexpr std::size_t max_averaged_runs = 50;
  if (reading.is_missing()) return;
  const double value = reading.is_detected() && reading.low != 0 ? reading.low : missing_value;
  const double alarm_length =
      std::max<double>(min_repeat_count, run_length_factor * (mean_run_length_ - 1));
  if (value != last_value_) {
    // The run length is capped at `alarm_length`, so that one fault does not mask the next.
    if (!std::isnan(last_value_)) {
      run_count_ = std::min(run_count_ + 1, max_averaged_runs);
      mean_run_length_ +=
          (std::min<double>(run_length_, alarm_length) - mean_run_length_) / run_count_;
    }
    last_value_ = value;
    run_length_ = 0;
  }
  ++run_length_;
  is_raised_ = run_length_ >= alarm_length;
}

bool TypicalRange::contains(double transformed_value) const {
  const double value = scale->evaluate(transformed_value);
  return value >= min_value && value <= max_value;
}

std::vector<TypicalRange> compute_typical_ranges(const pipeline::Model& model) {
  constexpr double tail_probability = 0.01;
  const ml::NoveltyDetector& detector = model.novelty_detector;
  std::vector<TypicalRange> ranges;
  for (std::size_t input = 0, feature = 0; input < detector.basis.size();
       feature += detector.basis[input++].size()) {
    const features::FeatureEncoder& encoder = model.features[input];
    const bool is_calendar =
        encoder.is_time || std::ranges::any_of(encoder.sources, &features::FeatureEncoder::is_time);
    if (detector.basis[input].size() != 1 || is_calendar || !is_measured(encoder)) continue;
    const std::vector<double> values = stats::drop_missing(
        map_to_vector(detector.reference_rows, [&](const auto& row) { return row[feature]; }));
    if (values.empty()) continue;
    ranges.push_back({input, detector.basis[input].data(),
                      stats::compute_sample_quantile(values, tail_probability),
                      stats::compute_sample_quantile(values, 1 - tail_probability)});
  }
  return ranges;
}

void DriftAlarm::update(bool is_out_of_range, int threshold) {
  sum_ = std::clamp<double>(sum_ + (is_out_of_range ? 1 : -0.5), 0, threshold);
  is_raised_ = sum_ == threshold || (is_raised_ && 2 * sum_ > threshold);
}

}  // namespace thalweg::monitor
