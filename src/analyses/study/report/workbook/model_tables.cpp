#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/report/workbook/tables.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

void add_hyperparameter_cell(document::Sheet& sheet, const ml::Parameter& setting) {
  if (const std::optional<double> value = parse_number(setting.value)) {
    sheet.add_number(setting.name, *value, -1);
  } else {
    sheet.add_text(setting.name, setting.value);
  }
}

void add_regression_cells(document::Sheet& sheet, const Sample& sample,
                          const Predictions& predictions, std::size_t i, int decimals) {
  sheet.add_number("Observed", sample.observed, decimals);
  sheet.add_text("Censored", sample.is_censored ? "yes" : "");
  sheet.add_number("Predicted", predictions.predicted[i], decimals);
  sheet.add_number("Lower", predictions.lower[i], decimals)
      .add_number("Upper", predictions.upper[i], decimals);
}

void add_classification_cells(document::Sheet& sheet, const Sample& sample,
                              const Predictions& predictions, std::size_t i,
                              const std::vector<std::string>& names) {
  sheet.add_text("Observed", names.at(get_class_index(sample)));
  sheet.add_text("Predicted", names.at(static_cast<std::size_t>(predictions.predicted[i])));
  for (const std::size_t class_index : make_indices(names.size()))
    sheet.add_number("Probability of " + names[class_index],
                     predictions.probabilities[i * names.size() + class_index], 3);
}

}  // namespace

void add_selections(const AnalysisRowWriter& writer) {
  for (const auto& [selector, input_set, ratings] : writer.analysis.selections) {
    for (const std::size_t rank : make_indices(ratings.size())) {
      const Selection::FeatureScore& rating = ratings[rank];
      writer.begin_row()
          .add_text("Selector", get_selector_title(selector))
          .add_number("Input set", input_set);
      writer.sheet.add_text("Input", writer.analysis.inputs.at(rating.input).name).freeze();
      writer.sheet.add_number("Rank", rank + 1).add_number("Score", rating.score, 3);
      writer.sheet.add_text("Kept", rating.is_selected ? "yes" : "no");
      writer.sheet.add_number("Folds that kept it", writer.analysis.fold_count > 0
                                                        ? rating.selected_fold_count
                                                        : missing_value);
    }
  }
}

void add_tuning_results(const AnalysisRowWriter& writer) {
  const std::string error = "Out-of-fold " + get_error_name(writer.analysis);
  const int decimals = get_error_decimals(writer.analysis) + 1;
  for (const Trial* trial : list_best_trials(writer.analysis)) {
    for (const std::size_t rank : make_indices(trial->tuning_results.size())) {
      const model_selection::TuningResult& candidate = trial->tuning_results[rank];
      writer.begin_row(*trial, rank == 0).add_number("Rank", rank + 1).freeze();
      writer.sheet.add_number(error, candidate.error, decimals);
      for (const ml::Parameter& setting : candidate.parameters)
        add_hyperparameter_cell(writer.sheet, setting);
    }
  }
}

void add_importances(const AnalysisRowWriter& writer) {
  for (const Trial* trial : list_plotted_trials(writer.analysis)) {
    const std::vector<ShapImportance> importances = compute_shap_importances(*trial);
    for (const std::size_t rank : make_indices(importances.size())) {
      const auto [position, mean] = importances[rank];
      const int decimals = document::choose_decimals(importances.front().mean_absolute_shap) + 1;
      writer.begin_row(*trial)
          .add_text("Input", get_trial_input(writer.analysis, *trial, position).name)
          .freeze();
      writer.sheet.add_number("Rank", rank + 1).add_number("Mean |SHAP|", mean, decimals);
      for (const std::size_t class_index : make_indices(trial->class_shap.size())) {
        writer.sheet.add_number(
            "Mean |SHAP| for " + writer.analysis.classes.names.at(class_index),
            compute_mean_absolute(trial->class_shap[class_index].contributions[position]),
            decimals);
      }
      if (trial->importances.empty()) continue;
      writer.sheet.add_number("Share of gain", trial->importances[position].gain, 3);
      writer.sheet.add_number("Permutation importance", trial->importances[position].permutation,
                              4);
    }
  }
}

void add_prediction_rows(const AnalysisRowWriter& writer) {
  const Analysis& analysis = writer.analysis;
  const int decimals = get_error_decimals(analysis);
  for (const Predictions& predictions : get_best_trial(analysis).predictions) {
    for (const std::size_t i : make_indices(predictions.sample_indices.size())) {
      const Sample& sample = analysis.samples[predictions.sample_indices[i]];
      writer.begin_row()
          .add_text("Part", format_partition_title(predictions.partition))
          .add_number("Row", sample.file_row)
          .freeze();
      writer.sheet.add_time("Time", sample.time).add_text("Station", sample.station);
      if (has_classes(analysis)) {
        add_classification_cells(writer.sheet, sample, predictions, i, analysis.classes.names);
      } else {
        add_regression_cells(writer.sheet.add_text("Unit", analysis.target.unit), sample,
                             predictions, i, decimals);
      }
    }
  }
}

}  // namespace thalweg::study
