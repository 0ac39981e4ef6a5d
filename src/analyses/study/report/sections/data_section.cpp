#include "analyses/study/report/sections/data_section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/measurement_figures.hpp"
#include "analyses/study/report/figures/sample_figures.hpp"
#include "analyses/study/report/files/output_limits.hpp"
#include "analyses/study/report/learner_texts.hpp"
#include "analyses/study/report/sections/breakdown_table.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/measurement.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/chart.hpp"
#include "table/time.hpp"

namespace thalweg::study {
namespace {

// Returns "257 samples (2003-01-06 to 2015-03-02)".
std::string describe_partition_size(const Analysis& analysis, std::string_view partition) {
  const std::vector<Sample> samples = get_partition_samples(analysis, partition);
  const std::size_t count = samples.size();
  const auto [first, last] = get_time_range(samples);
  if (std::isnan(first)) return format_count(count, "sample");
  return fmt::format("{} ({} to {})", format_count(count, "sample"),
                     table::format_time_compact(first), table::format_time_compact(last));
}

std::string describe_model_selection(const Result& result, const Analysis& analysis) {
  const Trial& best_trial = get_best_trial(analysis);
  const ml::LearnerTraits& traits = get_traits(best_trial);
  std::string definition =
      traits.definition.empty()
          ? ""
          : fmt::format(" {} is {}.", get_capitalized_learner_phrase(result, best_trial),
                        traits.definition);
  if (analysis.fold_count == 0 || count_selectable_trials(analysis) == 1) return definition;
  const std::string folds = format_count(analysis.fold_count, "fold") + " of the training samples";
  if (traits.role != ml::LearnerRole::preferred)
    return definition + " Cross-validation in " + folds + " chose the winner.";
  return definition + " It was chosen because no rival was clearly better in " + folds + ".";
}

document::Paragraph describe_study_design(const Result& result, const Analysis& analysis) {
  std::string text = fmt::format(
      "{} has {}{}. The models were fitted to {}", get_source_file_name(result),
      format_count(result.input_row_count, "row"),
      result.input_row_count > analysis.samples.size() ? ", not all of which were used here" : "",
      describe_partition_size(analysis, "train"));
  if (get_primary_partition(analysis) == "test") {
    text += fmt::format(" and tested on {}. The split is “{}”.",
                        describe_partition_size(analysis, "test"), analysis.split);
  } else {
    text += ", and none was set aside for testing.";
  }
  for (const std::string& partition : analysis.external_test_names)
    text += fmt::format(" They were validated on “{}”: {}.", partition,
                        describe_partition_size(analysis, partition));
  text += describe_model_selection(result, analysis);
  if (get_primary_partition(analysis) == "test")
    text +=
        " A saved model is fitted again with the test samples too, so its estimates differ from "
        "these.";
  return {text};
}

document::BulletList list_preprocessing_notes(const Result& result, const Analysis& analysis) {
  document::BulletList notes{"What was done to the data",
                             map_to_vector(result.notes, format_message)};
  notes.items.append_range(map_to_vector(analysis.notes, format_message));
  for (const std::string& reason :
       get_unique_values(analysis.excluded_columns, &ExcludedColumn::reason)) {
    const auto names = map_to_vector(
        filter_to_vector(analysis.excluded_columns,
                         [&](const ExcludedColumn& excluded) { return excluded.reason == reason; }),
        [](const ExcludedColumn& excluded) { return "“" + excluded.column + "”"; });
    notes.items.push_back(
        names.size() == 1 ? fmt::format("The column {} is not an input: {}.", names.front(), reason)
                          : fmt::format("None of {} is an input, each because {}.",
                                        document::format_list(names), reason));
  }
  return notes;
}

document::BulletList list_budget_notes(const Result& result, const Analysis& analysis) {
  document::BulletList notes{"What was left out for the table’s size",
                             map_to_vector(analysis.budget_notes, format_message)};
  if (!notes.items.empty())
    notes.items.emplace_back(
        "--skip-slow no does all that work. No held-out sample went unscored.");
  const std::vector<Diagnostic> truncation_notes = OutputLimits(result).get_notes();
  notes.items.append_range(map_to_vector(truncation_notes, format_message));
  if (!truncation_notes.empty()) notes.items.emplace_back("--full-files lists them all.");
  return notes;
}

void add_summaries(document::TableBlock& table, const Variable& variable) {
  for (const PartitionStatistics& summary : variable.summaries) {
    const bool is_first = &summary == &variable.summaries.front();
    table.rows.push_back(
        {{is_first ? document::append_unit(variable.name, variable.unit) : "",
          format_partition_title(summary.partition), std::to_string(summary.count),
          std::to_string(summary.censored_count), document::format_significant(summary.mean),
          document::format_significant(summary.maximum),
          document::format_significant(summary.minimum), document::format_significant(summary.sd),
          document::format_fixed(summary.cv, 3), document::format_fixed(summary.correlation, 3)},
         is_first ? document::TableBlock::Emphasis::first_of_group
                  : document::TableBlock::Emphasis::none});
  }
}

document::TableBlock make_statistics_table(const Analysis& analysis) {
  document::TableBlock table{
      .caption = "Statistics of the target and the numeric inputs.",
      .columns = {"Variable", "Part", "n", "Censored", "Mean", "Max", "Min", "SD", "Cv", "r"},
      .text_column_count = 2,
      .note = fmt::format(
          "Censored: results beyond a limit of detection, which count here at their stand-in "
          "values. Cv: SD over the mean. r: Pearson’s correlation with {}.",
          analysis.target.name)};
  add_summaries(table, analysis.target);
  for (const Variable& input : analysis.inputs) {
    add_summaries(table, input);
    if (input.categories.empty()) continue;
    table.note += fmt::format(" {} is a category with {}.", input.name,
                              format_count(input.categories.size(), "level"));
  }
  return table;
}

document::TableBlock make_input_set_table(const Analysis& analysis) {
  document::TableBlock table{.caption = "Input sets. That of the chosen model is in bold.",
                             .columns = {"Set", "Inputs", "Count"},
                             .text_column_count = 2};
  for (const std::vector<std::size_t>& set : analysis.input_sets) {
    std::vector<std::string> names(set.size());
    std::ranges::transform(set, names.begin(),
                           [&](std::size_t input) { return analysis.inputs[input].name; });
    const std::size_t number = table.rows.size() + 1;
    table.rows.push_back({{std::to_string(number), join(names), std::to_string(set.size())},
                          number == get_best_trial(analysis).input_set
                              ? document::TableBlock::Emphasis::highlighted
                              : document::TableBlock::Emphasis::none});
  }
  return table;
}

document::Figure make_target_correlation_figure(const Analysis& analysis) {
  constexpr std::size_t max_correlation_bars = 20;
  std::vector<std::pair<double, std::string>> correlations;
  for (const Variable& input : analysis.inputs) {
    const auto training =
        std::ranges::find(input.summaries, "train", &PartitionStatistics::partition);
    if (training != input.summaries.end() && std::isfinite(training->correlation))
      correlations.emplace_back(training->correlation, input.name);
  }
  if (correlations.empty()) return {};
  std::ranges::stable_sort(correlations, {},
                           [](const auto& entry) { return -std::abs(entry.first); });
  truncate_to(correlations, max_correlation_bars);
  document::Chart::Panel panel{.axis = "Pearson’s r", .has_bars = true};
  for (const auto& [correlation, name] : correlations) {
    panel.marks.push_back({panel.rows.size(), correlation});
    panel.rows.push_back(name);
  }
  return document::Chart{fmt::format("The inputs most correlated with {} in the training samples.",
                                     analysis.target.name),
                         {panel}}
      .to_figure("target_correlations");
}

}  // namespace

document::Blocks make_data_section(const Result& result, const Analysis& analysis) {
  constexpr std::size_t max_expanded_notes = 8;
  document::Blocks blocks{
      document::Heading{"The data"},       describe_study_design(result, analysis),
      list_budget_notes(result, analysis), make_class_count_figure(analysis),
      make_sample_map(analysis),           make_input_set_table(analysis)};
  const document::BulletList notes = list_preprocessing_notes(result, analysis);
  if (notes.items.size() > max_expanded_notes) {
    blocks.append_range(document::Blocks{
        document::CollapsibleSection{fmt::format("{} ({} notes)", notes.title, notes.items.size())},
        document::BulletList{"", notes.items}});
  } else {
    blocks.insert(blocks.begin() + 2, notes);
  }
  blocks.append_range(document::Blocks{
      document::CollapsibleSection{"Statistics of each variable"}, make_breakdown_table(analysis),
      make_statistics_table(analysis), document::CollapsibleSection{"Correlations"},
      make_target_correlation_figure(analysis)});
  blocks.append_range(make_measurement_figures(result, analysis));
  return blocks;
}

}  // namespace thalweg::study
