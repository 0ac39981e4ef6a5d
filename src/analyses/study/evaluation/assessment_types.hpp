// The conclusions about an analysis, as data. The report converts them to text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/measurement.hpp"

namespace thalweg::study {

enum class SkillStatus : std::uint8_t {
  untested,   // No samples were held out.
  none,       // The 95% interval rules out any gain.
  not_shown,  // The interval includes 0, or is unknown.
  shown       // The skill and its interval are above 0.
};

enum class ValidationStatus : std::uint8_t {
  degraded,  // Much worse than on the reference partition.
  // Regression: no better than the partition's own mean. Classification: the sensitivity does not
  // exceed the flagged fraction.
  no_fit,
  worse_than_baseline,
  not_shown,
  passed
};

struct ValidationAssessment {
  std::string partition;
  ValidationStatus status;

  bool has_failed() const { return status < ValidationStatus::not_shown; }
};

// A sample that contributes more than half of the best trial's squared error on a partition.
struct DominantError {
  std::uint32_t sample;
  double fraction, predicted;
  double remaining_mae;  // MAE of the partition's other samples.
};

// With fewer samples, a station's NSE reflects their variance more than the model's accuracy.
constexpr std::size_t min_samples_for_nse = 5;

// The best trial's scores at one station, on one partition.
struct StationResult {
  std::string station;
  std::size_t sample_count;
  double error, mae, pbias;
  double nse;    // NaN with fewer than `min_samples_for_nse` samples.
  double skill;  // Over the strongest naive baseline of the whole partition.
};

// The best trial's scores aggregated over the stations of one partition. The median of no values is
// NaN.
struct StationSummary {
  std::size_t station_count = 0;
  std::size_t better_count = 0;  // Stations with a positive skill.
  std::size_t nse_count = 0, negative_nse_count = 0;
  double median_mae = missing_value, median_nse = missing_value;

  bool has_representative_nse() const { return nse_count > 0 && 2 * nse_count >= station_count; }
};

// The best trial's performance on one partition.
struct PartitionAssessment {
  std::string partition;
  // AUC or NSE. For a station network, the within-station fit: the median station NSE or, if most
  // stations have too few samples for an NSE, the fractional reduction in squared error relative to
  // the station means.
  double fit = missing_value;
  double typical_error = missing_value;  // MAE; for a station network, the median station MAE.
  // By ascending NSE, then those without an NSE by ascending skill. Empty if there is one station.
  std::vector<StationResult> stations;
  StationSummary station_summary;
  std::optional<DominantError> dominant_error;
};

struct Assessment {
  std::vector<PartitionAssessment> partitions;  // Parallel to the best trial's predictions.
  // Over the naive baselines, on the primary partition.
  SkillStatus skill_status = SkillStatus::untested;
  std::vector<ValidationAssessment> validations;  // Sorted worst first.
  // True if skill is shown, the primary fit exceeds 0.5 (for classification, the sensitivity
  // exceeds the flagged fraction), and every validation passed.
  bool is_reliable = false;
  // True if the primary fit is at most 0.5, and is not determined by a dominant error.
  bool is_rough = false;
  // True if the primary partition also selected the best trial from several.
  bool has_selection_bias = false;
  bool has_ratings = false;  // True if Moriasi's ratings apply to the primary partition.

  bool has_passed_validations() const {
    return validations.empty() || validations.front().status == ValidationStatus::passed;
  }
  bool has_failed_validation() const {
    return !validations.empty() && validations.front().has_failed();
  }
};

// Two inputs of the best trial that are collinear in the training samples. A model can use either,
// so the SHAP attribution of one signal is divided between them.
struct CorrelatedPair {
  std::string first, second;  // Input names; `first` is the more important.
  double correlation;         // Spearman's.
};

}  // namespace thalweg::study
