#include "analyses/explore/exploration.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "stats/statistics.hpp"

namespace thalweg::explore {
namespace {

struct EncodedColumn {
  const table::Column* column;
  features::FeatureEncoder encoder;
};

std::vector<std::uint32_t> select_most_complete(std::span<const NumericProfile> numeric_profiles) {
  const auto get_value_count = [&](std::size_t i) { return numeric_profiles[i].statistics.count; };
  auto selected = filter_to_vector(make_indices(numeric_profiles.size()), [&](std::size_t i) {
    return !std::isnan(numeric_profiles[i].statistics.mean);
  });
  std::ranges::stable_sort(selected, std::greater{}, get_value_count);
  truncate_to(selected, Exploration::max_compared_variables);
  std::ranges::sort(selected);
  return selected;
}

std::vector<OutlierContrast> compute_contrasts(const Exploration& exploration,
                                               std::span<const EncodedColumn> compared,
                                               std::span<const RowIndex> rows) {
  if (exploration.outliers.flagged.empty()) return {};
  const features::ZScores& z = exploration.z_scores;
  const std::vector<bool> is_outlier = exploration.get_outlier_mask();
  const auto inlier_indices = filter_to_vector(make_indices(z.samples.size()),
                                               [&](std::size_t i) { return !is_outlier[i]; });
  std::vector<OutlierContrast> contrasts(z.variables.size());
  parallel_for(contrasts.size(), [&](std::size_t i) {
    const auto describe = [&](const std::vector<std::uint32_t>& group) {
      const EncodedColumn& source = compared[z.variables[i]];
      return summarize_column(*source.column, source.encoder,
                              gather(rows, gather(z.samples, group)));
    };
    const auto outlier_values =
                   stats::drop_missing(gather(z.values[i], exploration.outliers.flagged)),
               inlier_values = stats::drop_missing(gather(z.values[i], inlier_indices));
    contrasts[i] = {
        z.variables[i], describe(exploration.outliers.flagged), describe(inlier_indices),
        stats::Moments::compute(outlier_values).mean - stats::Moments::compute(inlier_values).mean,
        stats::Anova::compute(outlier_values, inlier_values)};
  });
  const auto adjusted = stats::adjust_holm(
      map_to_vector(contrasts, [](const OutlierContrast& contrast) { return contrast.anova.p; }));
  for (std::size_t i = 0; i < contrasts.size(); ++i) contrasts[i].adjusted_p = adjusted[i];
  std::ranges::stable_sort(contrasts, std::greater{}, [](const OutlierContrast& contrast) {
    return std::fmax(contrast.anova.f, -1);
  });
  return contrasts;
}

void add_embedding(Exploration& exploration, const ml::SampleMatrix& scored_samples,
                   Random random) {
  if (scored_samples.size() < 2 || scored_samples[0].size() < ml::Outliers::min_sample_count)
    return;
  exploration.embedded_samples = subsample(
      scored_samples[0].size(), Exploration::max_embedded_samples, random.derive_stream("draw"));
  exploration.embedding =
      ml::compute_umap(ml::gather_samples(scored_samples, exploration.embedded_samples),
                       exploration.settings.neighbour_count, random);
}

void run_multivariate_analyses(Exploration& exploration, std::span<const EncodedColumn> compared,
                               std::span<const RowIndex> rows) {
  exploration.z_scores = features::ZScores(exploration.compared);
  const ml::SampleMatrix scored_samples = exploration.z_scores.get_imputed_values();
  const Random random(exploration.settings.seed);
  parallel_for(3, [&](std::size_t task) {
    if (task == 0) add_embedding(exploration, scored_samples, random.derive_stream("map"));
    if (task == 1) exploration.correlations = features::compute_correlations(exploration.compared);
    if (task != 2) return;
    exploration.outliers = ml::Outliers::detect(
        scored_samples, exploration.settings.outlier_fraction, random.derive_stream("outliers"));
    exploration.contrasts = compute_contrasts(exploration, compared, rows);
  });
}

}  // namespace

Exploration::Exploration(std::span<const NamedColumn> columns, std::span<const RowIndex> rows,
                         std::vector<double> sample_times, ExplorationSettings exploration_settings)
    : settings(exploration_settings), times(std::move(sample_times)) {
  std::vector<EncodedColumn> sources;
  std::vector<std::string> names;
  for (const auto& [column, name] : columns) {
    if (column->type == table::ColumnType::number) {
      sources.push_back({column});
      names.push_back(name);
    } else {
      category_profiles.emplace_back(CategoryProfile::from_column(*column, rows)).name = name;
    }
  }
  numeric_profiles.resize(sources.size());
  parallel_for(sources.size(), [&](std::size_t i) {
    sources[i].encoder = features::FeatureEncoder::fit(*sources[i].column, rows);
    numeric_profiles[i] =
        NumericProfile::from_column(*sources[i].column, sources[i].encoder, rows, times);
    numeric_profiles[i].name = names[i];
  });
  const std::vector<std::uint32_t> selected = select_most_complete(numeric_profiles);
  for (const std::size_t i : selected)
    compared
        .emplace_back(
            features::VariableValues::from_column(*sources[i].column, sources[i].encoder, rows))
        .name = numeric_profiles[i].name;
  run_multivariate_analyses(*this, gather(sources, selected), rows);
}

std::vector<bool> Exploration::get_outlier_mask() const {
  std::vector<bool> mask(z_scores.samples.size());
  for (const std::size_t i : outliers.flagged) mask[i] = true;
  return mask;
}

}  // namespace thalweg::explore
