#include <fmt/core.h>

#include <cmath>

#include "analyses/wqi/scorer.hpp"
#include "base/text.hpp"
#include "features/derived/ccme.hpp"

namespace thalweg::wqi {
namespace {

// The method's authors recommend at least four parameters, each sampled four times.
constexpr std::size_t min_recommended_count = 4;

std::string find_limiting_parameter(const features::Ccme& ccme,
                                    std::span<const features::Objective> objectives) {
  std::string name;
  double best_index = ccme.index;
  for (std::size_t i = 0; i < objectives.size(); ++i) {
    if (ccme.objective_counts[i].failed_count == 0) continue;
    std::vector<features::Ccme::TestCounts> tallies_without_failures = ccme.objective_counts;
    tallies_without_failures[i] = {tallies_without_failures[i].test_count};
    const double value = features::Ccme(std::move(tallies_without_failures)).index;
    if (value <= best_index && !name.empty()) continue;
    best_index = value;
    name = objectives[i].column->name;
  }
  return name;
}

WqiRecord compute_ccme_record(const features::Objectives& objectives,
                              std::span<const RowIndex> rows, bool should_reweight) {
  const features::Ccme ccme(objectives.items, rows);
  WqiRecord record{.components = {missing_value, missing_value, missing_value},
                   .missing = objectives.missing_parameters};
  std::size_t measured_count = 0;
  for (std::size_t i = 0; i < ccme.objective_counts.size(); ++i) {
    const features::Ccme::TestCounts& tally = ccme.objective_counts[i];
    const std::string& name = objectives.items[i].column->name;
    record.sample_count = std::max(record.sample_count, tally.test_count);
    measured_count += tally.test_count > 0;
    if (tally.test_count == 0) record.missing.push_back(name);
    if (tally.failed_count > 0)
      record.failed.push_back(
          fmt::format("{} ({} of {})", name, tally.failed_count, tally.test_count));
    if (std::isinf(tally.excursion_sum))
      record.flags.push_back(name + " or its limit is not above 0, which makes F3 100");
    if (tally.undecided_count > 0)
      record.flags.push_back(fmt::format("{} of {} too coarse for its limit",
                                         format_count(tally.undecided_count, "result"), name));
  }
  if (measured_count == 0 || (!record.missing.empty() && !should_reweight)) return record;
  if (measured_count < min_recommended_count) record.flags.emplace_back("fewer than 4 parameters");
  if (record.sample_count < min_recommended_count)
    record.flags.emplace_back("fewer than 4 samples");
  record.value = ccme.index;
  record.components = {ccme.scope, ccme.frequency, ccme.amplitude};
  record.limiting_parameter = find_limiting_parameter(ccme, objectives.items);
  return record;
}

}  // namespace

WqiFunction make_ccme_function(const table::Table& table, const WqiOptions& options,
                               IndexTable& index) {
  const features::Objectives objectives(table, options.data, options.index, options.read);
  index.component_names = {"F1", "F2", "F3"};
  for (const features::Objective& objective : objectives.items)
    index.notes.append_range(objective.column->notes);
  index.notes.append_range(objectives.notes);
  return [objectives, should_reweight = options.index.reweight](std::span<const RowIndex> rows) {
    return compute_ccme_record(objectives, rows, should_reweight);
  };
}

}  // namespace thalweg::wqi
