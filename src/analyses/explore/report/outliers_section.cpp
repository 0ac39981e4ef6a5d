#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/formatting.hpp"
#include "document/geometry.hpp"
#include "document/panel.hpp"
#include "document/variables/variable_figures.hpp"
#include "table/time.hpp"

namespace thalweg::explore {
namespace {

constexpr std::size_t max_plotted_outliers = 30;

std::string describe_outlier_method(const Exploration& exploration) {
  const std::size_t scored_count = exploration.z_scores.samples.size();
  return fmt::format(
      "A one-class support vector machine (RBF kernel, ν = {:g}, γ = {:.3g}){} scored the z-scores "
      "of {}, and flagged "
      "the {} most unusual. It flags that share of any table, however clean. An outlier may be an "
      "error, or the very "
      "event that the monitoring is for, so check each against its record. samples.csv has every "
      "score.",
      exploration.settings.outlier_fraction, exploration.outliers.gamma,
      scored_count > ml::Outliers::max_fitted_samples
          ? fmt::format(", fitted to {} samples drawn at random,", ml::Outliers::max_fitted_samples)
          : "",
      format_count(scored_count, "sample"), exploration.outliers.flagged.size());
}

std::string describe_z_scores(const ExploredTable& explored) {
  const features::ZScores& z = explored.exploration.z_scores;
  const auto names = map_to_vector(explored.exploration.compared, &features::VariableValues::name);
  const auto logged = filter_to_vector(make_indices(z.variables.size()),
                                       [&](std::size_t i) { return z.is_log[i]; });
  const auto unused = filter_to_vector(make_indices(names.size()), [&](std::size_t i) {
    return !std::ranges::contains(z.variables, i);
  });
  std::string text =
      "Here and on the map, a non-detect counts as half its limit, and a gap as the mean.";
  if (!logged.empty())
    text += fmt::format(" Skewed variables were taken as logs: {}.",
                        document::format_list(gather(names, gather(z.variables, logged))));
  if (!unused.empty()) {
    text += fmt::format(
        " Not used, as constant, never detected or missing in over half of the samples: {}.",
        document::format_list(gather(names, unused)));
  }
  if (const std::size_t sparse_count = explored.file_rows.size() - z.samples.size();
      sparse_count > 0)
    text += fmt::format(" Not scored, for lack of over half of the variables: {}.",
                        format_count(sparse_count, "sample"));
  return text;
}

std::string format_sample_label(const ExploredTable& explored, std::size_t sample) {
  const std::vector<double>& times = explored.exploration.times;
  std::vector<std::string> labels{
      fmt::format("Row {}", explored.file_rows[sample]),
      times.empty() ? "" : table::format_time(times[sample]).substr(0, 10),
      explored.stations.names.size() > 1 ? explored.stations.get_name(sample) : ""};
  std::erase(labels, "");
  return join(labels);
}

document::Figure make_z_score_figure(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  const features::ZScores& z = exploration.z_scores;
  const std::vector<std::uint32_t>& flagged = exploration.outliers.flagged;
  if (flagged.empty()) return {};
  const auto plotted_indices =
      std::span(flagged).first(std::min(flagged.size(), max_plotted_outliers));
  const auto get_z_scores = [&](std::size_t scored_index) {
    return document::round_to_digits(
        map_to_vector(z.values,
                      [&](const std::vector<double>& column) { return column[scored_index]; }),
        4);
  };
  const auto list_censored = [&](std::size_t scored_index) {
    return filter_to_vector(make_indices(z.variables.size()), [&](std::size_t i) {
      return exploration.compared[z.variables[i]].is_censored[z.samples[scored_index]];
    });
  };
  return {
      fmt::format("What makes {} unusual: each variable’s distance from its mean, in standard "
                  "deviations. The most unusual sample is at the top.",
                  plotted_indices.size() < flagged.size()
                      ? fmt::format("the first {} outliers", plotted_indices.size())
                      : "each outlier"),
      {document::make_fixed_panel(
          "z_scores",
          {{"rows", map_to_vector(plotted_indices,
                                  [&](std::size_t i) {
                                    return format_sample_label(explored, z.samples[i]);
                                  })},
           {"columns", map_to_vector(z.variables,
                                     [&](std::size_t i) { return exploration.compared[i].name; })},
           {"values", map_to_vector(plotted_indices, get_z_scores)},
           {"censored", map_to_vector(plotted_indices, list_censored)}})}};
}

std::string format_p_value(double p) { return p < 0.001 ? "<0.001" : document::format_fixed(p, 3); }

document::TableBlock make_anova_table(const Exploration& exploration) {
  const auto make_row = [&](const OutlierContrast& contrast) -> document::TableBlock::Row {
    const features::VariableValues& variable = exploration.compared[contrast.variable];
    return {{document::format_variable_label(variable.name, variable.unit),
             std::to_string(contrast.outliers.count),
             format_censored_statistic(contrast.outliers.median),
             std::to_string(contrast.inliers.count),
             format_censored_statistic(contrast.inliers.median),
             document::format_fixed(contrast.mean_z_difference, 2),
             std::isinf(contrast.anova.f) ? "∞" : document::format_fixed(contrast.anova.f, 1),
             format_p_value(contrast.anova.p), format_p_value(contrast.adjusted_p)}};
  };
  return {.caption = "The outliers against the rest: one-way ANOVA of each variable’s z-scores.",
          .column_groups = {{"", 1}, {"Outliers", 2}, {"The rest", 2}, {"ANOVA", 4}},
          .columns = {"Variable", "Results", "Median", "Results", "Median", "Shift (SD)", "F", "p",
                      "Holm’s p"},
          .rows = map_to_vector(exploration.contrasts, make_row),
          .note =
              "These p-values are descriptive, and test nothing: the two groups were chosen from "
              "the same data, "
              "for being different. Holm’s p allows for the number of variables, but not for that. "
              "ANOVA "
              "compares means, so a variable with outliers on both sides can have a small F."};
}

}  // namespace

document::Blocks make_outliers_section(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  if (exploration.outliers.scores.empty()) {
    return {document::Heading{"Outliers"},
            document::Paragraph{
                fmt::format("Finding outliers needs {} samples, and a variable that varies "
                            "and is filled in half of them.",
                            ml::Outliers::min_sample_count)}};
  }
  return {document::Heading{"Outliers"}, document::Paragraph{describe_outlier_method(exploration)},
          document::Paragraph{describe_z_scores(explored)}, make_z_score_figure(explored),
          make_anova_table(exploration)};
}

}  // namespace thalweg::explore
