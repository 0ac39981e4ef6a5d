#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analyses/explore/report/sections.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "document/variables/variable_figures.hpp"

namespace thalweg::explore {
namespace {

constexpr std::size_t default_pair_plot_size = 7;

// Each correlation is weighted by its sample count, so that the spurious correlations of a sparse
// variable do not dominate.
std::vector<std::uint32_t> select_most_correlated_variables(
    const features::CorrelationMatrix& correlations) {
  const auto strengths =
      map_to_vector(correlations, [](const std::vector<features::Correlation>& matrix_row) {
        double sum = 0;
        for (const features::Correlation& pair : matrix_row)
          sum += pair.sample_count * std::fmax(std::abs(pair.spearman), 0);
        return sum;
      });
  std::vector<std::uint32_t> best = make_indices(strengths.size());
  std::ranges::stable_sort(best, std::greater{}, [&](std::size_t i) { return strengths[i]; });
  truncate_to(best, default_pair_plot_size);
  std::ranges::sort(best);
  return best;
}

document::Figure make_exploration_pair_plot(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  const bool is_requested = !explored.pair_plot_indices.empty();
  document::Figure figure = document::make_pair_plot(gather(
      exploration.compared, is_requested
                                ? explored.pair_plot_indices
                                : select_most_correlated_variables(exploration.correlations)));
  if (explored.pair_plot_indices.size() > document::max_pair_plot_variables)
    figure.caption +=
        fmt::format(" These are the first {} that were asked for, which is the limit.",
                    document::max_pair_plot_variables);
  if (!is_requested && exploration.compared.size() > default_pair_plot_size) {
    figure.caption += fmt::format(
        " These are the {} variables most correlated with the rest; --pairs names others.",
        default_pair_plot_size);
  }
  return figure;
}

std::string describe_size_limits(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  std::string text;
  if (exploration.compared.size() == Exploration::max_compared_variables &&
      exploration.numeric_profiles.size() > exploration.compared.size()) {
    text = fmt::format(
        "Only the {} best-filled of the {} columns of numbers are drawn and compared, which is the "
        "limit. Choose others with --inputs. ",
        exploration.compared.size(), exploration.numeric_profiles.size());
  }
  if (explored.file_rows.size() > features::max_correlation_samples)
    text += fmt::format("Correlations are of {} samples drawn at random.",
                        features::max_correlation_samples);
  return text;
}

}  // namespace

document::Blocks make_correlation_section(const ExploredTable& explored) {
  const Exploration& exploration = explored.exploration;
  if (exploration.compared.empty()) return {};
  if (exploration.compared.size() == 1)
    return {document::Heading{"Distribution"}, make_exploration_pair_plot(explored)};
  document::Figure heat_map = document::make_correlation_figure(
      exploration.compared, exploration.correlations, document::CorrelationMethod::spearman);
  heat_map.caption += " correlations.csv also has Pearson’s r, and each pair’s count of samples.";
  return {document::Heading{"Correlations"}, document::Paragraph{describe_size_limits(explored)},
          heat_map, make_exploration_pair_plot(explored)};
}

}  // namespace thalweg::explore
