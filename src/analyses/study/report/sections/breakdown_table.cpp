#include "analyses/study/report/sections/breakdown_table.hpp"

#include <fmt/core.h>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_breakdown_groups = 8;

std::string format_guideline(std::string guideline) {
  const std::size_t separator_index = guideline.find("..");
  if (separator_index == std::string::npos) return guideline.empty() ? "–" : guideline;
  if (separator_index == 0) return guideline.substr(2);
  return separator_index + 2 == guideline.size()
             ? "at least " + guideline.substr(0, separator_index)
             : guideline.replace(separator_index, 2, " to ");
}

// Adds one row per summary, labeled with the summary's partition name.
void add_breakdown_rows(document::TableBlock& table, const Variable& variable,
                        const std::vector<PartitionStatistics>& summaries) {
  for (const PartitionStatistics& summary : summaries) {
    const bool is_first = &summary == &summaries.front();
    table.rows.push_back(
        {{is_first ? document::append_unit(variable.name, variable.unit) : "",
          is_first ? format_guideline(variable.guideline) : "", summary.partition,
          std::to_string(summary.count), document::format_significant(summary.mean),
          document::format_significant(summary.sd), document::format_significant(summary.minimum),
          document::format_significant(summary.maximum)},
         is_first ? document::TableBlock::Emphasis::first_of_group
                  : document::TableBlock::Emphasis::none});
  }
}

}  // namespace

document::TableBlock make_breakdown_table(const Analysis& analysis) {
  auto [column, groups] = analysis.breakdown;
  document::TableBlock table{
      .caption = fmt::format("Each parameter{}, beside its guideline.",
                             groups.empty() ? "" : " by " + column),
      .columns = {"Parameter", "Guideline", groups.empty() ? "Samples" : column, "n", "Mean", "SD",
                  "Min", "Max"},
      .text_column_count = 3,
      .note =
          "A censored result counts at its stand-in value, which for a non-detect is half "
          "its limit."};
  if (groups.size() > max_breakdown_groups) {
    table.note += fmt::format(" These are the {} largest of {} groups; result.json has them all.",
                              max_breakdown_groups, groups.size());
    std::ranges::stable_sort(groups, std::greater{}, &Breakdown::Group::sample_count);
    groups.resize(max_breakdown_groups);
  }
  for (const std::size_t variable_index : make_indices(1 + analysis.inputs.size())) {
    const Variable& variable = get_variable(analysis, variable_index);
    if (variable.summaries.empty()) continue;
    std::vector<PartitionStatistics> summaries =
        filter_to_vector(variable.summaries, [&](const PartitionStatistics& summary) {
          return analysis.breakdown.groups.empty() && !variable.guideline.empty() &&
                 summary.partition == "all";
        });
    for (const Breakdown::Group& group : groups)
      summaries.emplace_back(group.summaries.at(variable_index)).partition = group.name;
    add_breakdown_rows(table, variable, summaries);
  }
  return table;
}

}  // namespace thalweg::study
