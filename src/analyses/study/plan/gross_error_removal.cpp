#include "analyses/study/plan/gross_error_removal.hpp"

#include <algorithm>

#include "analyses/study/plan/feature_columns.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

constexpr DiagnosticKind gross_error_warning{
    "gross_error",
    "{subject} like a typing or unit error, since nothing else in the sample is unusual. "
    "{errors}.{more_errors} Correct the file, or pass --gross-errors keep if the result is real."};

bool is_in_target(const AnalysisSpec& spec, const water::GrossError& error) {
  return error.column == &spec.target() ||
         std::ranges::contains(spec.target().sources, error.column->header, &table::Column::header);
}

// Returns the source columns of the features.
dataset::Columns find_input_sources(const AnalysisSpec& spec,
                                    std::span<const RowIndex> training_rows) {
  dataset::Columns sources;
  for (const table::Column* column :
       select_feature_columns(spec.config, spec.split_spec, spec.target_spec, training_rows)
           .columns) {
    sources.push_back(&spec.config.dataset.temporal_features.get_parent(*column));
    for (const table::Column& source : column->sources)
      sources.push_back(&spec.config.table().get_column(source.header));
  }
  return sources;
}

// A tree depends only on a feature's ranks, so an extreme feature value cannot bias it.
std::vector<RowIndex> select_unfitted_rows(const AnalysisSpec& spec,
                                           std::span<const water::GrossError> cells) {
  const bool has_sensitive_learner =
      std::ranges::any_of(spec.config.learner_configs, [](const LearnerConfig& learner_config) {
        return learner_config.is_selectable &&
               learner_config.get_traits().is_sensitive_to_feature_outliers;
      });
  std::vector<RowIndex> unfitted_rows;
  for (const water::GrossError& error : cells) {
    if (has_sensitive_learner || is_in_target(spec, error)) unfitted_rows.push_back(error.row);
  }
  return unfitted_rows;
}

}  // namespace

GrossErrors remove_gross_errors(const AnalysisSpec& spec, AnalysisRows& rows) {
  const dataset::Dataset& dataset = spec.config.dataset;
  if (spec.config.options.gross_errors == "keep") return {};
  std::optional<dataset::Columns> input_sources;
  // In classification, extreme target values are the cases of interest and do not bias the fit.
  const auto is_modelled = [&](const water::GrossError& error) {
    if (is_in_target(spec, error)) return spec.target_spec.task_type() == ml::TaskType::regression;
    if (!input_sources) input_sources = find_input_sources(spec, rows.split.train);
    return std::ranges::contains(*input_sources, error.column);
  };
  const auto find_errors = [&](std::span<const RowIndex> searched_rows) {
    return filter_to_vector(
        water::find_gross_errors(dataset.get_source_columns(),
                                 dataset.stations.partition_rows(searched_rows)),
        is_modelled);
  };
  GrossErrors errors{find_errors(rows.split.train)};
  errors.unfitted_rows = select_unfitted_rows(spec, errors.cells);
  const auto is_unfitted = [&](RowIndex row) { return errors.is_unfitted(row); };
  std::erase_if(rows.split.train, is_unfitted);
  std::erase_if(rows.all, is_unfitted);
  if (!rows.split.holdout.empty()) {
    errors.cells.append_range(
        filter_to_vector(find_errors(rows.all), [&](const water::GrossError& error) {
          return std::ranges::contains(rows.split.holdout, error.row);
        }));
  }
  for (const std::vector<RowIndex>& test_rows : spec.group.external_test_rows)
    errors.cells.append_range(find_errors(test_rows));
  std::ranges::stable_sort(errors.cells, {}, &water::GrossError::row);
  errors.unfitted_rows = select_unfitted_rows(spec, errors.cells);
  return errors;
}

std::vector<Diagnostic> describe_gross_errors(const GrossErrors& errors, const table::Table& table,
                                              std::span<const RowIndex> holdout_rows) {
  constexpr std::size_t max_listed_count = 5;
  if (errors.cells.empty()) return {};
  const std::span listed_errors =
      std::span(errors.cells).first(std::min(errors.cells.size(), max_listed_count));
  const auto descriptions = map_to_vector(listed_errors, [&](const water::GrossError& error) {
    std::string text = water::describe_gross_error(table, error);
    if (std::ranges::contains(holdout_rows, error.row)) text += "; the scores include this sample";
    if (errors.is_unfitted(error.row)) text += "; the model did not learn from it";
    return text;
  });
  const std::size_t count = errors.cells.size();
  return {make_diagnostic(
      gross_error_warning,
      {{"subject", count == 1 ? "One value looks" : fmt::format("{} values each look", count)},
       {"errors", join(descriptions, ". ")},
       {"more_errors", count > listed_errors.size() ? " thalweg inspect lists the others." : ""}})};
}

}  // namespace thalweg::study
