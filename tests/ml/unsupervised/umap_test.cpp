#include <gmock/gmock.h>
#include <hwy/highway.h>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "ml/unsupervised/umap/stages.hpp"
#include "support/variables.hpp"

namespace thalweg::ml {
namespace {

constexpr std::size_t umap_neighbour_count = 15;

// Returns all samples except `query`, nearest first, by brute force.
std::vector<std::uint32_t> sort_others_by_distance(const SampleMatrix& points,
                                                   std::uint32_t query) {
  std::vector<double> squared_distances(points[0].size());
  for (const std::vector<double>& values : points) {
    for (std::size_t i = 0; i < values.size(); ++i)
      squared_distances[i] += std::pow(values[i] - values[query], 2);
  }
  std::vector<std::uint32_t> others = make_indices(squared_distances.size());
  std::erase(others, query);
  std::ranges::stable_sort(others, {}, [&](std::size_t i) { return squared_distances[i]; });
  return others;
}

// Returns 1 if every sample's neighbours in `embedding` are its true neighbours.
double compute_trustworthiness(const SampleMatrix& samples, const Embedding& embedding) {
  const SampleMatrix embedded_points{{embedding.x.begin(), embedding.x.end()},
                                     {embedding.y.begin(), embedding.y.end()}};
  const double n = embedding.x.size(), k = umap_neighbour_count;
  double excess = 0;
  for (const std::uint32_t i : make_indices(embedding.x.size())) {
    const auto original_order = sort_others_by_distance(samples, i),
               embedded_order = sort_others_by_distance(embedded_points, i);
    for (const std::uint32_t other : std::span(embedded_order).first(umap_neighbour_count))
      excess +=
          std::max(std::ranges::find(original_order, other) - original_order.begin() + 1 - k, 0.0);
  }
  return 1 - 2 * excess / (n * k * (2 * n - 3 * k - 1));
}

TEST(Umap, NeighboursMatchBruteForce) {
  const SampleMatrix samples = load_reference_samples();
  const NeighbourLists actual = find_nearest_neighbours(samples, 5);
  for (const std::uint32_t i : make_indices(actual.size()))
    ASSERT_EQ(map_to_vector(actual[i], &Neighbour::sample),
              gather(sort_others_by_distance(samples, i), make_indices(5)));
}

TEST(Umap, GraphMatchesUmapLearn) {
  const auto sum_weights = [](const std::vector<Edge>& edges) {
    const std::vector<float> weights = map_to_vector(edges, &Edge::weight);
    return std::accumulate(weights.begin(), weights.end(), 0.0);
  };
  EXPECT_THAT(map_to_vector(build_fuzzy_graph(find_nearest_neighbours(load_reference_samples(),
                                                                      umap_neighbour_count - 1)),
                            sum_weights),
              testing::Pointwise(testing::DoubleNear(0.005),
                                 get_reference_values("/samples/graph_weights")));
}

TEST(Umap, TrustworthinessMatchesUmapLearn) {
  const SampleMatrix samples = load_reference_samples();
  const double reference = get_reference_values("/samples/trustworthiness")[0];
  EXPECT_GT(
      compute_trustworthiness(samples, compute_umap(samples, umap_neighbour_count, Random(0))),
      reference - 0.01);
  EXPECT_LT(compute_trustworthiness(samples, initialize_embedding(samples, Random(0))),
            reference - 0.01);
}

TEST(Umap, DependsOnTheSeedButNotOnThreadsOrVectorWidth) {
  const SampleMatrix samples = load_reference_samples();
  const auto embed = [&](int thread_count, int seed) {
    Embedding embedding;
    run_with_thread_limit(thread_count, [&] {
      embedding = compute_umap(samples, umap_neighbour_count, Random(seed));
    });
    return std::pair(embedding.x, embedding.y);
  };
  const auto expected = embed(1, 0);
  EXPECT_NE(embed(1, 1), expected);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(embed(8, 0), expected) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Umap, EmbedsDuplicatesAndVeryFewSamples) {
  const auto two_points =
      map_to_vector(make_indices(60), [](std::size_t i) -> double { return i % 2; });
  for (const SampleMatrix& samples :
       {SampleMatrix{two_points, two_points}, SampleMatrix{{0, 1, 5}, {2, 1, 0}}}) {
    const Embedding embedding = compute_umap(samples, umap_neighbour_count, Random(0));
    EXPECT_EQ(embedding.x.size(), samples[0].size());
    EXPECT_THAT(embedding.x, testing::Each(testing::FloatNear(0, 100)));
  }
}

}  // namespace
}  // namespace thalweg::ml
