#include <fmt/core.h>

#include <algorithm>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "base/text.hpp"
#include "document/geometry.hpp"
#include "document/panel.hpp"

namespace thalweg::explore {
namespace {

constexpr std::size_t max_embedding_points = 3000,
                      max_embedding_colours = ExploredTable::max_colour_count;

// The subsample of the embedding that every panel plots.
struct EmbeddingPoints {
  // Indices into the embedded samples, the scored samples and all samples, respectively.
  std::vector<std::uint32_t> embedded_indices, scored_indices, samples;
  document::Json shared_data;

  explicit EmbeddingPoints(const ExploredTable& explored)
      : embedded_indices(
            subsample(explored.exploration.embedded_samples.size(), max_embedding_points)),
        scored_indices(gather(explored.exploration.embedded_samples, embedded_indices)),
        samples(gather(explored.exploration.z_scores.samples, scored_indices)) {
    const auto gather_coordinates = [&](const std::vector<float>& coordinates) {
      return document::round_to_digits(
          map_to_vector(embedded_indices, [&](std::size_t i) -> double { return coordinates[i]; }),
          4);
    };
    shared_data = {{"count", explored.exploration.embedded_samples.size()},
                   {"x", gather_coordinates(explored.exploration.embedding.x)},
                   {"y", gather_coordinates(explored.exploration.embedding.y)},
                   {"row", gather(explored.file_rows, samples)}};
  }

  // A sample whose entry in `groups` is past the end of `names` is labeled `other_label`.
  document::Figure::Panel make_panel(const std::string& title, const document::Json& names,
                                     const char* other_label, const document::Json& groups) const {
    document::Json data = shared_data;
    data.update({{"title", title}, {"names", names}, {"rest", other_label}, {"of", groups}});
    return document::make_fixed_panel("umap", data);
  }
};

document::Figure::Panel make_group_panel(const ExploredTable& explored,
                                         const EmbeddingPoints& points) {
  const table::RowGroups& groups = explored.colours;
  std::vector<std::size_t> sizes(groups.names.size());
  for (const std::size_t sample : explored.exploration.z_scores.samples)
    ++sizes[groups.group_indices[sample]];
  auto largest = filter_to_vector(make_indices(sizes.size()), [&](std::size_t i) {
    return sizes[i] > 0 && !groups.names[i].empty();
  });
  std::ranges::stable_sort(largest, std::greater{}, [&](std::size_t i) { return sizes[i]; });
  const std::string title_suffix =
      largest.size() > max_embedding_colours
          ? fmt::format(": the {} largest of {}", max_embedding_colours, largest.size())
          : "";
  truncate_to(largest, max_embedding_colours);
  return points.make_panel(
      "By " + explored.coloured_by + title_suffix, gather(groups.names, largest), "Others",
      map_to_vector(points.samples, [&](std::size_t sample) {
        return std::ranges::find(largest, groups.group_indices[sample]) - largest.begin();
      }));
}

}  // namespace

document::Blocks make_embedding_section(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  const document::Heading heading{"Map of similar samples"};
  if (exploration.embedded_samples.empty()) {
    return {
        heading,
        document::Paragraph{fmt::format(
            "A map needs {} samples, and two variables that vary and are filled in half of them.",
            ml::Outliers::min_sample_count)}};
  }
  const EmbeddingPoints points(explored);
  const std::vector<bool> is_outlier = exploration.get_outlier_mask();
  document::Figure figure{
      fmt::format("UMAP of the z-scores of {}{}, with {} neighbours. Samples that lie close "
                  "together are alike. The "
                  "axes have no units, and neither a cluster’s size nor its distance from another "
                  "means much.",
                  format_count(exploration.embedded_samples.size(), "sample"),
                  exploration.embedded_samples.size() < is_outlier.size() ? " drawn at random" : "",
                  std::min<std::size_t>(exploration.settings.neighbour_count,
                                        exploration.embedded_samples.size())),
      {points.make_panel("Outliers", document::Json::array({"Outlier"}), "The rest",
                         map_to_vector(points.scored_indices,
                                       [&](std::size_t i) { return is_outlier[i] ? 0 : 1; }))}};
  if (explored.colours.names.size() > 1)
    figure.panels.push_back(make_group_panel(explored, points));
  return {heading, figure};
}

}  // namespace thalweg::explore
