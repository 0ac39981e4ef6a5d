#include "analyses/study/report/verdict/warnings.hpp"

#include <fmt/core.h>

#include <ranges>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/text.hpp"
#include "table/time.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_excluded_inputs_named = 3;

constexpr DiagnosticKind no_holdout_warning{
    "no_holdout", "No samples were held out, so every score here is optimistic."};
constexpr DiagnosticKind selection_bias_warning{
    "selection_bias",
    "The {partition} score chose the winner among {models}, so that score is optimistic."};
constexpr DiagnosticKind dominant_error_warning{
    "dominant_error",
    "One sample causes {fraction} of the squared error on {partition}: {sample}, {relation} "
    "{observed} and estimated as {predicted}. Check that row. It counts in every score; the others "
    "are off by {remaining_mae} on average."};
constexpr DiagnosticKind sparse_input_warning{
    "sparse_input_excluded",
    "{column} follows {target} closely (correlation {correlation} in {samples}) but was not used, "
    "since {reason}. To use it, study the rows that have it: --where \"{row_filter}\"."};
constexpr DiagnosticKind leaking_input_warning{
    "leaking_input_excluded",
    "{column} follows {target} closely (correlation {correlation} in {samples}) but was not used, "
    "since {reason}. If it is measured independently of {target}, list it in --inputs with the "
    "others."};

void add_selection_bias(const Analysis& analysis, std::vector<Diagnostic>& warnings) {
  const std::string_view partition = get_primary_partition(analysis);
  if (partition == "train") {
    warnings.push_back(make_diagnostic(no_holdout_warning));
  } else if (analysis.assessment.has_selection_bias) {
    warnings.push_back(
        make_diagnostic(selection_bias_warning,
                        {{"partition", partition == "cv" ? "cross-validation" : partition},
                         {"models", format_count(count_selectable_trials(analysis), "model")}}));
  }
}

// Returns "row 12 (2020-03-01, Weir)".
std::string identify_sample(const Sample& sample) {
  std::vector<std::string> labels{table::format_time_compact(sample.time), sample.station};
  std::erase(labels, "");
  return document::append_unit(fmt::format("row {}", sample.file_row), join(labels));
}

Diagnostic describe_dominant_error(const Analysis& analysis, std::string_view partition,
                                   const DominantError& error) {
  const Sample& sample = analysis.samples[error.sample];
  const std::string& unit = analysis.target.unit;
  return make_diagnostic(
      dominant_error_warning,
      {{"fraction", document::format_percent(error.fraction)},
       {"partition", format_partition_phrase(partition)},
       {"sample", identify_sample(sample)},
       {"relation", sample.is_censored ? "beyond a reporting limit, taken as" : "measured as"},
       {"observed", document::format_with_unit(sample.observed, unit)},
       {"predicted", document::format_with_unit(error.predicted, unit)},
       {"remaining_mae", document::format_with_unit(error.remaining_mae, unit)}});
}

Diagnostic describe_excluded_input(const Analysis& analysis, const ExcludedInput& input) {
  return make_diagnostic(input.cause == "sparse" ? sparse_input_warning : leaking_input_warning,
                         {{"column", input.column},
                          {"target", analysis.target.name},
                          {"correlation", document::format_fixed(input.correlation, 2)},
                          {"samples", format_count(input.sample_count, "sample")},
                          {"reason", input.reason},
                          {"row_filter", input.row_filter}});
}

}  // namespace

std::vector<Diagnostic> list_warnings(const Analysis& analysis) {
  std::vector<Diagnostic> warnings;
  add_selection_bias(analysis, warnings);
  for (const Comparison& comparison : analysis.comparisons) {
    if (const auto& error = get_assessment(analysis, comparison.partition).dominant_error)
      warnings.push_back(describe_dominant_error(analysis, comparison.partition, *error));
  }
  warnings.append_range(analysis.warnings);
  for (const ExcludedInput& input :
       std::views::take(analysis.excluded_inputs, max_excluded_inputs_named))
    warnings.push_back(describe_excluded_input(analysis, input));
  return warnings;
}

}  // namespace thalweg::study
