#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/workbook/tables.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

void add_summary(document::Sheet& sheet, const Variable& variable,
                 const PartitionStatistics& summary) {
  // All rows of a variable use the same decimals, so that they align.
  const PartitionStatistics& overall = variable.summaries.back();
  const int decimals =
      document::choose_decimals(std::fmin(std::abs(overall.mean), 10 * overall.sd));
  sheet.freeze().add_text("Unit", variable.unit).add_text("Guideline", variable.guideline);
  sheet.add_number("n", summary.count).add_number("Censored", summary.censored_count);
  sheet.add_number("Mean", summary.mean, decimals).add_number("Maximum", summary.maximum, decimals);
  sheet.add_number("Minimum", summary.minimum, decimals).add_number("SD", summary.sd, decimals);
  sheet.add_number("Cv", summary.cv, 3).add_number("r with the target", summary.correlation, 3);
}

}  // namespace

void add_statistics(const AnalysisRowWriter& writer) {
  for (const std::size_t variable_index : make_indices(1 + writer.analysis.inputs.size())) {
    const Variable& variable = get_variable(writer.analysis, variable_index);
    for (const PartitionStatistics& summary : variable.summaries) {
      writer.begin_row()
          .add_text("Parameter", variable.name)
          .add_text("Part", format_partition_title(summary.partition));
      add_summary(writer.sheet, variable, summary);
    }
  }
}

void add_breakdown(const AnalysisRowWriter& writer) {
  const auto& [column, groups] = writer.analysis.breakdown;
  for (const std::size_t variable_index : make_indices(1 + writer.analysis.inputs.size())) {
    const Variable& variable = get_variable(writer.analysis, variable_index);
    if (variable.summaries.empty()) continue;
    for (const Breakdown::Group& group : groups) {
      writer.begin_row().add_text("Parameter", variable.name).add_text("By " + column, group.name);
      add_summary(writer.sheet, variable, group.summaries.at(variable_index));
    }
  }
}

void add_breakdown_classes(const AnalysisRowWriter& writer) {
  const auto& [column, groups] = writer.analysis.breakdown;
  for (const Breakdown::Group& group : groups) {
    if (group.class_counts.empty()) continue;
    writer.begin_row()
        .add_text("By " + column, group.name)
        .freeze()
        .add_number("n", group.sample_count);
    for (const std::size_t class_index : make_indices(group.class_counts.size()))
      writer.sheet.add_number("Class " + writer.analysis.classes.names.at(class_index),
                              group.class_counts[class_index]);
  }
}

void add_input_sets(const AnalysisRowWriter& writer) {
  for (const std::size_t set : make_indices(writer.analysis.input_sets.size())) {
    const auto names = map_to_vector(writer.analysis.input_sets[set], [&](std::size_t input) {
      return writer.analysis.inputs[input].name;
    });
    writer.begin_row().add_number("Input set", set + 1).freeze().add_number("Count", names.size());
    writer.sheet.add_text("Inputs", join(names));
  }
}

}  // namespace thalweg::study
