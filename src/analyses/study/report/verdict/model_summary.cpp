#include "analyses/study/report/verdict/model_summary.hpp"

#include <fmt/core.h>

#include "analyses/study/report/verdict/classification.hpp"
#include "analyses/study/report/verdict/summary_context.hpp"
#include "analyses/study/report/verdict/warnings.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {

std::optional<Diagnostic> describe_row_filters(const Result& result,
                                               std::span<const Analysis> analyses) {
  if (analyses.empty() || analyses.front().row_filters.empty()) return {};
  const Analysis& first = analyses.front();
  std::size_t row_count = 0;
  for (const Analysis& analysis : analyses) {
    if (analysis.target.name != first.target.name || analysis.split != first.split) continue;
    row_count += analysis.samples.size();
    for (const std::string& partition : analysis.external_test_names)
      row_count -= get_predictions(get_best_trial(analysis), partition).sample_indices.size();
  }
  const auto conditions = map_to_vector(
      first.row_filters, [](const std::string& filter) { return "“" + filter + "”"; });
  return make_diagnostic({"study_scope",
                          "Only rows with {conditions} were studied: {used_count} of the {rows} "
                          "read were used for {target}."},
                         {{"conditions", document::format_list(conditions)},
                          {"used_count", row_count},
                          {"rows", format_count(result.input_row_count, "row")},
                          {"target", first.target.name}});
}

document::ModelSummary make_model_summary(const Result& result, const Analysis& analysis) {
  const SummaryContext context{result, analysis};
  const bool is_numeric = !has_classes(analysis);
  std::vector<std::string> warnings = map_to_vector(list_warnings(analysis), format_message);
  warnings.emplace_back(is_numeric ? regression_disclaimer : classification_disclaimer);
  return {
      .subject = format_analysis_subject(result, analysis),
      .headline = write_headline(context),
      .scope = describe_row_filters(result, {&analysis, 1}).transform(format_message).value_or(""),
      .is_reliable = context.assessment.is_reliable,
      .performance = is_numeric ? describe_regression_performance(context)
                                : describe_classification_performance(context),
      .comparison = describe_comparisons(context) + describe_majority_class_accuracy(context),
      .key_inputs = describe_key_inputs(context),
      .generalization = describe_generalization(context),
      .warnings = std::move(warnings)};
}

}  // namespace thalweg::study
