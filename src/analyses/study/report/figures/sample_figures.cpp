#include "analyses/study/report/figures/sample_figures.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "base/text.hpp"
#include "document/geometry.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_map_points = 6000, max_plotted_groups = 40;

// Returns "low (up to 5 µg/L), 120 samples; high (over 5 µg/L), 7 samples".
std::string describe_class_counts(const Analysis& analysis) {
  return join(
      map_to_vector(make_indices(analysis.classes.names.size()),
                    [&](std::size_t class_index) {
                      return document::append_unit(analysis.classes.names[class_index],
                                                   format_class_range(analysis, class_index)) +
                             ", " +
                             format_count(
                                 std::ranges::count(analysis.samples, class_index, get_class_index),
                                 "sample");
                    }),
      "; ");
}

}  // namespace

document::Figure make_class_count_figure(const Analysis& analysis) {
  if (!has_classes(analysis)) return {};
  std::vector<Breakdown::Group> groups = analysis.breakdown.groups;
  const std::string grouping_suffix = groups.empty() ? "" : " by " + analysis.breakdown.column;
  if (groups.empty()) {
    const auto count_class_samples = [&](std::size_t class_index) -> std::size_t {
      return std::ranges::count(analysis.samples, class_index, get_class_index);
    };
    groups = {{.name = "All",
               .class_counts = map_to_vector(make_indices(analysis.classes.names.size()),
                                             count_class_samples)}};
  }
  std::ranges::stable_sort(groups, std::greater{}, &Breakdown::Group::sample_count);
  const std::string note =
      groups.size() > max_plotted_groups
          ? fmt::format("The {} largest of {}.", max_plotted_groups, groups.size())
          : "";
  truncate_to(groups, max_plotted_groups);
  return {
      fmt::format("The classes of {}{}. In all: {}.", analysis.target.name, grouping_suffix,
                  describe_class_counts(analysis)),
      {document::make_fixed_panel(
          "class_counts", {{"title", "Samples in each class"},
                           {"note", note},
                           {"axis", "Samples"},
                           {"legend", serialize_class_legend(analysis.classes)},
                           {"rows", map_to_vector(groups, &Breakdown::Group::name)},
                           {"values", map_to_vector(groups, &Breakdown::Group::class_counts)}})}};
}

document::Figure make_sample_map(const Analysis& analysis) {
  const auto located = filter_to_vector(analysis.samples, [](const Sample& sample) {
    return std::abs(sample.longitude) <= 360 && std::abs(sample.latitude) <= 90;
  });
  const document::Extent longitude_extent = document::compute_robust_extent(
                             map_to_vector(located, &Sample::longitude)),
                         latitude_extent = document::compute_robust_extent(
                             map_to_vector(located, &Sample::latitude));
  const auto inliers = filter_to_vector(located, [&](const Sample& sample) {
    return longitude_extent.contains(sample.longitude) && latitude_extent.contains(sample.latitude);
  });
  if (!has_classes(analysis) || inliers.empty()) return {};
  const auto plotted_samples = gather(inliers, subsample(inliers.size(), max_map_points));
  const auto round_coordinates = [&](double Sample::* field) {
    return map_to_vector(plotted_samples, [&](const Sample& sample) {
      return std::round(sample.*field * 1e5) / 1e5;
    });
  };
  return {fmt::format("Where the samples were taken, by their measured class of {}. North is up, "
                      "and a kilometre is as long across as up at the middle latitude.",
                      analysis.target.name),
          {document::make_fixed_panel(
              "map", {{"legend", serialize_class_legend(analysis.classes)},
                      {"count", analysis.samples.size()},
                      {"strays", located.size() - inliers.size()},
                      {"longitude", round_coordinates(&Sample::longitude)},
                      {"latitude", round_coordinates(&Sample::latitude)},
                      {"of", map_to_vector(plotted_samples, get_class_index)},
                      {"row", map_to_vector(plotted_samples, &Sample::file_row)}})}};
}

}  // namespace thalweg::study
