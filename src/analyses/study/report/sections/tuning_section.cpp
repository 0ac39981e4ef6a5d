#include "analyses/study/report/sections/tuning_section.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/chart.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_tuning_table_rows = 12;

document::Figure make_tuning_error_figure(const Result& result, const Analysis& analysis,
                                          const std::vector<const Trial*>& tuned) {
  document::Chart::Panel panel{
      .axis = document::append_unit("Out-of-fold " + get_error_name(analysis),
                                    has_classes(analysis) ? "" : analysis.target.unit)};
  for (const Trial* trial : tuned) {
    for (const model_selection::TuningResult& candidate : trial->tuning_results)
      panel.marks.push_back({panel.rows.size(), candidate.error, trial->model});
    panel.rows.push_back(get_learner_title(result, *trial));
  }
  return document::Chart{
      "Every setting that was tried. Where a learner’s marks lie close together, its settings "
      "matter little.",
      {panel}}
      .to_figure("tuning");
}

document::TableBlock make_tuning_table(const Result& result, const Analysis& analysis,
                                       const Trial& trial) {
  std::vector<ml::Parameter> parameters;
  for (const model_selection::TuningResult& candidate : trial.tuning_results)
    parameters.append_range(candidate.parameters);
  const std::vector<std::string> names = get_unique_values(parameters, &ml::Parameter::name);
  const std::size_t shown_count = std::min(trial.tuning_results.size(), max_tuning_table_rows);
  document::TableBlock table{
      .caption =
          fmt::format("{}: {} tried, the best first.", format_trial_label(result, analysis, trial),
                      format_count(trial.tuning_results.size(), "setting")),
      .columns = names,
      .text_column_count = 0};
  table.columns.push_back(std::string(get_error_metric(analysis).title));
  for (const model_selection::TuningResult& candidate :
       std::span(trial.tuning_results).first(shown_count)) {
    std::vector<std::string> cells =
        map_to_vector(names, [&](const std::string& name) -> std::string {
          const auto match = std::ranges::find(candidate.parameters, name, &ml::Parameter::name);
          return match == candidate.parameters.end() ? "default" : match->value;
        });
    cells.push_back(document::format_fixed(candidate.error, get_error_decimals(analysis) + 1));
    table.rows.push_back({cells, table.rows.empty() ? document::TableBlock::Emphasis::highlighted
                                                    : document::TableBlock::Emphasis::none});
  }
  if (shown_count < trial.tuning_results.size()) table.note = "result.json has the others.";
  return table;
}

}  // namespace

document::Blocks make_tuning_section(const Result& result, const Analysis& analysis) {
  const auto tuned = filter_to_vector(list_best_trials(analysis), [](const Trial* trial) {
    return !trial->tuning_results.empty();
  });
  if (tuned.empty()) return {};
  document::Blocks blocks{
      document::CollapsibleSection{"What tuning tried"},
      document::Paragraph{
          "Each setting was scored on folds of the training samples, and the best was used. "
          "Its error here is optimistic, since it was picked for being low. "
          "The cross-validation scores elsewhere in this report do not share that fault: "
          "each of their folds was tuned afresh, without the samples that it is scored on."},
      make_tuning_error_figure(result, analysis, tuned)};
  for (const Trial* trial : tuned) blocks.emplace_back(make_tuning_table(result, analysis, *trial));
  return blocks;
}

}  // namespace thalweg::study
