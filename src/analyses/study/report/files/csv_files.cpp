#include "analyses/study/report/files/csv_files.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/csv_writer.hpp"

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/files/output_limits.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "table/time.hpp"

namespace thalweg::study {
namespace {

// Writes one trial's rows of a CSV file.
struct TrialRows {
  CsvWriter& csv;
  const Analysis& analysis;
  const Trial& trial;
  std::string key;  // The key columns, as CSV text.

  CsvWriter& begin_row() const { return csv.write_raw_cells(key); }
};

std::string format_key_columns(const Analysis& analysis, const Trial& trial) {
  CsvWriter csv;
  csv.write_texts({analysis.target.name, analysis.group, analysis.split, trial.selector});
  return (trial.input_set == 0 ? csv.write_text("") : csv.write_integer(trial.input_set))
      .write_text(trial.model)
      .release();
}

std::string write_keyed_csv(const Result& result, const std::vector<std::string>& columns,
                            const std::function<void(const TrialRows&)>& write) {
  CsvWriter csv;
  csv.write_texts({"target", "group", "split", "selector", "input_set", "model"});
  for (const std::string& column : columns) csv.write_text(column);
  csv.end_row();
  std::vector<std::pair<const Analysis*, const Trial*>> trials;
  for (const Analysis& analysis : result.analyses) {
    for (const Trial& trial : analysis.trials) trials.emplace_back(&analysis, &trial);
  }
  csv.write_rows(trials.size(), 1, [&](CsvWriter& row_writer, std::size_t i) {
    const auto [analysis, trial] = trials[i];
    write({row_writer, *analysis, *trial, format_key_columns(*analysis, *trial)});
  });
  return csv.release();
}

void write_scores(const TrialRows& rows) {
  const bool is_best = is_best_trial(rows.analysis, rows.trial);
  const auto write = [&](std::string_view station, const std::vector<ml::Score>& scores) {
    for (const auto& [partition, metric, value, decision] : scores) {
      rows.begin_row()
          .write_integer(is_best ? 1 : 0)
          .write_texts({partition, station, decision, metric});
      rows.csv.write_number(value).end_row();
    }
  };
  write("", rows.trial.scores);
  for (const Comparison& comparison : rows.analysis.comparisons) {
    const std::string& partition = comparison.partition;
    if (const Skill* skill = find_baseline_skill(rows.analysis, partition);
        is_best && skill != nullptr)
      write("", {{partition, "skill", skill->value},
                 {partition, "skill_lower", skill->lower},
                 {partition, "skill_upper", skill->upper}});
  }
  // An empty station column denotes the pooled score, so samples without a station appear only in
  // that score.
  for (const StationScores& station : rows.trial.stations) {
    if (!station.station.empty()) write(station.station, station.scores);
  }
}

// If `labels` is not empty, `value` is an index into it.
void write_value(CsvWriter& csv, const std::vector<std::string>& labels, double value) {
  if (labels.empty() || std::isnan(value)) {
    csv.write_number(value);
  } else {
    csv.write_text(labels.at(static_cast<std::size_t>(value)));
  }
}

void write_predictions(const TrialRows& rows, const OutputLimits& output_limits,
                       const std::vector<std::string>& all_class_names, bool with_exceedance) {
  const std::vector<std::string>& names = rows.analysis.classes.names;
  for (const Predictions& predictions :
       output_limits.select_predictions(rows.analysis, rows.trial)) {
    for (std::size_t i = 0; i < predictions.sample_indices.size(); ++i) {
      const Sample& sample = rows.analysis.samples[predictions.sample_indices[i]];
      rows.begin_row().write_text(predictions.partition).write_integer(sample.file_row);
      rows.csv.write_texts({table::format_time(sample.time), sample.station});
      write_value(rows.csv, names, sample.observed);
      write_value(rows.csv, names, predictions.predicted[i]);
      rows.csv.write_number(names.empty() ? predictions.lower[i] : missing_value);
      rows.csv.write_number(names.empty() ? predictions.upper[i] : missing_value);
      if (with_exceedance)
        rows.csv.write_number(predictions.exceedance_probability.empty()
                                  ? missing_value
                                  : predictions.exceedance_probability[i]);
      for (const std::string& name : all_class_names) {
        const std::size_t class_index = std::ranges::find(names, name) - names.begin();
        rows.csv.write_number(class_index < names.size()
                                  ? predictions.probabilities[i * names.size() + class_index]
                                  : missing_value);
      }
      rows.csv.end_row();
    }
  }
}

bool has_factors(const Analysis& analysis) {
  return std::ranges::any_of(analysis.trials,
                             [](const Trial& trial) { return !trial.shap.factors.empty(); });
}

void write_shap(const TrialRows& rows, const ShapValues& shap, std::string_view class_name,
                bool with_factors) {
  const auto end_row = [&](double factor) {
    if (with_factors) rows.csv.write_number(factor);
    rows.csv.end_row();
  };
  for (std::size_t i = 0; i < shap.sample_indices.size(); ++i) {
    const std::uint32_t row = rows.analysis.samples[shap.sample_indices[i]].file_row;
    rows.begin_row()
        .write_text(class_name)
        .write_integer(row)
        .write_texts({"(base)", ""})
        .write_number(shap.base);
    end_row(shap.factors.empty() ? missing_value : shap.base);
    for (std::size_t position = 0; position < shap.contributions.size(); ++position) {
      const Variable& input = get_trial_input(rows.analysis, rows.trial, position);
      rows.begin_row().write_text(class_name).write_integer(row).write_text(input.name);
      write_value(rows.csv, input.categories, shap.values[position][i]);
      rows.csv.write_number(shap.contributions[position][i]);
      end_row(shap.factors.empty() ? missing_value : shap.factors[position][i]);
    }
  }
}

}  // namespace

std::string write_metrics_csv(const Result& result) {
  return write_keyed_csv(result, {"chosen", "part", "station", "decision", "metric", "value"},
                         write_scores);
}

std::string write_predictions_csv(const Result& result) {
  std::vector<std::string> names;
  for (const Analysis& analysis : result.analyses) names.append_range(analysis.classes.names);
  names = get_unique_values(names, std::identity{});
  std::vector<std::string> columns{"part",     "row",       "time",  "station",
                                   "observed", "predicted", "lower", "upper"};
  const bool has_limit = std::ranges::any_of(
      result.analyses, [](const Analysis& analysis) { return analysis.grading.limit.has_value(); });
  if (has_limit) columns.emplace_back("probability:breach");
  for (const std::string& name : names) columns.push_back("probability:" + name);
  const OutputLimits output_limits(result);
  return write_keyed_csv(result, columns, [&](const TrialRows& rows) {
    write_predictions(rows, output_limits, names, has_limit);
  });
}

std::string write_shap_csv(const Result& result) {
  const bool with_factors = std::ranges::any_of(result.analyses, has_factors);
  std::vector<std::string> columns{"class", "row", "input", "value", "shap"};
  if (with_factors) columns.emplace_back("factor");
  const OutputLimits output_limits(result);
  return write_keyed_csv(result, columns, [&](const TrialRows& rows) {
    if (!output_limits.has_shap(rows.analysis, rows.trial)) return;
    write_shap(rows, rows.trial.shap, "", with_factors);
    for (std::size_t i = 0; i < rows.trial.class_shap.size(); ++i)
      write_shap(rows, rows.trial.class_shap[i], rows.analysis.classes.names[i], with_factors);
  });
}

}  // namespace thalweg::study
