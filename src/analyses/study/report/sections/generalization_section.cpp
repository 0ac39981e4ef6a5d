#include "analyses/study/report/sections/generalization_section.hpp"

#include <fmt/core.h>

#include <array>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/prediction_figures.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/verdict/split_description.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/ranking_chart.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_station_table_rows = 64;

document::TableBlock::Row make_score_row(const Analysis& analysis, std::vector<std::string> cells,
                                         std::span<const ml::Score> scores,
                                         std::string_view partition) {
  cells.append_range(format_score_cells(analysis, list_brief_metrics(analysis), scores, partition));
  return {std::move(cells)};
}

std::vector<std::string> list_metric_titles(const Analysis& analysis) {
  return map_to_vector(list_brief_metrics(analysis), [&](const MetricColumn& metric) {
    const bool has_unit = metric.unit == ml::MetricUnit::target;
    return has_unit ? document::append_unit(metric.title, analysis.target.unit) : metric.title;
  });
}

document::TableBlock make_holdout_table(const Analysis& analysis) {
  if (analysis.external_test_names.empty()) return {};
  document::TableBlock table{
      .caption = "The chosen model on each set of samples that it was not fitted to.",
      .columns = {"Samples", "Best baseline", "n"},
      .text_column_count = 2};
  table.columns.append_range(list_metric_titles(analysis));
  table.columns.append_range(std::array{"Skill", "95% interval"});
  if (has_classes(analysis)) table.columns.append_range(std::array{"Flagged", "Found"});
  for (const std::string& partition : list_holdout_partitions(analysis)) {
    const Skill* skill = find_baseline_skill(analysis, partition);
    if (skill == nullptr) continue;
    document::TableBlock::Row row =
        make_score_row(analysis,
                       {format_partition_title(partition),
                        format_baseline_name(analysis, analysis.trials[skill->trial], partition),
                        std::to_string(get_partition_samples(analysis, partition).size())},
                       get_best_trial(analysis).scores, partition);
    row.cells.append_range(
        std::array{document::format_fixed(skill->value, 2), format_skill_interval(*skill)});
    if (has_classes(analysis)) {
      const ml::DetectionCounts counts =
          get_detections(analysis, get_best_trial(analysis), partition);
      row.cells.append_range(std::array{document::format_percent(counts.get_flagged_fraction()),
                                        document::format_percent(counts.get_sensitivity())});
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

const char* format_availability(const FeatureAblation& ablation) {
  if (ablation.kind == "location") return "Without a visit, from location";
  return ablation.kind == "probe" ? "At once, from a probe" : "Sooner than the target";
}

document::TableBlock make_ablation_table(const Analysis& analysis) {
  document::TableBlock table{
      .caption = "The chosen learner, fitted again to the inputs that are known in time.",
      .columns = {"Known", "Inputs"},
      .text_column_count = 2};
  table.columns.append_range(list_metric_titles(analysis));
  const auto add_row = [&](const std::string& availability, const auto& fit) {
    const std::string names =
        join(map_to_vector(gather(analysis.inputs, fit.inputs), &Variable::name));
    table.rows.push_back(make_score_row(analysis, {availability, names.empty() ? "None" : names},
                                        fit.scores, get_primary_partition(analysis)));
  };
  if (analysis.ablations.empty()) return table;
  add_row("As chosen", get_best_trial(analysis));
  for (const FeatureAblation& ablation : analysis.ablations)
    add_row(format_availability(ablation), ablation);
  return table;
}

document::Chart make_station_chart(const Analysis& analysis,
                                   const std::vector<StationResult>& stations) {
  document::Chart chart{
      "The chosen model at each station, the worst first. Below zero, NSE says that the station’s "
      "own held-out mean would have done better, and skill that a simple guess did."};
  if (has_classes(analysis))
    chart.caption = "The chosen model at each station. Below zero, a simple guess did better.";
  const auto add_panel = [&](const std::string& axis, double StationResult::* score) {
    const auto points = map_to_vector(stations, [&](const StationResult& station) {
      return document::LabeledScore{station.station, station.*score};
    });
    chart.panels.append_range(document::make_ranking_panels("", axis, points));
  };
  add_panel(get_metric_title("nse"), &StationResult::nse);
  add_panel("Skill over a simple guess", &StationResult::skill);
  return chart;
}

document::TableBlock make_station_table(const Analysis& analysis,
                                        std::span<const StationResult> stations) {
  const std::string_view partition = get_primary_partition(analysis);
  const Skill* skill = find_naive_skill(analysis, partition);
  if (skill == nullptr) return {};
  document::TableBlock table{
      .caption = "The chosen model at each station, the worst first.",
      .columns = {"Station", "n",
                  document::append_unit(get_metric_title("rmse"), analysis.target.unit),
                  get_metric_title("pbias") + " (%)", get_metric_title("nse"), "Skill"},
      .note =
          fmt::format("Skill is over {}.",
                      format_baseline_name(analysis, analysis.trials[skill->trial], partition))};
  if (has_classes(analysis)) {
    table.columns = {"Station", "n", get_metric_title("log_loss"), "Skill"};
  } else {
    table.note += fmt::format(" NSE needs {} held-out samples.", min_samples_for_nse);
  }
  if (stations.size() > max_station_table_rows) {
    table.note += fmt::format(" These are {} of {} stations; metrics.csv has them all.",
                              max_station_table_rows, stations.size());
    stations = stations.first(max_station_table_rows);
  }
  for (const StationResult& station : stations) {
    std::vector cells{station.station, std::to_string(station.sample_count),
                      document::format_fixed(station.error, get_error_decimals(analysis))};
    if (!has_classes(analysis))
      cells.append_range(std::array{document::format_fixed(station.pbias, 1),
                                    document::format_fixed(station.nse, 3)});
    cells.push_back(document::format_fixed(station.skill, 2));
    table.rows.push_back({std::move(cells)});
  }
  return table;
}

}  // namespace

document::Blocks make_generalization_section(const Result& result, const Analysis& analysis) {
  if (get_primary_partition(analysis) == "train") return {};
  const std::vector<StationResult>& stations =
      get_assessment(analysis, get_primary_partition(analysis)).stations;
  return {document::Heading{"Where and when it works"},
          document::Paragraph{describe_split(analysis)},
          make_holdout_table(analysis),
          make_ablation_table(analysis),
          make_error_figure(result, analysis),
          document::CollapsibleSection{"The scores at each station"},
          make_station_chart(analysis, stations).to_figure("station_scores"),
          make_station_table(analysis, stations)};
}

}  // namespace thalweg::study
